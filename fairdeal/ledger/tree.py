"""RFC 6962's Merkle tree: its hashes, and making and checking its two proofs."""

from collections.abc import Callable, Sequence
from hashlib import sha256

Subtrees = Callable[[int, int], bytes]
"""A source of hashes. Given `height` and `n`, it gives the root of the 2**height leaves from n * 2**height on."""


def leaf_hash(leaf: bytes) -> bytes:
    return sha256(b"\x00" + leaf).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\x01" + left + right).digest()


def root_of(hashes: Sequence[bytes]) -> bytes:
    """The root above these hashes, which are of leaves, or of full subtrees of one height."""
    while len(hashes) > 1:
        odd_one = hashes[len(hashes) & ~1 :]
        hashes = [*map(node_hash, hashes[::2], hashes[1::2]), *odd_one]
    return hashes[0] if hashes else sha256().digest()


def subtrees_of(leaf_hashes: Sequence[bytes]) -> Subtrees:
    """The source for a small tree whose leaves' hashes are all at hand."""
    return lambda height, n: root_of(leaf_hashes[n << height : (n + 1) << height])


def root_hash(size: int, subtrees: Subtrees) -> bytes:
    """The root of the first `size` leaves."""
    return _range_hash(0, size, subtrees) if size else root_of([])


def inclusion_proof(index: int, size: int, subtrees: Subtrees) -> list[bytes]:
    """The hashes that link a leaf to the root of the first `size` leaves, from its sibling up."""
    if not 0 <= index < size:
        raise ValueError(f"a tree of {size} leaves has no leaf {index}")
    return [_range_hash(start, end, subtrees) for start, end in _siblings(index, size)]


def is_included(leaf: bytes, index: int, size: int, proof: Sequence[bytes], root: bytes) -> bool:
    """Whether the proof puts the leaf whose hash is `leaf` at `index` of the tree with this size and root."""
    if not 0 <= index < size or any(len(part) != 32 for part in (leaf, *proof)):
        return False
    siblings = _siblings(index, size)
    if len(proof) != len(siblings):
        return False
    for (start, _), sibling in zip(siblings, proof, strict=True):
        leaf = node_hash(sibling, leaf) if start < index else node_hash(leaf, sibling)
    return leaf == root


def consistency_proof(old_size: int, size: int, subtrees: Subtrees) -> list[bytes]:
    """The hashes that show that the tree of `size` leaves begins with that of `old_size`."""
    if not 0 <= old_size <= size:
        raise ValueError(f"a tree of {size} leaves does not begin with one of {old_size}")
    if old_size in (0, size):
        return []
    shared, siblings = _last_shared(old_size, size)
    ranges = [(shared, old_size), *siblings] if shared else siblings
    return [_range_hash(start, end, subtrees) for start, end in ranges]


def is_consistent(old_size: int, old_root: bytes, size: int, root: bytes, proof: Sequence[bytes]) -> bool:
    """Whether the proof shows that the newer tree begins with the older. Every tree begins with the empty one."""
    if not 0 <= old_size <= size or (old_size == 0 and old_root != root_of([])):
        return False
    if old_size in (0, size):
        return not proof and (old_size < size or old_root == root)
    shared, siblings = _last_shared(old_size, size)
    hashes = proof if shared else [old_root, *proof]
    if len(hashes) != 1 + len(siblings) or any(len(part) != 32 for part in hashes):
        return False
    old = new = hashes[0]
    for (start, _), sibling in zip(siblings, hashes[1:], strict=True):
        if start < shared:
            old, new = node_hash(sibling, old), node_hash(sibling, new)
        else:
            new = node_hash(new, sibling)
    return old == old_root and new == root


def _split(start: int, end: int) -> int:
    """Where the node over two or more leaves parts: after the largest power of two that leaves some over."""
    return start + (1 << (end - start - 1).bit_length() - 1)


def _range_hash(start: int, end: int, subtrees: Subtrees) -> bytes:
    if (end - start).bit_count() == 1:
        height = (end - start).bit_length() - 1
        return subtrees(height, start >> height)
    middle = _split(start, end)
    return node_hash(_range_hash(start, middle, subtrees), _range_hash(middle, end, subtrees))


def _siblings(index: int, size: int) -> list[tuple[int, int]]:
    """The range of leaves under each node beside the path from a leaf to the root."""
    start, end, ranges = 0, size, []
    while end - start > 1:
        middle = _split(start, end)
        if index < middle:
            ranges.append((middle, end))
            end = middle
        else:
            ranges.append((start, middle))
            start = middle
    return ranges[::-1]


def _last_shared(old_size: int, size: int) -> tuple[int, list[tuple[int, int]]]:
    """Where the older tree's last full subtree starts, and the siblings from that node to the newer root."""
    width = old_size & -old_size
    return old_size - width, _siblings(old_size - 1, size)[width.bit_length() - 1 :]
