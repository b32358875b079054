"""Those who wait for a game's next event, with no lock and no connection to the store: held views and streams."""

import socket
import time
from collections.abc import Generator, Iterator
from typing import Self

import gevent
import msgspec.json
from gevent.event import Event
from prometheus_client import Gauge

from fairdeal.core import Json
from fairdeal_api import metrics
from fairdeal_api.errors import ProblemError, StoreAwayError
from fairdeal_api.hosting import timers
from fairdeal_api.hosting.host import Host
from fairdeal_api.hosting.live_game import LiveGame
from fairdeal_api.logs import log_failure
from fairdeal_api.store import LIVE

LONGEST_HOLD = 30
MOST_HELD_PER_SEAT = 16
PING_SECONDS = 4
"""A client can then give up on a node that hangs, and reach another, within the shortest turn."""
FOLLOWER_PAUSE = 0.25
"""Between an event and its followers' message, so that they never hold up the players."""
FOLLOWER_SHARES, FEWEST_FOLLOWERS_EACH = 10, 16

Messages = Generator[bytes, None, None]

_PING = b":\n\n"
_READABLE = 1


class Waiter:
    """Is woken by the game, and by a caller who hangs up."""

    def __init__(self, host: Host, live: LiveGame, connection: socket.socket) -> None:
        self._host, self._live, self._woken = host, live, Event()
        self._watcher = gevent.get_hub().loop.io(connection.fileno(), _READABLE)
        self.has_left = False

    def __enter__(self) -> Self:
        self._live.waiters.add(self._woken)
        self._watcher.start(self._hung_up)
        return self

    def __exit__(self, *_: object) -> None:
        self._live.waiters.discard(self._woken)
        self._watcher.close()

    @property
    def may_go_on(self) -> bool:
        return not self.has_left and not self._host.stopping

    def wait(self, seconds: float) -> None:
        self._woken.wait(seconds)
        self._woken.clear()

    def _hung_up(self) -> None:
        """A caller who is waiting has nothing more to send."""
        self._watcher.stop()
        self.has_left = True
        self._woken.set()


class _SeatWaiter(Waiter):
    """One that counts toward the caps of its seat and its worker."""

    def __init__(self, host: Host, live: LiveGame, connection: socket.socket, seat: int, gauge: Gauge) -> None:
        if host.held >= host.settings.held_views or live.held[seat] >= MOST_HELD_PER_SEAT:
            raise ProblemError("too_many_views", "too many views are being held: try again in a moment")
        super().__init__(host, live, connection)
        self._seat, self._gauge = seat, gauge

    def __enter__(self) -> Self:
        self._count(1)
        return super().__enter__()

    def __exit__(self, *_: object) -> None:
        self._count(-1)
        super().__exit__()

    def _count(self, more: int) -> None:
        self._host.held += more
        self._live.held[self._seat] += more
        self._gauge.inc(more)


def should_hold(host: Host, live: LiveGame, after: int) -> bool:
    """Whether a view has no new event to show, and one may still come."""
    return live.length - 1 <= after and live.row.state in LIVE and not host.stopping


def hold_view(host: Host, live: LiveGame, seat: int, after: int, seconds: float, connection: socket.socket) -> Json:
    """The view, once there is an event after `after` or the time is up."""
    until = time.monotonic() + seconds
    with _SeatWaiter(host, live, connection, seat, metrics.HELD) as waiter:
        while True:
            with live.lock:
                is_over = time.monotonic() >= until or not waiter.may_go_on
                if live.is_behind or is_over:
                    live.refresh()
                if is_over or not should_hold(host, live, after):
                    return live.view(seat, after)
            waiter.wait(until - time.monotonic())


def stream_views(
    host: Host, live: LiveGame, seat: int, after: int, expires: int, connection: socket.socket
) -> Messages:
    """Server-sent events: the seat's view now and at each change, until the store's time is `expires`."""
    until, shown = time.monotonic() + (expires - live.row.now) / 1000, None
    with _SeatWaiter(host, live, connection, seat, metrics.STREAMS) as waiter:
        while True:
            with live.lock:
                if live.is_behind:
                    live.refresh()
                row, message = live.row, _PING
                if row.now >= expires:
                    return
                if shown != (shown := (row.length, row.state, timers.deadline(row))):
                    message, after = _message(row.length, msgspec.json.encode(live.view(seat, after))), row.length - 1
            yield message
            if row.state not in LIVE:
                return
            waiter.wait(min(PING_SECONDS, until - time.monotonic()))
            if not waiter.may_go_on or not host.health.is_beating or time.monotonic() >= until:
                return


def stream_public(host: Host, live: LiveGame, after: int, address: str, connection: socket.socket) -> Messages:
    """Server-sent events: the game's public events now and at each change. One address gets a share of the cap."""
    most, followers, shown = host.settings.followers, host.followers, None
    if followers.total() >= most or followers[address] >= max(most // FOLLOWER_SHARES, FEWEST_FOLLOWERS_EACH):
        raise ProblemError("too_many_followers", "too many are following games: try again, or fetch the record")
    followers[address] += 1
    try:
        with metrics.FOLLOWERS.track_inprogress(), Waiter(host, live, connection) as waiter:
            while waiter.may_go_on or not shown:
                with live.lock:
                    if live.is_behind:
                        live.refresh()
                    row, message = live.row, _PING
                    if shown != (shown := (row.length, row.state)):
                        message, after = _message(row.length, live.public(after).encode()), row.length - 1
                yield message
                if row.state not in LIVE or not host.health.is_beating:
                    return
                waiter.wait(PING_SECONDS)
                time.sleep(FOLLOWER_PAUSE if waiter.may_go_on else 0)
    finally:
        followers -= {address: 1}  # which drops a count of nothing


class Begun:
    """A stream whose first message has been made, so that a refusal can still be an HTTP status.

    Later trouble only ends it. The client asks again, and is told then.
    """

    def __init__(self, messages: Messages) -> None:
        self._messages, self._first = messages, next(messages, _PING)

    def __iter__(self) -> Iterator[bytes]:
        first, self._first = self._first, b""  # it may be long, and the stream may last an hour
        yield first
        del first
        try:
            yield from self._messages
        except (ProblemError, StoreAwayError):
            pass
        except Exception as error:
            log_failure("a stream failed", error)

    def close(self) -> None:
        self._messages.close()


def _message(length: int, data: bytes) -> bytes:
    return b"id: %d\ndata: %b\n\n" % (length - 1, data)
