"""The slowest page of a listing at a million games, against the same page at a thousand, on each kind of store.

Every combination of filters is tried, in both orders, on a first page and a deep one. The common names, accounts and
refs are spread so that some pairs match a large share of the store, and others, however common, never meet.
finding.py then times `fairdeal-audit find` on the same stores.
"""

import json
import random
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from benchmarks.measure import Result, best_times, ratio
from benchmarks.service import finding
from fairdeal_api.settings import Settings
from fairdeal_api.store import listing, opening
from fairdeal_api.store.database import Database
from fairdeal_api.store.schema import accounts, events, games
from tests.support.old_stores import upgrade_to
from tests.support.postgres import Postgres, find_postgres
from tests.support.server import Server

FEW, MANY = 1000, 1_000_000
PAGE = 10
"""Short, so that the small store fills as many pages as it can, and finding the rows is most of the time."""

_START, _SPAN = 1_700_000_000_000, 10**10
_TIMES = [
    {},
    {"since": _START + _SPAN // 3, "until": _START + 2 * _SPAN // 3},
    {"since": 2 * _START},
    {"until": _START},
]
_CHOICES = {
    "state": (None, "ended", "aborted", "frozen"),
    "ref": (None, "ranked", "friendly"),
    "account": (None, "even", "nobody"),
    "name": (None, "Even", "Odd"),
}


async def measure(folder: Path, many: int = MANY) -> list[Result]:
    with ExitStack() as stack:
        servers = {"SQLite": [Server(folder / name) for name in ("few", "many")]}
        if programs := find_postgres():
            postgres = stack.enter_context(Postgres(programs))
            servers["PostgreSQL"] = [Server(folder / name, postgres.new_database()) for name in ("pg-few", "pg-many")]
        found: list[Result] = []
        finds: list[Result] = []
        for kind, (small, large) in servers.items():
            pair = [_store_of(small), _store_of(large)]
            for database, count in zip(pair, (FEW, many), strict=True):
                _fill(stack.enter_context(closing(database)), count)
            found.append(max(_compared(kind, pair[0], pair[1], many), key=lambda result: result.figure))
            finds += finding.compared(kind, small, large, _START + _SPAN // 2)
    worst = max(found, key=lambda result: result.figure)
    details = "; ".join(f"{result.what}, {result.detail}" for result in found)
    sizes = f"at {many:,} games, against {FEW:,}"
    return [worst._replace(what=f"The worst page of a listing {sizes}", detail=details), *finding.worst(finds, sizes)]


def _store_of(server: Server) -> Database:
    options = dict(zip(server.store[::2], server.store[1::2], strict=True))
    server.folder.mkdir(mode=0o700)
    return Database.of(Settings(data=options["--data"], database=options.get("--database", "")))


def _compared(kind: str, small: Database, large: Database, many: int) -> Iterator[Result]:
    for chosen, times, order, is_deep in product(product(*_CHOICES.values()), _TIMES, ("oldest", "newest"), (0, 1)):
        given: dict[str, Any] = {name: value for name, value in zip(_CHOICES, chosen, strict=True) if value} | times
        page = partial(listing.page, filters=listing.Filters(**given), limit=PAGE, order=order)
        jobs = partial(page, large, after=is_deep * many // 2), partial(page, small, after=is_deep * FEW // 2)
        seconds, against = best_times(*jobs, repeats=2)
        if seconds > 1.5 * against:  # a candidate for the worst, which a busy moment must not decide
            seconds, against = best_times(*jobs, repeats=20)
        yield ratio(f"{kind} with {given}, {order} first, {'deep' if is_deep else 'page 1'}", seconds, against, 3)


def _fill(database: Database, count: int) -> None:
    """As the first release stored them, so that the migration derives the rest."""
    upgrade_to(database, "1")
    for first in range(1, count + 1, 5000):
        database.write(partial(_insert, range(first, min(first + 5000, count + 1)), count))
    if not database.is_sqlite:  # so that a server can add games
        next_id = sa.select(sa.func.setval(sa.func.pg_get_serial_sequence("games", "id"), count))
        database.write(lambda connection: connection.execute(next_id))
    opening.upgrade(database)


def _insert(ids: range, count: int, connection: sa.Connection) -> None:
    """Opening times are nearly in order, but for the last fifth, which is as if restored from anywhere."""
    chance = random.Random(ids[0])
    rows: dict[sa.Table, list[dict[str, Any]]] = {games: [], events: [], accounts: []}
    for number in ids:
        place = number + chance.uniform(0, 5) if number < 0.8 * count else chance.uniform(0, count)
        opened, side = _START + int(_SPAN * place / count), "odd" if number % 2 else "even"
        state, ref = ("aborted", "friendly") if number % 11 == 0 else ("ended", "ranked")
        fixed = {"operator": "", "seeds": b"", "length": 4, "seal": "0"}
        rows[games].append(
            {"id": number, "game": f"{number:064x}", "state": state, "opened": opened, "ref": ref} | fixed
        )
        for seat in range(4):
            player = f"{side if seat == 0 else chance.randrange(count)}"
            join = {"type": "join", "n": seat, "at": opened, "seat": seat, "name": player}
            rows[events].append({"game_id": number, "n": seat, "body": json.dumps(join)})
            rows[accounts].append({"game_id": number, "seat": seat, "account": player})
    for table, values in rows.items():
        if connection.dialect.name == "sqlite":
            connection.execute(sa.insert(table), values)
            continue
        driver: Any = connection.connection.driver_connection
        with driver.cursor().copy(f"COPY {table.name} ({', '.join(values[0])}) FROM STDIN") as copy:
            for row in values:
                copy.write_row(list(row.values()))
