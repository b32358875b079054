"""Events that an engine offers to append, worked out on a copy of its game."""

from fairdeal.faults import Fault
from fairdeal.game import Game
from fairdeal.hand.moves import move_body
from fairdeal.hand.policies import find_policy
from fairdeal.protocol.encoding import Json, copied


class Proposal:
    """Store its `events` durably, then give it to `Engine.commit`. Dropping it changes nothing."""

    def __init__(self, draft: "Draft") -> None:
        self._draft = draft

    @property
    def events(self) -> list[Json]:
        """The events to append, in order. A request that is already in the log has none."""
        return copied(self._draft.events)

    def __repr__(self) -> str:
        return f"<Proposal of {len(self._draft.events)} events>"


class Draft:
    """A copy of a game that events are tried on. They all get one time, which never falls."""

    def __init__(self, base: Game, now: int) -> None:
        if type(now) is not int:
            raise TypeError("now must be an int: Unix milliseconds")
        self.base = base
        self.game = base.copy()
        self.events: list[Json] = []
        self._at = max(now, base.log.at)

    def append(self, body: Json, *, check_policy: bool = True) -> None:
        event = {"n": self.game.log.length, "prev": self.game.log.head, "at": self._at, **body}
        self.game.apply(event, check_policy=check_policy)
        self.events.append(event)

    def follow_up(self) -> None:
        """Append whatever needs no player: a deal, computers' moves, a score, the end."""
        log, replay = self.game.log, self.game.replay
        while True:
            if log.phase == "dealing":
                self.append(replay.due_deal(log.entropy))
            elif log.phase == "ending":
                self.append(replay.due_end())
            elif replay.table and replay.table.finish:
                self.append(replay.due_score())
            elif replay.table and replay.table.turn in replay.policies and len(replay.policies) < len(log.seats):
                self._move_computer(replay.table.turn)
            else:
                return

    def _move_computer(self, seat: int) -> None:
        name, cards = self.game.replay.policies[seat], self.game.replay.cards
        policy = find_policy(name)
        if not policy or not cards:
            raise LookupError(f"this game needs the policy {name}: call register_policy first")
        try:
            self.append(move_body(seat, policy(cards.view(seat))), check_policy=False)
        except Fault as fault:
            # Not the requester's fault, and its facts could name the computer's cards.
            raise RuntimeError(f"the policy {name} gave a move that breaks the rules ({fault.reason})") from None
