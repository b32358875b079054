"""Hand's events and receipts: their members, and what is hashed or signed in them (protocol sections 4 to 6)."""

import hmac
from collections.abc import Iterable

from fairdeal.core import LARGEST_INTEGER, Json, Signer, digest, encode, is_signed
from fairdeal.core.shapes import (
    BOOLEAN,
    COUNT,
    HASH,
    NULL,
    OPERATOR,
    REASON,
    ROUND_SEED,
    SIGNATURE,
    EventShapes,
    any_of,
    array,
    bad_member,
    exactly,
    integer,
    one_of,
    string,
    text,
)
from fairdeal.hand.cards import CARDS
from fairdeal.hand.rules import GAME, HOUSE_RULES, SEATS

RECEIPTS_FORMAT = "fairdeal/1 receipts"
PLAYER_SEED_BYTES = 32

KEY = PLAYER_SEED = HASH  # all are 32 bytes
SEAT = integer(0, 3)
ROUND = integer(1, 7)
NAME = text(1, 32)
PHRASE = text(0, 64)
POLICY_NAME = string("[a-z0-9-]", 1, 32)
CARD = one_of(*sorted(CARDS))
BY_SEAT = array(integer(-LARGEST_INTEGER, LARGEST_INTEGER), 4, 4)
RULES = exactly(game=one_of(GAME), **HOUSE_RULES)
STEP = any_of(
    exactly(do=one_of("set", "run"), cards=array(CARD, 0, 15)),
    exactly(do=one_of("add"), meld=integer(0, 99), card=CARD, end=one_of("low", "high")),
    exactly(do=one_of("add", "swap"), meld=integer(0, 99), card=CARD),
)

EVENTS = EventShapes(
    {
        "open": {"operator": OPERATOR, "rules": RULES, "commitments": array(HASH, 3, 7), "stand_in": POLICY_NAME},
        "join": {"seat": SEAT, "name": NAME, "key": KEY, "commitment": HASH, "sig": SIGNATURE},
        "bot": {"seat": SEAT, "name": NAME, "policy": POLICY_NAME},
        "reveal": {"seat": SEAT, "seed": PLAYER_SEED, "phrase": PHRASE, "sig": SIGNATURE},
        "deal": {"round": ROUND, "dealer": SEAT},
        "draw": {"seat": SEAT, "sig": SIGNATURE},
        "play": {"seat": SEAT, "take": BOOLEAN, "steps": array(STEP, 0, 32), "discard": CARD, "sig": SIGNATURE},
        "timeout": {"seat": SEAT, "discard": CARD},
        "away": {"seat": SEAT, "sig": SIGNATURE},
        "back": {"seat": SEAT, "sig": SIGNATURE},
        "score": {
            "round": ROUND,
            "seed": ROUND_SEED,
            "finish": one_of("out", "hand", "blocked"),
            "winner": any_of(SEAT, NULL),
            "points": BY_SEAT,
            "totals": BY_SEAT,
        },
        "end": {"totals": BY_SEAT, "winners": array(SEAT, 1, 4)},
        "abort": {"reason": REASON, "seeds": array(ROUND_SEED, 0, 7)},
    },
    may_be_unsigned=("draw", "play", "away"),
)

RECEIPT = exactly(game=HASH, seat=SEAT, key=KEY, n=COUNT, head=HASH, hand=array(CARD, 0, 15), sig=SIGNATURE)


def check_event(event: Json) -> None:
    """Raise `malformed_event` unless this has the members of one of Hand's events."""
    EVENTS.check(event)
    if event["type"] == "open" and len(event["commitments"]) != event["rules"]["rounds"]:
        raise bad_member("commitments")


def body(event: Json) -> Json:
    """The part of an event that a player signs."""
    signed = dict(event)
    for name in ("n", "prev", "at", "sig"):
        signed.pop(name, None)
    return signed


def player_commitment(game: str, seat: int, seed: str, phrase: str) -> str:
    return digest("player-seed", [game, seat, seed, phrase])


def entropy_input(lock: str, reveals: Iterable[Json]) -> list[object]:
    """The value whose digest is the entropy: the lock, and the players' seeds and phrases by seat."""
    return [lock, sorted([reveal["seat"], reveal["seed"], reveal["phrase"]] for reveal in reveals)]


def entropy(lock: str, reveals: Iterable[Json]) -> str:
    return digest("entropy", entropy_input(lock, reveals))


def first_dealer(seed: str, entropy: str) -> int:
    """Who deals round 1, given its seed."""
    return hmac.digest(bytes.fromhex(seed), encode("dealer", entropy), "sha512")[0] % len(SEATS)


def new_receipt(operator: Signer, *, game: str, seat: int, key: str, n: int, head: str, hand: Iterable[str]) -> Json:
    """The operator's signed word of what it showed a seat."""
    shown = {"game": game, "seat": seat, "key": key, "n": n, "head": head, "hand": sorted(hand)}
    return {**shown, "sig": operator.sign("receipt", shown)}


def is_authentic(receipt: Json, operator: bytes) -> bool:
    """Whether the operator signed this receipt."""
    shown = {name: value for name, value in receipt.items() if name != "sig"}
    return is_signed(operator, "receipt", shown, receipt["sig"])
