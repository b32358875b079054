"""Runs jobs on every core, in processes that may be killed.

Each worker has a pipe of its own. The standard pools share one, and hang when a worker dies holding its lock;
their workers also outlive a parent that is killed, whereas these see their pipe close.
"""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple, Self

from fairdeal_audit.command import CommandError

Job = tuple[Any, tuple[Any, ...]]
"""A label, which comes back with the result, and the arguments."""

_ATTEMPTS = 3
_LARGEST_BATCH = 12


class Failure(NamedTuple):
    """Stands for the result of a job that raised an error, or lost its worker every time."""

    why: str


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, OSError):
        while True:
            function, batch = pipe.recv()
            pipe.send([_attempt(function, arguments) for arguments in batch])


def _attempt(function: Callable[..., object], arguments: tuple[Any, ...]) -> object:
    try:
        return function(*arguments)
    except CommandError as error:
        return Failure(str(error))
    except Exception as error:
        return Failure(f"checking it raised {type(error).__name__}")


def _batches(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    """A worker idles at every handover, so batches grow. They start small, so that a few jobs still use every core."""
    waiting, sent = iter(jobs), 0
    while batch := list(islice(waiting, min(1 + sent // 50, _LARGEST_BATCH))):
        sent += len(batch)
        yield batch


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
        self._busy: dict[Any, tuple[_Worker, list[Job], int]] = {}
        self._again: list[tuple[list[Job], int]] = []
        """Jobs whose worker died, each on its own so that one cannot fail the others, and which attempt comes next."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in [*self._idle, *(worker for worker, *_ in self._busy.values())]:
            worker.stop()

    def start(self, jobs: int) -> None:
        """Start workers for so many jobs now, side by side. Otherwise each waits for the one before to take its job."""
        while len(self._idle) < min(jobs, self._most):
            self._idle.append(_Worker())

    def run(self, function: Callable[..., object], jobs: Iterable[Job]) -> Iterator[tuple[Any, Any]]:
        """Each job's label with `function(*arguments)` or a `Failure`, in the order that they finish."""
        for batch in _batches(jobs):
            finished = []
            while len(self._busy) >= self._most:
                finished += self._collect(function)
            self._send(function, batch, 1)
            yield from finished
        while self._busy:
            yield from self._collect(function)

    def _send(self, function: Callable[..., object], batch: list[Job], attempt: int) -> None:
        worker = self._idle.pop() if self._idle else _Worker()
        self._busy[worker.pipe] = worker, batch, attempt
        with suppress(OSError):  # a dead worker is noticed when its answer is due
            worker.pipe.send((function, [arguments for _, arguments in batch]))

    def _collect(self, function: Callable[..., object]) -> list[tuple[Any, Any]]:
        finished: list[tuple[Any, Any]] = []
        for pipe in wait(list(self._busy)):
            worker, batch, attempt = self._busy.pop(pipe)
            try:
                finished += zip([label for label, _ in batch], worker.pipe.recv(), strict=True)
                self._idle.append(worker)
            except (EOFError, OSError):
                worker.stop()
                self._idle.append(_Worker())  # the other idle ones may be dead too
                if attempt < _ATTEMPTS:
                    self._again += [([job], attempt + 1) for job in batch]
                else:
                    finished.append((batch[0][0], Failure(f"the process checking it was stopped {_ATTEMPTS} times")))
            if self._again:
                self._send(function, *self._again.pop())
        return finished
