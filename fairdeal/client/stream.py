"""A seat's views as server-sent events: one connection at a time, bounded in size and time."""

import math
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
PROMPT_SECONDS = 2.0
"""For the first message, and for more of one that has begun. A proxy that buffers holds back one or the other."""
MOST_UNREAD = 64
"""Messages. With more, or more bytes than one answer may have, nobody is listening and the connection ends."""

_MEDIA_TYPE = "text/event-stream"
_SOUND_SECONDS = 10.0
_FIRST_REST, _LONGEST_REST = 2.0, 300.0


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
        return connection is not None and connection.has_spoken and not connection.is_over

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
                self._connection = _Connection(self._transport, request, self._changed)

    def wait(self, until: float, is_done: Callable[[], bool]) -> bool:
        """For a message, the connection's end, or `is_done`. False if there was nothing worth waiting on."""
        with self._changed:
            connection = self._connection
            if not connection or (self._rest and not connection.has_spoken):  # a second try must cost nobody time
                return False
            while not (connection.unread or connection.is_over or is_done()) and time.monotonic() < until:
                self._changed.wait(min(until, connection.silent_from) - time.monotonic())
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
            is_sound = connection.heard - connection.opened >= _SOUND_SECONDS
            if is_sound:
                self._rest = 0
            if connection.is_silent or not is_sound:
                self._rest = min(max(2 * self._rest, _FIRST_REST), _LONGEST_REST)
            if connection.is_silent:
                self._transport.forget_connections()  # they may lead to the same node
            self._rest_until = min(time.monotonic(), connection.silent_from) + self._rest * random.uniform(0.5, 1)
            self._connection = None
            connection.exchange.abandon()


class _Connection:
    """Its own thread reads it, and tells `changed` of each message and of its end."""

    def __init__(self, transport: Transport, request: Request, changed: Condition) -> None:
        self._changed = changed
        self.opened = self.heard = time.monotonic()
        self.has_spoken = False
        self._stalled_from = self.opened + PROMPT_SECONDS
        self._ended: float | None = None
        self.unread: list[Message] = []
        self.unread_bytes = 0
        self.exchange = transport.start(request, self._read, self._end)

    @property
    def silent_from(self) -> float:
        """When it is given up, if nothing more comes."""
        return min(self.heard + SILENT_SECONDS, self._stalled_from)

    @property
    def is_silent(self) -> bool:
        return (self._ended or time.monotonic()) >= self.silent_from

    @property
    def is_over(self) -> bool:
        return self._ended is not None or self.is_silent

    def _read(self, response: "BaseHTTPResponse", _: Exchange) -> None:
        if response.status != 200 or not response.headers.get("Content-Type", "").startswith(_MEDIA_TYPE):
            return
        parser = _Parser()
        while parser.unfinished <= MOST_BYTES and (part := response.read1(1 << 16, decode_content=False)):
            blocks = list(parser.feed(part))
            with self._changed:
                if self.is_over:
                    return
                now = time.monotonic()
                self.heard = now if blocks else self.heard
                self.unread += [Message(data, now) for data in blocks if data]
                self.unread_bytes += len(part)
                if len(self.unread) > MOST_UNREAD or self.unread_bytes > MOST_BYTES:
                    self.unread = []  # one view of the game as it is then takes their place
                    return
                self.has_spoken |= bool(self.unread)
                if self.has_spoken:
                    self._stalled_from = now + PROMPT_SECONDS if parser.unfinished else math.inf
                self._changed.notify_all()

    def _end(self) -> None:
        with self._changed:
            self._ended = self._ended or time.monotonic()
            self._changed.notify_all()


class _Parser:
    """Parts a stream into blocks, each of which a blank line ends."""

    def __init__(self) -> None:
        self._line, self._data = bytearray(), bytearray()
        self.unfinished = 0
        """How many bytes have come since the last block."""

    def feed(self, part: bytes) -> Iterator[bytes]:
        """The data of each block that these bytes complete. A comment has none."""
        for piece in part.splitlines(keepends=True):
            self._line += piece
            self.unfinished += len(piece)
            if not piece.endswith(b"\n"):
                continue
            if self._line.startswith(b"data:"):
                self._data += self._line.removeprefix(b"data:").removeprefix(b" ")
            elif not self._line.strip(b"\r\n"):
                yield bytes(self._data)
                self._data, self.unfinished = bytearray(), 0
            self._line.clear()
