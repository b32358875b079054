"""A seat's views as server-sent events: one connection at a time, bounded in size and time."""

import random
import time
from collections.abc import Callable, Iterator
from threading import Condition
from typing import TYPE_CHECKING, NamedTuple

from fairdeal.client.transport import Exchange, Request, Transport
from fairdeal.core import MOST_BYTES

if TYPE_CHECKING:
    from urllib3 import BaseHTTPResponse

SILENT_SECONDS = 7.0
"""The server speaks at least every 4 seconds, and the shortest turn is 10."""
OPENING_SECONDS = 1.5
"""How long a caller waits for a first message, which a proxy that buffers never passes on."""
MOST_UNREAD = 64
"""Messages. With more, or more bytes than one answer may have, nobody is listening and the connection ends."""

_MEDIA_TYPE = "text/event-stream"
_SOUND_SECONDS = 10.0
_FIRST_REST, _REST_AFTER_SILENCE, _LONGEST_REST = 2.0, 30.0, 300.0


class Message(NamedTuple):
    data: bytes
    arrived: float
    """By `time.monotonic`."""


class Stream:
    """It never says what is wrong: while it is not live, the caller asks for views, and their answers tell."""

    def __init__(self, transport: Transport) -> None:
        self._transport, self._changed = transport, Condition()
        self._connection: _Connection | None = None
        self._rest = self._rest_until = 0.0
        """After a connection that failed, how long and until when no other is opened."""

    @property
    def is_live(self) -> bool:
        """Whether the messages that have come are all that there are."""
        connection = self._connection
        return connection is not None and connection.is_live

    @property
    def can_open(self) -> bool:
        """Not while there is a connection, nor for a while after one has failed."""
        return not self._connection and time.monotonic() >= self._rest_until

    def open(self, url: str, headers: Callable[[], dict[str, str]]) -> None:
        """Connect in the background, if it `can_open`."""
        with self._changed:
            if self._connection and self._connection.is_over and not self._connection.unread:
                self.drop()
            if self.can_open:
                sent = {"Accept": _MEDIA_TYPE, "Accept-Encoding": "identity", **headers()}
                request = Request("GET", url, sent, None, SILENT_SECONDS)
                grace = 0 if self._rest else OPENING_SECONDS
                self._connection = _Connection(self._transport, request, self._changed, grace)

    def wait(self, until: float, is_done: Callable[[], bool]) -> bool:
        """For a message, the connection's end, or `is_done`. False if there was nothing worth waiting on."""
        with self._changed:
            connection = self._connection
            if not connection or not (connection.unread or connection.seconds_of_trust > 0):
                return False
            while not (connection.unread or is_done()):
                if (seconds := min(until - time.monotonic(), connection.seconds_of_trust)) <= 0:
                    break
                self._changed.wait(seconds)
            return True

    def wake(self) -> None:
        """Have those who wait ask `is_done` again."""
        with self._changed:
            self._changed.notify_all()

    def take(self) -> list[Message]:
        """The messages that have come, oldest first."""
        with self._changed:
            if not (connection := self._connection):
                return []
            messages, connection.unread, connection.unread_bytes = connection.unread, [], 0
            if connection.is_over:
                self.drop()
            return messages

    def drop(self) -> None:
        """End the connection. Each in a row that was refused, cut short or silent doubles the rest before the next."""
        with self._changed:
            if not (connection := self._connection):
                return
            if connection.is_silent:
                self._rest = max(2 * self._rest, _REST_AFTER_SILENCE)
                self._transport.forget_connections()  # they may lead to the same node
            elif connection.heard - connection.opened < _SOUND_SECONDS:
                self._rest = max(2 * self._rest, _FIRST_REST)
            else:
                self._rest = 0
            self._rest = min(self._rest, _LONGEST_REST)
            self._rest_until = connection.heard + self._rest * random.uniform(0.5, 1)
            self._connection = None
            connection.exchange.abandon()


class _Connection:
    """Its own thread reads it, and tells `changed` of each message and of its end."""

    def __init__(self, transport: Transport, request: Request, changed: Condition, grace: float) -> None:
        self._changed = changed
        self.opened = self.heard = time.monotonic()
        self._grace_ends, self._has_spoken = self.opened + grace, False
        self._ended: float | None = None
        self.unread: list[Message] = []
        self.unread_bytes = 0
        self.exchange = transport.start(request, self._read, self._end)

    @property
    def is_silent(self) -> bool:
        return (self._ended or time.monotonic()) - self.heard >= SILENT_SECONDS

    @property
    def is_over(self) -> bool:
        return self._ended is not None or self.is_silent

    @property
    def is_live(self) -> bool:
        return self._has_spoken and not self.is_over

    @property
    def seconds_of_trust(self) -> float:
        """How much longer it is worth waiting on, if nothing comes."""
        if self._ended is not None:
            return 0
        return (self.heard + SILENT_SECONDS if self._has_spoken else self._grace_ends) - time.monotonic()

    def _read(self, response: "BaseHTTPResponse", exchange: Exchange) -> None:
        if response.status != 200 or not response.headers.get("Content-Type", "").startswith(_MEDIA_TYPE):
            return
        for data, size in _blocks(response, exchange):
            with self._changed:
                if self.is_over:
                    return
                self.heard = time.monotonic()
                self.unread_bytes += size
                if len(self.unread) >= MOST_UNREAD or self.unread_bytes > MOST_BYTES:
                    self.unread = []  # one view of the game as it is then takes their place
                    return
                if data:
                    self._has_spoken = True
                    self.unread.append(Message(data, self.heard))
                    self._changed.notify_all()

    def _end(self) -> None:
        with self._changed:
            self._ended = self._ended or time.monotonic()
            self._changed.notify_all()


def _blocks(response: "BaseHTTPResponse", exchange: Exchange) -> Iterator[tuple[bytes, int]]:
    """The data and the size of each run of lines that a blank one ends. One that outgrows any answer is the end."""
    line, data, size = bytearray(), bytearray(), 0
    while size <= MOST_BYTES and not exchange.is_over and (part := response.read1(1 << 16, decode_content=False)):
        for piece in part.splitlines(keepends=True):
            line += piece
            size += len(piece)
            if not line.endswith(b"\n"):
                continue
            if line.startswith(b"data:"):
                data += line.removeprefix(b"data:").removeprefix(b" ")
            elif not line.strip(b"\r\n"):
                yield bytes(data), size
                data, size = bytearray(), 0
            line.clear()
