"""Keeps the rows that listings and the feed read, which follow from a game's events, state and accounts.

A game whose `noted` differs from its `state` is behind, as after a bulk freeze, and `catch_up` finds it. So a backup
need not hold these rows: it leaves `noted` empty, and whoever copies games into a store calls `fill_in`.
"""

from collections.abc import Iterable, Sequence
from functools import cache

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from fairdeal.core import Json
from fairdeal_api.store import summary
from fairdeal_api.store.database import Database
from fairdeal_api.store.schema import entries, games, summaries, terms

BATCH = 50
"""How many games one transaction should take, so that no move waits long for it."""

_THESE = games.c.id.in_(sa.bindparam("ids", expanding=True))
_IS_BEHIND = games.c.noted != games.c.state
_NOTE = sa.update(games).where(_THESE).values(noted=games.c.state).returning(games.c.id, games.c.open_table)
_MADE = sa.select(entries.c.game_id, entries.c.state).where(entries.c.game_id.in_(sa.bindparam("ids", expanding=True)))
_BEHIND = sa.select(games.c.id).where(_IS_BEHIND).order_by(games.c.opened).limit(BATCH)


def changes_summary(new: Sequence[Json]) -> bool:
    """Whether these events need `fill_in` even though the game's state is the same."""
    return any(event["type"] in ("join", "bot", "score") for event in new)


def fill_in(connection: sa.Connection, game_ids: Iterable[int]) -> None:
    """Derive the rows of up to a few thousand games, and queue their locks and closings for the feed.

    Call it in the transaction that stores or lengthens games, once their events, accounts and final state are
    there. It may be repeated, and it passes over erased games.
    """
    ids = list(game_ids)
    noted = connection.execute(_NOTE, {"ids": ids}).all()  # first, since it locks them
    derived = summary.derive(connection, ids, {game.id for game in noted if game.open_table})
    if derived.entries:  # a conflict with one that is being given its position would wait for that
        made = set(map(tuple, connection.execute(_MADE, {"ids": ids}).all()))
        lacking = (entry for entry in derived.entries if entry[1:3] not in made)
        derived.entries[:] = sorted(lacking, key=lambda entry: entry[0])  # by time, with a lock before its closing
    for table, rows in derived._asdict().items():
        if rows:
            named = [dict(zip(summary.COLUMNS[table], row, strict=True)) for row in rows]
            connection.execute(_upserts(connection.dialect.name)[table], named)


def forget(connection: sa.Connection, game_ids: Iterable[int]) -> None:
    """Drop the names, totals and search terms of games that are being erased. Their entries in the feed remain.

    Call it in the erasing transaction BEFORE their state changes and their events go, so that it can first make any
    entry that is lacking. The feed then says of each that it was erased.
    """
    ids = list(game_ids)
    fill_in(connection, connection.scalars(sa.select(games.c.id).where(_THESE, _IS_BEHIND), {"ids": ids}))
    connection.execute(sa.update(games).where(_THESE).values(noted="erased"), {"ids": ids})
    for table in (summaries, terms):
        connection.execute(sa.delete(table).where(table.c.game_id.in_(ids)))


def catch_up(database: Database) -> bool:
    """Fill in one batch of the games that are behind. Returns whether there were any."""
    if not database.read(_BEHIND):
        return False
    free = _BEHIND.with_for_update(skip_locked=True, key_share=True)

    def change(connection: sa.Connection) -> bool:
        fill_in(connection, ids := connection.scalars(free).all())
        return bool(ids)

    return database.write(change)


@cache
def _upserts(dialect: str) -> dict[str, sa.Executable]:
    """Each names its key, and so fails while `pg_restore` is still loading the tables, which come before their keys."""
    insert = sqlite.insert if dialect == "sqlite" else postgresql.insert
    summed, found = insert(summaries), insert(terms)
    return {
        "summaries": summed.on_conflict_do_update(
            index_elements=["game_id"], set_={"closed": summed.excluded.closed, "body": summed.excluded.body}
        ),
        "terms": found.on_conflict_do_update(
            index_elements=["game_id", "term"],
            set_={"state": found.excluded.state},
            where=terms.c.state != found.excluded.state,
        ),
        "entries": insert(entries).inline().on_conflict_do_nothing(index_elements=["game_id", "state"]),
    }
