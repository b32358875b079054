"""Commitments to seeds, and the entropy that the players' seeds make together (protocol sections 4 and 5)."""

from collections.abc import Iterable

from fairdeal.protocol.encoding import Json, digest

ROUND_SEED_BYTES = 96
PLAYER_SEED_BYTES = 32


def round_commitment(round: int, seed: str) -> str:
    return digest("round-seed", [round, seed])


def player_commitment(game: str, seat: int, seed: str, phrase: str) -> str:
    return digest("player-seed", [game, seat, seed, phrase])


def entropy_input(lock: str, reveals: Iterable[Json]) -> list[object]:
    """The value whose digest is the entropy."""
    return [lock, sorted([reveal["seat"], reveal["seed"], reveal["phrase"]] for reveal in reveals)]


def entropy(lock: str, reveals: Iterable[Json]) -> str:
    return digest("entropy", entropy_input(lock, reveals))
