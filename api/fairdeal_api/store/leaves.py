"""The ledger's tree as rows, which are only ever added: each has an entry, and the hashes that end with it.

So adding an entry or proving one reads a row for each level of the tree, in one query.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import sqlalchemy as sa

from fairdeal.ledger import TILE_WIDTH, Entry, Subtrees, Tile, bundle_bytes, leaf_hash, root_hash, root_of
from fairdeal_api.errors import StoreAwayError
from fairdeal_api.store.database import Result, run_often
from fairdeal_api.store.schema import leaves

_HASH_BYTES = 32
_HASHES = sa.select(leaves.c.n, leaves.c.hashes).where(leaves.c.n.in_(sa.bindparam("rows", expanding=True)))
_OF_GAMES = sa.select(*leaves.c["game", "is_closing", "n"]).where(
    leaves.c.game.in_(sa.bindparam("games", expanding=True))
)
_ENTRIES = (
    sa.select(leaves.c.entry)
    .where(leaves.c.n >= sa.bindparam("start"), leaves.c.n < sa.bindparam("end"))
    .order_by(leaves.c.n)
)
_INSERT = sa.insert(leaves).inline()

Slot = tuple[bytes, bool]
"""A game's digest, and whether the entry is its closing. Each holds at most one entry."""


class DamagedTreeError(StoreAwayError):
    def __init__(self) -> None:
        super().__init__("the ledger's rows do not make up its tree, as when the store is being restored")


def positions(connection: sa.Connection, games: Iterable[str]) -> dict[Slot, int]:
    """Where the entries of these games are, which are given by their digests."""
    rows = connection.execute(_OF_GAMES, {"games": list(map(bytes.fromhex, games))}).all()
    return {(game, is_closing): n for game, is_closing, n in rows}


def lacking(connection: sa.Connection, entries: Sequence[Entry]) -> list[Entry]:
    """Those whose slot is free, in order, and the first of any that share one."""
    taken, new = positions(connection, {entry.game for entry in entries}), {}
    for entry in entries:
        if (slot := _slot(entry)) not in taken and slot not in new:
            new[slot] = entry
    return list(new.values())


def append(connection: sa.Connection, size: int, root: bytes, entries: Sequence[Entry]) -> bytes:
    """Add to the tree of this size and root, and return its new root. Nothing is written if the rows are another's."""
    known = _read(connection, _needed(lambda subtrees: root_hash(size, subtrees)))
    if root_hash(size, lambda *place: known[place]) != root:
        raise DamagedTreeError
    rows = []
    for n, entry in enumerate(entries, size):
        leaf, (game, is_closing) = entry.to_bytes(), _slot(entry)
        hashes = [leaf_hash(leaf)]
        while n >> (height := len(hashes) - 1) & 1:
            hashes.append(root_of([known.pop((height, (n >> height) - 1)), hashes[-1]]))
        known[height, n >> height] = hashes[-1]
        rows.append({"n": n, "game": game, "is_closing": is_closing, "entry": leaf, "hashes": b"".join(hashes)})
    connection.execute(_INSERT, rows)
    return root_hash(size + len(rows), lambda *place: known[place])


def worked_out(connection: sa.Connection, work: Callable[[Subtrees], Result]) -> Result:
    """A root or proofs from the stored tree. `work` runs twice, the first time to learn which hashes it needs."""
    known = _read(connection, _needed(work))
    return work(lambda *place: known[place])


def tile_bytes(connection: sa.Connection, tile: Tile) -> bytes:
    """Of a tile or a bundle that is within the tree."""
    start = tile.n * TILE_WIDTH
    if tile.level is None:
        return bundle_bytes(between(connection, start, start + tile.width))
    height = tile.level * (TILE_WIDTH.bit_length() - 1)
    return b"".join(_read(connection, [(height, n) for n in range(start, start + tile.width)]).values())


def between(connection: sa.Connection, start: int, end: int) -> list[bytes]:
    rows = run_often(connection, _ENTRIES, {"start": start, "end": end})
    if len(rows) < end - start:
        raise DamagedTreeError
    return [entry for (entry,) in rows]


def _slot(entry: Entry) -> Slot:
    return bytes.fromhex(entry.game), entry.kind != "locked"


def _needed(work: Callable[[Subtrees], Any]) -> set[tuple[int, int]]:
    places = set()

    def note(height: int, n: int) -> bytes:
        places.add((height, n))
        return b""

    work(note)
    return places


def _read(connection: sa.Connection, places: Iterable[tuple[int, int]]) -> dict[tuple[int, int], bytes]:
    """The hashes of full subtrees, by height and number. Each is in the row of its last leaf."""
    rows = {(height, n): ((n + 1) << height) - 1 for height, n in places}
    wanted = set(rows.values())
    stored: dict[int, bytes] = dict(connection.execute(_HASHES, {"rows": list(wanted)}).all())
    if len(stored) < len(wanted):
        raise DamagedTreeError
    return {place: stored[row][place[0] * _HASH_BYTES :][:_HASH_BYTES] for place, row in rows.items()}
