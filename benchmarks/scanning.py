"""`fairdeal-audit scan` as a whole command: against `verify` in a loop, and from 1,000 games to 10,000."""

import json
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.measure import Result, run_for_peak
from fairdeal import OperatorKey, Rules, verify
from fairdeal.hand import SEATS
from tests.support.games import SeededGame

FEW, MANY = 1_000, 10_000
KEY = OperatorKey("tables.example", bytes(32))
RULES = Rules(rounds=3)
PLAYERS = 500
LOOPED = 500
"""The loop keeps nothing, so its time per game is taken from this many, before the scans and after."""


def write_game(folder: Path, few: int, number: int) -> str:
    """One to four players, and computers in the other seats. Gives its rows of accounts.csv."""
    game = SeededGame(number, RULES, key=KEY)
    players = Random(number).sample(range(PLAYERS), 1 + number % len(SEATS))
    game.names = [f"Player {player}" for player in players]
    path = folder / ("few" if number < few else "rest") / f"{game.engine.game}.json"
    path.write_bytes(game.start(computers=SEATS[len(players) :]).play().file())
    return "".join(f"{game.engine.game},{seat},account-{player}\n" for seat, player in enumerate(players))


def scan(folder: Path, games: int) -> tuple[float, int]:
    """Seconds a game, and the peak bytes of the largest process."""
    command = Path(sys.executable).with_name("fairdeal-audit")
    with TemporaryDirectory() as state:
        call = [command, "scan", folder, "--key", KEY.public, "--json", "--jobs", "2", "--state", state]
        start = perf_counter()
        result, peak = run_for_peak(call)
        seconds = perf_counter() - start
    if json.loads(result)["verdicts"]["verified"] != games:
        raise SystemExit("a benchmark's game did not verify")
    return seconds / games, peak


def loop(folder: Path) -> float:
    """Seconds a game."""
    paths, start = list(folder.glob("*.json"))[:LOOPED], perf_counter()
    if not all(verify(path.read_bytes(), [KEY.public]) for path in paths):
        raise SystemExit("a benchmark's game did not verify")
    return (perf_counter() - start) / len(paths)


def results(few: int = FEW, many: int = MANY) -> Iterator[Result]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        for part in ("few", "rest"):
            (folder / part).mkdir()
        with ProcessPoolExecutor() as pool:
            rows = list(pool.map(partial(write_game, folder, few), range(many), chunksize=20))
        for export, listed in ((folder / "few", rows[:few]), (folder, rows)):
            (export / "accounts.csv").write_text("".join(["game,seat,account\n", *listed]))
        os.sync()
        before = loop(folder / "few")
        small, small_peak = scan(folder / "few", few)
        large, large_peak = scan(folder, many)
        alone = min(before, loop(folder / "few"))

    def times(first: float, second: float) -> str:
        return f"{first * 1000:.3g} ms a game against {second * 1000:.3g} ms"

    what = f"Scanning {many:,} three-round games of one to four players on two cores, against verify in a loop"
    yield Result(what, alone / large, 1.4, times(large, alone), at_least=True)
    yield Result(f"A scan's time per game at {many:,} games, against {few:,}", large / small, 1.1, times(large, small))
    growth, peaks = (
        (large_peak - small_peak) / (many - few),
        f"{large_peak / 1e6:.1f} MB against {small_peak / 1e6:.1f}",
    )
    yield Result(f"A scan's memory for each game from {few:,} to {many:,}", growth / 1000, 2, peaks, unit=" KB")
