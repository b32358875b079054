"""A lobby's rules: who sits where, who is host, and when a game opens. It stands outside any record.

Nothing here reads the store or the clock. Times are served time, so an outage makes nobody absent.
"""

from collections.abc import Sequence

import msgspec

from fairdeal.core import Json
from fairdeal.hand import SEATS
from fairdeal_api.errors import ProblemError

NOTED_EVERY_MS = 10_000
"""How often a guest's asking is written down."""
HERE_MS = 20_000
HOST_ABSENT_MS = 180_000
"""Long enough to send the link from a chat app, during which a phone stops the page."""


class Guest(msgspec.Struct):
    mark: str
    """A hash of their secret."""
    seat: int
    name: str
    seen: int
    ready: bool = True
    """While a game is on, whether they are in it."""


class Closed(msgspec.Struct):
    game: str
    outcome: str
    missing: list[str]


class Lobby(msgspec.Struct, tag_field="format", tag="fairdeal-lobby/1"):
    """Its methods take the caller's `mark`, which is empty for one with no secret.

    One that refuses leaves the lobby unfit to be stored.
    """

    rules: Json
    operator: str
    """The key in its link, with which all its games are signed."""
    guests: list[Guest] = []
    """The first is the host."""
    number: int = 0
    game: str | None = None
    """The one that is on."""
    last: Closed | None = None
    waiting_since: int = 0
    """When its last game was found closed."""

    def guest(self, mark: str) -> Guest | None:
        return next((guest for guest in self.guests if guest.mark == mark), None)

    def is_host(self, mark: str) -> bool:
        return bool(self.guests) and self.guests[0].mark == mark

    def note_presence(self, mark: str, now: int) -> None:
        """A guest who is here takes the place of a host who has long been absent."""
        if not (guest := self.guest(mark)):
            return
        if now - guest.seen >= NOTED_EVERY_MS:
            guest.seen = now
        if not self.game and now - max(self.guests[0].seen, self.waiting_since) > HOST_ABSENT_MS:
            self.guests.sort(key=lambda other: other is not guest)

    def sit(self, mark: str, name: str, now: int) -> bool:
        """Take a place or keep one, and be ready. Returns whether that was the last tap that a rematch waited for."""
        guest = self.guest(mark)
        if self.game:
            if guest and guest.ready:  # the tap that opened this game, sent again
                return False
            raise _playing()
        if guest:
            guest.name, guest.ready = name, True
        elif free := set(SEATS) - {guest.seat for guest in self.guests}:
            self.guests.append(Guest(mark, min(free), name, now))
        else:
            raise ProblemError("lobby_full", "this table has four guests already")
        return self.last is not None and self.last.outcome != "no_show" and all(other.ready for other in self.guests)

    def remove(self, mark: str, seat: int) -> None:
        if self._admitted(mark).seat != seat:
            self._require_host(mark)
        if self.game:
            raise _playing()
        self._keep([guest for guest in self.guests if guest.seat != seat])

    def start(self, mark: str, number: int) -> bool:
        """Whether to open a game now. Not if the one after game `number` has been opened already."""
        guest = self._admitted(mark)
        if number < self.number:
            return False
        self._require_host(mark)
        if self.game:
            raise _playing()
        if number > self.number:
            raise ProblemError("out_of_order", f"number must be {self.number}, the games that this table has opened")
        guest.ready = True
        return True

    @property
    def computers(self) -> list[int]:
        return sorted(set(SEATS) - {guest.seat for guest in self.guests if guest.ready})

    def note_opening(self, game: str) -> None:
        self.game, self.number = game, self.number + 1

    def note_closing(self, state: str | None, first_events: Sequence[Json], now: int) -> None:
        """The game is over or frozen, or the store has lost it. `first_events` reach its first deal, if it had one."""
        assert self.game
        kinds = [event["type"] for event in first_events]
        if state == "aborted" and "deal" not in kinds:
            awaited = "reveal" if kinds.count("join") + kinds.count("bot") == len(SEATS) else "join"
            came = {event["seat"] for event in first_events if event["type"] == awaited}
            missing = [guest for guest in self.guests if guest.ready and guest.seat not in came]
            self._keep([guest for guest in self.guests if guest not in missing])
            self.last = Closed(self.game, "no_show", [guest.name for guest in missing])
        else:
            for guest in self.guests:
                guest.ready = False
            self.last = Closed(self.game, "ended" if state == "ended" else "aborted", [])
        self.game, self.waiting_since = None, now

    def shown_to(self, mark: str, now: int) -> Json:
        """All of the answer that needs no secret."""
        guests = [
            {
                "seat": guest.seat,
                "name": guest.name,
                "host": self.is_host(guest.mark),
                "ready": guest.ready,
                "here": now - guest.seen < HERE_MS,
                "you": guest.mark == mark,
            }
            for guest in sorted(self.guests, key=lambda guest: guest.seat)
        ]
        shown = {"rules": self.rules, "operator": self.operator, "state": "playing" if self.game else "waiting"}
        return shown | {"number": self.number, "guests": guests, "last": msgspec.to_builtins(self.last)}

    def _keep(self, guests: list[Guest]) -> None:
        """If the host is not among them, whoever was seen last becomes host."""
        keeps_host = self.guests[0] in guests
        self.guests = guests if keeps_host else sorted(guests, key=lambda guest: -guest.seen)

    def _admitted(self, mark: str) -> Guest:
        if not (guest := self.guest(mark)):
            raise ProblemError("not_a_guest", "you have no place at this table: take one first")
        return guest

    def _require_host(self, mark: str) -> None:
        if not self.is_host(mark):
            raise ProblemError("not_host", "only the table's host can do this")


def _playing() -> ProblemError:
    return ProblemError("lobby_playing", "a game is on at this table: wait until it is over")
