"""What replaying a round shows."""

from dataclasses import dataclass

Hands = tuple[tuple[str, ...], ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class RoundResult:
    """A round that was replayed through to a correct score. Whatever is by seat has four entries."""

    round: int
    dealer: int
    hands: Hands
    """Each seat's cards, in the order dealt."""
    finish: str
    winner: int | None
    points: tuple[int, ...]
    opened: tuple[bool, ...]
    left: Hands
    """The cards that each seat still held at the end, sorted as ASCII strings."""
    undrawn: tuple[str, ...]
    """The stock at the end, from the card that would have been drawn next."""
    rebuilds: int
    """How many times the discards became a new stock."""
