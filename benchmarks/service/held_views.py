"""From sending a move to each other seat's view of it, with every seat of every table holding a view."""

import asyncio
import gc
import time
from pathlib import Path
from random import Random

from benchmarks.measure import Result
from benchmarks.service.costs import resident_megabytes
from benchmarks.service.load import Connection, Table, percentile, unlimited_server

MOVES_A_SECOND, SECONDS = 40, 30


async def measure(folder: Path) -> Result:
    (few, few_mb), (many, many_mb) = [await _p99(folder / str(views), views) for views in (400, 4000)]
    detail = f"{many * 1000:.1f} ms against {few * 1000:.1f} ms, in {many_mb:.0f} MB against {few_mb:.0f} MB"
    return Result("p99 from a move to the other seats, 4,000 views held against 400", many / few, 3, detail)


async def _p99(folder: Path, views: int) -> tuple[float, float]:
    random, delays = Random(1), list[float]()
    sent: dict[tuple[str, int], tuple[int, float]] = {}

    async def watch(table: Table, seat: int) -> None:
        """The first wait is of any length, so that holds run out steadily, as they do on a server that has been up."""
        connection, last, wait = Connection(server.port), table.last, random.uniform(1, 30)
        try:
            while True:
                view = await connection.call(
                    f"/v1/games/{table.game}/view?after={last}&wait={wait}", table.passes[seat]
                )
                moves = (sent[table.game, event["n"]] for event in view["events"] if "sig" in event)
                delays.extend(time.perf_counter() - at for mover, at in moves if mover != seat)
                last, wait = view["receipt"]["n"], 30
        finally:
            connection.close()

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
