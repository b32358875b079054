"""Adds to the ledger, and gives it a new id when the store goes back, so that one origin never has two trees.

Entries follow the feed's order, so no move waits for them. Each write locks the ledger's row, and then requires the
store's epoch and the newest event and checkpoint that this node has seen. Only committed trees are ever signed.
"""

import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from fairdeal.ledger import Entry, game_digest, head_digest, origin_of, root_hash, root_of
from fairdeal_api.errors import StoreAwayError
from fairdeal_api.logs import log
from fairdeal_api.store import cosignatures, leaves, rollbacks
from fairdeal_api.store.database import Database, run_often
from fairdeal_api.store.games import HOLDS_MARK
from fairdeal_api.store.ledger_head import HEAD, ID_DIGITS, Head
from fairdeal_api.store.ledger_memory import LedgerMemory, Seen
from fairdeal_api.store.outages import OUTAGE_MS, SERVED
from fairdeal_api.store.schema import NOW, entries, games, ledger, operation

BATCH = 200
SETTLING_MS = 1500
"""After an outage of PostgreSQL no worker adds for this long, so that a node which saw more can show that it did."""


class NewIdDueError(StoreAwayError):
    def __init__(self) -> None:
        super().__init__("the store has gone back or been frozen, and the ledger does not have its new id yet")


_LOCK = sa.select(ledger.c.origin).with_for_update()
_HOLDS_EVENTS = sa.select(HOLDS_MARK)
_IS_SETTLED = sa.select((SERVED - operation.c.resumed >= SETTLING_MS) & (NOW - operation.c.beat <= OUTAGE_MS))

_lock = entries.alias("its_lock")
_SOURCES = (
    sa.select(games.c.game, *entries.c["state", "head", "at"], _lock.c.head, _lock.c.at)
    .join_from(entries, games, games.c.id == entries.c.game_id)
    .join(_lock, (_lock.c.game_id == entries.c.game_id) & (_lock.c.state == "locked"))
    .where(entries.c.state != "frozen", games.c.state != "erased")
)
_IN_ORDER = _SOURCES.where(entries.c.position.between(sa.bindparam("first"), sa.bindparam("last")))
_IN_ORDER = _IN_ORDER.order_by(entries.c.position)
_OF_GAMES = _SOURCES.where(entries.c.game_id.in_(sa.bindparam("ids", expanding=True))).order_by(entries.c.id)


class Ledger:
    """One process's hold on the store's ledger, whether or not that is on."""

    def __init__(
        self, database: Database, folder: Path, detector: rollbacks.RollbackDetector, check_store: Callable[[], object]
    ) -> None:
        """`check_store` runs the detector, and does whatever else this process must after a rollback."""
        self.database, self._folder, self._detector, self._check_store = database, folder, detector, check_store
        self._kept_memory: LedgerMemory | None = None
        self._waiting_until = 0.0

    @contextmanager
    def reading(self, *, mending: bool = False) -> Iterator[tuple[sa.Connection, Head | None]]:
        """A snapshot, and the head that may be signed: None if the ledger is off.

        A ledger that needs a new id is given one if `mending`, and otherwise raises `NewIdDueError`.
        """
        memory = self._memory()
        seen = memory.newest()
        with self.database.snapshot() as connection:
            head = self._head(connection)
            if not _needs_new_id(connection, head, seen):
                if head.origin:
                    memory.keep(Seen(head.named, head.checkpoint, head.epoch))
                yield connection, head if head.origin else None
                return
        if not mending:
            raise NewIdDueError
        self._mend()
        with self.reading() as found:
            yield found

    def look(self) -> Head | None:
        """The head, under a new id if it needed one."""
        with self.reading(mending=True) as (_, head):
            return head

    def check(self) -> Head | None:
        """As `look`, for a command that will add to it: any rollback that this node can notice is dealt with first."""
        if self.look():
            self._check_store()
        return self.look()

    def start(self, operator: str) -> None:
        """Turn it on, unless it is. `operator` is a key or a name."""
        self._check_store()
        if not self.look():
            self._locked(lambda connection, head, seen: head.origin or _name(connection, head, seen, operator))

    def rename(self) -> None:
        """Give it a new id, if it is on."""
        if self.check():
            self._locked(_name)

    def enter_placed(self, *, as_worker: bool = False) -> bool:
        """Enter one batch of the feed's locks and closings. Returns whether there was one, and it was entered."""
        if not (head := self.look()) or head.position >= head.placed:
            return False
        self._check_store()
        if as_worker and self._is_settling():
            return False

        def change(connection: sa.Connection, head: Head, seen: Seen | None) -> bool:
            if head.position >= head.placed or not self._may_add(connection, head, seen):
                return False
            last = min(head.position + BATCH, head.placed)
            rows = connection.execute(_IN_ORDER, {"first": head.position + 1, "last": last}).all()
            _add(connection, head, _entries_in(rows), position=last)
            return True

        return bool(self._locked(change, patient=not as_worker))

    def enter_games(self, connection: sa.Connection, ids: Sequence[int]) -> None:
        """Make any entries that these games lack, in a command's transaction, if the ledger is on."""
        self.enter(connection, _entries_in(connection.execute(_OF_GAMES, {"ids": ids}).all()))

    def enter(self, connection: sa.Connection, new: Sequence[Entry]) -> None:
        """Add those that it lacks, in a command's transaction that follows a `check`, if the ledger is on."""
        if connection.scalar(_LOCK) != "":
            seen, head = self._memory().newest(), self._head(connection)
            if not self._may_add(connection, head, seen):
                raise NewIdDueError
            _add(connection, head, new, position=head.position)

    def _is_settling(self) -> bool:
        """One node's endless trouble must not stop the ledger, so a worker that has waited long enough goes on."""
        now = time.monotonic()
        if not self.database.is_sqlite and not all(settled for (settled,) in self.database.read(_IS_SETTLED)):
            self._waiting_until = self._waiting_until or now + SETTLING_MS / 1000
            if now < self._waiting_until:
                return True
        self._waiting_until = 0
        return False

    def _mend(self) -> None:
        """A ledger that lacks what this node saw shows a rollback, with all that follows from one."""
        self._check_store()
        seen = self._memory().newest()
        with self.database.snapshot() as connection:
            went_back = _lacks(connection, self._head(connection), seen)
        if seen and went_back:
            frozen = rollbacks.freeze_everything(self.database, seen.epoch)
            log("the store lacks the ledger's last checkpoint, so every unfinished game was frozen", games=frozen)

        def change(connection: sa.Connection, head: Head, seen: Seen | None) -> str:
            return _name(connection, head, seen) if _needs_new_id(connection, head, seen) else ""

        if origin := self._locked(change):
            log("the ledger has a new id: tell its witnesses", origin=origin)

    def _may_add(self, connection: sa.Connection, head: Head, seen: Seen | None) -> bool:
        mark = self._detector.mark
        holds = connection.scalar(_HOLDS_EVENTS, {"mark_game": mark.game, "mark_length": mark.length})
        return bool(head.origin and holds and mark.epoch == head.epoch) and not _needs_new_id(connection, head, seen)

    def _locked(self, change: Callable[[sa.Connection, Head, Seen | None], Any], *, patient: bool = True) -> Any:
        """Make a change as the one writer. Unless it is `patient`, leave it to any other that is at work."""
        memory = self._memory()

        def attempt(connection: sa.Connection) -> Any:
            if not connection.execute(_LOCK.with_for_update(skip_locked=not patient)).all() and not patient:
                return None
            try:
                seen = memory.newest()
                return change(connection, self._head(connection), seen)
            except StoreAwayError as error:  # before anything is written. Raised here, it would undo queued moves too
                return error

        if isinstance(result := self.database.write(attempt), StoreAwayError):
            raise result
        return result

    def _memory(self) -> LedgerMemory:
        self._kept_memory = self._kept_memory or LedgerMemory(self._folder, rollbacks.identity(self.database)[0])
        return self._kept_memory

    def _head(self, connection: sa.Connection) -> Head:
        if not (found := run_often(connection, HEAD, {})):
            raise StoreAwayError("the store has no row in `ledger` or `operation`, as when it is being restored")
        head = Head(*found[0])
        if not self._kept_memory or head.store != self._kept_memory.store:
            self._kept_memory = None
            raise NewIdDueError  # and the next call goes by what is remembered of this other store
        return head


