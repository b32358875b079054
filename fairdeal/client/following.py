"""Keeps a saved seat in step with its server: asks for views, checks and stores them, and tells when a game is lost."""

import math
import time
from collections import deque
from contextlib import suppress

from fairdeal.client.http import LOSSES, Service, answer
from fairdeal.client.ledger_notes import Notes
from fairdeal.client.saved_seats import SavedSeat, SeatFiles
from fairdeal.client.stream import MOST_UNREAD, Stream
from fairdeal.client.transport import ServiceError
from fairdeal.core import Json, Untrusted, file_bytes
from fairdeal.files import write_private
from fairdeal.messages import ENGLISH, quoted
from fairdeal.verification import FORK_FORMAT, examine

PASS_MILLISECONDS = 5 * 60 * 1000
AGAIN_AFTER = (2.5, 5.0, 7.5)
"""Seconds after which a request with no answer is sent once more, in case it went to a node that hangs."""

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
        self._stored: tuple[bytes, Notes, bool] | None = None
        self._closed = False
        self._stream, self._server_streams = Stream(service.transport), False
        self._checked: deque[tuple[object, Json]] = deque(maxlen=MOST_UNREAD)
        """The seal and the receipt of the latest views."""
        self._authorization, self._pass_expires = "", 0

    @property
    def seconds_left(self) -> float | None:
        deadline = self._deadline
        if type(deadline) is not int or self._has_stopped:
            return None
        return max(0.0, (deadline - self._service.now()) / 1000)

    @property
    def _has_stopped(self) -> bool:
        return self._player.finished or bool(self._player.caught) or self.is_frozen or self._is_lost

    @property
    def _longest_hold(self) -> float:
        """A held view is silent, so only a short one shows within a turn that its node hangs."""
        return self._player.rules.turn_seconds / 3 or math.inf

    def watch(self, seconds: float) -> None:
        """Until the game moves on or stops, or the time is up. What is held then is the game as it is now."""
        last, until = self._player.last, time.monotonic() + seconds

        def has_news() -> bool:
            return self._player.last != last or self.is_frozen

        while True:
            if seconds and self._server_streams and not self.is_frozen:
                self._stream.open(self._service.url + self._path("stream"), self._pass)
            has_listened = self._stream.wait(until, has_news)
            self._take_messages()
            if self._player.finished:
                return
            if has_listened and self._stream.can_open:  # it ended in good health, as it does with its pass
                continue
            if not (seconds and self._stream.is_live):
                # After a stream that failed, a view that is not held is the quickest to show a node that hangs.
                began = time.monotonic()
                hold = 0 if has_listened or has_news() else max(0, min(until - began, self._longest_hold))
                self.look(hold)
                if time.monotonic() - began < 0.9 * hold and not has_news():
                    # A server that does not hold views must not make its callers spin.
                    self._service.pause(min(_IDLE_PAUSE, until - time.monotonic()))
                    return
            if has_news() or time.monotonic() >= until:
                return

    def look(self, seconds: float = 0) -> None:
        """Ask for the seat's view, which the server may hold for this long."""
        try:
            self._exchange("view", held=seconds)
        except ServiceError as error:
            if error.code != "key_retired":
                raise
            self.read_record()
            if not self._player.finished:  # only a game that cannot go on outlives its key
                raise self._lost("frozen", 409) from None

    def send(self, request: Json) -> None:
        """Send a signed event, and take in the view that comes back."""
        self._exchange("events", request)

    def read_record(self) -> Json:
        """Take in the public record, and return it."""
        return self.take_record(self._service.record(self._player.game))

    def take_record(self, body: bytes) -> Json:
        return self._receive(body, is_view=False)

    def report(self) -> list[Json]:
        """The events that no call has returned yet."""
        with self._player.mutex:
            events, self.unreported = self.unreported, []
        return events

    def store(self) -> None:
        """Write the seat's state if it has changed, or if the last attempt failed."""
        state = (self._player.save(), self._saved.notes, self._has_stopped)
        if state != self._stored:
            self._files.write(self._saved)
            if self._has_stopped:
                self._stream.drop()
                write_private(self._files.evidence, self._player.evidence())
            self._stored = state

    def keep_proof(self) -> None:
        """One file holds one history, and the proof of a fork is two, so the operator's record is kept as well."""
        self.store()
        if not self._files.caught_record.exists():
            with suppress(ServiceError, Untrusted):
                record = self._service.record(self._player.game, retry=False)
                write_private(self._files.caught_record, record)
                with suppress(Untrusted):  # a caught player always raises, but keeps what completes its proof
                    self._player.receive(answer(record))
                self._keep_fork(answer(record))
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

    def _keep_fork(self, record: Json) -> None:
        """Where no receipt tells two histories apart, only a file with both is proof."""
        if self._player.verify().verdict == "violation":
            return
        ours = {name: value for name, value in answer(self._player.evidence()).items() if name != "receipts"}
        fork = file_bytes({"format": FORK_FORMAT, "records": [ours, record]})
        if examine(fork, [self._player.operator])[0].verdict == "violation":
            write_private(self._files.caught_fork, fork)

    def _take_messages(self) -> None:
        with self._player.mutex:  # so that two threads keep to their order
            self.check_usable()
            try:
                for message in self._stream.take():
                    self._receive(message.data, age=time.monotonic() - message.arrived)
            except BaseException as error:
                self._stream.drop()  # what comes next would leave a gap
                if self._player.caught or not isinstance(error, Untrusted):
                    raise

    def _path(self, route: str) -> str:
        return f"/v1/games/{self._player.game}/{route}?after={self._player.last}"

    def _exchange(self, route: str, body: Json | None = None, *, held: float = 0) -> None:
        """Ask under this seat's pass, and take in the view that comes back."""
        path = self._path(route) + (f"&wait={held:.3f}" if held else "")
        for attempt in range(1, _MOST_STRAY_ANSWERS + 1):
            try:
                view = self._service.request(path, body, headers=self._pass, held=held, again_after=AGAIN_AFTER)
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
        """The same pass for the first half of its life. A stream ends with its pass, and the next has a new one."""
        now = self._service.now()
        if not PASS_MILLISECONDS / 2 < self._pass_expires - now < 2 * PASS_MILLISECONDS:
            self._authorization = self._player.authorization(now + PASS_MILLISECONDS)
            self._pass_expires = now + PASS_MILLISECONDS
        return {"Authorization": self._authorization}

    def _receive(self, body: bytes, *, is_view: bool = True, age: float = 0) -> Json:
        message = answer(body)
        if is_view and "receipt" not in message:
            raise Untrusted("not_a_record", "not_a_view")
        with self._player.mutex:
            self.check_usable()
            if not self._is_repeat(message):
                self._check_and_keep(message, body)
            # A frozen game comes from a backup, so its view may well be older than what is held.
            self.is_frozen |= message.get("state") == "frozen"
            if is_view and message["receipt"]["n"] == self._player.last:
                table = message["table"] if type(message.get("table")) is dict else {}
                self._deadline = table.get("deadline") if self._service.set_clock(message.get("now"), age) else None
                self._server_streams = message.get("stream") is True
                self._is_lost = False
                if not self._has_stopped:  # evidence beside an unfinished seat would mark its game as lost
                    self._files.evidence.unlink(missing_ok=True)
            self.store()
        return message

    def _is_repeat(self, message: Json) -> bool:
        """Whether all that is signed in a view has been checked. The view of a seat's own move comes twice."""
        events = message.get("events")
        if (message.get("seal"), message.get("receipt")) not in self._checked or type(events) is not list:
            return False
        return events == self._player.events(after=int(message["receipt"]["n"]) - len(events))[: len(events)]

    def _check_and_keep(self, message: Json, body: bytes) -> None:
        try:
            self.unreported += self._player.receive(message)
        except Untrusted:
            if self._player.caught:
                write_private(self._files.caught_answer, body)
                self.keep_proof()
            raise
        finally:
            self._stream.wake()
        if "receipt" in message:
            self._checked.append((message["seal"], message["receipt"]))
