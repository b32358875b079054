"""Makes and checks the file that proves that an operator signed two trees under one origin."""

import json
from base64 import b64decode, b64encode
from collections.abc import Sequence

from fairdeal.core import FORMAT, Fault, Json, read_json
from fairdeal.ledger import (
    BadLedger,
    SignedCheckpoint,
    Subtrees,
    consistency_proof,
    is_consistent,
    ledger_id_in,
    read_checkpoint,
    root_hash,
)

LEDGER_FORK_FORMAT = f"{FORMAT} ledger-fork"


def fork_proof(smaller: SignedCheckpoint, larger: SignedCheckpoint, of_larger: Subtrees) -> bytes | None:
    """None if the larger tree begins with the smaller. Of two trees of one size, no hashes are asked for."""
    size, whole = smaller.checkpoint.size, larger.checkpoint.size
    root = larger.checkpoint.root if size == whole else root_hash(size, of_larger)
    if root == smaller.checkpoint.root:
        return None
    document = {
        "format": LEDGER_FORK_FORMAT,
        "checkpoints": [smaller.note, larger.note],
        "root": b64encode(root).decode(),
        "consistency": [b64encode(part).decode() for part in consistency_proof(size, whole, of_larger)],
    }
    return json.dumps(document, indent=1).encode() + b"\n"


def proved_fork(data: bytes, keys: Sequence[str]) -> Json:
    """The finding that the file proves against the holder of these keys, or else `BadLedger`."""
    notes, root, consistency = _read(data)
    signers = [note.check(keys).operators for note in notes]
    smaller, larger = (note.checkpoint for note in notes)
    origin = smaller.origin
    if larger.origin != origin or not all(any(ledger_id_in(origin, key) for key in of_note) for of_note in signers):
        raise BadLedger("its checkpoints are not of one ledger of this operator's")
    if not is_consistent(smaller.size, root, larger.size, larger.root, consistency):
        raise BadLedger("its hashes do not lead to its second checkpoint")
    if root == smaller.root:
        raise BadLedger("its checkpoints agree")
    return {
        "code": "ledger_fork",
        "origin": origin,
        "sizes": [smaller.size, larger.size],
        "operators": sorted({*signers[0], *signers[1]}),
        "message": f"The operator signed two checkpoints of {origin} that cannot both be true: their trees, of sizes "
        f"{smaller.size:,} and {larger.size:,}, do not begin with the same entries.",
    }


def _read(data: bytes) -> tuple[list[SignedCheckpoint], bytes, list[bytes]]:
    try:
        document = read_json(data)
    except Fault:
        document = None
    match document:
        case {"format": name, "checkpoints": [str(), str()] as notes, "root": root, "consistency": [*hashes]} if (
            name == LEDGER_FORK_FORMAT
        ):
            try:
                root, *hashes = (b64decode(text, validate=True) for text in (root, *hashes))
            except (TypeError, ValueError):
                raise BadLedger("one of its hashes is not base64") from None
            return list(map(read_checkpoint, notes)), root, hashes
    raise BadLedger(f'it is not a JSON file of the format "{LEDGER_FORK_FORMAT}"')
