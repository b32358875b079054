"""Things that go wrong, done only to a test's own server and database. Each `with` block is the time of the fault."""

import os
import resource
import signal
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg

from tests.client.mock import DROP, Mock, forward
from tests.faults.crowd import until


def kill_worker(server, random):
    victim = random.choice(until(server.workers))
    os.kill(victim, signal.SIGKILL)
    until(lambda: victim not in server.workers())


@contextmanager
def server_killed(server):
    server.kill()
    yield
    server.start()


@contextmanager
def database_crashed(postgres):
    postgres.stop()
    try:
        yield
    finally:
        postgres.start()


@contextmanager
def files_full(server):
    """No worker, once it has started, can write a byte to any file."""
    workers, usual = server.workers(), resource.getrlimit(resource.RLIMIT_FSIZE)
    until(lambda: all(f'"pid": {pid}, "event": "every timer' in server.log.read_text() for pid in workers))
    for worker in workers:
        resource.prlimit(worker, resource.RLIMIT_FSIZE, (0, usual[1]))
    yield
    for worker in workers:
        with suppress(ProcessLookupError):
            resource.prlimit(worker, resource.RLIMIT_FSIZE, usual)


@contextmanager
def database_read_only(url):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("ALTER SYSTEM SET default_transaction_read_only = on")
        try:
            connection.execute("SELECT pg_reload_conf()")
            until(lambda: connection.execute("SHOW default_transaction_read_only").fetchone() == ("on",))
            yield
        finally:
            connection.execute("ALTER SYSTEM RESET default_transaction_read_only")
            connection.execute("SELECT pg_reload_conf()")


def lossy_proxy(server, random, tally):
    """Loses one answer in twenty, after the server has acted on the request."""

    def respond(request):
        try:
            answer = forward(server.url, request)
        except Exception:  # the server is down, or died in mid-answer
            return DROP
        if random.random() < 0.05:
            tally["answers dropped"] += 1
            return DROP
        return answer

    return Mock(respond)


def find_libfaketime():
    return next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)


class FalseClock:
    """The time of day of processes that are started with `env`."""

    def __init__(self, library, file):
        self._file = file
        self.env = {
            "LD_PRELOAD": str(library),
            "FAKETIME_TIMESTAMP_FILE": str(file),
            "FAKETIME_NO_CACHE": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "FAKETIME_DISABLE_SHM": "1",
            "NO_FAKE_STAT": "1",  # gunicorn keeps its workers' monotonic heartbeats in files' times
            "FAKE_UTIME": "0",
            "PYTHONPATH": str(Path(__file__).with_name("under_faketime")),
        }
        self.shift(0)

    def shift(self, seconds):
        """To so far from the true time."""
        draft = self._file.with_suffix(".draft")
        draft.write_text(f"{seconds:+d}\n")
        draft.chmod(0o644)
        draft.replace(self._file)
