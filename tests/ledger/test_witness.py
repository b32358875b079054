"""The library's requests and cosignatures against the stand-in witness, with which it shares no code."""

import pytest
import urllib3

from fairdeal import OperatorKey
from fairdeal.ledger import (
    BadLedger,
    Checkpoint,
    consistency_proof,
    leaf_hash,
    origin_of,
    read_checkpoint,
    root_of,
    sign_checkpoint,
    subtrees_of,
    witness_request,
)
from tests.support.waiting import in_background, until
from tests.support.witness import Cosigner, Witness

KEY = OperatorKey("tables.example", bytes(32))
ORIGIN = origin_of(KEY.public, "0" * 16)
LEAVES = [leaf_hash(b"%d" % n) for n in range(40)]
FORKED = [leaf_hash(b"another"), *LEAVES[1:]]


@pytest.fixture
def witness():
    with Witness([KEY.public]) as witness:
        yield witness


def signed(size, leaves=LEAVES, key=KEY, origin=ORIGIN):
    return sign_checkpoint(Checkpoint(origin, size, root_of(leaves[:size])), [key])


def request(old, size, leaves=LEAVES, **signing):
    return witness_request(old, consistency_proof(old, size, subtrees_of(leaves)), signed(size, leaves, **signing))


def post(witness, body):
    return urllib3.request("POST", f"{witness.url}/add-checkpoint", body=body, retries=False)


def test_it_cosigns_every_growth_of_a_tree_and_no_fork(witness):
    for size in range(2, len(LEAVES)):
        for old in range(1, size):
            witness.latest[ORIGIN] = old, root_of(LEAVES[:old])
            assert witness.add_checkpoint(request(old, size, FORKED)).status == 422
            assert witness.add_checkpoint(request(old, size)).status == 200


def test_a_cosignature_joins_the_note_once(witness):
    note = signed(5)
    for old in (0, 5):
        note = note.cosigned(Cosigner("other").cosign("x") + post(witness, request(old, 5)).data.decode(), witness.key)
    assert len(note.signatures) == 2
    assert read_checkpoint(note.note).check([KEY.public], [witness.key]) == ([KEY.public], [witness.key])


def test_it_refuses_with_the_statuses_of_the_spec(witness):
    assert post(witness, request(0, 5)).status == 200
    behind = post(witness, request(0, 9))
    assert (behind.status, behind.data, behind.headers["Content-Type"]) == (409, b"5\n", "text/x.tlog.size")
    assert post(witness, request(5, 5, FORKED)).status == 409
    assert post(witness, request(5, 9, origin="elsewhere.example/log")).status == 404
    assert post(witness, request(5, 9, key=OperatorKey(KEY.name, b"1" * 32))).status == 403
    assert post(witness, witness_request(5, [], signed(4))).status == 400
    assert post(witness, b"hello").status == 400
    assert witness.latest == {ORIGIN: (5, root_of(LEAVES[:5]))}


def test_it_can_hang_fail_and_cosign_wrongly(witness):
    witness.mood = "hang"
    hanging = in_background(post, witness, request(0, 5))
    until(lambda: witness.requests)
    assert not hanging.done()
    witness.mood = "fail"
    assert hanging.result().status == post(witness, request(0, 5)).status == 503
    witness.mood = "cosign_wrongly"
    with pytest.raises(BadLedger, match="bad signature"):
        signed(5).cosigned(post(witness, request(0, 5)).data.decode(), witness.key)
    with pytest.raises(BadLedger, match="no cosignature"):
        signed(5).cosigned(Cosigner("other").cosign(signed(5).checkpoint.text), witness.key)
