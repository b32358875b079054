"""A seat at a table on a server: a `Player`, kept on disk and fed over HTTP."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, closing
from pathlib import Path
from typing import Final, Self

from fairdeal.client.answers import is_logged
from fairdeal.client.following import Follower
from fairdeal.client.http import PATIENCE, Service, answer
from fairdeal.client.ledger_notes import LedgerCheck
from fairdeal.client.ledger_watch import LONGEST_CHECK, LedgerWatch
from fairdeal.client.player import Player
from fairdeal.client.saved_seats import Folder, SavedSeat, SeatFiles
from fairdeal.client.transport import ServiceError
from fairdeal.core import Json, Refused, Untrusted
from fairdeal.hand import Move, Policies, Rules
from fairdeal.inputs.games import read_game
from fairdeal.inputs.invite import Invite
from fairdeal.messages import quoted

LONGEST_WAIT = 30

_REFUSALS = (400, 403, 409, 410, 422)


class Client(AbstractContextManager["Client"]):
    """Make one with `Client.join` or `Client.resume`. `wait` may run in one thread while another moves.

    Each new event is returned once, by whichever call is the next to return.
    """

    def __init__(self, saved: SavedSeat, files: SeatFiles, service: Service) -> None:
        self._invite, self._files, self._follower = saved.invite, files, Follower(saved, files, service)
        self._saved, self._ledger = saved, LedgerWatch(saved, files, service, self._follower)
        self.player: Final = saved.player
        """To read from: `view()`, `table()`, `due`, `rules`, `finished`, `verify()`."""

    @classmethod
    def join(
        cls,
        link_or_invite: str | Invite,
        *,
        name: str,
        phrase: str = "",
        rules: Rules | None = None,
        folder: Folder = None,
        allow_http: bool = False,
        patience: float = PATIENCE,
        policies: Policies | None = None,
    ) -> Self:
        """Take the seat, or resume it if the folder holds it already. `name` and `phrase` become public for good."""
        invite = link_or_invite if isinstance(link_or_invite, Invite) else Invite.parse(link_or_invite)
        files = SeatFiles(folder, invite.game, invite.seat)
        with ExitStack() as undo:
            service = undo.enter_context(closing(Service(invite.server, allow_http=allow_http, patience=patience)))
            undo.enter_context(closing(files.hold()))
            if resuming := files.state.exists():
                saved = files.load(policies)
                saved.take_invite(invite, rules)
            else:
                record = answer(service.record(invite.game))
                table: Json = {"game": invite.game, "operator": invite.operator, "seat": invite.seat, "rules": rules}
                player = Player.new(record, name=name, phrase=phrase, policies=policies, **table)
                if player.finished:
                    raise Refused("out_of_order", "game_is_over")
                saved = SavedSeat(invite.server, invite.token, player)
            client = cls(saved, files, service)
            try:
                client._start()
            except (Refused, ServiceError) as error:
                turned_away = isinstance(error, Refused) or error.code in ("bad_invite", "frozen")
                if turned_away and not resuming and not saved.player.seated:
                    files.state.unlink()
                    files.evidence.unlink(missing_ok=True)
                raise
            undo.pop_all()
        return client

    @classmethod
    def resume(
        cls,
        game: str,
        seat: int,
        *,
        folder: Folder = None,
        allow_http: bool = False,
        patience: float = PATIENCE,
        policies: Policies | None = None,
    ) -> Self:
        """Carry on from the folder, and catch up with the server unless the game is over."""
        files = SeatFiles(folder, read_game(game), seat)
        if not files.state.exists():
            raise FileNotFoundError(f"seat {seat} of that game is not saved in {quoted(str(files.state.parent))}")
        with ExitStack() as undo:
            undo.enter_context(closing(files.hold()))
            saved = files.load(policies)
            service = undo.enter_context(closing(Service(saved.server, allow_http=allow_http, patience=patience)))
            client = cls(saved, files, service)
            client._start()
            undo.pop_all()
        return client

    def __repr__(self) -> str:
        return f"<Client in seat {self.player.seat} of {self.player.game}>"

    def __exit__(self, failure: object, *_: object) -> None:
        with closing(self):
            if self.player.finished and not failure:
                self._ledger.join(LONGEST_CHECK)

    @property
    def evidence_path(self) -> Path:
        """Where the evidence is written once the game is over, frozen or lost, or the operator is caught."""
        with self.player.mutex:  # another thread may be writing it
            return self._files.evidence

    @property
    def seconds_left(self) -> float | None:
        """Of the running turn, whoever's it is, by the server's clock. None if no clock is running."""
        return self._follower.seconds_left

    @property
    def ledger(self) -> LedgerCheck:
        """What is known so far of the game in its operator's ledger. It is checked in the background."""
        return self._saved.ledger_check()

    def check_ledger(self, seconds: float = LONGEST_CHECK) -> LedgerCheck:
        """Ask now, and give `ledger` once it is settled, or after `seconds`. A failed request is no error."""
        if not seconds >= 0:
            raise ValueError("seconds must be 0 or more")
        return self._ledger.check(min(seconds, LONGEST_WAIT))

    def wait(self, seconds: float = 25) -> list[Json]:
        """The new events, as soon as there are any, or none after `seconds`, which is at most 30."""
        if not seconds >= 0:
            raise ValueError("seconds must be 0 or more")
        self._follower.check_usable()
        self._do_what_is_due()
        if not self._follower.unreported and not self.player.finished:
            self._follower.watch(min(seconds, LONGEST_WAIT))
            self._do_what_is_due()
        if not self._follower.unreported:
            self._follower.check_not_frozen()
        return self._report()

    def move(self, move: Move) -> list[Json]:
        """Make a move in the turn that is running now. If it is illegal, or the turn ends first, it is `Refused`."""
        start = self.player.last

        def sign() -> Json:
            if any(event["type"] not in ("away", "back") for event in self.player.events(after=start)):
                raise Refused("stale_anchor", "turn_is_over")
            return self.player.move(move)

        self._submit(sign)
        return self._report()

    def leave(self) -> list[Json]:
        """Let the stand-in play this seat. If it does already, nothing is sent."""
        self._submit(lambda: None if self.player.away else self.player.leave())
        return self._report()

    def come_back(self) -> list[Json]:
        """Take the seat back from the stand-in."""
        self._submit(self.player.come_back)
        return self._report()

    def close(self) -> None:
        """Let go of the files and the connections. The game goes on, and the seat can be resumed."""
        self._follower.close()

    def _report(self) -> list[Json]:
        self._ledger.follow()
        return self._follower.report()

    def _start(self) -> None:
        if self.player.caught:
            self._follower.keep_proof()
        self._follower.check_usable()
        if self.player.seated and not self.player.finished:
            self._follower.look()
        self._do_what_is_due()
        self._ledger.follow()

    def _do_what_is_due(self) -> None:
        player = self.player
        if self._follower.is_frozen:
            return
        if not player.seated and not player.finished:
            self._take_seat()
        if player.due == "reveal":
            self._submit(lambda: player.reveal(lambda _: self._follower.store()) if player.due == "reveal" else None)

    def _take_seat(self) -> None:
        try:
            self._follower.send({**self.player.join(), "invite": self._invite})
        except ServiceError as error:
            if error.status not in (401, *_REFUSALS) or error.code == "erased":
                raise
            self._follower.read_record()
            self.player.join()  # it is `Refused` if the record shows why
            raise
        if not self.player.seated:
            raise Untrusted("not_a_record", "not_an_answer")

    def _submit(self, sign: Callable[[], Json | None]) -> None:
        """Send what `sign` gives until it is in the log. It is asked again whenever the game has moved on."""
        while True:
            with self.player.mutex:
                self._follower.check_usable()
                self._follower.check_not_frozen()
                signed_at, request = self.player.last, sign()
            if request is None:
                return
            refusal = None
            try:
                self._follower.send(request)
            except ServiceError as error:
                if error.status not in _REFUSALS or error.code == "erased":
                    raise
                refusal = error
                self._follower.look()
            with self.player.mutex:  # a write that has begun ends first
                since = self.player.events(after=signed_at)
            if any(is_logged(request, event) for event in since):
                return
            if not since and not self._follower.is_frozen:
                why = refusal or "the server answered, but left it out of the game"
                message = f"the operator refused a {request['event']['type']} that the rules allow: {why}"
                raise ServiceError(message, refusal.status if refusal else 200, "legal_move_refused")
