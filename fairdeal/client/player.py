"""One player in one game: what to sign, and when to refuse to. It does no I/O."""

import secrets
from collections.abc import Callable
from functools import partial
from threading import RLock
from typing import Any, Final, Self

from fairdeal.client.answers import Trusted
from fairdeal.client.history import History, read_state
from fairdeal.core import Fault, Json, Refused, Signer, Untrusted, copied, file_bytes
from fairdeal.core.shapes import HASH, bad_member
from fairdeal.hand import Move, Play, Policies, Rules, View, move_body
from fairdeal.hand.events import NAME, PHRASE, PLAYER_SEED_BYTES, SEAT, check_event, player_commitment
from fairdeal.inputs.games import read_game
from fairdeal.inputs.keys import read_key
from fairdeal.verification import Report

SAVED_FORMAT = "fairdeal-player/1"

_IDENTITY = {"game": HASH, "seat": SEAT, "name": NAME, "phrase": PHRASE, "secret": HASH, "seed": HASH}


class Player:
    """Give it all that the operator sends, through `receive`, and send the requests that its other methods return.

    Make one with `Player.new` or `Player.load`. Once the operator is caught cheating, it signs nothing more.
    Threads may share one. To read several things of the same moment, do so inside `with player.mutex:`.
    """

    def __init__(self, identity: Json, policies: Policies | None = None) -> None:
        self.mutex = RLock()
        self._identity = identity
        self.game: Final[str] = identity["game"]
        self.operator: Final = read_key(identity["operator"])
        self.seat: Final[int] = identity["seat"]
        self._signer = Signer(bytes.fromhex(identity["secret"]))
        self._key = self._signer.key.hex()
        self._history = History(Trusted(self.game, self.operator, self.seat), policies)
        self._saved: tuple[History, bytes] | None = None

    @classmethod
    def new(
        cls,
        record: Json,
        *,
        game: str,
        operator: str,
        seat: int,
        name: str,
        phrase: str = "",
        rules: Rules | None = None,
        policies: Policies | None = None,
    ) -> Self:
        """A player with a new seed and key, once the record so far proves to be this `game` of this `operator`.

        `name` and `phrase` become public for good. Pass the `rules` that were agreed, or show the player `self.rules`.
        """
        identity = {"game": read_game(game), "operator": operator, "seat": seat, "name": name, "phrase": phrase}
        for member in ("seat", "name", "phrase"):
            if not _IDENTITY[member].fits(identity[member]):
                raise Refused.of(bad_member(member))
        fresh = {"secret": secrets.token_hex(32), "seed": secrets.token_hex(PLAYER_SEED_BYTES)}
        player = cls({**identity, "operator": read_key(operator), **fresh}, policies)
        try:
            player.receive(record)
        except Untrusted as error:
            raise Untrusted.of(error) from None  # not `caught`, since no player is left to keep the proof
        if rules and player.rules != rules:
            raise Untrusted("wrong_game", "other_rules")
        player._check_known(player._history.game.replay.stand_in)
        if seat in player._history.game.log.seats:
            raise Refused("out_of_order", "seat_taken", seat=seat)
        return player

    @classmethod
    def load(cls, saved: bytes, *, policies: Policies | None = None) -> Self:
        """The player that `save` wrote. Anything else is a `ValueError`."""
        try:
            state = read_state(saved, SAVED_FORMAT)
            for member, shape in _IDENTITY.items():
                if not shape.fits(state["identity"][member]):
                    raise ValueError(f"its {member} is damaged")
            player, caught = cls(state["identity"], policies), state["caught"]
            fault = Fault(caught["code"], caught["reason"], **caught["facts"]) if caught else None
            str(fault)  # damage shows now, and not when the player is to be told
            player._history = player._history.restored(state["evidence"], fault)
            player._check_own_secrets()
        except (Fault, ValueError) as error:
            raise ValueError(f"not a saved player: {error}") from None
        except (KeyError, TypeError):
            raise ValueError("not a saved player: a part is missing or damaged") from None
        return player

    def save(self) -> bytes:
        """All that is needed to carry on. It holds the seat's secret key, seed and cards."""
        with self.mutex:
            history = self._history
            if not self._saved or self._saved[0] is not history:  # a client asks several times for each view
                fault = history.caught
                caught = fault and {"code": fault.code, "reason": fault.reason, "facts": fault.facts}
                state = {"identity": self._identity, "evidence": history.evidence(), "caught": caught}
                self._saved = history, file_bytes({"format": SAVED_FORMAT, **state})
            return self._saved[1]

    def __reduce__(self) -> tuple[Any, ...]:  # a mutex cannot be copied or pickled
        return partial(self.load, policies=self._history.policies), (self.save(),)

    def __repr__(self) -> str:
        return f"<Player in seat {self.seat}>"

    @property
    def rules(self) -> Rules:
        return self._history.game.replay.rules

    @property
    def last(self) -> int:
        """The position of the last event held: ask the operator for those after it."""
        return self._history.last

    @property
    def finished(self) -> bool:
        """Whether the game has ended or been aborted."""
        return self._history.game.log.is_closed

    @property
    def seated(self) -> bool:
        """Whether the seat is taken, and by this player."""
        occupant = self._history.game.log.seats.get(self.seat)
        return occupant is not None and occupant.key == self._key

    @property
    def away(self) -> bool:
        """Whether the stand-in is playing for this player."""
        return self.seated and self.seat in self._history.game.replay.computers

    @property
    def caught(self) -> Untrusted | None:
        """What the operator was caught at, if anything."""
        if not self._history.caught:
            return None
        accusation = Untrusted.of(self._history.caught)
        accusation.caught = True
        return accusation

    @property
    def due(self) -> str | None:
        """What the game is waiting for, and this player can sign now: "join", "reveal", "move" or nothing."""
        with self.mutex:
            log, table = self._history.game.log, self._history.game.replay.table
            if self.caught or self.finished:
                return None
            if self.seat not in log.seats:
                return "join"
            if self._has_receipt_for_lock() and self.seat not in log.reveals:
                return "reveal"
            is_my_turn = table and not table.finish and table.turn == self.seat
            return "move" if is_my_turn and self._history.hand and not self.away else None

    def events(self, after: int = -1) -> list[Json]:
        """The events that are held, from the one after this position."""
        return copied(self._history.events[max(0, after + 1) :])

    def view(self) -> View:
        """The seat's cards and the table, worked out from the events. Outside a round it is `Refused`."""
        self._check_not_caught()
        history = self._history
        table = history.game.replay.table
        if not table or history.hand is None:
            raise Refused("out_of_order", "hand_not_shown" if table else "no_turn_running")
        return table.view(self.seat, history.hand)

    def table(self) -> Json:
        """What lies face up, as `Engine.table` gives it, but worked out from the events."""
        return self._history.game.summary()

    def evidence(self) -> bytes:
        """The file to keep: the sealed record with this seat's receipts. In mid-round it shows the live hand."""
        return file_bytes(self._history.evidence())

    def verify(self) -> Report:
        """Verify the evidence against the operator's key."""
        return self._history.examine(self._history.evidence())[0]

    def receive(self, message: Json) -> list[Json]:
        """Check and keep a view or a record, and return its new events. Raises `Untrusted` if a check fails.

        A record's `ledger` is kept with the evidence, as far as it verifies and is better than what is held.
        Once the operator is caught it always raises, but a record that completes the proof becomes the evidence.
        """
        with self.mutex:
            try:
                answer = self._history.trusted.authenticate(message)
            except Untrusted as error:
                raise self.caught or error from None
            before, history = self.last, self._history.with_answer(answer)
            if not history.caught and any(receipt["key"] != self._key for receipt in answer.receipts):
                # Someone else used the invite, or the operator took the seat. Nothing tells the two apart.
                raise Untrusted("wrong_seat", "not_your_key", seat=self.seat)
            self._history = history.with_ledger(message.get("ledger"))
            self._check_not_caught()
            return self.events(after=before)

    def authorization(self, expires: int) -> str:
        """The `Authorization` header that shows this seat's pass to a server, until then in Unix milliseconds."""
        return f"Seat {self.seat}.{expires}.{self._signer.sign('view', [self.game, self.seat, expires])}"

    def join(self) -> Json:
        """The request that takes the seat. Store `save()` before sending it, or a crash loses the seat."""
        members = {"name": self._identity["name"], "key": self._key, "commitment": self._commitment()}
        return self._request("join", members, is_repeat=self.seated)

    def reveal(self, store: Callable[[bytes], object]) -> Json:
        """The request that opens the seed, for the one lock that this player will ever accept.

        First `store` is called with `save()`, and must keep it durably: it holds the lock and a receipt for it.
        """
        self._check_not_caught()
        if not self._has_receipt_for_lock():
            raise Refused("out_of_order", "no_lock_yet")
        log = self._history.game.log
        for occupant in log.seats.values():
            if occupant.policy:
                self._check_known(occupant.policy)
        members = {"seed": self._identity["seed"], "phrase": self._identity["phrase"]}
        request = self._request("reveal", members, is_repeat=self.seat in log.reveals)
        store(self.save())
        return request

    def move(self, move: Move) -> Json:
        """The request for a move. One that breaks the rules is `Refused` here, so any that is returned is legal."""
        with self.mutex:
            self._check_can_sign("move")
            if self.away:
                raise Refused("bad_signature", "signed_while_away")
            hand, table = self.view().hand, self._history.game.replay.table
            try:
                body = move_body(self.seat, move)
                check_event({"n": 0, "prev": None, "at": 0, **body})
                if table and isinstance(move, Play):
                    table.copy().play(self.seat, move, hand)
            except Fault as fault:
                raise Refused.of(fault) from None
            return self._request(body.pop("type"), body)

    def leave(self) -> Json:
        """The request that lets the stand-in play this seat."""
        return self._request("away", {})

    def come_back(self) -> Json:
        """The request that takes the seat back from the stand-in."""
        return self._request("back", {})

    def _request(self, kind: str, members: Json, *, is_repeat: bool = False) -> Json:
        """Sign an event. Unless the log has it already, it must pass the verifier's checks as the next one."""
        self._check_not_caught()
        game, body = self._history.game.copy(), {"type": kind, "seat": self.seat, **members}
        anchor = game.log.anchor(kind, self.seat)
        event = {**body, "sig": self._signer.sign("player", [anchor, body])}
        if not is_repeat:
            self._check_can_sign(kind)
            try:
                game.apply({"n": game.log.length, "prev": game.log.head, "at": game.log.at, **event})
            except Fault as fault:
                raise Refused.of(fault) from None
        return {"event": event, "anchor": anchor}

    def _check_can_sign(self, kind: str) -> None:
        self._check_not_caught()
        if self.finished:
            raise Refused("out_of_order", "game_is_over")
        if kind == "join" and self.seat in self._history.game.log.seats:
            raise Refused("out_of_order", "seat_taken", seat=self.seat)
        if kind != "join" and not self.seated:
            raise Refused("out_of_order", "no_player_there", seat=self.seat)

    def _check_not_caught(self) -> None:
        if caught := self.caught:
            raise caught

    def _check_known(self, policy: str) -> None:
        if policy not in self._history.game.replay.policies:
            raise Untrusted("unknown_policy", "policy_not_known", policy=policy)

    def _has_receipt_for_lock(self) -> bool:
        log, receipts = self._history.game.log, self._history.receipts
        return bool(log.lock and receipts and receipts[-1]["n"] >= len(log.seats))

    def _commitment(self) -> str:
        return player_commitment(self.game, self.seat, self._identity["seed"], self._identity["phrase"])

    def _check_own_secrets(self) -> None:
        """Left unnoticed, damage to them would look like the operator's cheating."""
        if any(receipt["key"] != self._key for receipt in self._history.receipts):
            raise ValueError("its secret is not the one that it joined with")
        if self.seated and self._history.game.log.seats[self.seat].commitment != self._commitment():
            raise ValueError("its seed and phrase are not the ones that it joined with")


def history_of(player: Player) -> History:
    return player._history


def keep_proofs(player: Player, ledger: object) -> None:
    """Take a record's proofs and not its events, which would come with no receipt."""
    with player.mutex:
        player._history = player._history.with_ledger(ledger)
