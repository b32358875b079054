"""The tree as tlog-tiles cuts it up: tiles of hashes, bundles of entries, their paths, and adding to them."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from fairdeal.ledger.lines import BadLedger
from fairdeal.ledger.tree import Subtrees, root_hash, root_of

TILE_HEIGHT = 8
TILE_WIDTH = 2**TILE_HEIGHT
_PATH = re.compile(r"tile/(entries|[0-9]{1,2})/((?:x[0-9]{3}/){0,5}[0-9]{3})(?:\.p/([0-9]{1,3}))?")


class Tile(NamedTuple):
    """The first `width` hashes of a level's tile `n`. With no level, it is that many entries of bundle `n`."""

    level: int | None
    n: int
    width: int = TILE_WIDTH

    @property
    def path(self) -> str:
        """Such as `tile/0/x001/234.p/7`."""
        *upper, last = (group.zfill(3) for group in f"{self.n:,}".split(","))
        number = "".join(f"x{group}/" for group in upper) + last
        partial = f".p/{self.width}" if self.width < TILE_WIDTH else ""
        return f"tile/{'entries' if self.level is None else self.level}/{number}{partial}"


def read_tile_path(path: str) -> Tile | None:
    """The tile that has exactly this path, or None."""
    if not (parts := _PATH.fullmatch(path)):
        return None
    level = None if parts[1] == "entries" else int(parts[1])
    tile = Tile(level, int(re.sub("[x/]", "", parts[2])), int(parts[3] or TILE_WIDTH))
    return tile if tile.path == path and tile.width > 0 and (level or 0) < 64 else None


def tile_in(size: int, level: int | None, n: int) -> Tile:
    """That tile or bundle, as wide as it is in a tree of this size: 0 if the tree does not reach it."""
    in_level = size >> TILE_HEIGHT * (level or 0)
    return Tile(level, n, max(0, min(TILE_WIDTH, in_level - n * TILE_WIDTH)))


def split_hashes(data: bytes) -> list[bytes]:
    """A tile's hashes. `b"".join` is the reverse."""
    return [data[start : start + 32] for start in range(0, len(data), 32)]


def bundle_bytes(leaves: Iterable[bytes]) -> bytes:
    """Leaves as a bundle. Two bundles, joined, are the bundle of both."""
    return b"".join(len(leaf).to_bytes(2) + leaf for leaf in leaves)


def read_bundle(data: bytes) -> list[bytes]:
    """A bundle's leaves. The caller checks that there are as many as it asked for."""
    leaves: list[bytes] = []
    end, last = 0, len(data)
    while end + 2 <= last and len(leaves) < TILE_WIDTH:
        start = end + 2
        end = start + (data[end] << 8 | data[end + 1])
        leaves.append(data[start:end])
    if end != last:
        raise BadLedger("a bundle of entries is cut short, or is too long")
    return leaves


def _hashes_in(tile: Tile, read: Callable[[Tile], bytes]) -> list[bytes]:
    data = read(tile)[: 32 * tile.width] if tile.width else b""
    if len(data) < 32 * tile.width:
        raise BadLedger(f"{tile.path} is cut short")
    return split_hashes(data)


def tiled_subtrees(size: int, read: Callable[[Tile], bytes]) -> Subtrees:
    """The source of hashes for trees of up to `size` leaves, which keeps what it has read and worked out.

    `read` gives a tile's bytes, and may give those of the same tile since grown wider. They are taken on trust.
    """

    @cache
    def hashes(level: int, n: int) -> list[bytes]:
        return _hashes_in(tile_in(size, level, n), read)

    @cache
    def subtree(height: int, n: int) -> bytes:
        if (n + 1) << height > size:
            raise ValueError(f"that subtree is not within the first {size} leaves")
        level, above = divmod(height, TILE_HEIGHT)
        tile, start = divmod(n << above, TILE_WIDTH)
        return root_of(hashes(level, tile)[start : start + (1 << above)])

    return subtree


class Edge:
    """A tree's partial tiles, which are all that it takes to add to it and to know its root."""

    def __init__(self, size: int = 0, read: Callable[[Tile], bytes] = lambda tile: b"") -> None:
        """`read` is as for `tiled_subtrees`, and is asked only for the partial tiles."""
        self.size = size
        self._partial: dict[int | None, list[bytes]] = {}
        for level, shift in enumerate(range(0, size.bit_length(), TILE_HEIGHT)):
            self._partial[level] = _hashes_in(tile_in(size, level, size >> shift + TILE_HEIGHT), read)

    def add(self, leaf_hashes: Sequence[bytes]) -> dict[Tile, bytes]:
        """Add any number of leaves. Gives each tile of hashes that is new or wider, with all of its bytes."""
        changed = {}
        level, new = 0, leaf_hashes
        while new:
            first = self.size >> TILE_HEIGHT * (level + 1)
            row, roots = [*self._partial.get(level, ()), *new], []
            for n, start in enumerate(range(0, len(row), TILE_WIDTH), first):
                hashes = row[start : start + TILE_WIDTH]
                changed[Tile(level, n, len(hashes))] = b"".join(hashes)
                if len(hashes) == TILE_WIDTH:
                    roots.append(root_of(hashes))
            self._partial[level] = row[len(roots) * TILE_WIDTH :]
            level, new = level + 1, roots
        self.size += len(leaf_hashes)
        return changed

    def root(self) -> bytes:
        return root_hash(self.size, tiled_subtrees(self.size, lambda tile: b"".join(self._partial[tile.level])))
