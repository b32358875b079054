"""Copies games between stores: a whole store into a new SQLite file, and a backup's games into a store in use."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from fairdeal.ledger import read_entry
from fairdeal_api.store import LIVE, results
from fairdeal_api.store.batches import batches, write_batch
from fairdeal_api.store.database import Database
from fairdeal_api.store.games import freeze_games
from fairdeal_api.store.leaves import between
from fairdeal_api.store.ledger import Ledger, operator_in
from fairdeal_api.store.schema import accounts, events, games, leaves, ledger, operation, refusals

_BACKED_UP = (operation, games, events, accounts, refusals, ledger, leaves)
"""The other tables follow from these, or concern only the servers and the lobbies of the moment."""
_ROWS_AT_ONCE = 1000
"""One statement inserts them, and SQLite takes up to 32,766 values in a statement."""


def copy_store(source: sa.Connection, path: Path) -> None:
    """Fill an empty store at `path` from a snapshot. If that fails, the file is of no use."""
    with closing(sqlite3.connect(path)) as copy:
        copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; DELETE FROM ledger")
        for table in _BACKED_UP:
            names = [column.name for column in table.c if column is not games.c.noted]
            for rows in _plain_rows(source, table, names):
                copy.execute(*_insertion(table, names, rows, "?"))
        copy.execute("UPDATE ledger SET epoch = -1, position = 0")  # so that even a server on it takes a new id
        copy.commit()


def _plain_rows(source: sa.Connection, table: sa.Table, names: list[str]) -> Iterator[Sequence[Any]]:
    """A table's rows as the driver gives them, since SQLAlchemy's handling of each would be most of a backup's time."""
    query = first = sa.select(*(table.c[name] for name in names)).order_by(*table.primary_key).limit(_ROWS_AT_ONCE)
    while True:
        with source.execute(query) as found:
            if not (rows := found.cursor.fetchall()):
                return
        yield rows
        last = tuple(rows[-1][names.index(column.name)] for column in table.primary_key)
        query = first.where(sa.tuple_(*table.primary_key) > last)


def count_states(database: Database) -> Counter[str]:
    return Counter(dict(database.read(sa.select(games.c.state, sa.func.count()).group_by(games.c.state))))


def add_ledger(saved: Database, target: Ledger) -> None:
    """Add the entries that the store's ledger lacks, in the backup's order. It starts one if the backup has one."""
    [(origin, size)] = saved.read(sa.select(*ledger.c["origin", "size"]))
    if origin:
        target.start(operator_in(origin))
    for start in range(0, size, _ROWS_AT_ONCE):
        with saved.reading() as source:
            found = map(read_entry, between(source, start, min(start + _ROWS_AT_ONCE, size)))
        write_batch(target.database, partial(target.enter, new=list(filter(None, found))))


def add_games(saved: Database, database: Database) -> Counter[str]:
    """Add what the store lacks from a backup in which no game is live. Each game arrives whole, or not at all.

    Returns how many of the backup's games are now in each state, with those that are `forked` counted apart.
    """
    for batch in batches(database, sa.select(games.c.id, games.c.length, games.c.game).where(games.c.state.in_(LIVE))):
        known = saved.read(sa.select(games.c.game).where(games.c.game.in_([row.game for row in batch])))
        if known:  # first, so that none of them goes on while the rest are copied
            write_batch(database, partial(_freeze, [row.game for row in known]))
    states: Counter[str] = Counter()
    for batch in batches(saved, sa.select(games)):
        states.update(write_batch(database, partial(_add_batch, saved, batch)))
    return states


def _freeze(ids: Sequence[str], target: sa.Connection) -> None:
    freeze_games(target, games.c.game.in_(ids))


def _add_batch(saved: Database, batch: Sequence[Any], target: sa.Connection) -> list[str]:
    query = sa.select(games).where(games.c.game.in_([game.game for game in batch]))
    held = {row.game: row for row in target.execute(query)}
    states = [
        _extend(saved, game, held[game.game], target) if game.game in held else _add(saved, game, target)
        for game in batch
    ]
    if changed := target.scalars(query.with_only_columns(games.c.id).where(games.c.noted == "")).all():
        results.fill_in(target, changed)
    return states


def _add(saved: Database, game: Any, target: sa.Connection) -> str:
    row = game._asdict() | {"noted": ""}
    del row["id"]
    if game.request_key and target.scalar(sa.select(games.c.id).where(games.c.request_key == game.request_key)):
        row["request_key"] = None
    game_id = target.execute(sa.insert(games).returning(games.c.id), row).scalar_one()
    for table in (events, accounts, refusals):
        _insert(target, table, game_id, saved.read(_rows_of(table, game.id)))
    return str(game.state)


def _extend(saved: Database, game: Any, held: Any, target: sa.Connection) -> str:
    """Give a game that the store holds any later events that follow from its own. Its accounts stay as they are."""
    if held.state == "erased" or held.length >= game.length:
        return str(held.state)
    last, *later = saved.read(_rows_of(events, game.id).where(events.c.n >= held.length - 1))
    if last.body != target.scalar(sa.select(events.c.body).filter_by(game_id=held.id, n=last.n)):
        return "forked"
    _insert(target, events, held.id, later)
    progress = {"state": game.state, "length": game.length, "seal": game.seal, "noted": ""}
    target.execute(sa.update(games).where(games.c.id == held.id), progress)
    return str(game.state)


def _rows_of(table: sa.Table, game_id: int) -> sa.Select[Any]:
    columns = [column for column in table.c if column.name not in ("id", "game_id")]
    return sa.select(*columns).where(table.c.game_id == game_id).order_by(*table.primary_key)


def _insert(target: sa.Connection, table: sa.Table, game_id: int, rows: Sequence[Any]) -> None:
    mark = "?" if target.dialect.name == "sqlite" else "%s"
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        some = [(game_id, *row) for row in rows[first : first + _ROWS_AT_ONCE]]
        target.exec_driver_sql(*_insertion(table, ["game_id", *rows[0]._fields], some, mark))


def _insertion(table: sa.Table, names: list[str], rows: Sequence[Any], mark: str) -> tuple[str, tuple[Any, ...]]:
    """One statement for all these rows, and its values: several times faster than a statement for each."""
    places = ", ".join([f"({', '.join([mark] * len(names))})"] * len(rows))
    return f"INSERT INTO {table.name} ({', '.join(names)}) VALUES {places}", tuple(chain.from_iterable(rows))
