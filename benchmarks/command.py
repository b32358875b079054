"""`fairdeal-verify` as a whole process: its start, and how fast it refuses monstrous files."""

import json
import resource
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Result, best_times, ratio
from tests.support.games import SeededGame

GIB = 1 << 30


def run_verifier(path: Path, key: str, verdict: str, *, capped: bool = False) -> None:
    call = [Path(sys.executable).with_name("fairdeal-verify"), path, "--key", key, "--json"]
    cap = partial(resource.setrlimit, resource.RLIMIT_AS, (GIB, GIB)) if capped else None
    done = subprocess.run(list(map(str, call)), capture_output=True, preexec_fn=cap, check=False)
    if json.loads(done.stdout)["verdict"] != verdict:
        raise SystemExit(f"{path.name} was not {verdict}")


def results() -> Iterator[Result]:
    game = SeededGame(0).start().play()
    with TemporaryDirectory() as folder:
        record, huge, deep, digits = (Path(folder, name) for name in ("record", "huge", "deep", "digits"))
        record.write_bytes(game.file())
        whole, bare = best_times(
            partial(run_verifier, record, game.key.public, "verified"),
            partial(subprocess.run, [sys.executable, "-c", "pass"], capture_output=True, check=True),
            repeats=25,
        )
        yield ratio("fairdeal-verify --json, against a bare interpreter", whole, bare, 12)

        with huge.open("wb") as file:
            file.truncate(4 * GIB)
        deep.write_bytes(b"[" * 500_000 + b"]" * 500_000)
        digits.write_bytes(game.file().replace(b'"at":', b'"at":' + b"9" * 4_000_000, 1))
        for what, path in (("a 4 GiB file", huge), ("nesting 500,000 deep", deep), ("four million digits", digits)):
            [seconds] = best_times(partial(run_verifier, path, game.key.public, "unreadable", capped=True), repeats=3)
            yield Result(f"Refusing {what}", seconds, 1, "whole process, under a 1 GiB cap", unit=" s")
