"""The public ledger's formats (docs/ledger.md): entries, the tree, tiles, checkpoints and proofs. No I/O.

Private. The project's programs import from here, and not from the modules beneath.
"""

from fairdeal.ledger.checkpoints import (
    Checkpoint,
    SignedCheckpoint,
    Signers,
    ledger_id_in,
    origin_of,
    read_checkpoint,
    sign_checkpoint,
)
from fairdeal.ledger.entries import Entry, entries_of, entry_for, game_digest, head_digest, lock_position, read_entry
from fairdeal.ledger.lines import BadLedger
from fairdeal.ledger.proofs import Listing, Proof, listing_of, read_proof, witness_request
from fairdeal.ledger.tiles import (
    TILE_WIDTH,
    Edge,
    Tile,
    bundle_bytes,
    read_bundle,
    read_tile_path,
    split_hashes,
    tile_in,
    tiled_subtrees,
)
from fairdeal.ledger.tree import (
    Subtrees,
    consistency_proof,
    inclusion_proof,
    is_consistent,
    is_included,
    leaf_hash,
    root_hash,
    root_of,
    subtrees_of,
)
