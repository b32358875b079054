"""Deletes finished games, leaving each one's id and opening time, and clears SQLite's files of what they held."""

import time
from collections.abc import Sequence
from functools import partial
from typing import Any

import sqlalchemy as sa

from fairdeal_api.store import LIVE, results
from fairdeal_api.store.batches import batches, then_resting, write_batch
from fairdeal_api.store.database import Database
from fairdeal_api.store.ledger import Ledger
from fairdeal_api.store.listing import Filters
from fairdeal_api.store.schema import accounts, events, games, lobbies, refusals, summaries

READERS_PATIENCE_SECONDS = 2

_TOMBSTONE = {"state": "erased", "ref": None, "seeds": b"", "length": 0, "request_hash": None}
_UNFINISHED = "erasing"
"""Stands for the seal of a game whose erasure is not known to have reached SQLite's files."""
_OVER = games.c.state.not_in((*LIVE, "erased"))


def erase_game(ledger: Ledger, game_id: int) -> None:
    """Its erasure is unfinished until `finish_erasing`."""
    write_batch(ledger.database, partial(_erase, ledger, [game_id], _UNFINISHED))


def is_half_erased(database: Database, game: str) -> bool:
    return bool(database.read(sa.select(games.c.id).where(games.c.game == game, games.c.seal == _UNFINISHED)))


def finish_erasing(database: Database, game: str) -> None:
    finish = sa.update(games).where(games.c.game == game, games.c.seal == _UNFINISHED).values(seal="")
    database.write(lambda connection: connection.execute(finish))


def count_closed(database: Database, before: int) -> tuple[int, int]:
    """How many games closed before that time, and how many the store holds."""
    count = sa.select(sa.func.count())
    [(closed,)] = database.read(count.select_from(_closed(database, before).subquery()))
    [(held,)] = database.read(count.where(games.c.state != "erased"))
    return closed, held


def erase_closed(ledger: Ledger, before: int) -> int:
    """Erase the games that closed before that time, and return how many."""
    database = ledger.database
    found = batches(database, _closed(database, before))
    return sum(write_batch(database, partial(_erase, ledger, [row.id for row in batch], "")) for batch in found)


def erased_games(database: Database, filters: Filters) -> list[str]:
    """Those that an export with these filters would have had. Only their kind and time of opening are known."""
    if filters.state or filters.ref or filters.account:
        return []
    query = sa.select(games.c.game).where(games.c.state == "erased", games.c.opened >= (filters.since or 0))
    query = query if filters.until is None else query.where(games.c.opened < filters.until)
    query = query if filters.kind == "all" else query.where(games.c.kind == filters.kind)
    return [game for (game,) in database.read(query)]


def clear_files(database: Database) -> bool:
    """Have SQLite overwrite deleted rows in its file, and empty its log. False if others keep that from happening.

    A checkpoint that waits for a reader holds the write lock meanwhile, so this one never waits, and is tried again.
    """
    if not database.is_sqlite:
        return True
    until = time.monotonic() + READERS_PATIENCE_SECONDS
    with database.reading() as connection:
        usual = connection.exec_driver_sql("PRAGMA busy_timeout").scalar_one()
        connection.exec_driver_sql("PRAGMA busy_timeout = 0").all()
        while is_busy := connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy:
            if time.monotonic() > until:
                break
            time.sleep(0.01)
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {usual}").all()
    return not is_busy


def _closed(database: Database, before: int) -> sa.Select[Any]:
    """A query for those games. It first has the closing times worked out that no server has yet."""
    is_behind = True
    while is_behind:
        with then_resting():
            is_behind = results.catch_up(database)
    closing = sa.select(summaries.c.closed).where(summaries.c.game_id == games.c.id).scalar_subquery()
    return sa.select(games.c.id, games.c.length).where(_OVER, closing < before)


def _erase(ledger: Ledger, ids: Sequence[int], seal: str, connection: sa.Connection) -> int:
    over = connection.scalars(sa.select(games.c.id).where(games.c.id.in_(ids), _OVER)).all()
    results.forget(connection, over)
    ledger.enter_games(connection, over)
    connection.execute(sa.update(games).where(games.c.id.in_(over)).values(**_TOMBSTONE, seal=seal))
    for table in (events, accounts, refusals):
        connection.execute(sa.delete(table).where(table.c.game_id.in_(over)))
    erased = sa.select(games.c.game).where(games.c.id.in_(over))
    connection.execute(sa.delete(lobbies).where(lobbies.c.game.in_(erased)))  # which still hold the players' names
    return len(over)
