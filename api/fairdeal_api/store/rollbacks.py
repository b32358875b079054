"""Notices that the store has gone back, and begins a new epoch, which freezes every game that was opened before it.

Players may hold receipts for the events that were lost, so adding to any such game could be a second history. An epoch
also covers the games that a restore has yet to bring back.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import sqlalchemy as sa

from fairdeal.files import write_atomically
from fairdeal_api.logs import log, log_failure
from fairdeal_api.store.database import Database
from fairdeal_api.store.games import HOLDS_MARK, Mark, freeze_games
from fairdeal_api.store.schema import NOW, events, games, metadata, operation

_NEWEST = sa.select(events.c.game_id).order_by(events.c.id.desc()).limit(1).scalar_subquery()
_LEFT_BEHIND = (games.c.due.is_not(None), games.c.epoch < sa.select(operation.c.epoch).scalar_subquery())
_STATE = sa.select(
    operation.c.name,
    operation.c.epoch,
    games.c.game,
    games.c.length,
    HOLDS_MARK.label("holds"),
    sa.exists().where(*_LEFT_BEHIND).correlate(None).label("needs_freezing"),
).outerjoin_from(operation, games, games.c.id == _NEWEST)

_LOST = 2**31 - 1
"""A length that no store holds, so that nothing is appended until the new epoch has been stored."""

_TABLES = ", ".join(f"to_regclass('{name}')" for name in metadata.tables)
_FOREIGN_KEYS = sa.text(f"SELECT count(*) FROM pg_constraint WHERE contype = 'f' AND conrelid IN ({_TABLES})")
_ALL_FOREIGN_KEYS = sum(len(table.foreign_key_constraints) for table in metadata.tables.values())


class Memory(NamedTuple):
    """What a data folder remembers of a store that it has served, in the file `store-NAME.seen`."""

    path: Path
    mark: Mark
    is_elsewhere: bool
    """Whether `--database` named the store."""


def remembered(folder: Path) -> dict[str, Memory]:
    """By the store's name. A file that a power cut has emptied says nothing."""
    found = {}
    for path in folder.glob("store-*.seen"):
        with suppress(OSError, ValueError):
            match json.loads(path.read_bytes()):
                case {"epoch": int(epoch), "game": str(game), "length": int(length), "elsewhere": bool(elsewhere)}:
                    found[path.stem.removeprefix("store-")] = Memory(path, Mark(epoch, game, length), elsewhere)
    return found


def identity(database: Database) -> tuple[str, int]:
    """The store's name and epoch."""
    [(name, epoch)] = database.read(sa.select(operation.c.name, operation.c.epoch)) or [("", 0)]
    return name, epoch


def freeze_everything(database: Database, epoch: int) -> int:
    """Begin an epoch later than this one, unless another node just has. Returns how many games were frozen."""
    later = sa.case((epoch < NOW, NOW), else_=epoch + 1)
    database.write_alone(sa.update(operation).where(operation.c.epoch <= epoch).values(epoch=later))
    return database.write(lambda connection: freeze_games(connection, *_LEFT_BEHIND))


class RollbackDetector:
    """Remembers the newest event. A store that has gone back has lost that one, whichever others went with it.

    Every append is made on condition of `mark`, so none can slip in between a rollback and the next check.
    """

    def __init__(self, database: Database, folder: Path, *, is_elsewhere: bool) -> None:
        self._database, self._folder, self._is_elsewhere = database, folder, is_elsewhere
        self._store = ""
        self.mark = self._saved = Mark(0, "", 0)
        self._can_save = True

    @property
    def has_checked(self) -> bool:
        """Until then, the mark is not yet the one that the data folder remembers."""
        return bool(self._store)

    def saw(self, mark: Mark) -> None:
        """This process has just stored events."""
        if mark.epoch == self.mark.epoch and self.mark.length != _LOST:
            self.mark = mark

    def check(self, *, lost_in: int | None = None) -> bool:
        """Deal with any rollback, and return whether the epoch has changed. `lost_in` is one known to have had one."""
        self._require_whole()
        if not self._store and (name := identity(self._database)[0]) and not self._store:
            memory = remembered(self._folder).get(name)
            self._store, self.mark = name, memory.mark if memory else self.mark
        seen = self.mark
        state = self._state(seen)
        if state.epoch <= seen.epoch and (
            state.epoch < seen.epoch or state.name != self._store or not state.holds or lost_in == state.epoch
        ):
            self.mark = Mark(seen.epoch, "", _LOST)
            frozen = freeze_everything(self._database, seen.epoch)
            log("the store went back, so every unfinished game was frozen", games=frozen)
            state = self._state(seen)
        elif state.needs_freezing:
            frozen = self._database.write(lambda connection: freeze_games(connection, *_LEFT_BEHIND))
            log("more games from before the store went back were frozen", games=frozen)
        elif state.epoch > seen.epoch > 0:
            log("the store went back or was frozen, which another process has dealt with")
        if state.epoch > self.mark.epoch or self.mark is seen:
            self._store, self.mark = state.name, Mark(state.epoch, state.game or "", state.length or 0)
        return bool(state.epoch != seen.epoch)

    def save(self) -> None:
        """Keep the mark in the data folder, to notice a store that goes back while this node is stopped."""
        mark = self.mark
        if mark == self._saved or not self._store:
            return
        text = json.dumps(mark._asdict() | {"elsewhere": self._is_elsewhere})
        try:
            write_atomically(self._folder / f"store-{self._store}.seen", text.encode(), mode=0o600, durable=False)
        except OSError as error:
            if self._can_save:
                log_failure("the data folder cannot be written, so a rollback while stopped will go unnoticed", error)
            self._can_save = False
        else:
            self._saved, self._can_save = mark, True

    def _state(self, seen: Mark) -> Any:
        if not (found := self._database.read(_STATE, mark_game=seen.game, mark_length=seen.length)):
            raise self._database.failed("the store has no row in `operation`, as when it is being restored")
        return found[0]

    def _require_whole(self) -> None:
        """pg_restore drops the foreign keys first and makes them last, and a write in between could make it fail."""
        if self._database.is_sqlite:
            self._database.require_same_file()
        elif self._database.read(_FOREIGN_KEYS)[0][0] < _ALL_FOREIGN_KEYS:
            raise self._database.failed("the store lacks tables or foreign keys, as when it is being restored")
