"""A scan's third step: finds seeds, secrets and keys that turn up in more than one place.

Each record leaves marks, which are the values that must never be used twice, and the database groups them.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from fairdeal.core import Json, round_commitment
from fairdeal.core.shapes import HASH, ROUND_SEED
from fairdeal.deal import DealLog
from fairdeal.deal.events import MOST_ROUNDS
from fairdeal.hand import Log
from fairdeal_audit.scan.sources import file_name

Kind = Literal["seed", "commitment", "player_seed", "player_key", "player_secret"]
Mark = tuple[Kind, str, int]
"""A kind, a value, and the round or the seat that it was used in."""
Place = tuple[str, int]
"""A game's id, and a round or a seat of it."""

UNKNOWN_ROUND = 0


class _Seeding(NamedTuple):
    """Where a kind of record reveals its seeds: one in the event that closes a round, and the rest in its last."""

    closing: str
    last: tuple[str, ...]
    most_rounds: int


_HAND, _DEAL = _Seeding("score", ("abort",), 7), _Seeding("close", ("end", "abort"), MOST_ROUNDS)
_CODES = {
    "seed": "reused_seed",
    "commitment": "reused_seed",
    "player_seed": "reused_player_seed",
    "player_key": "reused_player_key",
    "player_secret": "reused_player_secret",
}
_MESSAGES = {
    "reused_seed": "The operator used a seed more than once, {where}. Every round must have a fresh one.",
    "reused_player_seed": "A player's seed was used more than once, {where}. Once revealed, it protects no deal.",
    "reused_player_key": "A player's key was used more than once, {where}. A client should make one for each game.",
    "reused_player_secret": "A player's secret, or the commitment to it, was used more than once, {where}. An operator "
    "that already has a table's secrets can open it again until it likes the cards. But a faulty app that keeps its "
    "secret looks the same, and anyone can copy a public commitment, so this is no proof against anyone.",
}

_REPEATED = """
    SELECT kind, json_group_array(json_array(game, id, place))
    FROM marks JOIN copies ON id = result GROUP BY value, kind{signer} HAVING count(*) > 1
"""


class Use(NamedTuple):
    """One mark in one copy of a game. `copy` is any number that tells copies apart."""

    game: str
    copy: int
    place: int


def marks(events: Sequence[Json], log: Log | DealLog) -> set[Mark]:
    """The operator's marks come from the sealed events, whatever their shapes; the players' from the checked log."""
    seeding = _DEAL if isinstance(log, DealLog) else _HAND
    listed = [_lowered(value) for value in _array(events[0].get("commitments"))[: seeding.most_rounds]]
    found: set[Mark] = {("commitment", value, round) for round, value in enumerate(listed, 1) if HASH.fits(value)}
    claimed = _claimed_seeds(events, len(listed), seeding)
    found.update(("seed", seed, round) for seed, round in _revealed_seeds(claimed, listed, log.seeds))
    if isinstance(log, DealLog):  # one secret has one commitment, which is public even if the secret never is
        found.update(("player_secret", value, seat) for seat, value in enumerate(log.opening.get("seats", ())) if value)
    else:
        found.update(("player_key", player.key, seat) for seat, player in log.seats.items() if player.key)
        found.update(("player_seed", reveal["seed"], seat) for seat, reveal in log.reveals.items())
    return found


def shared_places(kind: Kind, uses: Iterable[Use]) -> frozenset[Place]:
    """Where one value was used, or nothing if those are only copies of one use, or the two sides of a fork."""
    by_copy: dict[tuple[str, int], set[int]] = defaultdict(set)
    for use in uses:
        by_copy[use.game, use.copy].add(use.place)
    in_two_games = len({game for game, _ in by_copy}) > 1
    # One commitment cannot be opened for two rounds, so repeating it within a game reuses no seed.
    twice_in_one = kind != "commitment" and any(len(places) > 1 for places in by_copy.values())
    if not (in_two_games or twice_in_one):
        return frozenset()
    return frozenset((game, place) for (game, _), places in by_copy.items() for place in places)


