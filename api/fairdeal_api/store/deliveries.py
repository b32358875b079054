"""How far the webhook's receiver has got in the feed, and which process may send to it.

That is kept in the store, so it goes back whenever the feed does, and what follows is sent again.
"""

import secrets
from typing import NamedTuple

import sqlalchemy as sa

from fairdeal.core import Json
from fairdeal_api.store import feed
from fairdeal_api.store.database import Database
from fairdeal_api.store.schema import NOW, delivery, entries

LONGEST_HOLD_SECONDS = 60
MOST_COUNTED = 10_000

_IS_WAITING = entries.c.position > sa.select(delivery.c.position).scalar_subquery()
_WAITING = sa.select(entries.c.at).where(_IS_WAITING, feed.IS_CLOSING).order_by(entries.c.position)
_FIRST_WAITING = _WAITING.limit(1).scalar_subquery()
_IS_ANY_WAITING = _FIRST_WAITING.is_not(None)
_IS_FREE = ~(delivery.c.until - NOW).between(1, 1000 * LONGEST_HOLD_SECONDS)  # beyond that, the clock stepped back
_DUE = sa.select(delivery.c.position, delivery.c.failures, delivery.c.sender).where(_IS_FREE, _IS_ANY_WAITING)
_COUNT = sa.select(sa.func.count()).select_from(_WAITING.limit(MOST_COUNTED).subquery()).scalar_subquery()
_UNLOCKED = sa.select(delivery.c.id).with_for_update(skip_locked=True).correlate(None).scalar_subquery()


class Turn(NamedTuple):
    """The row as a sender last saw it. `sender` is new at each change, so one who was overtaken changes nothing."""

    position: int
    failures: int
    sender: str


def due(database: Database) -> Turn | None:
    """None unless a closing waits, and nobody is sending it or waiting to try again."""
    found = database.read(_DUE)
    return Turn(*found[0]) if found else None


def hold(database: Database, seen: Turn, seconds: float, failures: int, taken: feed.Place | None = None) -> Turn | None:
    """Keep other senders off for some seconds, and note an entry that was `taken`. None if another came first."""
    turn = Turn(taken.position if taken else seen.position, failures, secrets.token_hex(8))
    update = sa.update(delivery).values(**turn._asdict(), until=NOW + int(1000 * seconds))
    update = update.where(delivery.c.id == _UNLOCKED, delivery.c.sender == seen.sender)
    update = update.where(delivery.c.position == seen.position, (taken or feed.Place()).is_held())
    return turn if database.write(lambda connection: connection.execute(update).rowcount) else None


def following(database: Database, position: int) -> tuple[feed.Place, Json] | None:
    with database.snapshot() as connection:
        found = feed.closings(connection, position, 1)
    return found[0] if found else None


def backlog(database: Database) -> tuple[int, float]:
    """How many closings wait, up to `MOST_COUNTED`, and how many seconds ago the first of them closed."""
    [(count, closed, now)] = database.read(sa.select(_COUNT, _FIRST_WAITING, NOW))
    return count, 0 if closed is None else max(0, now - closed) / 1000
