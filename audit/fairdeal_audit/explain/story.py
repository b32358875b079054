"""Follows a round move by move, as data. With a `seat`, no card goes in that the seat did not see."""

from collections.abc import Iterator
from typing import NamedTuple

from fairdeal import Fault
from fairdeal.core import Json
from fairdeal.hand import SEATS, Game, Replay, card_cost, is_doubled, opening_points
from fairdeal.verification import HandExamination, Pass, finding
from fairdeal_audit.explain.could_open import could_open


class Turn(NamedTuple):
    """An event of a round, and the game on either side of it."""

    event: Json
    before: Replay
    after: Replay


class Story:
    """The rounds of an authentic record, up to its first fault, as one seat or as everyone saw them."""

    def __init__(self, case: HandExamination, seat: int | None = None) -> None:
        assert Pass.AUTHENTICATE in case.passed, "a file that is not what its operator signed has no story"
        self.seat = seat
        self.fault = case.placed(case.fault) if case.fault else None
        """Where the story stops. It can precede the verifier's fault, which looks at signatures before cards."""
        self.opened: int | None = case.record.events[0]["at"] if case.log.length else None
        self.abort_reason: str | None = (
            case.record.events[case.log.length - 1]["reason"] if case.log.phase == "aborted" else None
        )
        self._players = set(case.log.players)
        self._turns = list(self._follow(case))

    @property
    def rounds(self) -> int:
        return self._turns[-1].after.round if self._turns else 0

    def round(self, number: int) -> Json | None:
        turns = [turn for turn in self._turns if turn.after.round == number]
        if not turns:
            return None
        start, last = turns[0].after, turns[-1]
        ending = {"score": "scored", "abort": "aborted"}.get(last.event["type"])
        return {
            "number": number,
            "dealer": start.dealer,
            "revealed": start.cards is not None,
            "ending": ending or ("fault" if self.fault else "in_progress"),
            "bar": start.rules.opening,
            "totals_before": list(start.totals),
            "away": sorted(self._players & start.computers.keys()),
            "hands": [self._hand(start, seat) for seat in SEATS],
            "moves": [self._move(turn) for turn in turns if turn.event["type"] != "score"],
            "score": self._score(last) if ending == "scored" else None,
        }

    def moment(self, n: int) -> Json | None:
        """The table after event `n`, or as the round left it if that is a score or an abort."""
        turn = next((turn for turn in self._turns if turn.event["n"] == n), None)
        if not turn:
            return None
        replay = turn.after if turn.after.table else turn.before
        table = replay.table
        assert table
        asked = table.turn if self.seat is None else self.seat
        chance = could_open(table, asked, self._hand(replay, asked))
        if turn.event["type"] == "abort":
            chance |= {"could_open": False, "why": "round_over", "steps": [], "points": 0}
        return {
            "round": turn.after.round,
            "event": n,
            "turn": table.turn if turn.after.table and not table.finish else None,
            "drawn": table.drawn,
            "bar": table.bar,
            "open": list(table.opened),
            "melds": [{"kind": meld.kind, "cards": list(meld.cards)} for meld in table.melds],
            "discards": list(table.discards),
            "stock": table.stock,
            "hand_sizes": list(table.hand_sizes),
            "hands": [self._hand(replay, seat) for seat in SEATS],
            "opening": chance,
        }

    def _follow(self, case: HandExamination) -> Iterator[Turn]:
        game = Game(case.log.seeds)
        for event in case.record.events[: self.fault.event if self.fault else None]:
            before = game.replay.copy()
            try:
                # Pass 4 has already asked the policies, unless a fault in pass 3 kept it from running.
                game.apply(event, check_policy=Pass.PROTOCOL not in case.passed)
            except Fault as fault:
                seat = {"seat": event["seat"]} if "seat" in event else {}
                self.fault = finding(fault.at(event["n"]), **seat)
                return
            if before.table or game.replay.table:
                yield Turn(event, before, game.replay.copy())

    def _hand(self, replay: Replay, seat: int) -> list[str] | None:
        return list(replay.hand(seat)) if replay.cards and self._may_show(seat) else None

    def _may_show(self, seat: int) -> bool:
        return self.seat is None or self.seat == seat

    def _move(self, turn: Turn) -> Json:
        event, before, after = turn
        kind = event["type"]
        move: Json = {"event": event["n"], "at": event["at"], "type": kind}
        if kind == "abort":
            return move | {"reason": event["reason"]}
        if kind == "deal":
            return move | {"seat": event["dealer"]}
        assert before.table
        assert after.table
        seat = event["seat"]
        move |= {"seat": seat, "by": self._mover(event)}
        if kind in ("draw", "timeout"):
            rebuilt = after.table.rebuilds > before.table.rebuilds
            drew = rebuilt or after.table.stock < before.table.stock
            card = after.cards.newest_card if drew and after.cards and self._may_show(seat) else None
            move |= {"drew": drew, "card": card, "rebuilt": rebuilt}
        if kind == "timeout":
            move |= {"discard": event["discard"], "clock_started": before.clock}
            move |= {"seconds_waited": (event["at"] - before.clock) / 1000}
            move |= {"seconds_allowed": before.rules.turn_seconds}
        if kind == "play":
            opened = after.table.opened[seat] and not before.table.opened[seat]
            bar = {"points": opening_points(event["steps"]), "bar": before.table.bar, "next_bar": after.table.bar}
            move |= {"took": before.table.discards[-1] if event["take"] else None, "steps": event["steps"]}
            move |= {"discard": event["discard"], "opening": bar if opened else None}
            move |= {"cards_left": after.table.hand_sizes[seat]}
        return move

    def _mover(self, event: Json) -> str:
        if "sig" in event:
            return "player"
        if event["type"] in ("timeout", "away"):
            return "operator"
        return "stand_in" if event["seat"] in self._players else "computer"

    def _score(self, turn: Turn) -> Json:
        event, before, after = turn
        result, rules = after.results[-1], after.rules
        seats = []
        for seat in SEATS:
            won, left = seat == result.winner, self._hand(before, seat)
            lost_with = "cards" if result.opened[seat] else "never_opened"
            basis = result.finish if won else lost_with
            costs = [card_cost(card, rules) for card in left] if left and basis == "cards" else None
            doubled = not won and is_doubled(result.finish, rules)
            sums = {"points": result.points[seat], "total_before": before.totals[seat], "total": after.totals[seat]}
            seats.append({"seat": seat, "basis": basis, "left": left, "costs": costs, "doubled": doubled, **sums})
        return {"event": event["n"], "finish": result.finish, "winner": result.winner, "seats": seats}
