"""Connects to SQLite or PostgreSQL, set up so that a commit is durable."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from operator import call
from pathlib import Path
from typing import Any, Self, TypeVar

import gevent
import sqlalchemy as sa
from gevent.event import AsyncResult
from gevent.queue import SimpleQueue
from gevent.threadpool import ThreadPool
from sqlalchemy.dialects import sqlite

from fairdeal_api.errors import CommandError, StoreAwayError, StoreBusyError
from fairdeal_api.settings import Settings

Result = TypeVar("Result")
Change = Callable[[sa.Connection], Any]

SQLITE_FILE = "fairdeal.sqlite3"
_SQLITE_SETUP = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")
_POSTGRESQL_SETUP = (
    "SELECT set_config('lock_timeout', '{}', true), set_config('idle_in_transaction_session_timeout', '5s', true), "
    "CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END"
)
"""For each transaction, since a pooler keeps nothing longer. A node that hangs in one loses its locks in seconds."""
LOCK_WAIT_MS = 2000
_SQLITE_WAIT_SECONDS = 10
_LOCK_TIMEOUT, _DEADLOCK = "55P03", "40P01"
_POSTGRESQL_PATIENCE = {"connect_timeout": "5", "keepalives_idle": "5", "tcp_user_timeout": "15000"}


class Database:
    """`writer` carries out each write to SQLite. A worker puts a `GroupCommit` in its place."""

    def __init__(self, url: sa.URL) -> None:
        self.url = url
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.writer: Callable[[Change], Any] = lambda change: self.transact([change])[0]
        self.failures = 0
        """How often the store has been away."""
        self.sqlite_setup = list(_SQLITE_SETUP)
        """The pragmas that each new connection starts with."""
        self._file = 0
        self._reads = self._engine(isolation_level="AUTOCOMMIT")
        self._writes = self._engine(isolation_level="AUTOCOMMIT" if self.is_sqlite else "READ COMMITTED")
        self._kept: dict[sa.Engine, sa.Connection] = {}

    @classmethod
    def of(cls, settings: Settings) -> Self:
        if not settings.database:
            return cls.at(Path(settings.data, SQLITE_FILE))
        with suppress(sa.exc.ArgumentError, ValueError):
            url = sa.make_url(settings.database)
            if url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
                return cls(url.set(drivername="postgresql+psycopg", query=_POSTGRESQL_PATIENCE | dict(url.query)))
            if url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
                return cls(url)
        raise CommandError("--database must be postgresql://USER:PASSWORD@HOST:PORT/NAME, or sqlite:///FILE")

    @classmethod
    def at(cls, path: Path) -> Self:
        return cls(sa.URL.create("sqlite", database=str(path)))

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """A connection on which each statement stands alone. Read each result to its end before leaving."""
        connect = self._kept_connection if self.is_sqlite else sa.Engine.connect
        with self._noting_failure(), connect(self._reads) as connection:
            yield connection

    def read(self, query: sa.Executable, **values: Any) -> Sequence[Any]:
        """All the rows of one query."""
        with self.reading() as connection:
            return connection.execute(query, values).all()

    def read_often(self, query: sa.ClauseElement, **values: Any) -> Sequence[Any]:
        """As `read`, by way of `run_often`."""
        with self.reading() as connection:
            return run_often(connection, query, values)

    @contextmanager
    def snapshot(self) -> Iterator[sa.Connection]:
        """A connection that sees the whole store as of one moment."""
        with self._noting_failure(), self._reads.connect() as connection:
            connection.exec_driver_sql("BEGIN" if self.is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield connection
            connection.exec_driver_sql("ROLLBACK")

    def write(self, change: Callable[[sa.Connection], Result], *, lock_wait_ms: int = LOCK_WAIT_MS) -> Result:
        """Make a change in one transaction, which is durable when this returns. A wait of 0 has no limit."""
        with self._noting_failure():
            if self.is_sqlite:
                self.require_same_file()
                result: Result = self.writer(change)
                return result
            with self._writes.begin() as connection:
                connection.exec_driver_sql(_POSTGRESQL_SETUP.format(lock_wait_ms))
                return change(connection)

    def write_alone(self, statement: sa.Executable) -> int:
        """One statement, for which PostgreSQL never waits on this process with a lock held. Returns its rows."""
        if self.is_sqlite:
            return self.write(lambda connection: connection.execute(statement).rowcount)
        with self.reading() as connection:
            return connection.execute(statement).rowcount

    def failed(self, cause: str) -> StoreAwayError:
        """Count a failure, and return it to be raised."""
        self.failures += 1
        return StoreAwayError(cause)

    def require_same_file(self) -> None:
        """SQLite would go on writing to a file that has been deleted or replaced, and nobody could read it again."""
        path = Path(self.url.database or "")
        try:
            found = path.stat().st_ino
        except FileNotFoundError:
            found = 0
        self._file = self._file or found
        if found != self._file:
            raise self.failed(f"{path} was replaced or deleted under this server: restart it")

    def transact(self, changes: Sequence[Change], wait: Callable[[Callable[[], Any]], Any] = call) -> list[Any]:
        """All of these changes or none, for a `writer` on SQLite. `wait` runs each wait for a lock or the disk."""
        with self._kept_connection(self._writes) as connection, connection.begin():
            driver: Any = connection.connection.driver_connection
            if not _begins_at_once(driver):
                wait(lambda: driver.execute("BEGIN IMMEDIATE"))  # waits its turn, where an upgraded read would fail
            results = [change(connection) for change in changes]
            wait(driver.commit)
            return results

    def close(self) -> None:
        while self._kept:
            self._kept.popitem()[1].close()
        self._reads.dispose()
        self._writes.dispose()

    @contextmanager
    def _kept_connection(self, engine: sa.Engine) -> Iterator[sa.Connection]:
        """On SQLite reads take turns, and so do writes, so one connection serves each until something fails."""
        connection = self._kept.pop(engine, None) or engine.connect()
        try:
            yield connection
        except BaseException:
            if engine is self._reads:
                connection.invalidate()  # a result left half read would pin it to the past
            connection.close()
            raise
        self._kept[engine] = connection

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.IntegrityError, sa.exc.DataError):
            raise
        except (sa.exc.DBAPIError, sa.exc.TimeoutError, sqlite3.Error) as error:
            original = getattr(error, "orig", error)
            cause = str(original).partition("\n")[0]
            if getattr(original, "sqlstate", None) in (_LOCK_TIMEOUT, _DEADLOCK):
                raise StoreBusyError(cause) from None
            raise self.failed(cause) from None

    def _engine(self, isolation_level: str) -> sa.Engine:
        unprepared = {"prepare_threshold": None}  # since a pooler would lose what is prepared
        arguments = {"timeout": _SQLITE_WAIT_SECONDS} if self.is_sqlite else unprepared
        engine = sa.create_engine(
            self.url,
            isolation_level=isolation_level,
            connect_args=arguments,
            hide_parameters=True,
            pool_size=5,
            max_overflow=0,
            pool_timeout=10,
        )
        if self.is_sqlite:
            sa.event.listen(engine, "connect", self._set_up_sqlite)
        else:
            sa.event.listen(engine, "do_executemany", _one_by_one)
        return engine

    def _set_up_sqlite(self, connection: Any, _: object) -> None:
        for pragma in self.sqlite_setup:
            connection.execute(f"PRAGMA {pragma}")
        connection.commit()


def _one_by_one(cursor: Any, statement: str, rows: Sequence[Any], _: object) -> bool:
    """psycopg would open a pipeline. A node that hangs in one is not idle to PostgreSQL, and keeps its locks."""
    for row in rows:
        cursor.execute(statement, row)
    return True


def _begins_at_once(driver: sqlite3.Connection) -> bool:
    """Take the write lock if it is free, as it nearly always is, which saves a trip to another thread."""
    driver.execute("PRAGMA busy_timeout=0")
    with suppress(sqlite3.OperationalError):
        driver.execute("BEGIN IMMEDIATE")
    driver.execute(f"PRAGMA busy_timeout={1000 * _SQLITE_WAIT_SECONDS}")
    return driver.in_transaction


def run_often(connection: sa.Connection, statement: Any, values: dict[str, Any]) -> Sequence[Any]:
    """The rows, as plain tuples, of a constant statement that every move runs.

    On SQLite it goes straight to the driver, since SQLAlchemy would take longer over it than the store does.
    """
    if connection.dialect.name != "sqlite":
        result = connection.execute(statement, values)
        return result.all() if result.returns_rows else []
    text, constants = _for_sqlite(statement, tuple(values))
    driver: Any = connection.connection.driver_connection
    rows: list[Any] = driver.execute(text, constants | values).fetchall()
    return rows


@cache
def _for_sqlite(statement: Any, names: tuple[str, ...]) -> tuple[str, dict[str, Any]]:
    compiled = statement.compile(dialect=sqlite.dialect(paramstyle="named"), column_keys=names)
    return str(compiled), compiled.params


class GroupCommit:
    """A worker's writer for SQLite. It waits for the disk off the event loop, once for all queued changes."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._thread = ThreadPool(1)
        self._waiting = SimpleQueue()
        gevent.spawn(self._serve)

    def __call__(self, change: Change) -> Any:
        outcome = AsyncResult()
        self._waiting.put((change, outcome))
        return outcome.get()

    def _serve(self) -> None:
        while True:
            self._commit([self._waiting.get(), *(self._waiting.get() for _ in range(self._waiting.qsize()))])

    def _commit(self, batch: list[tuple[Change, AsyncResult]]) -> None:
        try:
            results = self._database.transact([change for change, _ in batch], self._in_thread)
        except Exception as error:
            for change, outcome in batch:
                if isinstance(error, sa.exc.IntegrityError) and len(batch) > 1:  # one change's own fault undid them all
                    self._commit([(change, outcome)])
                else:
                    outcome.set_exception(error)
        else:
            for (_, outcome), result in zip(batch, results, strict=True):
                outcome.set(result)

    def _in_thread(self, step: Callable[[], object]) -> None:
        """Only the waiting goes there: Python code in a second thread would fight the loop for the interpreter."""

        def attempt() -> Exception | None:
            try:
                step()
            except Exception as error:  # as a value, since gevent would print it
                return error
            return None

        if error := self._thread.apply(attempt):
            raise error
