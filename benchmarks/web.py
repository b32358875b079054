"""The JavaScript verifier against the Python one, and the page: its weight, and its speed without WebCrypto."""

import gzip
import json
import shutil
import subprocess
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Result, best_times, ratio
from benchmarks.verifying import GAMES, verifier
from tests.support.games import SeededGame

TOOLS = Path(__file__).parent.parent / "web/tools"
LONGEST_STALL_MS = 200


def chromium() -> str:
    path = shutil.which("chromium")
    if not path:
        raise SystemExit("the pages' benchmarks need chromium on the PATH")
    return path


def in_chromium(game: SeededGame) -> Iterator[Result]:
    with TemporaryDirectory() as folder:
        key, record = Path(folder, "operator.pub"), Path(folder, "game.json")
        key.write_text(game.key.public)
        record.write_bytes(game.file())
        call = ["node", str(TOOLS / "bench-page.js"), chromium(), str(key), str(record)]
        figures = json.loads(subprocess.run(call, stdout=subprocess.PIPE, check=True).stdout)
    slow, fast = figures["without"], figures["with"]
    what = f"The page's verdict on {len(game.events)} events without WebCrypto, against with it"
    yield ratio(what, slow["ms"] / 1000, fast["ms"] / 1000, 30)
    detail = f"{fast['stall']:.0f} ms with it"
    yield Result("The page's longest stall without WebCrypto", slow["stall"], LONGEST_STALL_MS, detail, " ms")


def results() -> Iterator[Result]:
    key = SeededGame().key
    games = [SeededGame(seed, key=key).start().play() for seed in range(GAMES)]
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{game.engine.game}.json") for game in games]
        for path, game in zip(paths, games, strict=True):
            path.write_bytes(game.file())
        call = ["node", str(TOOLS / "bench.js"), *map(str, paths)]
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
    yield from in_chromium(max(games, key=lambda game: len(game.events)))
