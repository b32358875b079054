"""Jobs on every core, in processes that may be killed.

Each worker has a pipe of its own. The standard pools share one, and hang when a worker dies holding its lock;
their workers also outlive a parent that is killed, whereas these see their pipe close.
"""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple, Self, TypeVar

from fairdeal_verifier.audit.common import CommandError

Label = TypeVar("Label")

_ATTEMPTS = 3


class Failure(NamedTuple):
    """Stands for the result of a job that raised an error, or lost its worker every time."""

    why: str


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, OSError):
        while True:
            function, arguments = pipe.recv()
            try:
                result = function(*arguments)
            except Exception as error:
                result = Failure(f"checking it raised {type(error).__name__}")
            pipe.send(result)


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # inherited, so Ctrl-C is the parent's from the start
        try:
            self._process.start()
        except OSError as error:
            raise CommandError(f"a worker cannot be started: {error.strerror}. Try a smaller --jobs") from None
        finally:
            signal.signal(signal.SIGINT, handler)
            theirs.close()

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


class Workers:
    """Up to `most` processes, started when there is work for them."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._idle: list[_Worker] = []
        self._busy: dict[Any, tuple[_Worker, Any, object, int]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in [*self._idle, *(worker for worker, *_ in self._busy.values())]:
            worker.stop()

    def start(self, jobs: int) -> None:
        """Start workers for so many jobs now, side by side. Otherwise each waits for the one before to take its job."""
        while len(self._idle) < min(jobs, self._most):
            self._idle.append(_Worker())

    def run(
        self, function: Callable[..., object], jobs: Iterable[tuple[Label, tuple[Any, ...]]]
    ) -> Iterator[tuple[Label, Any]]:
        """Each job's label with `function(*arguments)` or a `Failure`, in the order that they finish."""
        for label, arguments in jobs:
            finished = []
            while len(self._busy) >= self._most:
                finished += self._collect()
            self._send(label, (function, arguments), 1)
            yield from finished
        while self._busy:
            yield from self._collect()

    def _send(self, label: object, job: object, attempt: int) -> None:
        worker = self._idle.pop() if self._idle else _Worker()
        self._busy[worker.pipe] = worker, label, job, attempt
        with suppress(OSError):  # a dead worker is noticed when its answer is due
            worker.pipe.send(job)

    def _collect(self) -> list[tuple[Any, Any]]:
        finished = []
        for pipe in wait(list(self._busy)):
            worker, label, job, attempt = self._busy.pop(pipe)
            try:
                finished.append((label, worker.pipe.recv()))
                self._idle.append(worker)
            except (EOFError, OSError):
                worker.stop()
                if attempt < _ATTEMPTS:
                    self._idle.append(_Worker())  # the other idle ones may be dead too
                    self._send(label, job, attempt + 1)
                else:
                    finished.append((label, Failure(f"the process checking it was stopped {_ATTEMPTS} times")))
        return finished
