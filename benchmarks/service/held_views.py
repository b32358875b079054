"""From sending a move to each other seat's view of it, with every seat of every table waiting for one."""

import asyncio
import gc
import time
from collections.abc import AsyncIterator
from contextlib import closing
from pathlib import Path
from random import Random

from benchmarks.measure import Result, ratio
from benchmarks.service.costs import resident_megabytes
from benchmarks.service.load import Connection, Table, percentile, unlimited_server
from fairdeal.core import Json

MOVES_A_SECOND, SECONDS = 40, 30


async def measure(folder: Path) -> list[Result]:
    results = []
    for kind in ("streams", "held views"):
        (few, _), (many, memory) = [await _p99(folder / f"{views} {kind}", views, kind) for views in (400, 4000)]
        what = f"p99 from a move to the other seats, with 4,000 {kind} against 400"
        results += [ratio(what, many, few, 3), Result(f"A worker with 4,000 {kind}", memory, 230, "resident", " MB")]
    return results


async def _p99(folder: Path, views: int, kind: str) -> tuple[float, float]:
    random, delays = Random(1), list[float]()
    sent: dict[tuple[str, int], tuple[int, float]] = {}

    async def hold(connection: Connection, table: Table, seat: int) -> AsyncIterator[Json]:
        """The first wait is of any length, so that holds run out steadily, as they do on a server that has been up."""
        last, wait = table.last, random.uniform(1, 30)
        while True:
            view = await connection.call(f"/v1/games/{table.game}/view?after={last}&wait={wait}", table.passes[seat])
            yield view
            last, wait = view["receipt"]["n"], 30

    async def watch(table: Table, seat: int) -> None:
        with closing(Connection(server.port)) as connection:
            stream = connection.stream(f"/v1/games/{table.game}/stream?after={table.last}", table.passes[seat])
            async for view in stream if kind == "streams" else hold(connection, table, seat):
                moves = (sent[table.game, event["n"]] for event in view["events"] if "sig" in event)
                delays.extend(time.perf_counter() - at for mover, at in moves if mover != seat)

    async def move(table: Table) -> None:
        body = await table.next_move()
        sent[table.game, table.last + 1] = body["seat"], time.perf_counter()
        await table.send(body, table.view["receipt"]["head"])

    with unlimited_server(folder) as server:
        tables = []
        for _ in range(views // 4):
            tables.append(await Table.dealt(server))
            tables[-1].connection.close()
        watchers = []
        for table in tables:
            watchers += [asyncio.create_task(watch(table, seat)) for seat in range(4)]
            await asyncio.sleep(0.005)
        await asyncio.sleep(3)
        gc.disable()  # the generator's own pauses are not the server's
        async with asyncio.TaskGroup() as movers:
            for number in range(MOVES_A_SECOND * SECONDS):
                table = tables[number % len(tables)]
                table.connection.close()  # a new connection for each move, however long ago the table's last was
                movers.create_task(move(table))
                await asyncio.sleep(1 / MOVES_A_SECOND)
        await asyncio.sleep(1)
        gc.enable()
        memory = resident_megabytes(server)
        for watcher in watchers:
            watcher.cancel()
    if len(delays) != 3 * len(sent):
        raise RuntimeError(f"only {len(delays)} views came for {len(sent)} moves")
    return percentile(delays, 99), memory
