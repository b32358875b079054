"""A round with its hidden cards: known to the engine, and to a verifier once the seed is revealed."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Self

from fairdeal.hand.cards import DECK
from fairdeal.hand.moves import Play
from fairdeal.hand.rules import SEATS, Rules
from fairdeal.hand.table import HAND_SIZE, Table
from fairdeal.hand.view import View

Shuffler = Callable[[Sequence[str], int], list[str]]
"""Puts cards through the round's shuffle `k`."""

DEALERS_EXTRA = HAND_SIZE * len(SEATS)
"""The position in the deck of the dealer's fifteenth card. The stock follows it."""


def deal(deck: Sequence[str], dealer: int) -> tuple[tuple[str, ...], ...]:
    """Each seat's cards, in the order dealt."""
    hands = [tuple(deck[(seat - dealer - 1) % len(SEATS) : DEALERS_EXTRA : len(SEATS)]) for seat in SEATS]
    hands[dealer] += (deck[DEALERS_EXTRA],)
    return tuple(hands)


class Round:
    """A table, the four hands and the stock. A move that is refused leaves it as it was."""

    def __init__(self, rules: Rules, dealer: int, shuffler: Shuffler) -> None:
        deck = shuffler(DECK, 0)
        self.table = Table(rules, dealer)
        self.dealt = deal(deck, dealer)
        self.hands: list[Sequence[str]] = list(self.dealt)
        self.newest_card = deck[DEALERS_EXTRA]
        self._stock = deck[DEALERS_EXTRA + 1 :]
        self._shuffler = shuffler

    def copy(self) -> Self:
        twin = copy(self)
        twin.table, twin.hands = self.table.copy(), self.hands[:]
        return twin

    @property
    def stock(self) -> list[str]:
        """The cards still to be drawn, in order."""
        return self._stock[len(self._stock) - self.table.stock :]

    def view(self, seat: int) -> View:
        return self.table.view(seat, self.hands[seat])

    def draw(self, seat: int) -> None:
        if recycled := self.table.draw(seat):
            self._stock = self._shuffler(recycled, self.table.rebuilds)
        self.newest_card = self._stock[-1 - self.table.stock]
        self.hands[seat] = [*self.hands[seat], self.newest_card]

    def play(self, seat: int, play: Play) -> None:
        self.hands[seat] = self.table.play(seat, play, self.hands[seat])

    def timeout_discard(self) -> str:
        """The card that the seat to move loses if its time runs out: the one that it draws."""
        ahead = self.copy()
        if self.table.must_draw(self.table.turn):
            ahead.draw(self.table.turn)
        return ahead.newest_card
