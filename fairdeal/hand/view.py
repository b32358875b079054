"""All that one seat may see. There is no field for anything else."""

from typing import NamedTuple

from fairdeal.hand.melds import Meld
from fairdeal.hand.rules import Rules


class View(NamedTuple):
    """A seat's own cards and what lies face up."""

    rules: Rules
    seat: int
    hand: tuple[str, ...]
    """Sorted as ASCII strings, as in a receipt."""
    turn: int
    first_turn: bool
    """The dealer has yet to make the round's first discard."""
    drawn: bool
    """The seat whose turn it is has drawn from the stock."""
    bar: int
    opened: tuple[bool, ...]
    melds: tuple[Meld, ...]
    discards: tuple[str, ...]
    """Oldest first, so the last is the one that can be taken."""
    stock: int
    hand_sizes: tuple[int, ...]

    def __repr__(self) -> str:
        return f"<View of seat {self.seat}>"
