"""Timing two things against each other, and printing the result beside its goal."""

import subprocess
import sys
from collections.abc import Callable, Iterable
from time import perf_counter
from typing import NamedTuple

_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""
"""Run from a small process, because a child's peak starts at the size of its parent."""


class Result(NamedTuple):
    """A figure and the bound that it should keep to. `detail` holds what it was worked out from."""

    what: str
    figure: float
    goal: float
    detail: str
    unit: str = "x"
    at_least: bool = False

    @property
    def is_met(self) -> bool:
        return self.figure >= self.goal if self.at_least else self.figure <= self.goal

    def __str__(self) -> str:
        goal = f"{'at least' if self.at_least else 'at most'} {self.goal:g}{self.unit}"
        outcome = "met   " if self.is_met else "MISSED"
        return f"{outcome} {self.figure:7.2f}{self.unit} ({goal})  {self.what}: {self.detail}"


def best_times(*jobs: Callable[[], object], repeats: int) -> list[float]:
    """Each job's fastest time in seconds. They take turns, so that a busy spell slows them alike."""
    best = [float("inf")] * len(jobs)
    for _ in range(repeats):
        for index, job in enumerate(jobs):
            start = perf_counter()
            job()
            best[index] = min(best[index], perf_counter() - start)
    return best


def ratio(what: str, seconds: float, against: float, goal: float) -> Result:
    return Result(what, seconds / against, goal, f"{seconds * 1000:.4g} ms against {against * 1000:.4g} ms")


def run_for_peak(call: Iterable[object]) -> tuple[bytes, int]:
    """A command's output, and the peak bytes of its largest process."""
    done = subprocess.run([sys.executable, "-S", "-c", _PEAK, *map(str, call)], stdout=subprocess.PIPE, check=True)
    *lines, peak = done.stdout.splitlines(keepends=True)
    return b"".join(lines), int(peak)
