"""Joins the protocol to the rules of play: applies one event to a game, or says which rule it breaks. Private."""

from collections.abc import Sequence
from copy import copy
from typing import Self

from fairdeal.game.replay import Replay
from fairdeal.protocol.chain import event_hash
from fairdeal.protocol.encoding import Json
from fairdeal.protocol.log import Log
from fairdeal.shapes import check_event


class Game:
    """The verifier's passes 3 and 4, one event at a time. Without `seeds` it follows only what lies face up."""

    def __init__(self, seeds: Sequence[str] = ()) -> None:
        self.log = Log()
        self.replay = Replay(seeds)

    def copy(self) -> Self:
        twin = copy(self)
        twin.log, twin.replay = self.log.copy(), self.replay.copy()
        return twin

    def apply(self, event: Json, *, check_policy: bool = True) -> None:
        """Take the next event of the chain. After a `Fault` the game is of no more use, so try events on a copy."""
        check_event(event)
        self.log.append(event, event_hash(event))
        self.replay.apply(event, self.log.entropy, check_policy=check_policy)
