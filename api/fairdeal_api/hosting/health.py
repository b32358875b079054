"""Whether this node can serve: it has a store that takes writes, and the keys of every game in play."""

import time
from collections.abc import Callable
from typing import Any

import gevent
from gevent.event import Event

from fairdeal_api.errors import CommandError, ProblemError, StoreAwayError
from fairdeal_api.hosting.live_game import new_engine
from fairdeal_api.logs import log
from fairdeal_api.store import LIVE, games
from fairdeal_api.store.database import Database
from fairdeal_api.store.outages import Beat, Heartbeat
from fairdeal_api.vault import Vault

SILENCE_SECONDS = 5
"""Since the last good heartbeat, after which the store counts as away although nothing has failed."""
ANSWER_SECONDS, LOOK_DELAY_SECONDS = 2, 0.02


class Health:
    def __init__(self, database: Database, vault: Vault, heartbeat: Heartbeat, check_store: Callable[[], None]) -> None:
        self._database, self._vault, self._heartbeat, self._check_store = database, vault, heartbeat, check_store
        self.current_key = ""
        self._beaten_at, self._beaten = time.monotonic(), Event()
        self._in_use: set[str] = set()
        """The keys that other workers open games with."""
        self._newest_game = 0
        self._unservable: dict[str, games.GameRow] = {}
        self._lacks_key = False
        self._next_look: Any = None

    @property
    def is_beating(self) -> bool:
        return time.monotonic() - self._beaten_at < SILENCE_SECONDS

    @property
    def has_store(self) -> bool:
        """Whether nothing has failed since the last heartbeat."""
        return self.is_beating and self._heartbeat.failures == self._database.failures

    def note(self, beat: Beat) -> None:
        self._beaten_at, self._in_use = time.monotonic(), beat.operators - {""}
        beaten, self._beaten = self._beaten, Event()
        beaten.set()

    def check(self) -> None:
        """Raises why this node should get no traffic."""
        if not self.has_store and not self._beaten.wait(ANSWER_SECONDS):
            raise StoreAwayError("the last heartbeat failed, or has not been answered")
        # Apart, so that a store that hangs cannot hang the answer. Callers who come together share one look.
        looking = self._next_look = self._next_look or gevent.spawn(self._look_quietly)
        looking.join(ANSWER_SECONDS)
        if not looking.value:
            raise StoreAwayError("the store did not answer")
        if self._lacks_key:
            raise ProblemError("key_missing", "this node lacks a key that is in use: copy in the data folder's secrets")

    def look_for_missing_keys(self) -> None:
        """A key is missed from when another node would sign with it, or a game in play needs it."""
        opened = games.in_play(self._database, after=self._newest_game)
        self._newest_game = opened[-1].id if opened else self._newest_game
        self._unservable |= {row.game: row for row in opened if not self._can_serve(row)}
        for game, row in list(self._unservable.items()):
            if not self._can_serve(row) and games.state_now(self._database, game) in LIVE:
                break
            self._unservable.pop(game, None)
        try:
            self.current_key = self._vault.keys.current().public
            lacks_key = bool(self._unservable) or not all(map(self._vault.keys.find, self._in_use))
        except (CommandError, OSError):
            lacks_key = True
        if lacks_key != self._lacks_key:
            log("this node lacks a key that is in use" if lacks_key else "this node has every key again")
        self._lacks_key = lacks_key

    def _look_quietly(self) -> bool:
        time.sleep(LOOK_DELAY_SECONDS)
        self._next_look = None
        try:
            self._check_store()
            self.look_for_missing_keys()
        except StoreAwayError:
            return False
        return True

    def _can_serve(self, row: games.GameRow) -> bool:
        try:
            return bool(self._vault.keys.find(row.operator) and new_engine(self._vault, row))
        except (CommandError, ProblemError, OSError):
            return False
