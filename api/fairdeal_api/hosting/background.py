"""A worker's background jobs: writes the heartbeat, runs timers, and listens for other processes' events."""

import time
from collections.abc import Callable

import gevent

from fairdeal_api import metrics
from fairdeal_api.errors import StoreAwayError
from fairdeal_api.hosting import publishing, timers
from fairdeal_api.hosting.host import Host
from fairdeal_api.logs import log, log_failure
from fairdeal_api.store import games, notifications, outages

TICK_SECONDS = 0.2
RETRY_SECONDS = 1
SET_ASIDE_SECONDS = 30


class Background:
    """Every worker runs one. The store lets only one of them act on each timer."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._last_heartbeat = 0
        """The store's time at the last good heartbeat. Until then, players had all their time."""
        self._failures = -1
        """The store's failures as of that heartbeat. A worker that starts follows an outage, perhaps a short one."""
        self._set_aside: dict[str, float] = {}

    def start(self) -> None:
        gevent.spawn(self._repeat, self._heartbeat, TICK_SECONDS)
        gevent.spawn(self._repeat, self._run_timers, TICK_SECONDS)
        gevent.spawn(self._repeat, self._listen, 0)
        gevent.spawn(self._repeat, self._tidy, 10)
        for job, pause in publishing.jobs(self._host):
            gevent.spawn(self._repeat, job, pause)

    def _repeat(self, job: Callable[[], None], pause: float) -> None:
        while not self._host.stopping:
            try:
                job()
                time.sleep(pause)
            except Exception as error:
                log_failure("background work failed", error)
                time.sleep(RETRY_SECONDS)

    def _heartbeat(self) -> None:
        failures = self._host.database.failures
        self._host.check_store()
        now, restarted = outages.heartbeat(self._host.database, after_outage=failures != self._failures)
        self._last_heartbeat, self._failures = now, failures
        if restarted:
            metrics.RESTARTS.inc()
            log("every timer starts again")

    def _run_timers(self) -> None:
        now = self._last_heartbeat
        for game in games.due_games(self._host.database, now):
            if self._host.stopping or self._host.database.failures != self._failures:
                return
            try:
                if self._set_aside.get(game, 0) <= time.monotonic():
                    self._run_timer(game, now)
            except StoreAwayError:
                raise
            except Exception as error:  # one game's trouble must not stop the clock of the others
                self._set_aside[game] = time.monotonic() + SET_ASIDE_SECONDS
                log_failure("a timer could not be acted on", error, game=game)

    def _run_timer(self, game: str, now: int) -> None:
        with self._host.game(game) as live:
            row = live.row
            if not row.timer or row.due is None or row.due > min(now, row.now):
                return
            if live.commit(timers.action(live.engine, row.timer, row.now), timed=True):
                metrics.TIMERS.labels(row.timer).inc()
                log("a timer ran out", game=game, timer=row.timer)

    def _listen(self) -> None:
        for item in notifications.listen(self._host.database):
            if item:
                self._host.notified(*item)
            else:
                self._host.wake_all()

    def _tidy(self) -> None:
        self._host.forget_idle()
        self._set_aside = {game: until for game, until in self._set_aside.items() if until > time.monotonic()}
