"""One game as its operator runs it."""

from collections.abc import Iterable, Sequence

from fairdeal.engine.proposal import Draft, Proposal
from fairdeal.engine.requests import append_request
from fairdeal.faults import Fault, Refused
from fairdeal.game import Game
from fairdeal.game.summary import table_summary
from fairdeal.hand.policies import DEFAULT_POLICY, find_policy
from fairdeal.hand.rules import Rules
from fairdeal.protocol.chain import chain_hashes
from fairdeal.protocol.commitments import round_commitment
from fairdeal.protocol.encoding import FORMAT, Json, copied, is_value
from fairdeal.protocol.keys import OperatorKey, signer_of
from fairdeal.protocol.receipts import new_receipt
from fairdeal.shapes import is_round_seed, is_seat


class Engine:
    """A function of the operator's key, the game's secret `seeds` and its `events` so far, so it can be rebuilt.

    Each method that takes `now`, in Unix milliseconds, returns a `Proposal` or raises `Refused`, and changes
    nothing. A proposal includes whatever follows from the request: a deal, computers' moves, a score, the end.
    """

    def __init__(self, key: OperatorKey, seeds: Sequence[str], events: Iterable[Json] = ()) -> None:
        if not all(map(is_round_seed, seeds)) or len(set(seeds)) < len(seeds):
            raise ValueError("each round needs a seed of its own, 96 bytes in lower-case hex: use new_seeds")
        self._key = key
        self._game = Game(seeds)
        self._events: list[Json] = []
        self._signed: dict[str, Json] = {}
        self._seal: str | None = None
        self.catch_up(events)

    def __repr__(self) -> str:
        return f"<Engine of {len(self._events)} events>"

    @property
    def game(self) -> str:
        """The game's id. It is empty until the game is open."""
        return self._game.log.game

    @property
    def finished(self) -> bool:
        """Whether the game has ended or been aborted."""
        return self._game.log.is_closed

    def open(self, rules: Rules, *, now: int, stand_in: str = DEFAULT_POLICY) -> Proposal:
        """Commit to the seeds. `stand_in` is the policy that moves for a player who is away."""
        if len(self._game.replay.seeds) != rules.rounds:
            raise ValueError(f"a game of {rules.rounds} rounds needs {rules.rounds} seeds")
        opening = {"operator": self._key.public, "rules": rules.to_dict(), "commitments": self._commitments()}
        return self._propose({"type": "open", **opening, "stand_in": _known(stand_in)}, now)

    def seat_computer(self, seat: int, *, now: int, name: str = "Computer", policy: str = DEFAULT_POLICY) -> Proposal:
        """Give an empty seat to a computer."""
        return self._propose({"type": "bot", "seat": seat, "name": name, "policy": _known(policy)}, now)

    def submit(self, request: Json, *, now: int) -> Proposal:
        """Take a player's `{"event": body and sig, "anchor": …}`. One that is already in the log proposes nothing."""
        draft = Draft(self._game, now)
        try:
            if append_request(draft, request, self._signed):
                draft.follow_up()
        except Fault as fault:
            raise Refused.of(fault) from None
        return Proposal(draft)

    def time_out(self, *, now: int) -> Proposal:
        """End the turn of the player whose time is up."""
        cards = self._game.replay.cards
        if not cards or cards.table.finish:
            raise Refused("out_of_order", "no_turn_running")
        return self._propose({"type": "timeout", "seat": cards.table.turn, "discard": cards.timeout_discard()}, now)

    def send_away(self, seat: int, *, now: int) -> Proposal:
        """Let the stand-in move for a player who has timed out twice in a row."""
        return self._propose({"type": "away", "seat": seat}, now)

    def abort(self, reason: str, *, now: int) -> Proposal:
        """Stop the game for good, revealing the seeds of all rounds not yet scored."""
        unscored = self._game.replay.seeds[len(self._game.log.seeds) :]
        return self._propose({"type": "abort", "reason": reason, "seeds": list(unscored)}, now)

    def advance(self, *, now: int) -> Proposal:
        """Propose what is already due. Only an engine rebuilt from part of a proposal's events has any."""
        draft = Draft(self._game, now)
        draft.follow_up()
        return Proposal(draft)

    def commit(self, proposal: Proposal) -> None:
        """Append a proposal's events, once they are stored. Seals and receipts cover only what is committed."""
        draft = proposal._draft
        if draft.base is not self._game:
            raise ValueError("the game has moved on since this proposal was made: propose again")
        if draft.events:
            self._adopt(draft.game, draft.events)

    def catch_up(self, events: Iterable[Json]) -> None:
        """Append stored events that another process committed. If they do not fit, raises `ValueError`."""
        events, game = list(events), self._game.copy()
        if not events:
            return
        if not is_value(events) or not all(type(event) is dict for event in events):
            raise ValueError("these are not a game's events")
        events = copied(events)
        try:
            chain_hashes(events, game.log.length, game.log.head)
            if not self._events:
                self._check_own(events[0])
            for event in events:
                game.apply(event)
        except Fault as fault:
            # The fault's facts could name live cards.
            raise ValueError(f"these events do not continue this game ({fault.code}: {fault.reason})") from None
        self._adopt(game, events)

    def record(self) -> Json:
        """The record so far, sealed. Anyone may see it at any time."""
        return {"format": FORMAT, "events": copied(self._events), "seal": self._sealed()}

    def table(self) -> Json:
        """What lies face up. Anyone may see it."""
        return table_summary(self._game)

    def view(self, seat: int, *, after: int = -1) -> Json:
        """For one player alone: the events after position `after`, the seal, their receipt and the table."""
        log = self._game.log
        if not is_seat(seat) or seat not in log.players:
            raise Refused("out_of_order", "no_player_there", seat=seat)
        receipt = new_receipt(
            signer_of(self._key),
            game=log.game,
            seat=seat,
            key=log.seats[seat].key or "",
            n=log.length - 1,
            head=log.head or "",
            hand=self._game.replay.hand(seat),
        )
        events = copied(self._events[max(after + 1, 0) :])
        return {"events": events, "seal": self._sealed(), "receipt": receipt, "table": self.table()}

    def _propose(self, body: Json, now: int) -> Proposal:
        draft = Draft(self._game, now)
        try:
            draft.append(body)
        except Fault as fault:
            raise Refused.of(fault) from None
        draft.follow_up()
        return Proposal(draft)

    def _adopt(self, game: Game, events: list[Json]) -> None:
        self._game, self._seal = game, None
        self._events += events
        self._signed.update((event["sig"], event) for event in events if "sig" in event)

    def _sealed(self) -> str:
        if not self._events:
            raise ValueError("the game is not open yet: commit the proposal that open returns")
        self._seal = self._seal or signer_of(self._key).sign("seal", self._game.log.head)
        return self._seal

    def _commitments(self) -> list[str]:
        return [round_commitment(round, seed) for round, seed in enumerate(self._game.replay.seeds, 1)]

    def _check_own(self, opening: Json) -> None:
        if opening.get("operator") != self._key.public:
            raise ValueError("this game was opened with another operator's key")
        if opening.get("commitments") != self._commitments():
            raise ValueError("these are not the seeds that this game committed to")


def state_of(engine: Engine, proposal: Proposal | None = None) -> Game:
    """The game as committed, or as a proposal would leave it, hidden cards and all. For the project's own programs."""
    return proposal._draft.game if proposal else engine._game


def _known(policy: str) -> str:
    if not find_policy(policy):
        raise ValueError(f"no policy is registered as {policy!r}")
    return policy
