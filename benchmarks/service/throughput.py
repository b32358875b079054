"""Moves a second, against the baseline under the same gunicorn worker."""

import asyncio
import os
import socket
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks.measure import Result
from benchmarks.service.baseline import KEY
from benchmarks.service.load import Connection, Table, unlimited_server

CLIENTS, SECONDS, SPELLS = 16, 2, 5


async def measure(folder: Path) -> Result:
    with unlimited_server(folder / "data") as server, _baseline(folder) as port:
        moves = [(await Table.dealt(server)).move for _ in range(CLIENTS)]
        body = {name: bytes(KEY.sign(os.urandom(150))).hex() for name in ("pass", "event")}
        bare = [partial(Connection(port).call, "/move", "none", body) for _ in range(CLIENTS)]
        rates = [(await rate(moves), await rate(bare)) for _ in range(SPELLS)]
    ours, against = map(max, zip(*rates, strict=True))
    detail = f"{ours:.0f} against {against:.0f}"
    return Result("Moves a second, against a minimal route", ours / against, 0.5, detail, at_least=True)


async def rate(clients: Sequence[Callable[[], Awaitable[object]]]) -> float:
    start = time.perf_counter()

    async def keep_asking(ask: Callable[[], Awaitable[object]]) -> int:
        count = 0
        while time.perf_counter() - start < SECONDS:
            await ask()
            count += 1
        return count

    return sum(await asyncio.gather(*map(keep_asking, clients))) / (time.perf_counter() - start)


@contextmanager
def _baseline(folder: Path) -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        options = ["--worker-class=gevent", "--keep-alive=5", "--log-level=error", "--no-control-socket"]
        call = [sys.executable, "-m", "gunicorn", f"--bind=fd://{listener.fileno()}", *options]
        env = os.environ | {"BASELINE_STORE": str(folder / "baseline.sqlite3")}
        with subprocess.Popen(
            [*call, "benchmarks.service.baseline:create_app()"], env=env, pass_fds=[listener.fileno()]
        ) as process:
            try:
                yield listener.getsockname()[1]
            finally:
                process.terminate()
