"""`blind-1` on the hardest hands found, against verifying a whole game."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import Result, best_times, ratio
from benchmarks.verifying import GAMES, verifier
from fairdeal import blind_1
from tests.support.games import SeededGame
from tests.support.vectors import view_from_json


def results() -> Iterator[Result]:
    lines = Path(__file__).with_name("hard_hands.jsonl").read_text().splitlines()
    hands = [partial(blind_1, view_from_json(json.loads(line)["view"])) for line in lines]
    games, *moves = best_times(verifier(SeededGame(seed).start().play() for seed in range(GAMES)), *hands, repeats=7)
    yield ratio(f"The slowest of {len(hands)} hard hands, against verifying a game", max(moves), games / GAMES, 1)
