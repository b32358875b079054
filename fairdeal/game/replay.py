"""Plays events out on the cards: the dealer, every move, the clock, the computers and the scores."""

from collections.abc import Sequence
from copy import copy
from typing import Self

from fairdeal.faults import Fault
from fairdeal.game.results import RoundResult
from fairdeal.hand.moves import Move, Play, illegal, move_body
from fairdeal.hand.policies import find_policy
from fairdeal.hand.round import Round
from fairdeal.hand.rules import SEATS, Rules
from fairdeal.hand.scoring import round_points, winners
from fairdeal.hand.table import Table
from fairdeal.protocol.encoding import Json
from fairdeal.protocol.log import body
from fairdeal.protocol.shuffling import first_dealer, shuffle


class Replay:
    """The play of a game whose events the log has accepted. A round with no seed is followed face up only."""

    def __init__(self, seeds: Sequence[str]) -> None:
        self.seeds = tuple(seeds)
        self.rules = Rules()
        self.stand_in = ""
        self.policies: dict[int, str] = {}
        """The policy that now moves for each computer, and for each player who is away."""
        self.round = 0
        self.dealer = 0
        self.table: Table | None = None
        """From a round's deal to its score."""
        self.cards: Round | None = None
        """The same round with its hidden cards, if its seed is known."""
        self.clock = 0
        """When the time for the turn began to run."""
        self.results: tuple[RoundResult, ...] = ()
        self.totals: tuple[int, ...] = (0, 0, 0, 0)
        self.winners: tuple[int, ...] = ()

    def copy(self) -> Self:
        twin = copy(self)
        twin.policies = dict(self.policies)
        if self.cards:
            twin.cards = self.cards.copy()
            twin.table = twin.cards.table
        elif self.table:
            twin.table = self.table.copy()
        return twin

    def hand(self, seat: int) -> Sequence[str]:
        """The cards that a seat holds. Outside a round there are none."""
        return self.cards.hands[seat] if self.cards else ()

    def apply(self, event: Json, entropy: str, *, check_policy: bool = True) -> None:
        """Take the next event. Only whoever has just asked the policy for this very move may skip asking again."""
        kind = event["type"]
        if kind in ("draw", "play"):
            self._move(event, check_policy)
        elif kind == "timeout":
            self._time_out(event)
        elif kind == "open":
            self.rules, self.stand_in = Rules.from_dict(event["rules"]), event["stand_in"]
        elif kind in ("bot", "away"):
            self.policies[event["seat"]] = event.get("policy", self.stand_in)
        elif kind == "back":
            del self.policies[event["seat"]]
        elif kind == "deal":
            self._deal(event, entropy)
        elif kind == "score":
            self._score(event)
        elif kind == "end":
            _compare(event, self.due_end())
            self.winners = winners(self.totals)
        elif kind == "abort":
            self.table = self.cards = None
        if kind in ("deal", "play", "timeout", "away", "back"):
            self.clock = event["at"]

    def due_deal(self, entropy: str) -> Json:
        """The next round's `deal`. Round 1's needs its seed."""
        dealer = (self.dealer + 1) % len(SEATS) if self.round else first_dealer(self.seeds[0], entropy)
        return {"type": "deal", "round": self.round + 1, "dealer": dealer}

    def due_score(self) -> Json:
        """The `score` of a round that is over and whose seed is known."""
        assert self.cards
        table = self.cards.table
        points = round_points(table, self.cards.hands)
        return {
            "type": "score",
            "round": self.round,
            "seed": self.seeds[self.round - 1],
            "finish": table.finish,
            "winner": table.winner,
            "points": list(points),
            "totals": [total + more for total, more in zip(self.totals, points, strict=True)],
        }

    def due_end(self) -> Json:
        return {"type": "end", "totals": list(self.totals), "winners": list(winners(self.totals))}

    def _deal(self, event: Json, entropy: str) -> None:
        round, dealer = event["round"], event["dealer"]
        if (self.round or self.seeds) and dealer != (due := self.due_deal(entropy)["dealer"]):
            raise Fault("wrong_dealer", "wrong_dealer", found=dealer, expected=due)
        self.round, self.dealer = round, dealer
        if round > len(self.seeds):
            self.table = Table(self.rules, dealer)
            return
        seed = self.seeds[round - 1]
        self.cards = Round(
            self.rules, dealer, lambda cards, k: shuffle(cards, seed=seed, entropy=entropy, round=round, k=k)
        )
        self.table = self.cards.table

    def _move(self, event: Json, check_policy: bool) -> None:
        seat, cards = event["seat"], self.cards
        policy = find_policy(self.policies[seat]) if seat in self.policies and check_policy else None
        view = cards.view(seat) if policy and cards else None
        round = cards or self.table
        assert round
        if event["type"] == "draw":
            round.draw(seat)
        else:
            round.play(seat, Play(event["discard"], event["steps"], event["take"]))
        if policy and view:
            self._check_policy(event, policy(view))

    def _check_policy(self, event: Json, move: Move) -> None:
        if (due := move_body(event["seat"], move)) != (made := body(event)):
            policy = self.policies[event["seat"]]
            raise Fault("bot_deviation", "bot_deviation", policy=policy, found=made, expected=due)

    def _time_out(self, event: Json) -> None:
        seat, seconds, round = event["seat"], self.rules.turn_seconds, self.cards or self.table
        assert self.table
        assert round
        if not seconds:
            raise illegal("no_clock")
        if seat in self.policies:
            raise illegal("computer_timed_out")
        if self.table.must_draw(seat):
            round.draw(seat)
        if self.cards and event["discard"] != self.cards.newest_card:
            raise illegal("timeout_discard", found=event["discard"], expected=self.cards.newest_card)
        round.play(seat, Play(event["discard"]))
        if (waited := event["at"] - self.clock) < 1000 * seconds:
            raise Fault("early_timeout", "early_timeout", waited=waited, allowed=1000 * seconds)

    def _score(self, event: Json) -> None:
        table, cards = self.table, self.cards
        assert table
        if not table.finish:
            raise Fault("wrong_score", "round_not_over")
        if cards:
            _compare(event, self.due_score())
            result = RoundResult(
                round=self.round,
                dealer=self.dealer,
                hands=cards.dealt,
                finish=table.finish,
                winner=table.winner,
                points=round_points(table, cards.hands),
                opened=tuple(table.opened),
                left=tuple(tuple(sorted(hand)) for hand in cards.hands),
                undrawn=tuple(cards.stock),
                rebuilds=table.rebuilds,
            )
            self.results += (result,)
        self.totals = tuple(event["totals"])
        self.table = self.cards = None


def _compare(event: Json, due: Json) -> None:
    for name, expected in due.items():
        if event[name] != expected:
            raise Fault("wrong_score", f"wrong_{name}", found=event[name], expected=expected)
