"""A play being put together."""

from collections.abc import Iterable
from typing import Self

from fairdeal.hand.blind1.candidates import Candidate, as_step
from fairdeal.hand.blind1.table_cards import first_adds, first_swap
from fairdeal.hand.cards import JOKER
from fairdeal.hand.moves import Step
from fairdeal.hand.steps import lay
from fairdeal.hand.view import View


class Draft:
    """The steps so far, and the hand and the table that they leave. `owed` is a taken card not yet laid."""

    def __init__(self, view: View, taken: str | None) -> None:
        self.hand = [*view.hand, taken] if taken else list(view.hand)
        self.table = list(view.melds)
        self.steps: list[Step] = []
        self.owed = taken
        self._joker_swap = view.rules.joker_swap

    def lay_down(self, melds: Iterable[Candidate]) -> Self:
        for meld in melds:
            self._make(as_step(meld))
            self.owed = None
        return self

    def swap(self) -> bool:
        """Make every swap, with any card but the one that is owed. Returns whether there was one."""
        made = len(self.steps)
        while self._joker_swap and len(self.hand) > 1:
            free = self.hand[:]
            if self.owed:
                free.remove(self.owed)
            if not (step := first_swap(free, self.table)):
                break
            self._make(step)
            self.hand.append(JOKER)
        return len(self.steps) > made

    def add(self) -> bool:
        """Make the first add. Returns whether there was one."""
        steps = first_adds(self.hand, self.table)
        for step in steps:
            self._make(step)
        return bool(steps)

    def _make(self, step: Step) -> None:
        self.table = lay((step,), self.table, joker_swap=self._joker_swap)
        self.steps.append(step)
        for card in step.get("cards") or (step["card"],):
            self.hand.remove(card)