def _widest(groups: Iterable[frozenset[Place]]) -> list[frozenset[Place]]:
    """The groups that lie within no other: a seed and its commitment are one reuse."""
    kept: list[frozenset[Place]] = []
    holding: dict[Place, list[frozenset[Place]]] = defaultdict(list)
    for group in sorted(set(groups), key=lambda group: (-len(group), sorted(group))):
        if not any(group <= other for other in holding[min(group)]):
            kept.append(group)
            for place in group:
                holding[place].append(group)
    return kept


def _revealed_seeds(
    found: Iterable[tuple[Any, int]], commitments: list[Any], checked: Sequence[str]
) -> Iterator[tuple[str, int]]:
    """Each revealed seed with its rounds. One that is only misplaced, or said twice of a round, keeps to one.

    The `checked` seeds open the first commitments, so nothing is hashed against those: a deal may have a hundred.
    """
    unopened = list(enumerate(commitments, 1))[len(checked) :]
    claims: dict[str, list[int]] = defaultdict(list)
    for seed, round in found:
        if ROUND_SEED.fits(seed := _lowered(seed)):
            claims[seed].append(round)
    for seed, claimed in claims.items():
        opened = {n for n, known in enumerate(checked, 1) if known == seed}
        opened |= {n for n, commitment in unopened if round_commitment(n, seed) == commitment}
        named = set(claimed) - {UNKNOWN_ROUND}
        is_misplaced = opened and len(named) == 1
        rounds = opened if is_misplaced else opened | named
        yield from ((seed, round) for round in rounds or [UNKNOWN_ROUND])


def _claimed_seeds(events: Sequence[Json], rounds: int, seeding: _Seeding) -> Iterator[tuple[Any, int]]:
    """Whatever stands where a seed belongs, with the round that the record gives it."""
    scored = 0
    for event in events:
        if event.get("type") == seeding.closing:
            scored, round = scored + 1, event.get("round")
            yield event.get("seed"), round if type(round) is int and 0 < round <= seeding.most_rounds else UNKNOWN_ROUND
        elif event.get("type") in seeding.last:
            seeds = _array(event.get("seeds"))
            for round, seed in enumerate(seeds, scored + 1):
                yield seed, round if scored + len(seeds) == rounds else UNKNOWN_ROUND


def _array(value: Any) -> list[Any]:
    return value if type(value) is list else []


def _lowered(value: Any) -> Any:
    return value.lower() if type(value) is str else value


def find_reuses(db: sqlite3.Connection, *, key_named: bool) -> list[Json]:
    """One item for each code and set of games.

    Named keys are all one operator's. With none named, each key stands alone: anyone can copy an honest
    operator's revealed seed into a game under a key of their own.
    """
    groups: dict[str, set[frozenset[Place]]] = defaultdict(set)
    signer = "" if key_named else ", (SELECT signer FROM results WHERE results.id = result)"
    for kind, uses in db.execute(_REPEATED.format(signer=signer)):
        if places := shared_places(kind, (Use(*use) for use in json.loads(uses))):
            groups[_CODES[kind]].add(places)
    merged: dict[tuple[str, tuple[str, ...]], set[Place]] = defaultdict(set)
    for code, found in groups.items():
        for places in _widest(found):
            merged[code, tuple(sorted({game for game, _ in places}))] |= places
    return [_reuse(db, code, games, places) for (code, games), places in sorted(merged.items())]


def _reuse(db: sqlite3.Connection, code: str, games: tuple[str, ...], places: set[Place]) -> Json:
    longest = """SELECT operator, min(name) FROM copies JOIN histories ON result = id JOIN results USING (id)
        JOIN files USING (digest) WHERE copies.game = ? GROUP BY id"""
    rows = [row for game in games for row in db.execute(longest, [game])]
    is_proof = code == "reused_seed"
    several = f"in {len(games)} {'deals' if code == 'reused_player_secret' else 'games'}"
    return {
        "code": code,
        "games": list(games),
        "operators": sorted({operator for operator, _ in rows}),
        "files": sorted(file_name(name) for _, name in rows),
        "places": [
            {"game": game, "round": place or None} if is_proof else {"game": game, "seat": place}
            for game, place in sorted(places)
        ],
        "message": _MESSAGES[code].format(where="within one game" if len(games) == 1 else several),
    }
