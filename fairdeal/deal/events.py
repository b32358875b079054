"""A deal's events and an app's notes: their members, and the decks that have names (docs/deal.md sections 2 and 3)."""

from collections.abc import Sequence
from hashlib import sha256

from fairdeal.core import FORMAT, Fault, Json
from fairdeal.core.shapes import (
    HASH,
    NULL,
    OPERATOR,
    REASON,
    ROUND_SEED,
    EventShapes,
    any_of,
    array,
    exactly,
    integer,
    one_of,
    string,
    text,
)

GAME = "deal"
SEEN_FORMAT = f"{FORMAT} seen"
MOST_ROUNDS, MOST_SEATS, MOST_CARDS = 100, 10, 256

_PACK = tuple(rank + suit for suit in "SHDC" for rank in "A23456789TJQK")
DECKS = {
    "hand-108": _PACK * 2 + ("JK",) * 4,
    "standard-52": _PACK,
    "baloot-32": tuple(rank + suit for suit in "SHDC" for rank in "789TJQKA"),
}

CARD = string("[A-Za-z0-9]", 1, 8)
SECRET = text(32, 160)
ROUND = integer(1, MOST_ROUNDS)
SEEDS = array(ROUND_SEED, 0, MOST_ROUNDS)
RULES = {"game": one_of(GAME), "title": text(1, 64), "deck": array(CARD, 2, MOST_CARDS), "hand": integer(0, MOST_CARDS)}

EVENTS = EventShapes(
    {
        "open": {
            "operator": OPERATOR,
            "rules": exactly(**RULES),
            "commitments": array(HASH, 1, MOST_ROUNDS),
            "seats": array(any_of(HASH, NULL), 1, MOST_SEATS),
        },
        "reveal": {"secrets": array(any_of(SECRET, NULL), 1, MOST_SEATS)},
        "deal": {"round": ROUND},
        "reshuffle": {"round": ROUND, "cards": array(CARD, 1, MOST_CARDS)},
        "close": {"round": ROUND, "seed": ROUND_SEED},
        "end": {"seeds": SEEDS},
        "abort": {"reason": REASON, "seeds": SEEDS},
    }
)

_DRAWS = array(any_of(CARD, NULL), 0, MOST_CARDS)
_NOTED_ROUND = exactly(hand=array(CARD, 0, MOST_CARDS), stocks=array(_DRAWS, 0, 1000))
SEEN = exactly(
    format=one_of(SEEN_FORMAT),
    game=HASH,
    seat=integer(0, MOST_SEATS - 1),
    secret=any_of(SECRET, NULL),
    rounds=array(any_of(_NOTED_ROUND, NULL), 0, MOST_ROUNDS),
)


def check_event(event: Json) -> None:
    """Raise `malformed_event` unless this has the members of one of a deal's events."""
    try:
        EVENTS.check(event)
    except Fault as fault:
        raise _worded(fault, event) from None
    if event["type"] != "open":
        return
    rules, seats = event["rules"], event["seats"]
    if rules["hand"] * len(seats) > len(rules["deck"]):
        raise Fault("malformed_event", "hands_too_big", seats=len(seats), hand=rules["hand"], cards=len(rules["deck"]))
    for seat, commitment in enumerate(seats):
        if commitment is not None and commitment in seats[:seat]:
            raise Fault("malformed_event", "commitment_twice", seat=seat, other=seats.index(commitment))


def _worded(fault: Fault, event: Json) -> Fault:
    """The same fault, in words that give a deal's limits and the very rule, card or seat that is wrong."""
    if fault.reason != "bad_member":
        return fault
    member, value = fault.facts["member"], event[fault.facts["member"]]
    if member == "rules" and type(value) is dict and value.keys() == RULES.keys():
        member, value = next((name, value[name]) for name, shape in RULES.items() if not shape.fits(value[name]))
    if member in ("secrets", "seats") and type(value) is list and 0 < len(value) <= MOST_SEATS:
        shape = SECRET if member == "secrets" else HASH
        seat = next(seat for seat, given in enumerate(value) if given is not None and not shape.fits(given))
        return Fault("malformed_event", "not_a_secret" if member == "secrets" else "not_a_commitment", seat=seat)
    if member == "deck" and type(value) is list and not all(map(CARD.fits, value)):
        number = next(number for number, card in enumerate(value, 1) if not CARD.fits(card))
        return Fault("malformed_event", "not_a_card", number=number)
    return bad_member(member)


def bad_member(name: str) -> Fault:
    return Fault("malformed_event", "bad_deal_member", member=name)


def secret_commitment(secret: str) -> str:
    """Plain SHA-256, so that an app needs no canonical JSON."""
    return sha256(secret.encode()).hexdigest()


def deck_name(deck: Sequence[str]) -> str | None:
    """The name of the deck that has just these cards, in any order."""
    return next((name for name, cards in DECKS.items() if sorted(cards) == sorted(deck)), None)
