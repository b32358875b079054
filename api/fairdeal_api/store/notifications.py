"""Tells of the events that any process stores, as each game's id and new length: by NOTIFY, or by polling SQLite.

News is only a hint to look sooner. It is sent after the commit, so a crash can lose it.
"""

import secrets
import time
from collections.abc import Callable, Iterator, Mapping

import sqlalchemy as sa

from fairdeal_api.errors import StoreAwayError
from fairdeal_api.logs import log
from fairdeal_api.store.database import Database
from fairdeal_api.store.schema import events, games

CHANNEL = "fairdeal_events"
POLL_SECONDS, LONE_POLL_SECONDS = 0.02, 0.25
MOST_NEWS = 500
"""In one poll. More, as from a restore, are not read one by one."""
PROBE_SECONDS, DEAF_POLL_SECONDS, DEAF_POLLS = 2, 0.1, 3000

News = tuple[str, int] | None
"""None means that any game may have changed."""

_NEWEST = sa.select(sa.func.coalesce(sa.func.max(events.c.id), 0))
_LENGTHS = sa.select(games.c.game, games.c.length).join(events)
_NEWER = _LENGTHS.where(events.c.id > sa.bindparam("seen")).limit(2 * MOST_NEWS)
_NOTIFY = sa.text(f"SELECT pg_notify('{CHANNEL}', news) FROM unnest(CAST(:news AS text[])) AS news")


def announce(database: Database, lengths: Mapping[str, int]) -> None:
    """Inside a move's transaction, NOTIFY would lock the whole cluster until the disk had the move."""
    database.read(_NOTIFY, news=[f"{game} {length}" for game, length in lengths.items()])


def listen(database: Database, is_alone: Callable[[], bool]) -> Iterator[News]:
    """If it ends, listen again. A worker that is alone polls seldom, since only a command can have news for it."""
    return _polled(database, is_alone) if database.is_sqlite else _notified(database)


def _polled(database: Database, is_alone: Callable[[], bool]) -> Iterator[News]:
    [(seen,)] = database.read(_NEWEST)
    yield None
    while True:
        time.sleep(LONE_POLL_SECONDS if is_alone() else POLL_SECONDS)
        [(newest,)] = database.read_often(_NEWEST)
        if not 0 <= newest - seen <= MOST_NEWS:
            yield None
        elif newest > seen:
            yield from dict(database.read_often(_NEWER, seen=seen)).items()
        seen = newest


def _notified(database: Database) -> Iterator[News]:
    import psycopg

    arguments = database.url.get_dialect()().create_connect_args(database.url)[1]
    try:
        with psycopg.connect(**arguments, autocommit=True) as connection:
            connection.execute(f"LISTEN {CHANNEL}")
            announce(database, {secrets.token_hex(32): 0})
            if list(connection.notifies(timeout=PROBE_SECONDS, stop_after=1)):
                yield None
                for notice in connection.notifies():
                    game, _, length = notice.payload.partition(" ")
                    yield game, int(length)
    except psycopg.Error as error:
        raise StoreAwayError(str(error).partition("\n")[0]) from None
    log("LISTEN hears nothing, as behind a pooler in transaction mode, so this worker polls")
    for _ in range(DEAF_POLLS):
        yield None
        time.sleep(DEAF_POLL_SECONDS)
