"""What a seat can do on its turn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from fairdeal.faults import Fault

Step = Mapping[str, Any]
"""A step as the record holds it, such as `{"do": "set", "cards": ["7S", "7H", "7D"]}`."""


@dataclass(frozen=True, slots=True)
class Draw:
    """Draw from the stock."""


@dataclass(frozen=True, slots=True)
class Play:
    """Pick up the top discard if `take`, carry out `steps` in order, and end the turn with `discard`."""

    discard: str
    steps: Sequence[Step] = ()
    take: bool = False


Move = Draw | Play


def move_body(seat: int, move: Move) -> dict[str, Any]:
    """A move as the members of its event, sharing nothing with the move itself."""
    if isinstance(move, Draw):
        return {"type": "draw", "seat": seat}
    steps = [{**step, "cards": list(step["cards"])} if "cards" in step else dict(step) for step in move.steps]
    return {"type": "play", "seat": seat, "take": move.take, "steps": steps, "discard": move.discard}


def illegal(reason: str, **facts: Any) -> Fault:
    """The fault for a move that breaks a rule of play."""
    return Fault("illegal_move", reason, **facts)
