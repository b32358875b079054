"""Keeps strangers, who are callers with no good credentials, to a small share of a worker's CPU by making them wait.

Each connection has a meter of the CPU that it really uses, from the first byte that is parsed to the last that is sent.
While strangers together are within their share, nobody waits. Past it, each cost becomes a debt of time on an account,
which is about one route from one address, and the accounts in debt divide the share equally.
"""

import time
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager

import gevent
import greenlet  # type: ignore[import-untyped]
from gevent.lock import Semaphore

BUSY_SHARE, IDLE_SHARE = 0.08, 0.6
BUSY_SECONDS = 10
"""A worker is busy for this long after a player's request."""
EARNED_CPU = 0.0005
"""Each request of a player earns strangers this much more, since play brings preflights and fetches of records."""
BURST_SECONDS = 2
"""How much of their share strangers can save up."""
LONGEST_DEBT_SECONDS = 15
ORDINARY_BYTES = 8192
"""A request that is no longer than this costs little before its credentials are checked, and need not wait."""
SHORT_RUN, LONG_RUN = 0.004, 0.016
"""A run twice as long holds up twice as many moves for twice as long, so between these it pays by the square."""


class _Account:
    def __init__(self) -> None:
        self.paid_at = 0.0
        self.queue = Semaphore()


class _Ledger:
    def __init__(self) -> None:
        self.accounts: dict[Hashable, _Account] = {}
        self._all_paid_at = self._busy_until = self._tidy_at = 0.0

    def charge(self, name: Hashable, cpu: float) -> float:
        """Returns when this charge will have been paid."""
        now = time.monotonic()
        if now < self._busy_until:
            seconds = cpu * min(max(cpu, SHORT_RUN), LONG_RUN) / SHORT_RUN / BUSY_SHARE
        else:
            seconds = cpu / IDLE_SHARE
        self._all_paid_at = min(max(self._all_paid_at, now) + seconds, now + 2 * BURST_SECONDS)
        if now > self._tidy_at:
            self._tidy_at = now + 0.1
            self.accounts = {
                key: kept for key, kept in self.accounts.items() if kept.paid_at > now or kept.queue.locked()
            }
        if name not in self.accounts and self._all_paid_at < now + BURST_SECONDS:
            return now
        account = self.accounts.get(name) or self.accounts.setdefault(name, _Account())
        account.paid_at = min(max(account.paid_at, now) + seconds * len(self.accounts), now + LONGEST_DEBT_SECONDS)
        return account.paid_at

    def credit(self) -> None:
        self._busy_until = time.monotonic() + BUSY_SECONDS
        self._all_paid_at -= EARNED_CPU / BUSY_SHARE


class Meter:
    """The CPU that one connection has used and not yet paid for. It waits inside `waiting()`."""

    __slots__ = ("_cpu", "_is_stranger", "_paid_at", "_waiting", "account", "is_free")

    def __init__(self, account: Hashable, waiting: Callable[[], AbstractContextManager[None]]) -> None:
        self.account, self._waiting = account, waiting
        self._cpu = self._paid_at = 0.0
        self._is_stranger = self.is_free = False

    def begin(self, account: Hashable) -> None:
        """For a new request, of which it is not yet known whose it is."""
        self.charge()
        self.account, self._is_stranger, self.is_free = account, False, False

    def bill(self) -> None:
        """The request is a stranger's."""
        if self.is_free:
            self.charge()
        self._is_stranger, self.is_free = True, False

    def waive(self) -> None:
        """The request has good credentials."""
        self._is_stranger, self.is_free = False, True

    def wait_turn(self) -> None:
        """Wait, in order of arrival, until the account owes nothing."""
        account = _LEDGER.accounts.get(self.account)
        if account and (account.paid_at > time.monotonic() or account.queue.locked()):
            with self._waiting(), account.queue:
                while (seconds := account.paid_at - time.monotonic()) > 0:
                    gevent.sleep(seconds)

    def pay(self) -> None:
        """Wait until what this connection has used is paid for, unless the request is free."""
        if not self.is_free:
            self.charge()
            if (seconds := self._paid_at - time.monotonic()) > 0.001:
                with self._waiting():
                    gevent.sleep(seconds)

    def charge(self) -> None:
        """Put what has been used on the account, unless the request is free."""
        cpu, self._cpu = self._cpu + _lap(), 0
        if not self.is_free:
            self._paid_at = _LEDGER.charge(self.account, cpu)

    def stop(self) -> None:
        """Its greenlet gives way to another."""
        if self._is_stranger:
            self.charge()  # now, so that the next in its queue finds the debt
        else:
            self._cpu += _lap()


_LEDGER = _Ledger()
METERS: dict[greenlet.greenlet, Meter] = {}
_lap_began = 0.0


def start() -> None:
    """Start to meter this thread's greenlets."""
    greenlet.settrace(_switched)


def add(new: Meter) -> None:
    """Meter the current greenlet from now on."""
    METERS[greenlet.getcurrent()] = new
    _lap()


def remove() -> None:
    METERS.pop(greenlet.getcurrent()).charge()


def meter() -> Meter:
    """The meter of the connection that is being served."""
    return METERS[greenlet.getcurrent()]


def player_served() -> None:
    _LEDGER.credit()


def _switched(_: str, greenlets: tuple[greenlet.greenlet, greenlet.greenlet]) -> None:
    stopped, started = METERS.get(greenlets[0]), METERS.get(greenlets[1])
    if stopped and not stopped.is_free:
        stopped.stop()
    elif started and not started.is_free:
        _lap()


def _lap() -> float:
    """The CPU that this thread has used since the last call."""
    global _lap_began
    began, _lap_began = _lap_began, time.thread_time()
    return _lap_began - began
