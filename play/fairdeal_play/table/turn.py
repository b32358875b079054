"""Builds a turn step by step, and finds every way to lay, add or swap the cards that a player names.

It only proposes steps. `View.preview` says whether the rules allow them.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import NamedTuple

from fairdeal import Meld, Play, Refused, Step, View
from fairdeal_play.table.cards import JOKER, RANKS, listed, shown
from fairdeal_play.table.commands import Mistake


class Turn:
    """`steps` are in the order typed, and none is sent before the discard. Making one that is illegal is `Refused`."""

    def __init__(self, view: View, steps: Sequence[Step] = (), *, take: bool = False) -> None:
        self.view, self.steps, self.take = view, steps, take
        preview = view.preview(steps, take=take)
        self.hand, self.melds = preview.hand, preview.melds

    @cached_property
    def opening_points(self) -> int:
        return self._leading_points(self._merged)

    @property
    def owes_discard(self) -> bool:
        """Whether the discard was taken, and is in no new meld yet."""
        return self.take and not any(self.view.discards[-1] in step.get("cards", ()) for step in self._merged)

    def adding(self, *steps: Step) -> "Turn":
        return Turn(self.view, [*self.steps, *steps], take=self.take)

    def trying(self, step: Step) -> "Turn | None":
        """The turn with this step, or None if it makes no meld. Its cards have passed `check_can_lay`."""
        try:
            return self.adding(step)
        except Refused as refusal:
            if refusal.reason == "nothing_to_discard":
                raise
            return None

    def check_can_lay(self, cards: Sequence[str]) -> None:
        """`Refused` unless it is time to lay and the hand holds these cards, which a preview checks before melds."""
        try:
            self.adding(*({"do": "set", "cards": [card]} for card in cards))
        except Refused as refusal:
            if refusal.reason != "meld_too_short":
                raise

    def play(self, discard: str) -> Play:
        return Play(discard, self._led_by(self._merged, self._leading(self._merged)), self.take)

    @cached_property
    def _merged(self) -> Sequence[Step]:
        """The steps, with each add to a new meld as a card of that meld, so that it counts as laid.

        An add stays one if it needs a joker that a swap frees, or if the opening would lose by it.
        """
        steps = self.steps
        while merged := next(filter(partial(self._is_as_good, steps), _merges(steps, len(self.view.melds))), None):
            steps = merged
        return steps

    def _is_as_good(self, steps: Sequence[Step], merged: Sequence[Step]) -> bool:
        try:
            melds = self.view.preview(merged, take=self.take).melds
        except Refused:
            return False
        return melds == self.melds and self._leading_points(merged) >= self._leading_points(steps)

    def _leading_points(self, steps: Sequence[Step]) -> int:
        leading = [steps[index] for index in self._leading(steps)]
        return sum(meld.points for meld in self.view.preview(leading, take=self.take).melds[len(self.view.melds) :])

    def _leading(self, steps: Sequence[Step]) -> list[int]:
        """The steps to send first, to count toward an opening: each new meld that needs no joker freed by a swap."""
        leading: list[int] = []
        for index, step in enumerate(steps):
            if "cards" in step:
                with suppress(Refused):
                    self.view.preview(self._led_by(steps, [*leading, index]), take=self.take)
                    leading.append(index)
        return leading

    def _led_by(self, steps: Sequence[Step], leading: list[int]) -> list[Step]:
        """The steps with these moved to the front, and the numbers of the new melds changed to match."""
        order = leading + [index for index in range(len(steps)) if index not in leading]
        as_sent = [index for index in order if "cards" in steps[index]]
        first = len(self.view.melds)
        numbers = {old: first + as_sent.index(index) for old, index in enumerate(sorted(as_sent), first)}
        moved = [steps[index] for index in order]
        return [{**step, "meld": numbers[step["meld"]]} if step.get("meld") in numbers else step for step in moved]


def _merges(steps: Sequence[Step], first_new: int) -> Iterator[list[Step]]:
    """For each add to a new meld, the steps with its card in that meld from the start."""
    new_melds = dict(enumerate((index for index, step in enumerate(steps) if "cards" in step), first_new))
    for index, step in enumerate(steps):
        if step["do"] == "add" and (at := new_melds.get(step["meld"])) is not None:
            card, cards = step["card"], steps[at]["cards"]
            longer = {**steps[at], "cards": [card, *cards] if step.get("end") == "low" else [*cards, card]}
            yield [*steps[:at], longer, *steps[at + 1 : index], *steps[index + 1 :]]


class Choice(NamedTuple):
    label: str
    turn: Turn


def ways_to_lay(turn: Turn, cards: Sequence[str], kind: str) -> list[Choice]:
    """`kind` is "set", "run", or "meld" for either. A run that is named as one keeps its jokers where they are."""
    real = [card for card in cards if card != JOKER]
    as_set = {"do": "set", "cards": cards}
    if kind == "set" or len(cards) < 3 or not real:
        return [_laid(turn.adding(as_set))]
    if kind == "run" and (as_typed := turn.trying({"do": "run", "cards": cards})):
        return [_laid(as_typed)]
    steps = [as_set] if kind == "meld" else []
    steps += [{"do": "run", "cards": run} for run in _in_a_row(real, len(cards))]
    if choices := [_laid(after) for step in steps if (after := turn.trying(step))]:
        return choices
    if kind == "meld" and len({card[0] for card in real}) == 1:
        turn.adding(as_set)  # meant as a set, so the refusal says why it is not one
    what = "is not a run" if kind == "run" else "is neither a set (one rank, different suits) nor a run"
    raise Mistake(f"{listed(cards)} {what} (one suit, in a row). Lay one meld at a time.")


def ways_to_add(turn: Turn, cards: Sequence[str], number: int | None, end: str | None) -> list[Choice]:
    """The cards go on one meld, in whatever order fits. `number` counts from 1, as the screen does."""
    choices = [
        Choice(f"meld {index + 1} as {listed(after.melds[index].cards)}", after)
        for index in _indexes(turn.melds, number)
        for after in _added(turn, index, cards, end)
    ]
    if not choices:
        where = f"meld {number}, {listed(turn.melds[number - 1].cards)}" if number else "any one meld on the table"
        raise Mistake(f"There is no place for {listed(cards)} {f'at the {end} end of' if end else 'in'} {where}.")
    return choices


def ways_to_swap(turn: Turn, card: str, number: int | None) -> list[Choice]:
    choices = []
    for index in _indexes(turn.melds, number):
        step = {"do": "swap", "meld": index, "card": card}
        if after := turn.adding(step) if number else turn.trying(step):
            choices.append(Choice(f"meld {index + 1}, {listed(turn.melds[index].cards)}", after))
    if not choices:
        raise Mistake(f"No joker on the table can be swapped for {shown(card)}. One in a set of three never can.")
    return choices


def _indexes(melds: Sequence[Meld], number: int | None) -> Sequence[int]:
    if number is None:
        return range(len(melds))
    if not 1 <= number <= len(melds):
        raise Mistake(f"There is no meld {number} on the table.")
    return [number - 1]


def _laid(turn: Turn) -> Choice:
    meld = turn.melds[-1]
    return Choice(f"{meld.kind} {listed(meld.cards)} ({meld.points} points)", turn)


def _in_a_row(real: Sequence[str], length: int) -> Iterator[list[str]]:
    """Each stretch of a suit, from the low ace up, that holds all these cards, with jokers in its gaps."""
    suit = [rank + real[0][1] for rank in "A" + RANKS]
    for low in range(len(suit) - length + 1):
        cards = [card if card in real else JOKER for card in suit[low : low + length]]
        if sorted(card for card in cards if card != JOKER) == sorted(real):
            yield cards


def _added(turn: Turn, index: int, cards: Sequence[str], end: str | None) -> list[Turn]:
    """A turn for each meld that this one can become with all of the cards. A set takes them in the order typed."""
    is_set = turn.melds[index].kind == "set"
    ends = [{}] if is_set else [{"end": side} for side in ("low", "high") if end in (None, side)]
    reached = {(turn.melds[index], tuple(cards)): turn}
    for _ in cards:
        before, reached = reached, {}
        for (_, left), so_far in before.items():
            for at, card in enumerate(left[:1] if is_set else left):
                for side in ends:
                    if after := so_far.trying({"do": "add", "meld": index, "card": card, **side}):
                        reached[after.melds[index], left[:at] + left[at + 1 :]] = after
    return list(reached.values())
