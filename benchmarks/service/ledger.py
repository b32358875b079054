"""What the ledger costs: a move while a witness hangs, and adding and proving an entry as the tree grows."""

import time
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

from benchmarks.measure import Result, ratio
from benchmarks.service.load import Table, unlimited_server
from benchmarks.service.move_cpu import cpu_seconds
from fairdeal_api.commands.ledger import checked_ledger
from fairdeal_api.store import feed, proving, results
from fairdeal_api.store.database import Database
from fairdeal_api.vault import Keyring
from tests.support.copies import copy_game
from tests.support.ledgers import fill_ledger, settings_of
from tests.support.server import Server
from tests.support.witness import Witness

FEW, MANY = 1000, 1_000_000
TABLES, MOVES = 24, 250
"""About as many moves as a usual table has."""
SAMPLES, SPREAD = 200, 20


async def measure(folder: Path) -> list[Result]:
    return [*await _moves(folder), *await _growth(folder)]


async def _moves(folder: Path) -> list[Result]:
    """Two servers take each move in turn. Tables lock and close, and the witness is asked again as soon as may be."""
    with Witness() as witness, unlimited_server(folder / "off") as off:
        witness.mood = "hang"
        options = [*off.options, "--witness", witness.argument, "--witness-seconds", "0"]
        with Server(folder / "on", options=options) as on:
            on.command("ledger", "start").check_returncode()
            servers, times = (on, off), [list[float](), list[float]()]
            before = [cpu_seconds(server.workers()[0]) for server in servers]
            for _ in range(TABLES):
                tables = [await Table.dealt(server) for server in servers]
                for move in range(MOVES):
                    for side in (move // 2 % 2, 1 - move // 2 % 2):
                        times[side].append(await tables[side].move())
                for server, table in zip(servers, tables, strict=True):
                    await _abort(server, table)
            spent = [cpu_seconds(server.workers()[0]) - was for server, was in zip(servers, before, strict=True)]
        if not witness.requests:
            raise RuntimeError("the benchmark's witness was never asked")
    what, moves = "with the ledger on and a witness hanging, against no ledger", TABLES * MOVES
    return [
        ratio(f"A move's time {what}", median(times[0]), median(times[1]), 1.05),
        ratio("The same for all of the worker's CPU, by the move", spent[0] / moves, spent[1] / moves, 1.05),
    ]


async def _abort(server: Server, table: Table) -> None:
    await table.connection.call(f"/v1/games/{table.game}/abort", f"Bearer {server.token}", {"reason": "Done"})


class _Store:
    """A stopped server's store, on which this process takes the steps that a worker would."""

    def __init__(self, server: Server, game: str, size: int, stack: ExitStack) -> None:
        server.command("ledger", "start").check_returncode()
        self._database = stack.enter_context(closing(Database.of(settings_of(server))))
        self._database.sqlite_setup.append("cache_size=-256")  # as a worker's
        self._ledger = checked_ledger(self._database, settings_of(server))
        self._keys, self._original, self._old = Keyring(server.folder), game, list[str]()
        for part in range(1, SPREAD + 1):  # so that the games to prove lie all over the tree
            self._old.append(self._queue_game())
            self._ledger.enter_placed()
            fill_ledger(server, (size - SAMPLES) * part // SPREAD)

    def add(self) -> float:
        """The seconds that it takes to store a game's two entries durably."""
        self._queue_game()
        began = time.perf_counter()
        if not self._ledger.enter_placed():
            raise RuntimeError("the benchmark's game was not entered")
        return time.perf_counter() - began

    def prove(self, sample: int) -> float:
        """The seconds for a game's two proofs, under a checkpoint that is signed already."""
        began = time.perf_counter()
        if len(proving.proofs(self._ledger, self._keys, self._old[sample % SPREAD], "aborted")) != 2:
            raise RuntimeError("the benchmark's game was not proved")
        return time.perf_counter() - began

    def _queue_game(self) -> str:
        [game] = copy_game(self._database, self._original, 1)
        results.catch_up(self._database)
        feed.place_entries(self._database)
        return game


async def _growth(folder: Path) -> list[Result]:
    with ExitStack() as stack:
        stores = []
        for size in (MANY, FEW):
            with unlimited_server(folder / str(size)) as server:
                await _abort(server, table := await Table.dealt(server))
            stores.append(_Store(server, table.game, size, stack))
        adding = [[store.add() for store in stores] for _ in range(SAMPLES)]
        proved = [[store.prove(sample) for store in stores] for sample in range(SAMPLES)]
    found = []
    for what, times in (("Adding", adding), ("Proving", proved)):
        many, few = map(median, zip(*times, strict=True))
        found.append(ratio(f"{what} a game's entries among {MANY:,}, against {FEW:,}", many, few, 2))
    return found
