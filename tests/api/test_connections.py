"""Callers that stall, hoard connections or send what costs most, beside a player who is present."""

import resource
import select
import signal
import socket
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection

import pytest

from tests.api.plain import NO_GAME, Api, ok
from tests.support.server import Server
from tests.support.waiting import PATIENCE, until

POST = f"POST /v1/games/{NO_GAME}/events HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\n".encode()
CHUNKED = POST + b"Transfer-Encoding: chunked\r\n\r\n"
STALLS = {
    "nothing": b"",
    "half a head": POST,
    "half a body": POST + b"Content-Length: 9000\r\n\r\n{",
    "half a chunk": CHUNKED + b"2000\r\n{",
    "half a body that is not wanted": b"POST /none HTTP/1.1\r\nHost: x\r\nContent-Length: 9000\r\n\r\n{",
}
OPEN_FILES = 400


@pytest.fixture
def send():
    """Opens a connection, sends some bytes, and leaves it open until the test ends."""
    with ExitStack() as stack:

        def send(api, data):
            connection = stack.enter_context(socket.create_connection(("127.0.0.1", api.server.port), PATIENCE))
            with suppress(ConnectionError):
                connection.sendall(data)
            return connection

        yield send


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """A server with one worker, which may open few files."""
    with Server(tmp_path_factory.mktemp("small") / "data", options=["--rate", "0"]) as server:
        [first] = server.workers()
        resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (OPEN_FILES, OPEN_FILES))
        server.process.send_signal(signal.SIGHUP)
        until(lambda: first not in server.workers())
        yield Api(server)


def has(connection, event):
    poll = select.poll()
    poll.register(connection, event)
    return bool(poll.poll(0))


def is_closed(connection):
    """Whether the server has closed it. Nothing is read."""
    return has(connection, select.POLLRDHUP)


def status(connection):
    return int(connection.recv(12)[9:])


def test_whatever_stalls_or_drips_is_closed_and_a_kept_connection_outlasts_it(api, send):
    with closing(HTTPConnection("127.0.0.1", api.server.port, timeout=PATIENCE)) as kept:
        kept.request("GET", "/healthz")
        assert kept.getresponse().read()
        stalled = [send(api, data) for data in STALLS.values()]
        dripping = [send(api, data) for data in STALLS.values()]
        never_read = send(api, b"GET /verify HTTP/1.1\r\nHost: x\r\n\r\n" * 1000)

        def all_are_closed():
            for connection in dripping:
                with suppress(ConnectionError):
                    connection.send(b"X")
            return all(map(is_closed, [*stalled, *dripping, never_read]))

        until(all_are_closed)
        kept.request("GET", "/healthz")
        assert kept.getresponse().status == 200


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        pytest.param(POST + b"X: %b\r\n" % (b"x" * 8000) * 20 + b"\r\n", 431, id="long headers"),
        pytest.param(POST + b"_:\r\n" * 5000 + b"\r\n", 431, id="many headers"),
        pytest.param(CHUNKED + b"0\r\n" + b"_:\r\n" * 5000 + b"\r\n", 400, id="many trailers"),
        pytest.param(CHUNKED + b"0\r\nno colon\r\n\r\n", 400, id="a bad trailer"),
        pytest.param(CHUNKED + b"zz\r\n", 400, id="a bad chunk"),
        pytest.param(POST + b"Cookie: %b\r\n" % (b"x" * 8000) * 4 + b"\r\n", 422, id="all that nginx passes on"),
        pytest.param(POST + b"Content-Length: 2000000\r\n\r\n" + b" " * 2_000_000, 413, id="a huge body"),
    ],
)
def test_odd_requests_get_an_answer(api, send, data, expected):
    assert status(send(api, data)) == expected


def test_a_body_that_is_cut_short_is_not_acted_on(api, send):
    head = (
        f"POST /v1/games HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {api.server.token}\r\nContent-Length: 9\r\n\r\n"
    )
    connection = send(api, head.encode())
    connection.shutdown(socket.SHUT_WR)
    assert status(connection) == 400


@pytest.mark.parametrize("stall", [*STALLS, "idle"])
def test_a_full_worker_drops_the_oldest_that_wait_and_serves_a_player(small, send, stall):
    seat = small.playing()
    view = seat.view()
    path = f"/v1/games/{seat.game}/view?after={view['receipt']['n']}&wait=30"
    held = send(small, f"GET {path} HTTP/1.1\r\nHost: x\r\nAuthorization: {seat.ticket()}\r\n\r\n".encode())
    until(lambda: small.metric("fairdeal_held_views") == 1)
    hoard = [send(small, STALLS.get(stall, b"GET /join HTTP/1.1\r\nHost: x\r\n\r\n")) for _ in range(OPEN_FILES)]
    ok(seat.post(seat.move(view)))
    assert status(held) == 200
    assert any(map(is_closed, hoard))
    assert not all(map(is_closed, hoard))
    assert "Too many open files" not in small.server.log.read_text()


def test_players_and_cheap_requests_overtake_a_costly_caller(small, send):
    seat = small.playing()
    costly = [send(small, CHUNKED + b"1\r\n \r\n" * 60_000 + b"0\r\n\r\n") for _ in range(16)]
    for _ in range(3):
        ok(seat.post(seat.move(seat.view())))
    assert small.playing().view()["state"] == "playing"
    assert small.call("GET", "/healthz").ok
    assert sum(has(connection, select.POLLIN) for connection in costly) < len(costly) / 2
