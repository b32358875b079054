"""Proofs that a record is in a ledger of any size, whose other leaves are made up."""

from collections.abc import Iterable, Sequence

from fairdeal import OperatorKey
from fairdeal.core import Json
from fairdeal.ledger import (
    Checkpoint,
    Proof,
    entries_of,
    inclusion_proof,
    leaf_hash,
    origin_of,
    root_hash,
    root_of,
    sign_checkpoint,
)
from tests.support.witness import Cosigner

LEDGER_ID = "0123456789abcdef"


def proofs_of(
    record: Json,
    keys: Iterable[OperatorKey],
    cosigners: Iterable[Cosigner] = (),
    *,
    size: int = 300,
    positions: Sequence[int] = (7, 290),
    origin: str | None = None,
) -> dict[str, Proof]:
    """`positions` are those of the lock's entry and of the closing's."""
    entries = entries_of(record["events"])
    places = dict(zip(entries, positions, strict=False))
    leaves = {places[name]: leaf_hash(entry.to_bytes()) for name, entry in entries.items()}

    def subtree(height: int, n: int) -> bytes:
        if all(position >> height != n for position in leaves):
            return leaf_hash(b"made up %d %d" % (height, n))
        return root_of([subtree(height - 1, 2 * n), subtree(height - 1, 2 * n + 1)]) if height else leaves[n]

    origin = origin or origin_of(record["events"][0]["operator"], LEDGER_ID)
    signed = sign_checkpoint(Checkpoint(origin, size, root_hash(size, subtree)), keys)
    for cosigner in cosigners:
        signed = signed.cosigned(cosigner.cosign(signed.checkpoint.text), cosigner.key)
    return {
        name: Proof(position, inclusion_proof(position, size, subtree), signed) for name, position in places.items()
    }


def texts(proofs: dict[str, Proof]) -> dict[str, str]:
    """A record's `ledger` member."""
    return {name: proof.text for name, proof in proofs.items()}
