"""Keeps one game's engine in step with the store, commits its events, and wakes its held views."""

import json
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from gevent.event import Event
from gevent.lock import Semaphore

from fairdeal import Engine, Proposal
from fairdeal.core import Json
from fairdeal.hand import Game
from fairdeal.hand.engine import state_of
from fairdeal_api import metrics
from fairdeal_api.errors import ProblemError, StoreAwayError
from fairdeal_api.hosting import timers
from fairdeal_api.settings import Settings
from fairdeal_api.store import LIVE, games, outages
from fairdeal_api.store.database import Database
from fairdeal_api.vault import Vault


def seeds_place(game: str) -> str:
    return f"seeds of game {game}"


class LiveGame:
    """Hold `lock`, and `refresh`, before anything else. The engine holds only what the store has committed."""

    row: games.GameRow
    engine: Engine

    def __init__(self, game: str, database: Database, vault: Vault, settings: Settings) -> None:
        self.game = game
        self.lock = Semaphore()
        self.changed = Event()
        self.length = 0
        self.notified_length = 0
        """The greatest length that any process is known to have stored."""
        self.is_behind = False
        """News came after the last refresh began to read, so waiting for more could miss it."""
        self.used = time.monotonic()
        self.held: Counter[int] = Counter()
        self._database, self._vault, self._settings = database, vault, settings

    @property
    def state(self) -> Game:
        return state_of(self.engine)

    def refresh(self) -> None:
        """Catch up with the store."""
        self.used, self.is_behind = time.monotonic(), False
        stored = max(self.length, self.notified_length)
        row = games.find(self._database, self.game)
        if row.length < stored:
            row = self._recover_from_rollback(row)
        if not self.length:
            if not (key := self._vault.keys.find(row.operator)):
                raise games.key_missing(row)
            self.engine = Engine(key, self._vault.decrypt(row.seeds, seeds_place(self.game)).decode().split())
        if row.length > self.length:
            self.engine.catch_up(map(json.loads, games.bodies(self._database, row, self.length)))
        self._adopt(row)

    def act(self, propose: Callable[[], Proposal]) -> None:
        """Store and commit what is proposed, proposing again whenever another process was first."""
        while not self.commit(propose()):
            self.refresh()

    def commit(self, proposal: Proposal, *, timed: bool = False) -> bool:
        """False if the game, or for a `timed` action its timer, changed in the store first."""
        if not (new := proposal.events):
            return True
        self.refuse_if_frozen()
        status = timers.status(state_of(self.engine, proposal), new, self.row.timer, self._settings)
        if not (row := games.append(self._database, self.row, new, status, timed=timed)):
            return False
        self.engine.commit(proposal)
        self._adopt(row)
        metrics.EVENTS.inc(len(new))
        if self.engine.finished:
            with suppress(StoreAwayError):  # the next start stores it, and until then it is signed on request
                games.keep_seal(self._database, row.id, self.engine.record()["seal"])
        return True

    def refuse_if_frozen(self) -> None:
        if self.row.state == "frozen":
            raise ProblemError("frozen", "this game was restored from a backup, so it can be read but never goes on")

    def view(self, seat: int, after: int) -> Json:
        """The seat's view, with the deadline that the server will really keep to."""
        view = self.engine.view(seat, after=after)
        view["table"]["deadline"] = self.row.due if self.row.timer in ("turn", "absent") else None
        return view | {"now": self.row.now, "state": self.row.state, "stream": True}

    def mark_behind(self) -> None:
        """The store may have more than this holds."""
        self.is_behind = True
        self._wake()

    def _wake(self) -> None:
        waiting, self.changed = self.changed, Event()
        waiting.set()

    def _adopt(self, row: games.GameRow) -> None:
        grew, self.row, self.length = row.length > self.length, row, row.length
        if grew:
            self._wake()

    def _recover_from_rollback(self, row: games.GameRow) -> games.GameRow:
        """The store has lost events of this game. If the game is frozen already, the loss has been dealt with."""
        if row.state in LIVE:
            outages.freeze_everything(self._database)
        self.length = self.notified_length = 0
        self._wake()
        return games.find(self._database, self.game)
