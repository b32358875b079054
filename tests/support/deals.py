"""A studio's calls, for a `Dealer` or a `RemoteDealer`, and the notes that its app would keep."""

import hashlib
import secrets
from collections.abc import Sequence
from typing import Any

from fairdeal.core import Json


def new_secrets() -> list[str | None]:
    """Two apps, one with a phrase, and a computer."""
    return [f"{secrets.token_hex(16)} يا رب", secrets.token_hex(16), None]


def table(kept: Sequence[str | None], **changes: Any) -> Json:
    """What opens a deal for the apps that keep these secrets."""
    seats = [secret and hashlib.sha256(secret.encode()).hexdigest() for secret in kept]
    return {"title": "Baloot", "deck": "baloot-32", "hand": 5, "rounds": 3, "seats": seats} | changes


def play_round(dealer: Any, round: int) -> Json:
    """Deal, draw three cards and reshuffle them. Returns seat 0's notes of it."""
    hands, stock = dealer.deal(round)
    rebuilt = dealer.reshuffle(round, 1, stock[:3])
    return {"hand": hands[0], "stocks": [[stock[0], None, stock[2]], rebuilt[:1]]}


def notes(game: str, secret: str | None, rounds: list[Json]) -> Json:
    return {"format": "fairdeal/1 seen", "game": game, "seat": 0, "secret": secret, "rounds": rounds}
