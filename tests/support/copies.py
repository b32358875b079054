"""Fills a store quickly, with copies of one real game's rows under random ids."""

import secrets

import sqlalchemy as sa

from fairdeal_api.store.database import Database
from fairdeal_api.store.schema import accounts, events, games


def copy_game(store: Database, game: str, count: int) -> list[str]:
    """The copies' ids, in order. They are not real games: their events and seeds are still the original's."""
    [original] = store.read(sa.select(games).where(games.c.game == game))
    ids = [secrets.token_hex(32) for _ in range(count)]
    row = original._asdict() | {"request_key": None, "noted": ""}
    del row["id"]

    def change(connection: sa.Connection) -> None:
        last = connection.scalar(sa.select(sa.func.max(games.c.id)))
        connection.execute(sa.insert(games), [row | {"game": copy} for copy in ids])
        for table, names in ((events, ("n", "body")), (accounts, ("seat", "account"))):
            rows = sa.select(games.c.id, *table.c[names]).join_from(games, table, table.c.game_id == original.id)
            ordered = rows.where(games.c.id > last).order_by(games.c.id, table.c[names[0]])
            connection.execute(sa.insert(table).from_select(["game_id", *names], ordered))

    store.write(change)
    return ids