def is_on(database: Database) -> bool:
    return any(origin for (origin,) in database.read(sa.select(ledger.c.origin)))


def _needs_new_id(connection: sa.Connection, head: Head, seen: Seen | None) -> bool:
    return bool(head.origin and head.epoch != head.store_epoch) or _lacks(connection, head, seen)


def _lacks(connection: sa.Connection, head: Head, seen: Seen | None) -> bool:
    """Whether the ledger is neither one that follows from what was seen, nor under a later id."""
    if not seen or head.named > seen.named or head.checkpoint == seen.checkpoint:
        return False
    origin, size, root = seen.checkpoint
    if head.origin != origin or head.size <= size:
        return True
    return leaves.worked_out(connection, lambda subtrees: root_hash(size, subtrees)) != root


def _name(connection: sa.Connection, head: Head, seen: Seen | None, operator: str = "") -> str:
    """Give the ledger a new id, which no witness knows. Returns its origin."""
    operator = operator or operator_in(head.origin or (seen.checkpoint.origin if seen else ""))
    origin = origin_of(operator, secrets.token_hex(ID_DIGITS // 2))
    named = max(head.now, head.named + 1, seen.named + 1 if seen else 0)
    values = {"origin": origin, "named": named, "epoch": head.store_epoch, "root": head.root or root_of([])}
    connection.execute(sa.update(ledger).values(**values, witnesses="{}"))
    return origin


def operator_in(origin: str) -> str:
    return origin.rpartition("/ledger/")[0]


def _add(connection: sa.Connection, head: Head, entries: Sequence[Entry], *, position: int) -> None:
    values: dict[str, Any] = {"position": position}
    if new := leaves.lacking(connection, entries):
        values |= {"size": head.size + len(new), "root": leaves.append(connection, head.size, head.root, new)}
        if cosignatures.newest(head)[0] == head.size:  # so no turn was due until now
            values["expected"] = max(head.expected, head.now)
    connection.execute(sa.update(ledger), values)


def _entries_in(rows: Sequence[Any]) -> list[Entry]:
    """Each closing comes after its game's lock, whatever the feed's order, and so a lock may be there twice."""
    found = []
    for game, state, head, at, lock, locked_at in rows:
        found.append(Entry("locked", digest := game_digest(game), head_digest(lock), locked_at))
        if state != "locked":
            found.append(Entry(state, digest, head_digest(head), at))
    return found
