"""Lists and counts games: by the operator's own ids, their state or their opening time."""

from dataclasses import dataclass

import sqlalchemy as sa

from fairdeal.core import Json
from fairdeal_api.store import LIVE
from fairdeal_api.store.database import Database
from fairdeal_api.store.schema import accounts, games


@dataclass(frozen=True)
class Filters:
    """`since` and `until` bound the time of opening, in Unix milliseconds. `until` itself is left out."""

    state: str | None = None
    since: int | None = None
    until: int | None = None
    ref: str | None = None
    account: str | None = None


def page(database: Database, filters: Filters, *, after: int, limit: int) -> tuple[list[Json], int | None]:
    """Games in the order opened, and where the next page starts if there is one."""
    query = sa.select(games.c.id, games.c.game, games.c.state, games.c.opened, games.c.ref).where(games.c.id > after)
    query = query.where(games.c.state == filters.state if filters.state else games.c.state != "erased")
    if filters.since is not None:
        query = query.where(games.c.opened >= filters.since)
    if filters.until is not None:
        query = query.where(games.c.opened < filters.until)
    if filters.ref is not None:
        query = query.where(games.c.ref == filters.ref)
    if filters.account is not None:
        query = query.where(games.c.id.in_(sa.select(accounts.c.game_id).where(accounts.c.account == filters.account)))
    with database.reading() as connection:
        rows = connection.execute(query.order_by(games.c.id).limit(limit + 1)).all()
        listed = {
            row.id: {"game": row.game, "state": row.state, "opened": row.opened, "ref": row.ref, "accounts": {}}
            for row in rows[:limit]
        }
        seats = sa.select(accounts).where(accounts.c.game_id.in_(listed)).order_by(accounts.c.seat)
        for game_id, seat, account in connection.execute(seats):
            listed[game_id]["accounts"][str(seat)] = account
    cursor = rows[limit - 1].id if len(rows) > limit else None
    return list(listed.values()), cursor


def live_counts(database: Database) -> dict[str, int]:
    query = sa.select(games.c.state, sa.func.count()).where(games.c.state.in_(LIVE)).group_by(games.c.state)
    return dict.fromkeys(LIVE, 0) | dict(database.read(query))
