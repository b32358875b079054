"""The JavaScript verifier against the Python one, and the weight of the page."""

import gzip
import subprocess
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Result, best_times, ratio
from benchmarks.verifying import GAMES, verifier
from tests.support.games import SeededGame

SCRIPT = Path(__file__).parent.parent / "web/tools/bench.js"


def results() -> Iterator[Result]:
    key = SeededGame().key
    games = [SeededGame(seed, key=key).start().play() for seed in range(GAMES)]
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{game.engine.game}.json") for game in games]
        for path, game in zip(paths, games, strict=True):
            path.write_bytes(game.file())
        call = ["node", str(SCRIPT), *map(str, paths)]
        with subprocess.Popen(call, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as node:

            def in_node() -> None:
                assert node.stdout
                print(key.public, file=node.stdin, flush=True)
                if node.stdout.readline() != "verified\n":
                    raise SystemExit("a benchmark's game did not verify in Node")

            theirs, ours = best_times(in_node, verifier(games), repeats=15)
    yield ratio("Verifying a game in Node, against Python", theirs / GAMES, ours / GAMES, 1.5)

    page = files("fairdeal_web").joinpath("verify.html").read_bytes()
    yield Result("The offline page, gzipped", len(gzip.compress(page)) / 1000, 150, f"{len(page)} bytes in all", " KB")
