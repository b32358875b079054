"""The service's speed goals, on real server processes with one worker."""

import asyncio
import resource
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Result

PARTS = (
    "move_cpu",
    "throughput",
    "costly_callers",
    "slow_flush",
    "held_views",
    "growth",
    "ledger",
    "listing",
    "backups",
    "costs",
)


def results(parts: tuple[str, ...] = PARTS) -> Iterator[Result | str]:
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 20_000), hard))
    for part in parts:
        with TemporaryDirectory() as folder:
            found = asyncio.run(import_module(f"benchmarks.service.{part}").measure(Path(folder)))
        yield from found if isinstance(found, list) else [found]
