"""The server's CPU for a move at one table of four JavaScript clients, against boardgame.io with four of its own."""

import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import Result, ratio
from benchmarks.service.load import unlimited_server
from fairdeal import OperatorClient, Rules

BOARDGAME = "boardgame.io@0.50.2"
SCRIPTS = Path(__file__).with_name("tables")
WARM_UP, MOVES, SPELLS = 100, 250, 4
JIT_WARM_UP = 1500


class Side(NamedTuple):
    """A server's processes, and the script that plays at its one table."""

    servers: Sequence[int]
    players: "subprocess.Popen[str]"

    def cpu_seconds(self, moves: int, *, over: float = 0) -> float:
        """What the server spends while the players make so many moves, spread `over` some seconds or without rest."""
        before, began = sum(map(cpu_seconds, self.servers)), time.monotonic()
        for made in range(1, moves + 1):
            print(file=self.players.stdin, flush=True)
            if _line(self.players) != "moved":
                raise RuntimeError("a benchmark's players did not make their move")
            time.sleep(max(began + over * made / moves - time.monotonic(), 0))
        return sum(map(cpu_seconds, self.servers)) - before


async def measure(folder: Path) -> list[Result]:
    """Our clients check and store each move, so they are slower, and a server that rests goes cold. So two figures."""
    spells = []
    with _boardgame(folder) as theirs, _fairdeal(folder) as ours:
        ours.cpu_seconds(WARM_UP)
        theirs.cpu_seconds(JIT_WARM_UP)
        for _ in range(SPELLS):
            began = time.monotonic()
            own = ours.cpu_seconds(MOVES)
            spells.append((own, theirs.cpu_seconds(MOVES, over=time.monotonic() - began), theirs.cpu_seconds(MOVES)))
    seconds, paced, flat_out = (sum(side) / (MOVES * SPELLS) for side in zip(*spells, strict=True))
    return [
        ratio("The server's CPU for a move, against boardgame.io at the same pace", seconds, paced, 3),
        ratio("The same, against boardgame.io played as fast as its clients go", seconds, flat_out, 3),
    ]


def cpu_seconds(process: int) -> float:
    """User and system time, of all its threads."""
    return sum(map(int, Path(f"/proc/{process}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")


@contextmanager
def _fairdeal(folder: Path) -> Iterator[Side]:
    with unlimited_server(folder / "data") as server:
        game = OperatorClient(server.url, server.token).create_game(rules=Rules(rounds=7, turn_seconds=3600))
        with _node(folder, "fairdeal-players.mjs", *map(str, game.invites.values())) as players:
            assert server.process
            yield Side([server.process.pid, *server.workers()], players)


@contextmanager
def _boardgame(folder: Path) -> Iterator[Side]:
    quietly = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
    subprocess.run(["npm", "install", "--prefix", folder, *quietly, BOARDGAME], stdout=subprocess.DEVNULL, check=True)
    with (
        _node(folder, "boardgame-server.cjs") as server,
        _node(folder, "boardgame-players.cjs", f"http://127.0.0.1:{_line(server)}") as players,
    ):
        yield Side([server.pid], players)


@contextmanager
def _node(folder: Path, script: str, *arguments: str) -> Iterator["subprocess.Popen[str]"]:
    """Outside production boardgame.io also checks every state for its developer, which a studio would not pay for."""
    env = os.environ | {"NODE_PATH": str(folder / "node_modules"), "NODE_ENV": "production"}
    call = ["node", str(SCRIPTS / script), *arguments]
    with subprocess.Popen(call, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def _line(process: "subprocess.Popen[str]") -> str:
    assert process.stdout
    return process.stdout.readline().strip()
