"""The order of a deal's events, its commitments, and the cards that follow from them (docs/deal.md section 2)."""

from collections import Counter
from dataclasses import dataclass, field, replace

from fairdeal.core import Fault, Json, check_round_seeds, digest, shuffle
from fairdeal.deal.events import secret_commitment

_MAY_COME = {
    "before_open": ("open",),
    "before_reveal": ("reveal", "abort"),
    "before_first_round": ("deal", "abort"),
    "in_a_round": ("reshuffle", "close", "abort"),
    "between_rounds": ("deal", "end", "abort"),
    "after_last_round": ("end", "abort"),
    "after_end": (),
    "after_abort": (),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class DealtRound:
    """A round's cards in shuffled order. `stocks[0]` is the rest of the deck, and `stocks[k]` is reshuffle `k`."""

    round: int
    hands: tuple[tuple[str, ...], ...]
    stocks: tuple[tuple[str, ...], ...]


@dataclass(slots=True, repr=False)
class DealLog:
    """What a deal's events have settled so far. No member is changed in place, so a copy is cheap."""

    phase: str = "before_open"
    length: int = 0
    game: str = ""
    head: str | None = None
    at: int = 0
    opening: Json = field(default_factory=dict)
    secrets: tuple[str | None, ...] = ()
    entropy: str = ""
    reshuffled: tuple[tuple[list[str], ...], ...] = ()
    """For each round that was dealt, the sorted cards of each of its reshuffles."""
    seeds: tuple[str, ...] = ()
    """Those that have been revealed."""

    @property
    def dealt(self) -> int:
        return len(self.reshuffled)

    @property
    def is_closed(self) -> bool:
        return self.phase in ("after_end", "after_abort")

    def copy(self) -> "DealLog":
        return replace(self)

    def append(self, event: Json, event_hash: str) -> None:
        """Take an event of the right shape, or raise a `Fault` and stay unchanged."""
        self._check_order(event)
        self._check_contents(event)
        self._note(event, event_hash)

    def _check_order(self, event: Json) -> None:
        kind = event["type"]
        if kind not in _MAY_COME[self.phase]:
            raise Fault("out_of_order", "not_at_this_point", type=kind, phase=self.phase)
        if event["at"] < self.at:
            raise Fault("out_of_order", "time_ran_back", by=self.at - event["at"])
        expected = self.dealt + 1 if kind == "deal" else self.dealt
        if "round" in event and event["round"] != expected:
            raise Fault("out_of_order", "wrong_round", found=event["round"], expected=expected)
        if "seeds" in event:
            unopened = len(self.opening["commitments"]) - len(self.seeds)
            if len(event["seeds"]) != unopened:
                raise Fault("out_of_order", "abort_seeds", found=len(event["seeds"]), expected=unopened)

    def _check_contents(self, event: Json) -> None:
        match event["type"]:
            case "reveal":
                self._check_secrets(event["secrets"])
            case "reshuffle":
                if foreign := Counter[str](event["cards"]) - Counter(self.opening["rules"]["deck"]):
                    raise Fault("foreign_card", "foreign_card", card=min(foreign))
            case "close" | "end" | "abort":
                check_round_seeds(_seeds_of(event), len(self.seeds) + 1, self.opening["commitments"])

    def _check_secrets(self, secrets: list[str | None]) -> None:
        seats = self.opening["seats"]
        if len(secrets) != len(seats):
            raise Fault("bad_commitment", "secrets_count", found=len(secrets), expected=len(seats))
        for seat, (secret, commitment) in enumerate(zip(secrets, seats, strict=True)):
            if secret is None and commitment is not None:
                raise Fault("bad_commitment", "secret_missing", seat=seat)
            if secret is not None and secret_commitment(secret) != commitment:
                raise Fault("bad_commitment", "secret_not_committed", seat=seat)

    def _note(self, event: Json, event_hash: str) -> None:
        self.length, self.head, self.at = self.length + 1, event_hash, event["at"]
        self.seeds += tuple(_seeds_of(event))
        match event["type"]:
            case "open":
                self.phase, self.game, self.opening = "before_reveal", event_hash, event
            case "reveal":
                self.phase, self.secrets = "before_first_round", tuple(event["secrets"])
                self.entropy = digest("deal-entropy", [self.game, event["secrets"]])
            case "deal":
                self.phase, self.reshuffled = "in_a_round", (*self.reshuffled, ())
            case "reshuffle":
                self.reshuffled = (*self.reshuffled[:-1], (*self.reshuffled[-1], sorted(event["cards"])))
            case "close":
                is_last = self.dealt == len(self.opening["commitments"])
                self.phase = "after_last_round" if is_last else "between_rounds"
            case kind:
                self.phase = f"after_{kind}"

    def hands_and_stock(self, round: int, seed: str) -> tuple[list[list[str]], list[str]]:
        """A round's shuffle 0, cut into each seat's hand and stock 0."""
        size, seats = self.opening["rules"]["hand"], len(self.opening["seats"])
        deck = shuffle(self.opening["rules"]["deck"], seed=seed, entropy=self.entropy, round=round)
        return [deck[seat * size : (seat + 1) * size] for seat in range(seats)], deck[seats * size :]

    def new_stock(self, round: int, k: int, seed: str) -> list[str]:
        """Stock `k` of a round, from 1."""
        return shuffle(self.reshuffled[round - 1][k - 1], seed=seed, entropy=self.entropy, round=round, k=k)

    def revealed_rounds(self) -> list[DealtRound]:
        """Each round that was dealt and whose seed is revealed."""
        rounds = []
        for round, (seed, reshuffles) in enumerate(zip(self.seeds, self.reshuffled, strict=False), 1):
            hands, stock = self.hands_and_stock(round, seed)
            stocks = [stock, *(self.new_stock(round, k, seed) for k in range(1, len(reshuffles) + 1))]
            rounds.append(DealtRound(round=round, hands=tuple(map(tuple, hands)), stocks=tuple(map(tuple, stocks))))
        return rounds


def _seeds_of(event: Json) -> list[str]:
    return [event["seed"]] if "seed" in event else event.get("seeds", [])
