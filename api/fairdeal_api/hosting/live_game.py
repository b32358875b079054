"""Keeps one game or deal in step with the store, commits its events, and wakes those who wait for them."""

import json
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import gevent
from gevent.event import Event
from gevent.lock import Semaphore

from fairdeal import Engine, Proposal
from fairdeal.core import Json
from fairdeal.deal.engine import DealEngine, DealProposal
from fairdeal.hand import SEATS, Game
from fairdeal.hand.engine import state_of
from fairdeal_api import metrics
from fairdeal_api.errors import CommandError, ProblemError, StoreAwayError
from fairdeal_api.hosting import timers
from fairdeal_api.store import LIVE, games
from fairdeal_api.vault import Vault, seeds_place

if TYPE_CHECKING:
    from fairdeal_api.hosting.host import Host

REPLAYED_AT_ONCE = 16
"""Events. Other tables get their turn in between."""


def new_engine(vault: Vault, row: games.GameRow) -> Engine | DealEngine:
    """One with the game's secrets, and none of its events yet."""
    if not (key := vault.keys.find(row.operator)):
        raise games.key_missing(row)
    kept = _secrets(vault, row)
    return DealEngine(key, kept[1:]) if row.kind == "deal" else Engine(key, kept)


def _secrets(vault: Vault, row: games.GameRow) -> list[str]:
    """The seeds, and before them a deal's pass."""
    try:
        return vault.decrypt(row.seeds, seeds_place(row.game)).decode().split()
    except CommandError:
        raise games.key_missing(row) from None


def wrong_kind() -> ProblemError:
    return ProblemError("wrong_kind", "this id is a deal's, whose studio runs the game: its calls are under /v1/deals")


