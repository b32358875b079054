"""Follows a local or online game in a background thread, and gives the table a snapshot of it."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeGuard

from rich.cells import cell_len

from fairdeal import Client, Player, Refused, RoundResult, ServiceError, Untrusted, View
from fairdeal.messages import quoted
from fairdeal_play.local_game import LocalGame
from fairdeal_play.table.commands import Mistake

SEATS = range(4)
NAME_WIDTH = 16
WAIT_SECONDS, RETRY_SECONDS = 25, 2

Event = dict[str, Any]


class Snapshot:
    """One moment of a game, as its player may see it. Once the operator is caught, making one is `Untrusted`."""

    def __init__(self, player: Player, before: "Snapshot | None" = None) -> None:
        with player.mutex:
            try:
                self.view: View | None = player.view()
            except Refused:  # no round is being played
                self.view = None
            self.seat, self.rules, self.events, self.table = player.seat, player.rules, player.events(), player.table()
            self.results: tuple[RoundResult, ...] = before.results if before else ()
            if sum(event["type"] == "score" for event in self.events) > len(self.results):
                self.results = player.verify().rounds  # only a replay knows the cards that the others held
        self.occupants = {event["seat"]: event for event in self.events if event["type"] in ("join", "bot")}
        self.is_away: bool = self.table["away"][self.seat]
        self.is_my_turn: bool = self.view is not None and self.table["turn"] == self.seat and not self.is_away

    @property
    def is_everyone_away(self) -> bool:
        return all(event["type"] == "bot" or self.table["away"][seat] for seat, event in self.occupants.items())

    def name(self, seat: int) -> str:
        """A player's name is always in quotation marks, so none can pass for a computer, or for you."""
        if seat == self.seat:
            return "You"
        if seat not in self.occupants:
            return "(empty)"
        if self.occupants[seat]["type"] == "bot":
            return f"Computer {seat}"
        names = {other: _shortened(event["name"]) for other, event in self.occupants.items()}
        return f"{names[seat]}/{seat}" if list(names.values()).count(names[seat]) > 1 else names[seat]


class Connection:
    """`trouble` tells of an error that may pass, and `failure` is one that closes the table."""

    def __init__(self, client: Client | LocalGame) -> None:
        self.client, self.player = client, client.player
        self.trouble = ""
        self.failure: Exception | None = None
        self._snapshot = Snapshot(self.player)
        self._closed = threading.Event()

    @property
    def is_paused(self) -> bool:
        return isinstance(self.client, LocalGame) and self.client.is_paused

    def open(self) -> None:
        while self._wait(0):
            pass
        threading.Thread(target=self._follow, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self.client.close()

    def snapshot(self) -> Snapshot:
        """The same object, until the game moves on."""
        with self.player.mutex:
            if self.player.last >= len(self._snapshot.events) and not self.player.caught:
                self._snapshot = Snapshot(self.player, self._snapshot)
        return self._snapshot

    def send(self, request: Callable[[], object]) -> None:
        """Calls one of the client's methods. If the request fails, the player is told and can try again."""
        try:
            request()
        except (ServiceError, Untrusted) as error:
            if self._is_final(error):
                self.failure = error
                raise Mistake("That did not go through.") from None
            raise Mistake(f"That did not go through: {error}. Your turn is kept, so you can try again.") from None

    def _follow(self) -> None:
        while not (self._closed.is_set() or self.failure or self.player.finished):
            self._wait(0 if self.trouble else WAIT_SECONDS)
            if self.trouble:
                self._closed.wait(RETRY_SECONDS)

    def _wait(self, seconds: float) -> bool:
        """Whether anything happened."""
        try:
            events = self.client.wait(seconds)
        except Exception as error:
            if not self._is_final(error):
                self.trouble = f"Trying again: {error}."
            elif not self._closed.is_set():
                self.failure = error
            return False
        self.trouble = ""
        return bool(events)

    def _is_final(self, error: Exception) -> bool:
        if isinstance(error, Untrusted):
            return bool(self.player.caught) or error.code == "unknown_policy"
        if not isinstance(error, ServiceError):
            return True
        return error.code == "closed" or is_loss(error, self.client.evidence_path)


def is_loss(error: BaseException | None, evidence: Path) -> TypeGuard[ServiceError]:
    """Whether the game will never go on. The client saves the evidence unless the server contradicts itself."""
    return isinstance(error, ServiceError) and error.code in ("frozen", "erased", "no_such_game") and evidence.exists()


def _shortened(name: str) -> str:
    shown = quoted(name)
    while cell_len(shown) > NAME_WIDTH:
        name = name[:-1]
        shown = quoted(name + "…")
    return shown
