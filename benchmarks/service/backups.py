"""A backup against an export of the same games, on each kind of store."""

import shutil
from contextlib import closing
from functools import partial
from pathlib import Path
from secrets import token_hex

from benchmarks.measure import Result, best_times, ratio
from benchmarks.service.load import Table
from fairdeal_api.settings import Settings
from fairdeal_api.store.database import Database
from tests.support.copies import copy_game
from tests.support.postgres import Postgres, find_postgres
from tests.support.server import Server

GAMES = 2000
EVENTS = 600
"""About those of a usual table."""


async def measure(folder: Path) -> Result:
    """The figure is that of the store on which it is worse."""
    measured = {"SQLite": await _compare(Server(folder / "sqlite/data"), "")}
    if programs := find_postgres():
        with Postgres(programs) as postgres:
            address = postgres.new_database()
            measured["PostgreSQL"] = await _compare(Server(folder / "postgresql/data", address), address)
    detail = "; ".join(f"{store} {result.figure:.2f}x, {result.detail}" for store, result in measured.items())
    return max(measured.values(), key=lambda result: result.figure)._replace(detail=detail)


async def _compare(server: Server, address: str) -> Result:
    server.folder.parent.mkdir()
    server.options += ["--rate", "0"]
    with server:
        table = await Table.dealt(server)
        while table.last < EVENTS:
            await table.move()
        await table.connection.call(f"/v1/games/{table.game}/abort", f"Bearer {server.token}", {"reason": "Enough"})
        table.connection.close()
        server.stop()
    with closing(Database.of(Settings(data=str(server.folder), database=address))) as store:
        copy_game(store, table.game, GAMES - 1)
    backup, export = best_times(partial(_run, server, "backup"), partial(_run, server, "export"), repeats=3)
    shutil.rmtree(server.folder.parent)
    return ratio(f"A backup of {GAMES:,} games, against their export", backup, export, 2)


def _run(server: Server, command: str) -> None:
    """Each run writes afresh, since an export passes over the files that it finds."""
    server.command(command, server.folder.with_name(token_hex(8))).check_returncode()
