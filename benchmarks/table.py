"""The table in a browser: its weight, and how soon it answers a tap on a slow phone."""

import gzip
import json
import subprocess
from collections.abc import Iterator
from importlib.resources import files

from benchmarks.measure import Result
from benchmarks.web import TOOLS, chromium

SIX_FRAMES_MS = 100


def results() -> Iterator[Result]:
    served = [file for file in files("fairdeal_web").iterdir() if file.name.startswith("play")]
    size = sum(len(gzip.compress(file.read_bytes())) for file in served)
    yield Result("The table, gzipped", size / 1000, 200, f"{len(served)} files, with its icons", " KB")

    call = ["node", str(TOOLS / "bench-table.js"), chromium()]
    figures = json.loads(subprocess.run(call, stdout=subprocess.PIPE, check=True).stdout)
    yield Result("Its requests to another origin", figures["elsewhere"], 0, f"of {figures['requests']}", "")
    taps = sorted((ms, target) for target, ms in figures["taps"])
    detail = f"on {taps[-1][1]}; of {len(taps)} taps the median is {taps[len(taps) // 2][0]:.0f} ms"
    yield Result("Its slowest answer to a tap, with the CPU throttled 4x", taps[-1][0], SIX_FRAMES_MS, detail, " ms")
    detail = "from a discard to the player's next turn, within a round"
    yield Result("Its longest stall while the computers play", figures["stall"], SIX_FRAMES_MS, detail, " ms")
