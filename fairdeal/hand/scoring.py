"""What a finished round costs each seat, and who wins the game."""

from collections.abc import Sequence

from fairdeal.hand.cards import JOKER, POINTS
from fairdeal.hand.rules import Rules
from fairdeal.hand.table import Table

WENT_OUT = -30
WENT_OUT_WITH_HAND = -60
NEVER_OPENED = 100


def card_cost(card: str, rules: Rules) -> int:
    """What a card left in an open seat's hand costs."""
    return rules.joker_points if card == JOKER else POINTS[card]


def is_doubled(finish: str | None, rules: Rules) -> bool:
    """Whether the seats that did not go out pay twice."""
    return finish == "hand" and rules.hand_doubles


def round_points(table: Table, hands: Sequence[Sequence[str]]) -> tuple[int, ...]:
    """Each seat's points, given the cards left in its hand."""
    factor = 2 if is_doubled(table.finish, table.rules) else 1
    points = [
        factor * (sum(card_cost(card, table.rules) for card in hand) if opened else NEVER_OPENED)
        for hand, opened in zip(hands, table.opened, strict=True)
    ]
    if table.winner is not None:
        points[table.winner] = WENT_OUT_WITH_HAND if table.finish == "hand" else WENT_OUT
    return tuple(points)


def winners(totals: Sequence[int]) -> tuple[int, ...]:
    """The seats with the lowest total."""
    return tuple(seat for seat, total in enumerate(totals) if total == min(totals))
