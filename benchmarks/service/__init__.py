"""The service's speed goals, on real server processes with one worker and SQLite."""

import asyncio
import resource
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Result
from benchmarks.service import costs, growth, held_views, throughput


def results() -> Iterator[Result | str]:
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 20_000), hard))
    for part in (throughput, held_views, growth, costs):
        with TemporaryDirectory() as folder:
            yield asyncio.run(part.measure(Path(folder)))
