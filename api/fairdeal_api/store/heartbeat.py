"""Telling time that players had from time that the service lost, and finding the timers that have run out."""

from collections.abc import Sequence

import sqlalchemy as sa

from fairdeal_api.store.database import Database
from fairdeal_api.store.schema import NOW, games, operation

BEAT_MS = 1000
OUTAGE_MS = 3000
"""A longer gap between beats, or a step back, is an outage or a jump of the clock."""

_READ = sa.select(operation.c.beat, NOW)


def beat(database: Database, *, after_outage: bool) -> tuple[int, bool]:
    """Returns a time up to which timers may be acted on, and whether they have all just been started again."""
    with database.reading() as connection:
        last, now = connection.execute(_READ).one()
    if 0 <= now - last < BEAT_MS and not after_outage:
        return now, False

    def change(connection: sa.Connection) -> tuple[int, bool]:
        connection.execute(sa.update(operation).values(id=1))  # one node at a time, and the time is read after the wait
        last, now = connection.execute(_READ).one()
        if restart := after_outage or not 0 <= now - last <= OUTAGE_MS:
            connection.execute(sa.update(games).where(games.c.due.is_not(None)).values(due=now + games.c.span))
        connection.execute(sa.update(operation).values(beat=now))
        return now, restart

    return database.write(change)


def due_games(database: Database, now: int) -> Sequence[str]:
    with database.reading() as connection:
        return connection.scalars(sa.select(games.c.game).where(games.c.due <= now).order_by(games.c.due)).all()