class LiveGame:
    """Hold `lock`, and `refresh`, before anything else. The engine holds only what the store has committed."""

    row: games.GameRow

    def __init__(self, game: str, host: "Host") -> None:
        self.game, self._host = game, host
        self.lock = Semaphore()
        self.length = 0
        self.notified_length = 0
        """The greatest length that any process is known to have stored."""
        self.is_behind = False
        """News came after the last refresh began to read."""
        self.used = time.monotonic()
        self.waiters: set[Event] = set()
        """Each is set whenever the game may have changed."""
        self.held: Counter[int] = Counter()
        self._engine: Engine | DealEngine | None = None
        self._dealer_pass = ""
        self._seat_keys: dict[int, str | None] = {}
        self._seating_read = 0
        self._public: tuple[object, str] = None, ""

    @property
    def either_engine(self) -> Engine | DealEngine:
        """Replays what it lacks, which for a long game is costly: so check the caller first."""
        engine = self._engine = self._engine or new_engine(self._host.vault, self.row)
        if (length := (state_of(engine) if isinstance(engine, Engine) else engine).log.length) < self.length:
            stored = games.bodies(self._host.database, self.row, length)
            for start in range(0, len(stored), REPLAYED_AT_ONCE):
                if start:
                    gevent.sleep(0.001)  # 0 would not let the sockets be looked at
                engine.catch_up(map(json.loads, stored[start : start + REPLAYED_AT_ONCE]))
        return engine

    @property
    def engine(self) -> Engine:
        if not isinstance(engine := self.either_engine, Engine):
            raise wrong_kind()
        return engine

    @property
    def deal(self) -> DealEngine:
        """For a caller who has shown its pass, which only a deal has."""
        engine = self.either_engine
        assert isinstance(engine, DealEngine)
        return engine

    def dealer_pass(self) -> str | None:
        """It needs no replay."""
        if self.row.kind != "deal":
            return None
        self._dealer_pass = self._dealer_pass or _secrets(self._host.vault, self.row)[0]
        return self._dealer_pass

    @property
    def state(self) -> Game:
        return state_of(self.engine)

    def seat_keys(self) -> dict[int, str | None]:
        """The key in each seat that is taken, or None for a computer. It needs no replay, and no secret."""
        if self._seating_read < (length := min(self.length, 1 + len(SEATS))):
            stored = games.bodies(self._host.database, self.row._replace(length=length), self._seating_read)
            seated = (event for event in map(json.loads, stored) if event["type"] in ("join", "bot"))
            self._seat_keys = self._seat_keys | {event["seat"]: event.get("key") for event in seated}
            self._seating_read = length
        return self._seat_keys

    def refresh(self) -> None:
        """Read the game's row again."""
        self.used, self.is_behind = time.monotonic(), False
        stored = max(self.length, self.notified_length)
        try:
            row = games.find(self._host.database, self.game)
            if row.length < stored:
                row = self._recover_from_rollback(row)
        except Exception:
            self.is_behind = True
            raise
        self._adopt(row)

    def act(self, propose: Callable[[], Proposal | DealProposal]) -> None:
        """Store and commit what is proposed, proposing again whenever another process was first."""
        try:
            while True:
                proposal = propose()
                self._host.writing[self.game] = self.length
                if self.commit(proposal):
                    return
                self.refresh()
        finally:
            self._host.writing.pop(self.game, None)

    def commit(self, proposal: Any, *, timed: bool = False) -> bool:
        """Takes what `either_engine` proposed. False if the game, or a `timed` action's timer, changed first."""
        host, new = self._host, proposal.events
        if not new:
            return True
        self.refuse_if_frozen()
        engine, mark = self.either_engine, host.rollbacks.mark
        if isinstance(engine, Engine):
            game = state_of(engine, proposal)
            status = timers.status(game, new, self.row.timer, host.settings, open_table=self.row.open_table)
        else:
            status = timers.deal_status(proposal.log, host.settings)
        if not (row := games.append(host.database, self.row, new, status, mark, timed=timed)):
            host.check_store()
            return False
        engine.commit(proposal)
        self._adopt(row)
        host.stored(games.Mark(mark.epoch, self.game, row.length))
        metrics.EVENTS.inc(len(new))
        if engine.finished:
            with suppress(StoreAwayError):  # the next start stores it, and until then it is signed on request
                games.keep_seal(host.database, row.id, engine.record()["seal"])
        return True

    def refuse_if_frozen(self) -> None:
        if self.row.state == "frozen":
            raise ProblemError("frozen", "this game was restored from a backup, so it can be read but never goes on")

    def view(self, seat: int, after: int) -> Json:
        """The seat's view, with the deadline that the server will really keep to."""
        view = self.engine.view(seat, after=after)
        view["table"]["deadline"] = timers.deadline(self.row)
        return view | {"now": self.row.now, "state": self.row.state, "stream": True}

    def public(self, after: int) -> str:
        """What anyone may see of the events after a position, as JSON. Followers who keep up share one."""
        if self._public[0] == (wanted := (after, self.length, self.row.state)):
            return self._public[1]
        events, seal = games.sealed_events(self._host.database, self._host.vault.keys, self.row, after)
        text = f'{{"events":{events},"seal":"{seal}","state":"{self.row.state}"}}'
        if after >= 0:
            self._public = wanted, text
        return text

    def mark_behind(self) -> None:
        """The store may have more than this holds."""
        self.is_behind = True
        self._wake()

    def _wake(self) -> None:
        for waiter in self.waiters:
            waiter.set()

    def _adopt(self, row: games.GameRow) -> None:
        has_changed = not self.length or row[:-1] != self.row[:-1]  # but for the time
        self.row, self.length = row, row.length
        if has_changed:
            self._wake()

    def _recover_from_rollback(self, row: games.GameRow) -> games.GameRow:
        """The store has lost events of this game. If the game is frozen already, the loss has been dealt with."""
        if row.state in LIVE:
            self._host.check_store(lost_in=row.epoch)
        row = games.find(self._host.database, self.game)
        self.length = self.notified_length = self._seating_read = 0
        self._engine, self._seat_keys = None, {}
        return row
