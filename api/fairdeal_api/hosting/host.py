"""Keeps in memory the games and deals that one worker is serving."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from gevent.queue import SimpleQueue

from fairdeal_api.errors import ProblemError, StoreAwayError
from fairdeal_api.hosting.health import Health
from fairdeal_api.hosting.live_game import LiveGame
from fairdeal_api.settings import Settings
from fairdeal_api.store import games
from fairdeal_api.store.database import Database
from fairdeal_api.store.ledger import Ledger
from fairdeal_api.store.outages import Heartbeat
from fairdeal_api.store.rollbacks import RollbackDetector
from fairdeal_api.vault import Vault

FORGET_SECONDS = 90
"""A game that nobody asks about or waits on for this long is dropped, and rebuilt from the store when somebody does."""
SWEPT_AT_ONCE = 250


class Host:
    def __init__(self, database: Database, vault: Vault, settings: Settings) -> None:
        self.database, self.vault, self.settings = database, vault, settings
        self.stopping = False
        self.rollbacks = RollbackDetector(database, vault.folder, is_elsewhere=bool(settings.database))
        self.ledger = Ledger(database, vault.folder, self.rollbacks, self.check_store)
        self.owed: dict[str, int] = {}
        """Games whose player this node could not serve, and their length then. Their timers are to start again."""
        self.writing: dict[str, int] = {}
        """The same for games whose accepted request is on its way to the store, and may yet fail."""
        self.heartbeat = Heartbeat(database, self.owed, self.writing)
        self.health = Health(database, vault, self.heartbeat, self.check_store)
        self.held = 0
        self.followers: Counter[str] = Counter()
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

    @contextmanager
    def giving_time_back(self, live: LiveGame) -> Iterator[None]:
        """A player whom this node cannot serve does not lose the turn by it, nor a studio its deal."""
        try:
            yield
        except (ProblemError, StoreAwayError) as error:
            if isinstance(error, StoreAwayError) or error.code == "key_missing":
                self.owed[live.game] = live.length
            raise

    def record(self, game: str) -> str:
        return self.record_and_state(game)[0]

    def record_and_state(self, game: str) -> tuple[str, str]:
        with self._doubting_absence():
            row = games.find(self.database, game)
            return games.record_of(self.database, self.vault.keys, row), row.state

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
