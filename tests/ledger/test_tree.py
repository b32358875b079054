"""The tree against RFC 6962's published vectors, and tiles against the tree."""

import json
from base64 import b64decode
from itertools import pairwise

import pytest

from fairdeal.ledger import (
    BadLedger,
    Edge,
    Entry,
    Tile,
    bundle_bytes,
    consistency_proof,
    inclusion_proof,
    is_consistent,
    is_included,
    leaf_hash,
    read_bundle,
    read_entry,
    read_tile_path,
    root_hash,
    root_of,
    subtrees_of,
    tile_in,
    tiled_subtrees,
)
from tests.support.conformance import VECTORS, needs_vectors

REFERENCE_LEAVES = ("", "00", "10", "2021", "3031", "40414243", "5051525354555657", "606162636465666768696a6b6c6d6e6f")
REFERENCE = subtrees_of([leaf_hash(bytes.fromhex(leaf)) for leaf in REFERENCE_LEAVES])
"""The tree that the vectors' happy paths are of."""


def vectors(name):
    cases = json.loads((VECTORS / "merkle" / name).read_bytes())
    assert len(cases) == 98
    return [(case, [b64decode(part) for part in case["proof"] or ()]) for case in cases]


@needs_vectors
def test_inclusion_proofs_are_judged_and_made_as_in_the_vectors():
    for case, proof in vectors("inclusion.json"):
        index, size, root = case["leafIdx"], case["treeSize"], b64decode(case["root"])
        assert is_included(b64decode(case["leafHash"]), index, size, proof, root) != case["wantErr"], case["source"]
        if case["desc"] == "happy path":
            assert (inclusion_proof(index, size, REFERENCE), root_hash(size, REFERENCE)) == (proof, root)


@needs_vectors
def test_consistency_proofs_are_judged_and_made_as_in_the_vectors():
    for case, proof in vectors("consistency.json"):
        old, new = (case["size1"], b64decode(case["root1"])), (case["size2"], b64decode(case["root2"]))
        # The vectors refuse to start from the empty tree, and tlog-witness must.
        is_good = not case["wantErr"] or case["source"].endswith("/size1-is-zero-and-size2-is-not-zero.json")
        assert is_consistent(*old, *new, proof) == is_good, case["source"]
        if case["desc"] == "happy path":
            assert consistency_proof(old[0], new[0], REFERENCE) == proof


def test_every_proof_of_a_small_tree_holds_for_its_own_place_alone():
    leaves = [leaf_hash(b"%d" % n) for n in range(20)]
    roots = [root_of(leaves[:size]) for size in range(21)]
    for size, root in enumerate(roots):
        for n in range(size):
            proof = inclusion_proof(n, size, subtrees_of(leaves))
            assert [index for index in range(-1, 22) if is_included(leaves[n], index, size, proof, root)] == [n]
        for n in range(size + 1):
            proof = consistency_proof(n, size, subtrees_of(leaves))
            assert [old for old in roots if is_consistent(n, old, size, root, proof)] == [roots[n]]


def test_tiles_grow_across_each_level_and_serve_earlier_trees():
    leaves, stored = [leaf_hash(b"%d" % n) for n in range(70_000)], {}

    def read(tile):
        return stored[tile.level, tile.n]

    sizes = (0, 1, 255, 256, 257, 1000, 65_535, 65_536, 65_537, 70_000)
    roots = {size: root_of(leaves[:size]) for size in sizes}
    for old, size in pairwise(sizes):
        edge = Edge(old, read)
        for tile, data in edge.add(leaves[old:size]).items():
            assert (tile, len(data)) == (tile_in(size, tile.level, tile.n), 32 * tile.width)
            stored[tile.level, tile.n] = data
        assert edge.root() == roots[size]
    widths = [len(stored[place]) // 32 for place in ((0, 273), (1, 1), (2, 0))]
    assert (len(stored), widths) == (277, [112, 17, 1]), "the example in tlog-tiles"
    for old, size in pairwise(sizes):
        subtrees = tiled_subtrees(size, read)
        assert is_included(leaves[old], old, size, inclusion_proof(old, size, subtrees), roots[size])
        assert is_consistent(old, roots[old], size, roots[size], consistency_proof(old, size, subtrees))


def test_a_short_tile_is_refused():
    with pytest.raises(BadLedger, match=r"tile/0/000\.p/3 is cut short"):
        Edge(3, lambda tile: bytes(95))


def test_a_tile_has_one_path():
    assert read_tile_path("tile/0/x001/x234/067") == Tile(0, 1_234_067)
    assert read_tile_path("tile/entries/000.p/255") == Tile(None, 0, 255)
    for wrong in (
        "00/000",
        "64/000",
        "0/0",
        "0/x000/001",
        "0/001/002",
        "0/000.p/0",
        "0/000.p/01",
        "0/000.p/256",
        "0/000\n",
    ):
        assert read_tile_path(f"tile/{wrong}") is None, wrong


def test_a_bundle_is_whole_leaves_and_at_most_a_tile_of_them():
    leaves = [b"", b"a" * 300, b"b"]
    data = bundle_bytes(leaves)
    assert read_bundle(data) == leaves
    for wrong in (data[:-1], data + b"\0", bundle_bytes([b""] * 257)):
        with pytest.raises(BadLedger):
            read_bundle(wrong)


def test_an_entry_has_one_spelling():
    entry = Entry("aborted", "a" * 64, "b" * 64, 2**53 - 1)
    leaf = entry.to_bytes()
    assert read_entry(leaf) == entry
    for wrong in (
        leaf + b"\n",
        leaf.replace(b":", b": "),
        leaf.replace(b"991", b"992"),
        leaf.replace(b"aborted", b"won"),
    ):
        assert read_entry(wrong) is None
