"""Sums up one seat's part in a round, from a story that holds only what the seat saw."""

from fairdeal.core import Json
from fairdeal_audit.explain.story import Story

_ENDS_A_TURN = ("play", "timeout")


def own_round(story: Story, round: Json) -> Json:
    """Turns count from 1. Whatever needs the seat's hand is None while the round's seed is secret."""
    moves = [move for move in round["moves"] if move.get("seat") == story.seat]
    turns = [move for move in moves if move["type"] in _ENDS_A_TURN]
    drawn = [move["card"] for move in moves if move.get("drew")]
    opened = next(((number, turn) for number, turn in enumerate(turns, 1) if turn.get("opening")), None)
    opening = opened and {"turn": opened[0], **opened[1]["opening"]}
    bars = [move["opening"]["next_bar"] for move in round["moves"] if move.get("opening")]
    others = filter(None, (story.round(number) for number in range(1, story.rounds + 1) if number != round["number"]))
    return {
        "turns": len(turns),
        "drawn": drawn if round["revealed"] else None,
        "opening": opening,
        "could_open_on": _first_chance(story, moves) if round["revealed"] and not opened else None,
        "last_bar": bars[-1] if bars else round["bar"],
        "stand_in_turns": sum(turn["by"] == "stand_in" for turn in turns),
        "timeouts": _timeouts(round, story.seat),
        "other_rounds_with_timeouts": [other["number"] for other in others if _timeouts(other, story.seat)],
    }


def _timeouts(round: Json, seat: int | None) -> list[Json]:
    return [move for move in round["moves"] if move["type"] == "timeout" and move["seat"] == seat]


def _first_chance(story: Story, moves: list[Json]) -> Json | None:
    """The first turn on which the seat could have opened, and the melds that it had."""
    turn = 1
    for move in moves:
        if move["type"] in ("draw", *_ENDS_A_TURN):
            before = story.moment(move["event"] - 1)
            assert before
            if before["opening"]["could_open"]:
                return {"turn": turn, **before["opening"]}
        turn += move["type"] in _ENDS_A_TURN
    return None
