"""A whole game in one process, between players who check and sign as real ones do."""

import time
from collections.abc import Mapping

from fairdeal import Engine, OperatorKey, Player, Rules, blind_1, new_seeds


def now() -> int:
    return time.time_ns() // 1_000_000


class StagedGame:
    """New seeds, the named players, and computers in the other seats. The players choose as `blind-1` would."""

    def __init__(self, key: OperatorKey, names: Mapping[int, str]) -> None:
        self.key = key
        self.rules = Rules()
        self.seeds = new_seeds(self.rules)
        self.engine = engine = Engine(key, self.seeds)
        engine.commit(engine.open(self.rules, now=now()))
        for seat in sorted({0, 1, 2, 3} - names.keys()):
            engine.commit(engine.seat_computer(seat, now=now()))
        self.players = [
            Player.new(engine.record(), game=engine.game, operator=key.public, seat=seat, name=name, rules=self.rules)
            for seat, name in names.items()
        ]

    def play(self) -> None:
        """Seat the players, and play to the end."""
        engine = self.engine
        while not engine.finished:
            player = next(player for player in self.players if player.due)
            if player.due == "join":
                request = player.join()
            elif player.due == "reveal":
                request = player.reveal(store=lambda saved: None)  # these players do not outlive the process
            else:
                request = player.move(blind_1(player.view()))
            engine.commit(engine.submit(request, now=now()))
            for other in self.players:
                seated = other is player or other.due != "join"
                other.receive(engine.view(other.seat, after=other.last) if seated else engine.record())
