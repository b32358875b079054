"""Signs the ledger's checkpoints, and proves that a game is in it."""

import json
from functools import lru_cache

import sqlalchemy as sa

from fairdeal import OperatorKey
from fairdeal.ledger import (
    Checkpoint,
    Proof,
    SignedCheckpoint,
    Subtrees,
    game_digest,
    inclusion_proof,
    root_hash,
    sign_checkpoint,
)
from fairdeal_api.errors import ProblemError
from fairdeal_api.store import LIVE, cosignatures, leaves
from fairdeal_api.store.ledger import Ledger, NewIdDueError
from fairdeal_api.store.ledger_head import Head
from fairdeal_api.vault import Keyring

_MEMBER = ',"ledger":{'


def signed(checkpoint: Checkpoint, keys: Keyring, cosigned: dict[str, str] | None = None) -> SignedCheckpoint:
    """Only for a tree that `Ledger.reading` has shown to be committed, or for its beginning."""
    if not (at_hand := keys.at_hand()):
        raise ProblemError("key_missing", "this node has none of the operator's secret keys")
    return _signed(checkpoint, tuple(at_hand), tuple((cosigned or {}).items()))


@lru_cache(8)
def _signed(
    checkpoint: Checkpoint, keys: tuple[OperatorKey, ...], cosigned: tuple[tuple[str, str], ...]
) -> SignedCheckpoint:
    note = sign_checkpoint(checkpoint, keys)
    for witness, line in cosigned:
        note = note.cosigned(line, witness)
    return note


def published(connection: sa.Connection, head: Head, keys: Keyring) -> SignedCheckpoint:
    """The newest checkpoint that has a cosignature while any witness answers, or else the newest."""
    size, lines = cosignatures.newest(head)
    if size < head.size and not cosignatures.is_any_answering(head):
        size, lines = head.size, {}
    root = leaves.worked_out(connection, lambda subtrees: _root(head, size, subtrees))
    return signed(Checkpoint(head.origin, size, root), keys, lines)


def proofs(ledger: Ledger, keys: Keyring, game: str, state: str) -> dict[str, str]:
    """A record's `ledger` member. It is empty if there is nothing to prove, or nothing that may be signed."""
    try:
        with ledger.reading() as (connection, head):
            return _proofs(connection, head, keys, game, state) if head else {}
    except (NewIdDueError, leaves.DamagedTreeError, ProblemError):
        return {}


def _proofs(connection: sa.Connection, head: Head, keys: Keyring, game: str, state: str) -> dict[str, str]:
    found = leaves.positions(connection, [game_digest(game)])
    named = {"closed" if is_closing else "locked": n for (_, is_closing), n in sorted(found.items())}
    if state in (*LIVE, "frozen"):  # the record has no closing, whatever has happened since it was read
        named.pop("closed", None)
    if not named:
        return {}
    size, lines = cosignatures.newest(head)
    if size <= max(named.values()):
        size, lines = head.size, {}

    def work(subtrees: Subtrees) -> tuple[bytes, list[list[bytes]]]:
        return _root(head, size, subtrees), [inclusion_proof(n, size, subtrees) for n in named.values()]

    root, paths = leaves.worked_out(connection, work)
    note = signed(Checkpoint(head.origin, size, root), keys, lines)
    return {name: Proof(n, path, note).text for (name, n), path in zip(named.items(), paths, strict=True)}


def _root(head: Head, size: int, subtrees: Subtrees) -> bytes:
    return head.root if size == head.size else root_hash(size, subtrees)


def with_proofs(record: str, found: dict[str, str]) -> str:
    """`record` is as `games.record_of` writes it, and so is the result: ASCII, on one line."""
    return f"{record[:-2]}{_MEMBER}{json.dumps(found, separators=(',', ':'))[1:]}}}\n" if found else record


def without_proofs(record: str) -> str:
    bare, member, _ = record.rpartition(_MEMBER)
    return f"{bare}}}\n" if member else record
