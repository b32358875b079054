"""The operator's side of a deal: holds the seeds, turns a studio's calls into events, and signs."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from fairdeal.core import (
    FORMAT,
    Fault,
    Json,
    OperatorKey,
    Refused,
    chain_hashes,
    copied,
    event_hash,
    is_value,
    round_commitment,
    signer_of,
)
from fairdeal.core.shapes import Shape, integer
from fairdeal.deal.events import DECKS, EVENTS, GAME, ROUND, bad_member, check_event
from fairdeal.deal.log import DealLog
from fairdeal.messages import ENGLISH, catalogue

MOST_RESHUFFLES = 999
"""In one deal, which keeps its record within the limits of pass 1."""
K = integer(1)


class DealRefused(Refused):
    """Its text also says what to do, where the reason alone does not."""

    def __str__(self) -> str:
        advice = catalogue("en")["advice"].get(self.facts.get("phase", self.reason))
        return f"{ENGLISH.reason(self.reason, self.facts)}: {advice}" if advice else super().__str__()


class DealProposal(NamedTuple):
    """Store its `events` durably, then give it to `commit`. A call that is a repeat has none."""

    events: list[Json]
    base: DealLog
    log: DealLog


def check_rounds(rounds: Any) -> int:
    """The most rounds that a deal may have, for which as many seeds are made."""
    _require("rounds", rounds, ROUND)
    return int(rounds)


class DealEngine:
    """A function of the operator's key, the secret `seeds` and the events so far, so it can be rebuilt.

    Each method that takes `now` returns a proposal or raises `Refused`, and changes nothing. Its other arguments may
    be anything at all, since they are checked here.
    """

    def __init__(self, key: OperatorKey, seeds: Sequence[str]) -> None:
        self._key, self.seeds = key, tuple(seeds)
        self.log = DealLog()
        self.events: list[Json] = []

    @property
    def finished(self) -> bool:
        return self.log.is_closed

    def open(self, title: Any, deck: Any, hand: Any, seats: Any, *, now: int) -> DealProposal:
        """`deck` is its cards, or its name."""
        cards = list(DECKS.get(deck, ())) if type(deck) is str else deck
        rules = {"game": GAME, "title": title, "deck": cards, "hand": hand}
        opening = {"operator": self._key.public, "rules": rules, "commitments": self._commitments(), "seats": seats}
        return self._propose(now, {"type": "open", **opening})

    def reveal(self, secrets: Any, *, now: int) -> DealProposal:
        if self.log.entropy and secrets == list(self.log.secrets):
            return self._propose(now)
        return self._propose(now, {"type": "reveal", "secrets": secrets})

    def deal(self, round: Any, *, now: int) -> DealProposal:
        """It first closes the round before, if that is open."""
        _require("round", round, ROUND)
        if round <= self.log.dealt:
            return self._propose(now)
        return self._propose(now, *self._closing(), {"type": "deal", "round": round})

    def reshuffle(self, round: Any, k: Any, cards: Any, *, now: int) -> DealProposal:
        _require("round", round, ROUND)
        _require("k", k, K)
        _require("cards", cards, EVENTS.members["reshuffle"]["cards"])
        log = self.log
        earlier = log.reshuffled[round - 1] if round <= log.dealt else ()
        if k <= len(earlier):
            if sorted(cards) != earlier[k - 1]:
                raise DealRefused("out_of_order", "other_reshuffle", k=k, of_round=round)
            return self._propose(now)
        if log.phase == "in_a_round" and round == log.dealt:
            if k != len(earlier) + 1:
                raise DealRefused("out_of_order", "wrong_reshuffle", found=k, expected=len(earlier) + 1)
            if sum(map(len, log.reshuffled)) >= MOST_RESHUFFLES:
                raise DealRefused("out_of_order", "too_many_reshuffles")
        return self._propose(now, {"type": "reshuffle", "round": round, "cards": cards})

    def close(self, round: Any, *, now: int) -> DealProposal:
        _require("round", round, ROUND)
        if any(event["type"] == "close" and event["round"] == round for event in reversed(self.events)):
            return self._propose(now)
        seed = self.seeds[min(round, len(self.seeds)) - 1]  # a round that is not the open one is refused
        return self._propose(now, {"type": "close", "round": round, "seed": seed})

    def end(self, *, now: int) -> DealProposal:
        """It first closes an open round."""
        if self.log.phase == "after_end":
            return self._propose(now)
        return self._propose(now, *self._closing(), {"type": "end", "seeds": list(self.seeds[self.log.dealt :])})

    def abort(self, reason: Any, *, now: int) -> DealProposal:
        if self.log.phase == "after_abort" and reason == self.events[-1]["reason"]:
            return self._propose(now)
        return self._propose(now, {"type": "abort", "reason": reason, "seeds": list(self.seeds[len(self.log.seeds) :])})

    def commit(self, proposal: DealProposal) -> None:
        """Append a proposal's events, once they are stored. Only then are their cards or their seal given out."""
        if proposal.base is not self.log:
            raise ValueError("the deal has moved on since this proposal was made: propose again")
        self.log = proposal.log
        self.events += proposal.events

    def catch_up(self, events: Iterable[Json]) -> None:
        """Append stored events. If they do not fit, raises `ValueError`."""
        events, log = list(events), self.log.copy()
        if not is_value(events) or not all(type(event) is dict for event in events):
            raise ValueError("these are not a deal's events")
        try:
            for event, digest in zip(events, chain_hashes(events, log.length, log.head), strict=True):
                check_event(event)
                log.append(event, digest)
        except Fault as fault:
            raise ValueError(f"these events do not continue this deal ({fault.code}: {fault.reason})") from None
        if not self.events and log.opening.get("operator") != self._key.public:
            raise ValueError("this deal was opened with another operator's key")
        if not self.events and log.opening["commitments"] != self._commitments():
            raise ValueError("these are not the seeds that this deal committed to")
        self.commit(DealProposal(events, self.log, log))

    def hands_and_stock(self, round: int) -> tuple[list[list[str]], list[str]]:
        """Of a round whose `deal` is committed."""
        assert 0 < round <= self.log.dealt
        return self.log.hands_and_stock(round, self.seeds[round - 1])

    def new_stock(self, round: int, k: int) -> list[str]:
        """Of a `reshuffle` that is committed."""
        return self.log.new_stock(round, k, self.seeds[round - 1])

    def record(self) -> Json:
        """The record so far, sealed. Anyone may see it at any time."""
        seal = signer_of(self._key).sign("seal", self.log.head)
        return {"format": FORMAT, "events": copied(self.events), "seal": seal}

    def _closing(self) -> list[Json]:
        if self.log.phase != "in_a_round":
            return []
        return [{"type": "close", "round": self.log.dealt, "seed": self.seeds[self.log.dealt - 1]}]

    def _propose(self, now: int, *bodies: Json) -> DealProposal:
        """Puts the events through the verifier's own checks. They all get one time, which never falls."""
        log, events = self.log.copy(), []
        try:
            for body in bodies:
                event = {"n": log.length, "prev": log.head, "at": max(now, log.at), **body}
                check_event(event)
                events.append(copied(event))
                log.append(events[-1], event_hash(event))
        except Fault as fault:
            raise DealRefused.of(fault) from None
        return DealProposal(events, self.log, log)

    def _commitments(self) -> list[str]:
        return [round_commitment(round, seed) for round, seed in enumerate(self.seeds, 1)]


def _require(name: str, value: Any, shape: Shape) -> None:
    if not shape.fits(value):
        raise DealRefused.of(bad_member(name))
