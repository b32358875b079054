"""Opens games, and keeps in memory those that one worker is serving."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from gevent.queue import SimpleQueue

from fairdeal import Engine, Rules, new_seeds
from fairdeal.core import digest
from fairdeal.hand.engine import state_of
from fairdeal_api import metrics
from fairdeal_api.errors import ProblemError
from fairdeal_api.hosting import timers
from fairdeal_api.hosting.health import Health
from fairdeal_api.hosting.live_game import LiveGame
from fairdeal_api.settings import Settings
from fairdeal_api.store import games
from fairdeal_api.store.database import Database
from fairdeal_api.store.outages import Heartbeat
from fairdeal_api.store.rollbacks import RollbackDetector
from fairdeal_api.vault import Vault, seeds_place

FORGET_SECONDS = 90
"""A game that nobody asks about or waits on for this long is dropped, and rebuilt from the store when somebody does."""
SWEPT_AT_ONCE = 250


class Host:
    def __init__(self, database: Database, vault: Vault, settings: Settings) -> None:
        self.database, self.vault, self.settings = database, vault, settings
        self.stopping = False
        self.rollbacks = RollbackDetector(database, vault.folder, is_elsewhere=bool(settings.database))
        self.heartbeat = Heartbeat(database)
        self.health = Health(database, vault, self.heartbeat, self.check_store)
        self.held = 0
        self.followers: Counter[str] = Counter()
        self.owed: dict[str, int] = {}
        """Games whose player this node could not serve, and their length then. Their timers are to start again."""
        self.unannounced = SimpleQueue()
        self._games: dict[str, LiveGame] = {}

    @contextmanager
    def game(self, game: str) -> Iterator[LiveGame]:
        """A game as the store has it now, for this greenlet alone."""
        if not self.rollbacks.has_checked:
            self.check_store()
        live = self._games.get(game) or self._games.setdefault(game, LiveGame(game, self))
        with live.lock:
            try:
                with self._doubting_absence():
                    live.refresh()
            except ProblemError:
                if not live.waiters:
                    self._games.pop(game, None)
                raise
            yield live

    def record(self, game: str) -> str:
        with self._doubting_absence():
            return games.record(self.database, self.vault.keys, game)

    def stored(self, mark: games.Mark) -> None:
        """This worker has stored events."""
        self.rollbacks.saw(mark)
        if not self.database.is_sqlite:
            self.unannounced.put((mark.game, mark.length))

    def notified(self, game: str, length: int) -> None:
        """Some process has stored events."""
        if (live := self._games.get(game)) and live.length < length:
            live.notified_length = max(live.notified_length, length)
            live.mark_behind()

    def sweep(self) -> None:
        """Wake those who wait on a game that has changed with no news of it."""
        watched = [live for live in self._games.values() if live.waiters]
        for start in range(0, len(watched), SWEPT_AT_ONCE):
            some = watched[start : start + SWEPT_AT_ONCE]
            changed = games.changed(self.database, [live.row for live in some])
            for live in some:
                if live.game in changed:
                    live.mark_behind()
            time.sleep(0.001)

    def check_store(self, *, lost_in: int | None = None) -> None:
        """Freeze every unfinished game if the store has gone back."""
        if self.rollbacks.check(lost_in=lost_in):
            self.wake_all()

    def wake_all(self) -> None:
        for live in self._games.values():
            live.mark_behind()

    def forget_idle(self) -> None:
        long_ago = time.monotonic() - FORGET_SECONDS
        for game in [game for game, live in self._games.items() if live.used < long_ago and not live.waiters]:
            del self._games[game]

    @contextmanager
    def _doubting_absence(self) -> Iterator[None]:
        """In the middle of a restore no game is there, and players must be told to wait, not that theirs is lost."""
        try:
            yield
        except ProblemError as problem:
            if problem.code == "no_such_game":
                self.check_store()
            raise


class NewGame(NamedTuple):
    rules: Rules
    computers: Sequence[int]
    ref: str | None
    accounts: Mapping[int, str]


def open_game(host: Host, wanted: NewGame, idempotency_key: str | None) -> str:
    """The id of the new game, or of the one that the same request made before."""
    host.check_store()  # a game that opens in the middle of a restore could break it
    key, seeds, now = host.vault.keys.current(), new_seeds(wanted.rules), games.now(host.database)
    engine = Engine(key, seeds)
    proposals = [engine.open(wanted.rules, now=now)]
    engine.commit(proposals[-1])  # before it is stored, which is safe since this engine signs nothing
    for seat in wanted.computers:
        proposals.append(engine.seat_computer(seat, now=now))
        engine.commit(proposals[-1])
    events = [event for proposal in proposals for event in proposal.events]

    request_key = idempotency_key and digest("idempotency-key", idempotency_key)
    request = [wanted.rules.to_dict(), sorted(wanted.computers), wanted.ref, sorted(wanted.accounts.items())]
    request_hash = request_key and digest("new-game", request)
    if games.create(
        host.database,
        events,
        timers.status(state_of(engine), events, None, host.settings),
        wanted.accounts,
        game=engine.game,
        operator=key.public,
        ref=wanted.ref,
        seeds=host.vault.encrypt(" ".join(seeds).encode(), seeds_place(engine.game)),
        request_key=request_key,
        request_hash=request_hash,
    ):
        metrics.EVENTS.inc(len(events))
        return engine.game
    game, earlier_hash = games.requested(host.database, request_key or "")
    if earlier_hash != request_hash:
        raise ProblemError("idempotency_conflict", "this Idempotency-Key was used for a different request")
    return game
