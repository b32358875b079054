"""A move late in a long game and in a full store, against one early in a game in an empty store."""

import sqlite3
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.measure import Result, ratio
from benchmarks.service.load import Table, unlimited_server
from fairdeal_api.store.database import SQLITE_FILE

STORED_GAMES = 100_000


async def measure(folder: Path) -> Result:
    with unlimited_server(folder / "empty") as empty, unlimited_server(folder / "full") as full:
        short = await Table.dealt(full)
        await short.connection.call(f"/v1/games/{short.game}/abort", f"Bearer {full.token}", {"reason": "Short"})
        full.stop()
        _copy_first_game(full.folder / SQLITE_FILE)
        full.start()

        long = await Table.dealt(full)
        while long.last < 3000:
            await long.move()
        early, late = [], []
        for _ in range(25):
            young = await Table.dealt(empty)
            while young.last < 20:
                await young.move()
            early += [await young.move() for _ in range(20)]
            late += [await long.move() for _ in range(20)]
    what = "A move at event 3,000 with 100,000 games stored, against event 30 in an empty store"
    return ratio(what, median(late), median(early), 1.5)


def _copy_first_game(path: Path) -> None:
    """Fill the store with the rows of one real game of eleven events, under random ids."""
    with closing(sqlite3.connect(path)) as store, store:
        store.execute(
            "WITH RECURSIVE copies(k) AS (SELECT 2 UNION ALL SELECT k + 1 FROM copies WHERE k < ?) "
            "INSERT INTO games (id, game, operator, state, opened, seeds, length, seal) "
            "SELECT k, lower(hex(randomblob(32))), operator, state, opened + k, seeds, length, seal "
            "FROM copies, games WHERE id = 1",
            (STORED_GAMES,),
        )
        store.execute(
            "INSERT INTO events (game_id, n, body) SELECT games.id, n, body FROM games CROSS JOIN events "
            "WHERE games.id > 1 AND events.game_id = 1"
        )
