"""gunicorn's gevent worker, with a limit on every wait for a caller, so that no caller can fill it."""

import math
import mmap
import os
import resource
import socket
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any, TypeVar

import gevent
from gevent.server import StreamServer
from gunicorn.http.errors import LimitRequestHeaders
from gunicorn.workers import base
from gunicorn.workers.ggevent import GeventWorker

from fairdeal_api import pacing

SPARE_CONNECTIONS = 4000
"""For all but held views and streams."""
SPARE_FILES = 200
"""For the store, the keys, the log, and sockets that gevent has yet to close."""
STALL_SECONDS = 10
"""For a whole request to arrive, however it drips, and for a caller to take some of a response."""
QUEUE_SECONDS = 20
"""For a request that is paced to get its turn, and for a large one to be read to its end."""
UNACKNOWLEDGED_SECONDS = 30
"""After this, the system gives up on what it has not been able to deliver."""
KEEP_ALIVE_SECONDS = 620
"""Longer than load balancers keep an idle connection, which is 60 to 600 seconds."""
MOST_LONG_IDLE, LONG_IDLE_SECONDS = 500, 5
"""While more connections than this are idle, the oldest last only that long."""
PIECE_BYTES = 4096
ORDINARY_PIECES = 16
"""Past these, or the ordinary bytes, a request waits its turn for each further piece, whoever sent it."""
MOST_HEAD_BYTES, MOST_HEAD_LINES = 64 * 1024, 128
"""gunicorn's own limits allow 800 KB, in any number of lines if their names have an underscore."""

Result = TypeVar("Result")
Room = OrderedDict["_Connection", float]
"""Connections that wait and may be dropped, with when each began to, the oldest first."""

_idle: Room = OrderedDict()
_slow: Room = OrderedDict()


class _Dropped(BaseException):
    """Ends a connection with no answer, which makes a client try again. Flask lets it pass."""


class _Connection:
    """What gunicorn takes for the socket."""

    __slots__ = (
        "_began",
        "_bytes",
        "_greenlet",
        "_is_kept",
        "_lines",
        "_patience",
        "_pieces",
        "in_head",
        "meter",
        "socket",
    )

    def __init__(self, client: Any, peer: str) -> None:
        self.socket, self._greenlet = client, gevent.getcurrent()
        self.meter = pacing.Meter(peer, self._waiting)
        self._is_kept = False
        self._expect(head=True)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.socket, name)

    def recv(self, size: int) -> bytes:
        if self.in_head and (self._bytes > MOST_HEAD_BYTES or self._lines > MOST_HEAD_LINES):
            raise LimitRequestHeaders("the headers are too many or too long")
        size, asked = min(size, PIECE_BYTES), time.monotonic()
        if self.in_head and not self._bytes:
            seconds = KEEP_ALIVE_SECONDS if self._is_kept else STALL_SECONDS
            data: bytes = self._on_socket(self.socket.recv, size, seconds, _idle)
            self._began = time.monotonic()
        else:
            data = self._on_socket(self.socket.recv, size, max(self._patience, 0.001), _slow)
            self._patience -= time.monotonic() - asked
        self._bytes += len(data)
        self._pieces += 1
        self._lines += data.count(b"\n")
        if self._bytes > pacing.ORDINARY_BYTES or self._pieces > ORDINARY_PIECES:
            self._wait_turn()
        return data

    def sendall(self, data: bytes) -> None:
        self.meter.pay()
        rest = memoryview(data)
        while rest:
            rest = rest[self._on_socket(self.socket.send, rest, STALL_SECONDS, _slow) :]

    def keep(self, peer: str, body: Any) -> None:
        """After an answer: discard what it left of the body, within the limits of any request, and expect another."""
        self.meter.begin(peer)
        self._expect(head=False)
        try:
            while body.read(PIECE_BYTES):
                pass
        except Exception:
            raise _Dropped from None
        self._is_kept = True
        self._expect(head=True)

    def drop(self) -> None:
        """For a connection that waits. Only the hub may call it."""
        self._greenlet.throw(_Dropped())

    def _expect(self, *, head: bool) -> None:
        self.in_head = head
        self._bytes = self._lines = self._pieces = 0
        self._began, self._patience = time.monotonic(), float(STALL_SECONDS)

    def _wait_turn(self) -> None:
        if time.monotonic() > self._began + QUEUE_SECONDS:
            raise _Dropped
        self.meter.charge()
        self.meter.wait_turn()

    def _on_socket(self, call: Callable[[Any], Result], argument: object, seconds: float, room: Room) -> Result:
        room[self] = time.monotonic()
        self.socket.settimeout(seconds)
        try:
            return call(argument)
        except OSError:
            raise _Dropped from None
        finally:
            del room[self]
            self.socket.settimeout(None)

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        _slow[self] = time.monotonic()
        try:
            with gevent.Timeout(QUEUE_SECONDS, _Dropped()):
                yield
        finally:
            del _slow[self]


