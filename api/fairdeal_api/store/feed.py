"""Puts games' locks and closings in one gapless order, and reads the closings in it.

A move only queues its entry. Positions are given afterwards, by one process at a time and to entries that are already
committed, so no entry can turn up behind one that a reader has seen.
"""

import secrets
from typing import NamedTuple

import sqlalchemy as sa

from fairdeal.core import Json, digest
from fairdeal_api.errors import ProblemError
from fairdeal_api.store import listing
from fairdeal_api.store.database import Database
from fairdeal_api.store.schema import entries, games, operation

CURSOR = r"^[0-9]{1,16}-[0-9]{1,15}-[0-9a-f]{0,16}$"
"""The store's epoch, and a `Place`."""

IS_CLOSING = entries.c.state != "locked"

_UNPLACED = sa.select(entries.c.id).where(entries.c.position.is_(None)).order_by(entries.c.id).limit(200)
_IS_OUR_TURN = sa.select(sa.func.pg_try_advisory_xact_lock(8109))
_LAST = sa.select(sa.func.coalesce(sa.func.max(entries.c.position), 0))
_PLACE = sa.update(entries).where(entries.c.id == sa.bindparam("entry"))
_ITS_GAME = games.c.id == entries.c.game_id
_CLOSINGS = (
    sa.select(
        entries, *(sa.select(games.c[name]).where(_ITS_GAME).scalar_subquery().label(name) for name in ("game", "kind"))
    )
    .where(entries.c.position > sa.bindparam("after"), IS_CLOSING)
    .order_by(entries.c.position)
    .limit(sa.bindparam("limit"))
)


class Place(NamedTuple):
    """An entry's place in the order. A store that holds it holds the same entries before it."""

    position: int = 0
    stamp: str = ""

    def is_held(self) -> sa.ColumnElement[bool]:
        if not self.position:
            return sa.true()
        return sa.exists().where(entries.c.position == self.position, entries.c.stamp == self.stamp)


def place_entries(database: Database) -> bool:
    """Give positions to one batch of queued entries, unless another process is at it. Returns whether it gave any."""

    def change(connection: sa.Connection) -> bool:
        if not (database.is_sqlite or connection.scalar(_IS_OUR_TURN)):
            return False
        if not (queued := connection.scalars(_UNPLACED).all()):
            return False
        first, stamp = connection.execute(_LAST).scalar_one() + 1, secrets.token_hex(8)
        placed = [{"entry": entry, "position": at, "stamp": stamp} for at, entry in enumerate(queued, first)]
        connection.execute(_PLACE, placed)
        return True

    return bool(database.read(_UNPLACED)) and database.write(change)


def page(database: Database, cursor: str | None, limit: int) -> tuple[list[Json], str]:
    """The closings after a cursor, or from the start, and the cursor that follows them."""
    place_entries(database)
    with database.snapshot() as connection:
        epoch, place = connection.scalar(sa.select(operation.c.epoch)), Place()
        if cursor:
            given_in, position, stamp = cursor.split("-")
            place = Place(int(position), stamp)
            if int(given_in) != epoch or not connection.scalar(sa.select(place.is_held())):
                raise ProblemError(
                    "cursor_expired",
                    "the store has gone back or been replaced since this cursor was given: "
                    "read the feed again with no cursor, and skip the entries whose id you have seen",
                )
        found = closings(connection, place.position, limit)
    place = found[-1][0] if found else place
    return [entry for _, entry in found], f"{epoch}-{place.position}-{place.stamp}"


def closings(connection: sa.Connection, after: int, limit: int) -> list[tuple[Place, Json]]:
    """Each with its game's accounts as they are now. Of an erased game, only that it closed."""
    rows = connection.execute(_CLOSINGS, {"after": after, "limit": limit}).all()
    listed = listing.rows(connection, [row.game_id for row in rows])
    found = []
    for row in rows:
        name = digest("feed-entry", [row.game, row.state, row.head])[:32]
        entry = {"id": name, "kind": row.kind, **listed.get(row.game_id, {})}
        entry |= {"game": row.game, "state": row.state, "closed": row.at, "erased": row.game_id not in listed}
        found.append((Place(row.position, row.stamp), entry))
    return found
