"""Moves a second on a PostgreSQL whose disk takes 20 ms to flush, against the same with no notification."""

from pathlib import Path

import psycopg

from benchmarks.measure import Result
from benchmarks.service.load import Table, unlimited_server
from benchmarks.service.throughput import SPELLS, rate
from tests.support.postgres import Postgres, find_postgres

TABLES = 12
SLOW_FLUSH = ("commit_delay = 20000", "commit_siblings = 0")
"""PostgreSQL then sleeps before each flush, and commits that wait meanwhile share it, as with a slow disk."""
SILENCE = "CREATE FUNCTION pg_notify(text, text) RETURNS void LANGUAGE sql AS ''"


async def measure(folder: Path) -> Result | str:
    if not (programs := find_postgres()):
        return "Moves a second with a slow flush: not measured, since PostgreSQL is not installed"
    with Postgres(programs) as postgres:
        usual, silent = postgres.new_database(), postgres.new_database()
        with psycopg.connect(silent, autocommit=True) as connection:
            connection.execute(SILENCE)
            connection.execute(f"ALTER DATABASE {connection.info.dbname} SET search_path = public, pg_catalog")
            for setting in SLOW_FLUSH:
                connection.execute(f"ALTER SYSTEM SET {setting}")
            connection.execute("SELECT pg_reload_conf()")
        with unlimited_server(folder / "usual", usual) as one, unlimited_server(folder / "silent", silent) as other:
            sides = [[(await Table.dealt(server)).move for _ in range(TABLES)] for server in (one, other)]
            rates = [[await rate(moves) for moves in sides] for _ in range(SPELLS)]
    ours, against = map(max, zip(*rates, strict=True))
    what = "Moves a second with a slow flush, against the same with no notification"
    return Result(what, ours / against, 0.8, f"{ours:.0f} against {against:.0f}", at_least=True)
