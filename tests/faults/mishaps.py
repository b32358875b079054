"""Things that go wrong, done only to a test's own server and database. Each `with` block is the time of the fault."""

import os
import resource
import signal
from contextlib import contextmanager, suppress

import psycopg

from tests.client.mock import DROP, Mock, forward
from tests.support.waiting import until


def kill_worker(server, random):
    """Returns once another has been forked in its place."""
    before = set(until(server.workers))
    victim = random.choice(sorted(before))
    os.kill(victim, signal.SIGKILL)
    until(lambda: victim not in server.workers() and set(server.workers()) - before)


@contextmanager
def server_killed(server):
    server.kill()
    yield
    server.start()


@contextmanager
def paused(server):
    """As a virtual machine is, with its connections left open."""
    processes = [server.process.pid, *server.workers()]
    for process in processes:
        os.kill(process, signal.SIGSTOP)
    try:
        yield
    finally:
        for process in processes:
            os.kill(process, signal.SIGCONT)


@contextmanager
def database_crashed(postgres):
    postgres.stop()
    try:
        yield
    finally:
        postgres.start()


@contextmanager
def files_full(*servers):
    """No worker, once it has started, can write a byte to any file."""
    workers = {pid: server.log for server in servers for pid in server.workers()}
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    until(lambda: all(f'"pid": {pid}, "event": "every running turn' in log.read_text() for pid, log in workers.items()))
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


def lossy_proxy(nodes, random, tally):
    """Sends each request to any node, and loses one answer in twenty after the node has acted on the request."""

    def respond(request):
        try:
            answer = forward(random.choice(nodes).url, request)
        except Exception:  # the server is down, or died in mid-answer
            return DROP
        if answer.status == 503 and request.method == "POST":
            tally["writes refused"] += 1
        tally["streams"] += request.route == "stream" and answer.status == 200
        if random.random() < 0.05:
            tally["answers dropped"] += 1
            return DROP
        return answer

    return Mock(respond)
