"""Asks a seat's server, in the background, until the game's entries are in the ledger or have had a fair wait."""

import logging
import time
from contextlib import closing, suppress
from pathlib import Path
from threading import Thread

from fairdeal.client.following import Follower
from fairdeal.client.http import Service, answer
from fairdeal.client.ledger_notes import ALL_ENTRIES, ORIGIN, LedgerCheck, Sight
from fairdeal.client.ledger_proofs import proofs_in
from fairdeal.client.player import keep_proofs
from fairdeal.client.saved_seats import SavedSeat, SeatFiles, read_state_file
from fairdeal.client.transport import ServiceError
from fairdeal.core import Fault, Json, Untrusted, digest, file_bytes
from fairdeal.core.shapes import OPERATOR
from fairdeal.files import write_private

ORIGIN_FORMAT = "fairdeal-ledger-origin/1"
PAUSES = (0.5, 0.5, 1, 1, 2, 2, 4, 4)
"""Seconds between looks. A fair wait is all of them, three times what an entry may take, with every look answered."""
LONGEST_CHECK = 20.0

_MOST_FAILURES = 3
_MOST_KEYS = 100
_log = logging.getLogger("fairdeal")


class Origins:
    """An operator's last known origin. It is found by the key or, since keys rotate, by the server and the name."""

    def __init__(self, folder: Path, server: str, operator: str) -> None:
        names = (operator, f"{server} {operator.partition('+')[0]}")
        self._by_key, self._by_server = (folder / f"ledger-{digest('ledger-of', name)}.origin" for name in names)

    def read(self) -> str | None:
        return self._in(self._by_key) or self._in(self._by_server)

    def write(self, origin: str, *, is_signed: bool) -> None:
        """Any server can claim a key, so only what the key has signed is held against it elsewhere."""
        for path in (self._by_server, self._by_key) if is_signed else (self._by_server,):
            if self._in(path) != origin:
                write_private(path, file_bytes({"format": ORIGIN_FORMAT, "origin": origin}))

    @staticmethod
    def _in(path: Path) -> str | None:
        with suppress(OSError, ValueError, Fault):
            origin = read_state_file(path, ORIGIN_FORMAT).get("origin")
            return origin if ORIGIN.fits(origin) else None
        return None


