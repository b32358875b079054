"""A game against three computers, with this device as its operator, and the file that it is saved in."""

import json
import threading
import time
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Self

from fairdeal import Engine, Fault, Move, OperatorKey, Player, Proposal, Rules, new_operator_key, new_seeds
from fairdeal.client.saved_seats import LOCAL_OPERATOR, SeatFiles, read_state_file
from fairdeal.core import Json, file_bytes, signer_of
from fairdeal.files import write_private

FORMAT = "fairdeal-local/1"
SUFFIX = ".local"
SEAT = 0
TICK_SECONDS = 0.1
TIMEOUTS_TO_PAUSE = 2


def now() -> int:
    return time.time_ns() // 1_000_000


def open_game(key: OperatorKey, seeds: list[str], rules: Rules, computers: Iterable[int]) -> Engine:
    engine = Engine(key, seeds)
    engine.commit(engine.open(rules, now=now()))
    for seat in computers:
        engine.commit(engine.seat_computer(seat, now=now()))
    return engine


class LocalGame:
    """Has the members of `Client` that the table uses. Its clock runs only while the table is open and not paused.

    It is saved after every move. The events are saved once, in the player, so the two sides cannot drift apart.
    """

    def __init__(self, folder: Path, key: OperatorKey, seeds: list[str], player: Player) -> None:
        self.player, self._folder, self._key, self._seeds = player, folder, key, seeds
        self._engine = Engine(key, seeds, player.events())
        self.is_paused = False
        self._clock_started = now()
        self._timeouts = 0
        self._closed = threading.Event()

    @classmethod
    def new(cls, folder: Path, rules: Rules, *, name: str, phrase: str) -> Self:
        key, seeds = new_operator_key(LOCAL_OPERATOR), new_seeds(rules)
        engine = open_game(key, seeds, rules, computers=(1, 2, 3))
        player = Player.new(engine.record(), game=engine.game, operator=key.public, seat=SEAT, name=name, phrase=phrase)
        engine.commit(engine.submit(player.join(), now=now()))
        player.receive(engine.view(SEAT, after=player.last))
        game = cls(folder, key, seeds, player)
        game._files.hold()
        # Both sides are first saved together, after the deal, so no second lock can ever be offered.
        game._commit(game._engine.submit(player.reveal(store=lambda _: None), now=now()))
        return game

    @classmethod
    def read(cls, path: Path) -> Self:
        """A saved game, only to look at. Anything but a whole one is a `ValueError`."""
        try:
            state = read_state_file(path, FORMAT)
            key = OperatorKey(state["operator"]["name"], bytes.fromhex(state["operator"]["secret"]))
            player = Player.load(file_bytes(state["player"]))
            if path.stem != f"{player.game}-{player.seat}":
                raise ValueError("it holds another game than its name says")
            return cls(path.parent, key, state["seeds"], player)
        except Fault as fault:
            raise ValueError(str(fault)) from None
        except (KeyError, TypeError):
            raise ValueError("a part is missing or damaged") from None

    @classmethod
    def resume(cls, folder: Path, game: str) -> Self:
        """The file is read under the lock, so that no other window can move on from it meanwhile."""
        files = SeatFiles(folder, game, SEAT).hold()
        resumed = cls.read(files.state.with_suffix(SUFFIX))
        resumed._files = files
        resumed._save_evidence()
        return resumed

    @cached_property
    def _files(self) -> SeatFiles:
        """Made on first use: it loads the lock's library, which listing games does not need."""
        return SeatFiles(self._folder, self.player.game, SEAT)

    @property
    def evidence_path(self) -> Path:
        return self._files.evidence

    @property
    def seconds_left(self) -> float | None:
        with self.player.mutex:
            deadline = self.player.table()["deadline"]
        if deadline is None or self.is_paused:
            return None
        return float(max(deadline, self._clock_started + 1000 * self.player.rules.turn_seconds) - now()) / 1000

    def wait(self, seconds: float) -> list[Json]:
        """Ends the turn if its time is up. Returns no events: the table reads them from the player."""
        self._closed.wait(min(seconds, TICK_SECONDS))
        with self.player.mutex:
            left = self.seconds_left
            if left is not None and left <= 0 and not self._closed.is_set():
                self._commit(self._engine.time_out(now=now()))
                self._timeouts += 1
                self.is_paused = self._timeouts >= TIMEOUTS_TO_PAUSE
        return []

    def move(self, move: Move) -> None:
        with self.player.mutex:
            self._commit(self._engine.submit(self.player.move(move), now=now()))
            self._timeouts = 0

    def leave(self) -> None:
        """With one player there is nobody to keep waiting, so this pauses, and logs nothing."""
        self.is_paused = True

    def come_back(self) -> None:
        with self.player.mutex:
            self._clock_started, self._timeouts, self.is_paused = now(), 0, False

    def close(self) -> None:
        with self.player.mutex:
            self._closed.set()
            self._files.close()

    def _commit(self, proposal: Proposal) -> None:
        self._engine.commit(proposal)
        self.player.receive(self._engine.view(SEAT, after=self.player.last))
        operator = {"name": self._key.name, "secret": signer_of(self._key).secret.hex()}
        state = {"format": FORMAT, "operator": operator, "seeds": self._seeds, "player": json.loads(self.player.save())}
        write_private(self._files.state.with_suffix(SUFFIX), file_bytes(state))
        self._save_evidence()

    def _save_evidence(self) -> None:
        if self.player.finished:
            write_private(self.evidence_path, self.player.evidence())
