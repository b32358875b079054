"""Plays the sound part of a game again, for the report in words. No verdict and no JSON depends on it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from fairdeal.core import Fault, Json, check_round_seeds
from fairdeal.core.shapes import ROUND_SEED
from fairdeal.hand import Log, Replay
from fairdeal.verification import HandExamination, Pass


class Turn(NamedTuple):
    """A `play` or a `timeout`, or a `draw` that nothing sound follows."""

    event: Json
    card: str | None
    """The one drawn or taken, unless it is the dealer's first turn."""
    rebuilt: bool
    """The discards became a new stock for this draw."""


class Retelling:
    """The game just before event `stop`: the record's fault, or an earlier one that the passes never reached.

    Receipts that contradict a record leave it whole. The cards of the last round are known if the rest of the
    record, or a fork's `other_history`, reveals the seed that was committed to.
    """

    def __init__(self, case: HandExamination, other_history: Sequence[Json] = ()) -> None:
        record, log = case.record, case.log
        self.record, self.log, self.fault = record, log, case.fault
        fault = case.visible_fault if Pass.REPLAY in case.passed else case.fault
        self.stop = log.length if fault is None or fault.event is None else min(fault.event, log.length)
        self.replay = Replay([*log.seeds, *_next_seed(log, [*record.events[log.length :], *other_history])])
        self.turns: dict[int, list[Turn]] = defaultdict(list)
        """By round, for those whose cards are known."""
        self.earlier_fault: Fault | None = None
        for n, event in enumerate(record.events[: self.stop]):
            after = self.replay.copy()
            try:
                after.apply(event, log.entropy)
            except Fault as fault:
                self.stop, self.earlier_fault = n, fault.at(n)
                break
            self._note_turn(event, after)
            self.replay = after

    def _note_turn(self, event: Json, after: Replay) -> None:
        if not (self.replay.cards and after.cards and event["type"] in ("draw", "play", "timeout")):
            return
        table, turns = self.replay.cards.table, self.turns[after.round]
        if table.drawn:
            turns[-1] = turns[-1]._replace(event=event)
            return
        card = table.discards[-1] if event.get("take") else None if table.first_turn else after.cards.newest_card
        turns.append(Turn(event, card, after.cards.table.rebuilds > table.rebuilds))


def _next_seed(log: Log, unchecked: Iterable[Json]) -> list[str]:
    """The seed of the round in play, if it is there."""
    for seed in _revealed(unchecked) if log.phase == "playing" else ():
        with suppress(Fault):
            check_round_seeds([seed], log.round, log.commitments)
            return [seed]
    return []


def _revealed(events: Iterable[Json]) -> Iterator[str]:
    for event in events:
        seeds = event.get("seeds")
        yield from filter(ROUND_SEED.fits, [event.get("seed"), *(seeds if type(seeds) is list else ())])
