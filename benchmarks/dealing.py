"""A deal in one process: verifying it against a whole game, and how a round's cost grows with the rounds."""

from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.measure import Result, best_times, ratio
from benchmarks.verifying import GAMES, peak_bytes, verifier
from fairdeal import Dealer, new_operator_key, verify_deal
from fairdeal.core import Json, file_bytes
from tests.support.deals import new_secrets, notes, play_round, table
from tests.support.games import SeededGame

KEY = new_operator_key("tables.example")
FEW, MANY = 10, 100


def hand_table(rounds: int) -> tuple[list[str | None], Json]:
    """Four apps' secrets, and what opens a deal of Hand's cards for them."""
    kept = new_secrets()[:2] + new_secrets()[:2]
    return kept, table(kept, title="Hand", deck="hand-108", hand=14, rounds=rounds)


def dealt(rounds: int) -> tuple[bytes, bytes]:
    """A record with a reshuffle in each round, and one app's notes."""
    kept, opening = hand_table(rounds)
    dealer = Dealer.open(KEY, **opening)
    dealer.reveal(kept)
    seen = notes(dealer.game, kept[0], [play_round(dealer, round + 1) for round in range(rounds)])
    dealer.end()
    return dealer.record(), file_bytes(seen)


def deal_verifier(rounds: int) -> Callable[[], None]:
    record, seen = dealt(rounds)

    def run() -> None:
        if not verify_deal(record, [KEY.public], seen):
            raise SystemExit("a benchmark's deal did not verify")

    return run


def results() -> Iterator[Result]:
    games = verifier(SeededGame(seed).start().play() for seed in range(GAMES))
    deal, game = best_times(deal_verifier(5), games, repeats=15)
    yield ratio("Verifying a deal of five rounds with its notes, against a game", deal, game / GAMES, 0.1)
    for what, job in (("Verifying", deal_verifier), ("A Dealer", lambda rounds: partial(dealt, rounds))):
        many, few = job(MANY), job(FEW)
        seconds, against = best_times(many, few, repeats=15)
        yield ratio(f"{what}: time for each of {MANY} rounds, against {FEW}", seconds / MANY, against / FEW, 1.2)
        most, usual = peak_bytes(many) / MANY, peak_bytes(few) / FEW
        yield Result(f"{what}: memory likewise", most / usual, 1.2, f"{most:.0f} bytes against {usual:.0f}")
