"""A worker's background jobs: writes the heartbeat, runs timers, and passes news of events between processes."""

import time
from collections.abc import Callable

import gevent
from gevent.pool import Pool

from fairdeal_api import metrics
from fairdeal_api.errors import StoreAwayError, StoreBusyError
from fairdeal_api.hosting import publishing, timers
from fairdeal_api.hosting.host import Host
from fairdeal_api.logs import log, log_failure
from fairdeal_api.store import games, lobbies, notifications
from fairdeal_api.store.outages import Beat

TICK_SECONDS = 0.2
RETRY_SECONDS = 1
SWEEP_SECONDS = 1
SET_ASIDE_SECONDS = 30
TIMERS_AT_ONCE = 16


class Background:
    """Every worker runs one. The store lets only one of them act on each timer."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._beat: Beat | None = None
        self._timers = Pool(TIMERS_AT_ONCE)
        self._set_aside: dict[str, float] = {}
        """Games whose timer is being acted on, or could not be, and until when."""

    def start(self) -> None:
        for job, pause in [
            (self._heartbeat, TICK_SECONDS),
            (self._run_timers, TICK_SECONDS),
            (self._listen, 0),
            (self._announce, 0),
            (self._host.sweep, SWEEP_SECONDS),
            (self._host.health.look_for_missing_keys, SWEEP_SECONDS),
            (self._tidy, 10),
            (lambda: lobbies.expire(self._host.database), 10),
            *publishing.jobs(self._host),
        ]:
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
        host, before = self._host, self._beat
        host.check_store()
        self._beat, is_outage = host.heartbeat.beat(host.health.current_key)
        host.health.note(self._beat)
        host.rollbacks.save()
        if is_outage:
            metrics.RESTARTS.inc()
            log("every running turn starts again")
        if before and before.resumed != self._beat.resumed:
            host.wake_all()  # so that streams show the new deadlines

    def _run_timers(self) -> None:
        host, beat = self._host, self._beat
        if not beat or not host.health.has_store:
            return
        for game, length in list(host.owed.items()):
            if games.restart_timer(host.database, game, length) and host.owed[game] == length:
                del host.owed[game]
        for row in games.past_due(host.database, beat.now):
            if timers.has_run_out(row, beat) and self._set_aside.get(row.game, 0) <= time.monotonic():
                self._set_aside[row.game] = float("inf")
                self._timers.spawn(self._run_timer, row.game, beat)

    def _run_timer(self, game: str, beat: Beat) -> None:
        """One game's trouble does not stop the clock of the others."""
        host, pause = self._host, 0
        try:
            with host.game(game) as live:
                row = live.row
                if host.stopping or not host.health.has_store or game in host.owed:
                    return
                if not row.timer or not timers.has_run_out(row, beat):
                    return
                try:
                    acted = live.commit(timers.action(live.either_engine, row.timer, row.now), timed=True)
                except StoreBusyError:  # whoever holds the game may have the player's move
                    host.owed[game] = row.length
                    return
            if acted:
                metrics.TIMERS.labels(row.timer).inc()
                log("a timer ran out", game=game, timer=row.timer)
        except Exception as error:
            pause = RETRY_SECONDS if isinstance(error, StoreAwayError) else SET_ASIDE_SECONDS
            log_failure("a timer could not be acted on", error, game=game)
        finally:
            self._set_aside[game] = time.monotonic() + pause

    def _listen(self) -> None:
        for news in notifications.listen(self._host.database, lambda: bool(self._beat and not self._beat.operators)):
            if news:
                self._host.notified(*news)
            else:
                self._host.sweep()

    def _announce(self) -> None:
        """What has been stored while the last announcement was on its way goes together."""
        news = self._host.unannounced
        notifications.announce(self._host.database, dict([news.get(), *(news.get() for _ in range(news.qsize()))]))

    def _tidy(self) -> None:
        self._host.forget_idle()
        self._set_aside = {game: until for game, until in self._set_aside.items() if until > time.monotonic()}
