"""Reduces a sound record to the little that statistics need, as JSON. It uses only rounds whose seed is revealed."""

from collections.abc import Sequence
from enum import IntEnum
from functools import partial

from fairdeal import DECK, Rules, shuffle
from fairdeal.core import Json, event_hash
from fairdeal.hand import SEATS, Round, deal, round_points
from fairdeal.hand.events import first_dealer
from fairdeal_audit.scan.turns import Turns, gap

Hands = tuple[tuple[str, ...], ...]
Moves = list[tuple[int, Json]]
"""A round's events, each with its number."""
_IDLE = 60_000
"""Milliseconds with no event, after which whoever is to move at a table with no clock counts as absent."""


class Ending(IntEnum):
    UNFINISHED = 0
    ENDED = 1
    NEVER_FILLED = 2
    """Aborted before the lock, when nobody could know a card."""
    NO_REVEAL = 3
    """Aborted for want of a reveal. An operator that held it back knew the decks, and the record cannot show them."""
    ABORTED = 4
    """Aborted when the decks were settled, with every player there."""
    ABANDONED = 5
    """Aborted when the decks were settled, with a player absent."""


def game_facts(events: Sequence[Json], seeds: Sequence[str], entropy: str) -> Json:
    """`names` is by seat, with None for a computer or nobody. `unplayed` are the decks that an abort threw away.

    `sides` are each seat alone and then, at a table with computers, the people together. `behind` has, after each
    round, how many points each side was behind the best other seat.
    """
    names: list[str | None] = [None for _ in SEATS]
    moves: list[Moves] = []
    for n, event in enumerate(events):
        if event["type"] == "join":
            names[event["seat"]] = event["name"]
        elif event["type"] == "deal":
            moves.append([])
        elif event["type"] in ("draw", "play", "timeout"):
            moves[-1].append((n, event))
    people = [seat for seat in SEATS if names[seat] is not None]
    sides = [[seat] for seat in SEATS] + ([people] if 0 < len(people) < len(SEATS) else [])
    rules = Rules.from_dict(events[0]["rules"])
    scored = sum(event["type"] == "score" for event in events)
    totals, behind, decks, to_move = [0 for _ in SEATS], [], [], None
    for index, seed in enumerate(seeds if entropy else ()):
        shuffled = partial(shuffle, seed=seed, entropy=entropy, round=index + 1)
        dealer, deck = (first_dealer(seeds[0], entropy) + index) % len(SEATS), shuffled(DECK)
        decks.append({"dealer": dealer, "deck": " ".join(deck)})
        if index < len(moves):
            played = _played(rules, dealer, deck, shuffled, moves[index], sides)
            decks[-1] |= _round_facts(played) | {"aborted": index >= scored}
            to_move = None if played.cards.table.finish else played.cards.table.turn
            if to_move is None:  # even if an abort stands in place of its score
                points = round_points(played.cards.table, played.cards.hands)
                totals = [total + more for total, more in zip(totals, points, strict=True)]
                behind.append([gap(totals, side) for side in sides])
    absent = _absent(events, people, None if rules.turn_seconds else to_move) if events[-1]["type"] == "abort" else []
    return {
        "game": event_hash(events[0]),
        "opened": events[0]["at"],
        "opening": rules.opening,
        "turn_seconds": rules.turn_seconds,
        "names": names,
        "sides": sides,
        "ending": _ending(events, entropy, has_absentee=bool(absent)),
        "last_event": len(events) - 1,
        "absent": absent,
        "winners": events[-1].get("winners", []),
        "behind": behind,
        "rounds": decks[: len(moves)],
        "unplayed": decks[len(moves) :],
    }


def hands(round: Json) -> Hands:
    """Each seat's cards in a round of a game's facts, in the order dealt."""
    return deal(round["deck"].split(), round["dealer"])


def _played(
    rules: Rules, dealer: int, deck: list[str], shuffled: partial[list[str]], moves: Moves, sides: list[list[int]]
) -> Turns:
    turns = Turns(Round(rules, dealer, lambda cards, k: shuffled(cards, k=k) if k else deck), sides)
    for n, event in moves:
        turns.add(n, event)
    return turns


def _round_facts(played: Turns) -> Json:
    return {
        "turns": played.cards.table.turns_ended,
        "seats": [seat.row() for seat in played.seats],
        "timeouts": played.timeouts,
        "race": played.race,
        "race_turns": played.race_turns,
    }


def _ending(events: Sequence[Json], entropy: str, *, has_absentee: bool) -> Ending:
    if events[-1]["type"] != "abort":
        return Ending.ENDED if events[-1]["type"] == "end" else Ending.UNFINISHED
    if not entropy:
        return Ending.NO_REVEAL if len(events) > len(SEATS) + 1 else Ending.NEVER_FILLED
    return Ending.ABANDONED if has_absentee else Ending.ABORTED


def _absent(events: Sequence[Json], people: list[int], to_move: int | None) -> list[int]:
    """The players who, by an aborted record, had not revealed, had timed out or gone away, or were long due to move."""
    latest = {event["seat"]: event["type"] for event in events if "sig" in event or event["type"] == "timeout"}
    idle = to_move if events[-1]["at"] - events[-2]["at"] >= _IDLE else None
    return [seat for seat in people if seat == idle or latest[seat] in ("join", "timeout", "away")]
