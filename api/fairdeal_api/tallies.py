"""Numbers that a node's workers count in shared memory. No file holds them, so no disk or cleaner can harm them.

The master makes the memory before it forks, and lends each worker a sheet of it. A sheet outlives its worker, and the
next one counts on from there.
"""

import json
import mmap
from typing import NamedTuple

_LINES = 2048
_NAME_BYTES = 256


class Name(NamedTuple):
    kind: str
    metric: str
    sample: str
    labels: tuple[str, ...]


class Sheet:
    """Named numbers, which one process writes and any may read."""

    def __init__(self) -> None:
        self.numbers = memoryview(mmap.mmap(-1, 8 * _LINES)).cast("d")
        self._names = mmap.mmap(-1, _NAME_BYTES * _LINES)
        self._lines: dict[Name, int] = {}

    def lines(self) -> dict[Name, int]:
        """Where each name's number is, with the names that other processes have written since the last call."""
        while (line := len(self._lines)) < _LINES - 1 and self._names[at := line * _NAME_BYTES]:
            kind, metric, sample, labels = json.loads(self._names[at : at + _NAME_BYTES])
            self._lines[Name(kind, metric, sample, tuple(labels))] = line
        return self._lines

    def line(self, name: Name) -> int:
        """Where a name's number is. Names that do not fit share the last line, which nobody reads."""
        lines, text = self.lines(), json.dumps(name).encode().ljust(_NAME_BYTES)
        if name not in lines and len(lines) < _LINES - 1 and len(text) == _NAME_BYTES:
            at = len(lines) * _NAME_BYTES
            self._names[at + 1 : at + _NAME_BYTES] = text[1:]
            self._names[at] = text[0]  # last, since it tells readers that the name is whole
        return self.lines().get(name, _LINES - 1)

    def clear_gauges(self) -> None:
        for name, line in self.lines().items():
            if name.kind == "gauge":
                self.numbers[line] = 0


class Book:
    """A node's sheets, and the one that this process writes."""

    def __init__(self) -> None:
        self.sheets = [Sheet()]
        self.own = self.sheets[0]
        self._lent: dict[object, Sheet] = {}

    def add_sheets(self, count: int) -> None:
        self.sheets += [Sheet() for _ in range(count)]

    def lend(self, worker: object) -> None:
        """Call it just before the worker is forked. If every sheet is in use, the worker's counts are lost."""
        free = (sheet for sheet in self.sheets if sheet not in self._lent.values())
        self.own = self._lent[worker] = next(free, None) or Sheet()

    def take_back(self, worker: object) -> None:
        self._lent.pop(worker).clear_gauges()

    def totals(self) -> dict[Name, float]:
        totals: dict[Name, float] = {}
        for sheet in self.sheets:
            for name, line in sheet.lines().items():
                totals[name] = totals.get(name, 0) + sheet.numbers[line]
        return totals


BOOK = Book()