class _Answering:
    """The socket as a response and the application have it, whose reads are no part of a request."""

    __slots__ = ("_socket", "sendall")

    def __init__(self, connection: _Connection) -> None:
        self._socket, self.sendall = connection.socket, connection.sendall

    def __getattr__(self, name: str) -> Any:
        return getattr(self._socket, name)


class _Pulse:
    """When a worker last showed life. gunicorn's own is a temporary file, without which the master exits."""

    def __init__(self, _: object) -> None:
        self._time = memoryview(mmap.mmap(-1, 8)).cast("d")
        self._time[0] = math.inf
        self._file = open(os.devnull, "rb")  # noqa: PTH123, SIM115 (gunicorn sets flags on it, and closes it)
        self.fileno, self.close = self._file.fileno, self._file.close

    def notify(self) -> None:
        self._time[0] = time.monotonic()

    def last_update(self) -> float:
        return self._time[0]


class Worker(GeventWorker):  # type: ignore[misc]
    def run(self) -> None:
        files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        most = self.worker_connections = min(self.cfg.worker_connections, max(files - SPARE_FILES, files // 2))
        self._most_open = max(most - StreamServer.max_accept, most // 2)  # room is made only after each batch
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            for listener in self.sockets:
                listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * UNACKNOWLEDGED_SECONDS)
        pacing.start()
        gevent.get_hub().loop.timer(0.25, 0.25).start(self._tidy)
        super().run()

    def timeout_ctx(self) -> AbstractContextManager[None]:
        """A connection keeps its own deadlines."""
        return nullcontext()

    def handle(self, listener: object, client: Any, peer: tuple[str, int]) -> None:
        connection = _Connection(client, peer[0])
        pacing.add(connection.meter)
        if self._is_crowded():
            gevent.get_hub().loop.run_callback(self._make_room)
        try:
            super().handle(listener, connection, peer)
        finally:
            pacing.remove()
            del connection.meter  # they refer to each other

    def handle_request(self, listener: object, request: Any, connection: _Connection, peer: tuple[str, int]) -> None:
        connection.in_head = False
        request.body.reader.limit_trailer_section = PIECE_BYTES  # of a chunked body, which is parsed in one go
        super().handle_request(listener, request, _Answering(connection), peer)
        connection.keep(peer[0], request.body)

    def handle_error(self, request: object, connection: object, peer: object, error: BaseException) -> None:
        if not isinstance(error, _Dropped):
            with suppress(_Dropped):
                super().handle_error(request, connection, peer, error)

    def _is_crowded(self) -> bool:
        return len(pacing.METERS) > self._most_open or len(_idle) + len(_slow) > SPARE_CONNECTIONS

    def _make_room(self) -> None:
        """Drop whoever has waited longest. Held views, streams and requests that are being served are in no room."""
        while self._is_crowded() and (room := max(_slow, _idle, key=len)):
            next(iter(room)).drop()

    def _tidy(self) -> None:
        """Close idle connections that are too many, or that would hold up a stop."""
        self._make_room()
        most, seconds = (MOST_LONG_IDLE, LONG_IDLE_SECONDS) if self.alive else (0, 0.25)
        long_ago = time.monotonic() - seconds
        while len(_idle) > most and next(iter(_idle.values())) < long_ago:
            next(iter(_idle)).drop()


base.WorkerTmp = _Pulse