class LedgerWatch:
    """Threads may share one. It never holds the player's mutex during a request."""

    def __init__(self, saved: SavedSeat, files: SeatFiles, service: Service, follower: Follower) -> None:
        self._saved, self._player, self._service, self._follower = saved, saved.player, service, follower
        self._origins = Origins(files.state.parent, saved.server, saved.player.operator)
        self._followed = 0 if not saved.player.finished else ALL_ENTRIES
        self._thread: Thread | None = None
        self._is_wanted = False
        self._catching_up = 0
        """How many callers are waiting. Only then may the game move on, or it would change under a player's hands."""

    def follow(self) -> None:
        """Start, if an entry has fallen due."""
        with self._player.mutex:
            if self._saved.entries_due > self._followed:
                self._followed = self._saved.entries_due
                self._start()

    def check(self, seconds: float) -> LedgerCheck:
        """Ask now, and wait for the outcome."""
        with self._player.mutex:
            self._catching_up += 1
            if not (self._thread and self._player.finished):
                self._start()
        try:
            self.join(seconds)
        finally:
            with self._player.mutex:
                self._catching_up -= 1
        return self._saved.ledger_check()

    def join(self, seconds: float) -> None:
        if thread := self._thread:
            thread.join(seconds)

    def _start(self) -> None:
        self._is_wanted = True
        if not self._thread:
            self._thread = Thread(target=self._run, daemon=True)
            self._thread.start()

    def _run(self) -> None:
        while True:
            with self._player.mutex:
                if not self._is_wanted:
                    self._thread = None
                    return
                self._is_wanted = False
            with suppress(OSError):  # the game's own writes report a folder that fails
                self._wait_fairly()

    def _wait_fairly(self) -> None:
        looks, failures, due, named = 0, 0, self._saved.entries_due, None
        while (
            self._saved.has_ledger_claim and failures < _MOST_FAILURES and not self._service.transport.closed.is_set()
        ):
            try:
                named = self._named_origin() or named  # a node that lags may not know of it yet
                sight, record = self._look(named)
                with self._player.mutex:
                    if due != self._saved.entries_due:
                        looks, due = 0, self._saved.entries_due
                    if not self._note(sight, record, is_late=looks == len(PAUSES)):
                        return
            except (ServiceError, Untrusted):
                looks, failures = 0, failures + 1
                self._service.pause(PAUSES[0])
            else:
                self._service.pause(PAUSES[looks])
                looks += 1

    def _get(self, path: str) -> Json:
        return answer(self._service.request(path, retry=False))

    def _named_origin(self) -> str | None:
        try:
            origin: str = self._get("/v1/ledger").get("origin", "")
        except ServiceError as error:
            if error.status == 404:
                return None
            raise
        if not ORIGIN.fits(origin):
            raise Untrusted("not_a_record", "not_an_answer")
        return origin

    def _look(self, named: str | None) -> tuple[Sight, Json]:
        notes = self._saved.notes
        if not (named or notes.origin or notes.earlier or self._origins.read()):
            return Sight(None, None, "there"), {}
        try:
            body = self._service.record(self._player.game, retry=False)
        except ServiceError as error:
            if error.code not in ("no_such_game", "erased"):
                raise
            return Sight(named, None, "erased" if error.code == "erased" else "gone"), {}
        match (record := answer(body)).get("events"):
            case [*_, {"type": "end" | "abort"}] if self._catching_up and not self._player.finished:
                self._follower.take_record(body)
            case list():
                pass
            case _:
                raise Untrusted("not_a_record", "not_an_answer")
        with self._player.mutex:
            events, due = self._player.events(), self._saved.entries_due
        proofs = proofs_in(record.get("ledger"), events)
        if len(record["events"]) < (len(events) if due == ALL_ENTRIES else min(len(events), 5)):
            return Sight(named, proofs.origin, "gone"), record
        if record.get("ledger") and not proofs.texts and proofs_in(record["ledger"], events, self._newer_keys()).texts:
            return Sight(named, None, "other_key"), record
        return Sight(named, proofs.origin, "there"), record

    def _newer_keys(self) -> list[str]:
        """The server's word for its keys, if the game's is no longer current. That excuses, and proves nothing."""
        listed = self._get("/v1/operator").get("keys")
        items = [item for item in listed[-_MOST_KEYS:] if type(item) is dict] if type(listed) is list else []
        if any(item.get("key") == self._player.operator and item.get("current") for item in items):
            return []
        return [item["key"] for item in items if OPERATOR.fits(item.get("key"))]

    def _note(self, sight: Sight, record: Json, *, is_late: bool) -> bool:
        """Keep what a look found, and say whether to look again."""
        saved = self._saved
        self._follower.check_usable()
        due, warned = saved.entries_due, saved.ledger_check().warnings
        was_settled = saved.notes.asked == saved.entries_proved == ALL_ENTRIES
        keep_proofs(self._player, record.get("ledger"))
        again = False
        if not was_settled:  # what becomes of the ledger later is no warning about this game
            saved.notes, again = saved.notes.after(
                sight,
                remembered=self._origins.read(),
                due=due,
                proved=saved.entries_proved,
                is_late=is_late,
                now=time.time_ns() // 1_000_000,
            )
        self._follower.store()
        if not was_settled and saved.notes.origin and saved.notes.origin == (sight.signed or sight.named):
            self._origins.write(saved.notes.origin, is_signed=bool(sight.signed))
        for warning in saved.ledger_check().warnings:
            if warning not in warned:
                _log.warning("Game %s: %s", self._player.game[:8], warning)
        return again


def check_saved(files: SeatFiles, seconds: float = LONGEST_CHECK) -> LedgerCheck:
    """Check a seat that no client has open. It sends no pass and signs nothing, so plain HTTP needs no new consent."""
    with closing(files.hold()):
        saved = files.load()
        service = Service(saved.server, allow_http=True, patience=0)
        with closing(Follower(saved, files, service)) as follower:
            return LedgerWatch(saved, files, service, follower).check(seconds)
