"""Lets a command change many games while play goes on: in short transactions, with room for moves between them."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, takewhile
from typing import Any

import sqlalchemy as sa

from fairdeal_api.store.database import Database, Result
from fairdeal_api.store.schema import games

MOST_GAMES = 50
MOST_EVENTS = 2000
LONGEST_PAUSE_SECONDS = 0.2

_ONE_COMMAND_AT_A_TIME = sa.select(sa.func.pg_advisory_xact_lock(8110))


def batches(database: Database, query: sa.Select[Any]) -> Iterator[Sequence[Any]]:
    """A query's games in order, as many at a time as one transaction should change. It selects `id` and `length`."""
    after = 0
    while rows := database.read(query.where(games.c.id > after).order_by(games.c.id).limit(MOST_GAMES)):
        fitting = list(takewhile(lambda total: total <= MOST_EVENTS, accumulate(row.length for row in rows)))
        batch = rows[: len(fitting) or 1]
        yield batch
        after = batch[-1].id


@contextmanager
def then_resting() -> Iterator[None]:
    """After a write, rest for as long as it took.

    SQLite has no queue for its write lock. A writer that finds it taken sleeps for about as long as it has waited,
    up to a tenth of a second, so a command that took the lock again at once would keep every move out.
    """
    began = time.monotonic()
    yield
    time.sleep(min(time.monotonic() - began, LONGEST_PAUSE_SECONDS))


def write_batch(database: Database, change: Callable[[sa.Connection], Result]) -> Result:
    """Make a change while no other command makes one, and then rest."""

    def alone(connection: sa.Connection) -> Result:
        if not database.is_sqlite:
            connection.execute(_ONE_COMMAND_AT_A_TIME)
        return change(connection)

    with then_resting():
        return database.write(alone)
