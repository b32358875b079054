"""Keeps a saved seat in step with its server: asks for views, checks and stores them, and tells when a game is lost."""

import time
from contextlib import suppress

from fairdeal.client.http import LOSSES, Service, answer
from fairdeal.client.saved_seats import SavedSeat, SeatFiles
from fairdeal.client.transport import ServiceError
from fairdeal.core import Json, Untrusted
from fairdeal.files import write_private
from fairdeal.messages import ENGLISH, quoted

PASS_MILLISECONDS = 5 * 60 * 1000

_IDLE_PAUSE = 0.5
_MOST_STRAY_ANSWERS = 3


class Follower:
    """Threads may share one. What it holds changes only under the player's mutex."""

    def __init__(self, saved: SavedSeat, files: SeatFiles, service: Service) -> None:
        self._saved, self._files, self._service, self._player = saved, files, service, saved.player
        self.unreported: list[Json] = []
        self.is_frozen = False
        self._is_lost = False
        """The server's last word was that it lacks the game or the seat. That is unsigned, so it is asked again."""
        self._deadline: object = None
        self._stored: tuple[bytes, bool] | None = None
        self._closed = False

    @property
    def seconds_left(self) -> float | None:
        deadline = self._deadline
        if type(deadline) is not int or self._has_stopped:
            return None
        return max(0.0, (deadline - self._service.now()) / 1000)

    @property
    def _has_stopped(self) -> bool:
        return self._player.finished or bool(self._player.caught) or self.is_frozen or self._is_lost

    def look(self, seconds: float = 0) -> None:
        """Ask for the seat's view, which the server may hold for this long."""
        last, until = self._player.last, time.monotonic() + seconds
        try:
            self._exchange("view", held=seconds)
        except ServiceError as error:
            if error.code != "key_retired":
                raise
            self.read_record()
            if not self._player.finished:  # only a game that cannot go on outlives its key
                raise self._lost("frozen", 409) from None
        if self._player.last == last and not self.is_frozen:
            # A server that does not hold views must not make its callers spin.
            self._service.pause(min(_IDLE_PAUSE, until - time.monotonic()))

    def send(self, request: Json) -> None:
        """Send a signed event, and take in the view that comes back."""
        self._exchange("events", request)

    def read_record(self) -> Json:
        """Take in the public record, and return it."""
        return self._receive(self._service.record(self._player.game), is_view=False)

    def report(self) -> list[Json]:
        """The events that no call has returned yet."""
        with self._player.mutex:
            events, self.unreported = self.unreported, []
        return events

    def store(self) -> None:
        """Write the seat's state if it has changed, or if the last attempt failed."""
        state = (self._player.save(), self._has_stopped)
        if state != self._stored:
            self._files.write(self._saved)
            if self._has_stopped:
                write_private(self._files.evidence, self._player.evidence())
            self._stored = state

    def keep_proof(self) -> None:
        """One file holds one history, and the proof of a fork is two, so the operator's record is kept as well."""
        self.store()
        if not self._files.caught_record.exists():
            with suppress(ServiceError, Untrusted):
                record = self._service.record(self._player.game, retry=False)
                write_private(self._files.caught_record, record)
                self._player.receive(answer(record))
            self.store()

    def check_usable(self) -> None:
        with self._player.mutex:
            if self._closed:
                raise ServiceError("this client is closed", code="closed")
            self.store()
            if self._player.caught:
                raise self._player.caught

    def check_not_frozen(self) -> None:
        if self.is_frozen:
            raise self._lost("frozen", 409)

    def close(self) -> None:
        self._closed = True
        self._service.close()
        with self._player.mutex:  # a write that has begun ends first
            self._files.close()

    def _exchange(self, route: str, body: Json | None = None, *, held: float = 0) -> None:
        """Ask under this seat's pass, and take in the view that comes back."""
        wait = f"&wait={held:.3f}" if held else ""
        path = f"/v1/games/{self._player.game}/{route}?after={self._player.last}{wait}"
        for attempt in range(1, _MOST_STRAY_ANSWERS + 1):
            try:
                view = self._service.request(path, body, headers=self._pass, held=held)
                break
            except ServiceError as error:
                if not self._is_stray(error) or attempt == _MOST_STRAY_ANSWERS:
                    raise
        self._receive(view)

    def _is_stray(self, error: ServiceError) -> bool:
        """Whether an error denies a game or seat that the public record has. If both deny it, the loss is raised."""
        # Release 1.0.0 answers `bad_pass` for a seat that was taken after its backup.
        if error.code not in LOSSES and not (error.code == "bad_pass" and self._player.seated):
            return False
        try:
            events = self.read_record()["events"]
        except ServiceError as second:
            if second.code in LOSSES:
                raise self._lost(second.code, second.status) from None
            raise
        has_seat = any(event["type"] == "join" and event["seat"] == self._player.seat for event in events)
        if not has_seat and error.code in ("frozen", "bad_pass"):
            raise self._lost("frozen", 409) from None
        return error.code != "frozen"

    def _lost(self, code: str, status: int | None) -> ServiceError:
        """Save the evidence, and word the loss."""
        with self._player.mutex:
            self._is_lost = True
            self.check_usable()
        saved = f". Your evidence is saved as {quoted(str(self._files.evidence))}" if self._player.seated else ""
        return ServiceError(ENGLISH.reason(LOSSES[code], {}) + saved, status, code)

    def _pass(self) -> dict[str, str]:
        return {"Authorization": self._player.authorization(self._service.now() + PASS_MILLISECONDS)}

    def _receive(self, body: bytes, *, is_view: bool = True) -> Json:
        message = answer(body)
        if is_view and "receipt" not in message:
            raise Untrusted("not_a_record", "not_a_view")
        with self._player.mutex:
            self.check_usable()
            try:
                self.unreported += self._player.receive(message)
            except Untrusted:
                if self._player.caught:
                    write_private(self._files.caught_answer, body)
                    self.keep_proof()
                raise
            # A frozen game comes from a backup, so its view may well be older than what is held.
            self.is_frozen |= message.get("state") == "frozen"
            if is_view and message["receipt"]["n"] == self._player.last:
                table = message["table"] if type(message.get("table")) is dict else {}
                self._deadline = table.get("deadline") if self._service.set_clock(message.get("now")) else None
                self._is_lost = False
                if not self._has_stopped:  # evidence beside an unfinished seat would mark its game as lost
                    self._files.evidence.unlink(missing_ok=True)
            self.store()
        return message
