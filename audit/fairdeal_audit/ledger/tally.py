"""Counts a ledger's tables, and finds the leaves that an honest one never has."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fairdeal.core import Json
from fairdeal.ledger import Entry, read_entry
from fairdeal_audit.reports import DAY, counted
from fairdeal_audit.tables import ENDINGS, Days

_OPEN = ENDINGS.index("open")
_MOST_POSITIONS = 20
_FAULTS = {
    "double_entry": "The operator signed a ledger with {} where a game is locked twice, ends twice, or ends with no "
    "lock before it.",
    "bad_entry": "The operator signed a ledger with {} where what is stored is no entry.",
}


class Table(NamedTuple):
    """`game` is the digest of its id, and `at` the time of its lock."""

    game: bytes
    at: int
    ending: str


class Tally:
    """A game's first lock and first ending are the ones that count."""

    def __init__(self) -> None:
        self.newest = 0
        """The latest time in any entry."""
        self._size = 0
        self._games: dict[bytes, int] = {}
        """The time of the lock, times four, plus the ending's index. A tuple would double the memory."""
        self._faults: Counter[str] = Counter()
        self._positions: dict[str, list[int]] = {code: [] for code in _FAULTS}

    def add(self, leaves: list[bytes]) -> list[tuple[int, Entry]]:
        """Take the next leaves. Gives those that are entries, with their positions."""
        entries, games = [], self._games
        for position, entry in enumerate(map(read_entry, leaves), self._size):
            if entry is None:
                self._fault("bad_entry", position)
                continue
            entries.append((position, entry))
            state = games.get(game := bytes.fromhex(entry.game))
            if entry.kind == "locked":
                if state is None:
                    games[game] = entry.at << 2 | _OPEN
                    continue
            elif state is not None and state & 3 == _OPEN:
                games[game] = state & ~3 | ENDINGS.index(entry.kind)
                continue
            self._fault("double_entry", position)
        self._size += len(leaves)
        self.newest = max([self.newest, *(entry.at for _, entry in entries)])
        return entries

    def __contains__(self, game: bytes) -> bool:
        return game in self._games

    def tables(self) -> Iterator[Table]:
        """In the order of their locks' entries."""
        return (Table(game, state >> 2, ENDINGS[state & 3]) for game, state in self._games.items())

    def findings(self) -> list[Json]:
        """Each has the `count` of such leaves, and the `positions` of the first few."""
        return [
            {
                "code": code,
                "count": count,
                "positions": self._positions[code],
                "message": words.format(counted(count, "place")),
            }
            for code, words in _FAULTS.items()
            if (count := self._faults[code])
        ]

    def _fault(self, code: str, position: int) -> None:
        self._faults[code] += 1
        if self._faults[code] <= _MOST_POSITIONS:
            self._positions[code].append(position)


def by_day(tables: Iterable[Table]) -> Days:
    days: Days = {}
    for (day, ending), count in sorted(Counter((table.at // DAY, table.ending) for table in tables).items()):
        days.setdefault(day, Counter())[ending] = count
    return days
