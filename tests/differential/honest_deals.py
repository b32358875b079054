"""Honest deals of every sort, and what an app would note of them, for the cases to start from."""

from functools import lru_cache
from random import Random
from typing import NamedTuple

from fairdeal import OperatorKey
from fairdeal.deal import SEEN_FORMAT, secret_commitment
from fairdeal.deal.engine import DealEngine
from fairdeal.deal.events import DECKS
from tests.differential.honest import TEXTS

KEY = OperatorKey("studio.example", bytes(range(32)))
NAMES = ("AS", "TH", "JK", "a", "B", "10", "9", "007", "valueOf", "toString", "null", "Z9z9Z9z9")
"""Cards that sort differently as numbers or by a locale, and some that are members of every JavaScript object."""


class HonestDeal(NamedTuple):
    events: list
    seeds: list
    secrets: list
    rounds: list
    """The hands and the stocks of each round that was dealt."""


@lru_cache(maxsize=4)
def honest_deal(seed):
    random = Random(seed)
    secrets = [_secret(random) if seed % 16 else None for _ in range(random.randint(1, 10))]
    seats = [secret and secret_commitment(secret) for secret in secrets]
    deck = _deck(random)
    most = len(deck) // len(seats)
    seeds = [random.randbytes(96).hex() for _ in range(100 if random.random() < 0.02 else random.randint(1, 5))]
    engine, rounds = DealEngine(KEY, seeds), []

    def take(call, *arguments):
        engine.commit(call(*arguments, now=engine.log.at + random.choice((0, 1, 60_000))))

    take(
        engine.open, random.choice(TEXTS), deck, random.choice((0, most, *random.choices(range(most + 1), k=4))), seats
    )
    take(engine.reveal, secrets)
    for round in range(1, random.choice((len(seeds), random.randint(1, len(seeds)))) + 1):
        take(engine.deal, round)
        hands, stock = engine.hands_and_stock(round)
        rounds.append((hands, stocks := [stock]))
        for k in range(1, random.choice((0, 0, 1, 3)) + 1):
            take(engine.reshuffle, round, k, random.sample(deck, random.randint(1, len(deck))))
            stocks.append(engine.new_stock(round, k))
    if random.random() < 0.85:
        take(engine.end)
    else:
        take(engine.abort, random.choice(TEXTS))
    return HonestDeal(engine.events, seeds, secrets, rounds)


def honest_notes(deal, game, random):
    """One seat's notes, which miss some rounds and stop some lists early."""
    seat = random.randrange(len(deal.secrets))
    rounds = [_noted(hands[seat], stocks, random) if random.random() < 0.85 else None for hands, stocks in deal.rounds]
    secret = deal.secrets[seat] if random.random() < 0.9 else None
    kept = rounds[: random.choice((None, None, random.randrange(len(rounds))))]
    return {"format": SEEN_FORMAT, "game": game, "seat": seat, "secret": secret, "rounds": kept}


def _noted(hand, stocks, random):
    counted = [stock[: random.choice((None, random.randint(0, len(stock))))] for stock in stocks]
    draws = [[random.choice((card, None)) for card in stock] for stock in counted]
    return {"hand": random.sample(hand, len(hand)), "stocks": draws[: random.choice((None, None, 0, 1))]}


def _secret(random):
    digits = random.randbytes(random.choice((16, 32))).hex()
    return random.choice((None, digits, f"{digits} {random.choice(TEXTS)}", digits.ljust(160, "😀")))


def _deck(random):
    if random.randrange(2):
        return random.choices(NAMES, k=random.choice((2, 256, random.randint(2, 60), random.randint(2, 256))))
    named = list(random.choice(list(DECKS.values())))
    return random.choice((named, named, named[::-1], named[1:]))
