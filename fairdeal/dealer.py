"""Deals for a studio's own game server, inside its process and with no I/O (docs/developers/dealing.md)."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from fairdeal.core import Fault, Json, OperatorKey, file_bytes, read_json
from fairdeal.core.shapes import ROUND_SEED, array
from fairdeal.deal.engine import DealEngine, DealProposal, check_rounds
from fairdeal.deal.events import MOST_ROUNDS
from fairdeal.operator_secrets import random_seeds

SAVED_FORMAT = "fairdeal-dealer/1"


class Deal(NamedTuple):
    """A round's live cards: each seat's hand, and the stock, which is drawn from its start."""

    hands: list[list[str]]
    stock: list[str]

    def __repr__(self) -> str:
        return f"<Deal of {len(self.hands)} hands>"


class Dealer:
    """One deal. Make it with `open` or `load`, and use it from one thread at a time.

    After each call, store `save()` durably before its cards or a record leave the process. A call that is repeated
    gives the same result, and one that raises `Refused` has changed nothing.
    """

    def __init__(self, engine: DealEngine) -> None:
        if not isinstance(engine, DealEngine):
            raise TypeError("make a Dealer with Dealer.open or Dealer.load")
        self._engine = engine

    @classmethod
    def open(
        cls,
        key: OperatorKey,
        *,
        title: str,
        deck: str | Sequence[str],
        hand: int,
        rounds: int,
        seats: Sequence[str | None],
    ) -> Self:
        """Commit to new seeds for up to so many `rounds`. `seats` has each app's commitment, or None for a computer."""
        engine = DealEngine(_checked_key(key), random_seeds(check_rounds(rounds)))
        engine.commit(engine.open(title, as_list(deck), hand, as_list(seats), now=_now()))
        return cls(engine)

    @classmethod
    def load(cls, key: OperatorKey, saved: str | bytes) -> Self:
        """Carry on from the latest `save()`. Going on from an earlier one would sign a second history."""
        try:
            document = read_json(saved.encode() if isinstance(saved, str) else saved)
        except Fault as fault:
            raise ValueError(f"this is not a saved dealer ({fault.reason})") from None
        match document:
            case {"format": str(name)} if name != SAVED_FORMAT and name.startswith("fairdeal-dealer/"):
                raise ValueError("this dealer was saved by a later release of fairdeal")
            case {"format": name, "seeds": seeds, "events": list(events)} if name == SAVED_FORMAT and events:
                if array(ROUND_SEED, 1, MOST_ROUNDS).fits(seeds):
                    engine = DealEngine(_checked_key(key), seeds)
                    engine.catch_up(events)
                    return cls(engine)
        raise ValueError("this is not a saved dealer: give what save() returned")

    def __repr__(self) -> str:
        return f"<Dealer of {self.game}>"

    @property
    def game(self) -> str:
        """The id, which every app must store before it sends its secret."""
        return self._engine.log.game

    @property
    def finished(self) -> bool:
        """Whether the deal has ended or been aborted."""
        return self._engine.finished

    def reveal(self, secrets: Sequence[str | None]) -> None:
        """Give each seat's secret, or None where it has no commitment."""
        self._take(self._engine.reveal(as_list(secrets), now=_now()))

    def deal(self, round: int) -> Deal:
        """The cards of a round, counted from 1. It first closes the round before, if that is open."""
        self._take(self._engine.deal(round, now=_now()))
        return Deal(*self._engine.hands_and_stock(round))

    def reshuffle(self, round: int, k: int, cards: Sequence[str]) -> list[str]:
        """The round's `k`th new stock, counted from 1. The list of `cards` becomes public at once."""
        self._take(self._engine.reshuffle(round, k, as_list(cards), now=_now()))
        return self._engine.new_stock(round, k)

    def close(self, round: int) -> None:
        """The round is over, and all its cards become public."""
        self._take(self._engine.close(round, now=_now()))

    def end(self) -> None:
        """The game is over. It first closes an open round."""
        self._take(self._engine.end(now=_now()))

    def abort(self, reason: str) -> None:
        """Stop early. The reason and every seed become public."""
        self._take(self._engine.abort(reason, now=_now()))

    def record(self) -> bytes:
        """The record so far, as a file's bytes. Anyone may see it at any time."""
        return file_bytes(self._engine.record())

    def save(self) -> str:
        """All but the key, as ASCII JSON. It gives away every card to come, so keep it as secret as the key."""
        saved: Json = {"format": SAVED_FORMAT, "seeds": list(self._engine.seeds), "events": self._engine.events}
        return file_bytes(saved).decode()

    def _take(self, proposal: DealProposal) -> None:
        self._engine.commit(proposal)


def as_list(items: Any) -> Any:
    """A tuple or a deque as the list that an event holds. Anything else is left for the checks to name."""
    return list(items) if isinstance(items, Sequence) and not isinstance(items, str | bytes) else items


def _checked_key(key: OperatorKey) -> OperatorKey:
    if not isinstance(key, OperatorKey):
        raise TypeError("key is the operator's secret key, from load_operator_key or new_operator_key")
    return key


def _now() -> int:
    return time.time_ns() // 1_000_000
