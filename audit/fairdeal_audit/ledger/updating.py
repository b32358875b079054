"""Holds a server's checkpoint against the mirror, fetches what is new, and works out the findings and warnings."""

import os
from pathlib import Path
from typing import BinaryIO, NamedTuple

from fairdeal import ServiceError
from fairdeal.core import Json
from fairdeal.files import sync_folder, write_atomically
from fairdeal.ledger import (
    TILE_WIDTH,
    BadLedger,
    SignedCheckpoint,
    Subtrees,
    Tile,
    bundle_bytes,
    leaf_hash,
    root_of,
    subtrees_of,
)
from fairdeal.messages import quoted
from fairdeal_audit.command import CommandError
from fairdeal_audit.ledger.fork_proof import fork_proof, proved_fork
from fairdeal_audit.ledger.mirror import Copy, Mirror, read_leaves
from fairdeal_audit.ledger.served import ServedLedger, ServedTree
from fairdeal_audit.ledger.tally import Tally, by_day
from fairdeal_audit.progress import progress
from fairdeal_audit.tables import Days, totals


class Audit(NamedTuple):
    """`result` is the JSON. `witnesses` are the named ones that cosigned, and `earlier` the replaced ledgers."""

    result: Json
    days: Days
    witnesses: list[str]
    earlier: list[Copy]


def update(mirror: Mirror, served: ServedLedger, keys: list[str], witnesses: list[str]) -> Audit:
    """Raises `BadLedger` for what blames nobody. The mirror is saved last, so that a stopped run loses no warning."""
    signed, signers = served.checkpoint(keys, witnesses)
    before = mirror.copies[-1] if mirror.copies else None
    if before and before.checkpoint.origin != signed.checkpoint.origin and not set(keys) & set(mirror.keys):
        raise CommandError(
            f"the mirror is of {quoted(before.checkpoint.origin)}, under other keys. Use another folder, or if this "
            "is the same operator, name its earlier key too"
        )
    mirror.keys = sorted({*mirror.keys, *keys})
    try:
        warnings = _take(mirror, served, signed)
    except ServiceError as error:
        raise CommandError(f"a tile could not be fetched: {error}. Run the same command to go on") from None
    *earlier, current = mirror.copies
    if before and before.checkpoint.origin != current.checkpoint.origin:
        warnings.append(_restarted(mirror, before, current))
    if witnesses and not signers.witnesses:
        warnings.append({"code": "unwitnessed", "message": "No named witness has cosigned the server's checkpoint."})
    tally = Tally()
    for leaves in mirror.leaves(current.checkpoint, "Counting"):
        tally.add(leaves)
    days, findings = by_day(tally.tables()), kept_forks(mirror) + tally.findings()
    mirror.save()
    origin, size, _ = current.checkpoint
    result = {"origin": origin, "size": size, **totals(days.values()), "findings": findings, "warnings": warnings}
    return Audit(result, days, signers.witnesses if signed is current.signed else [], earlier)


def kept_forks(mirror: Mirror) -> list[Json]:
    """A fork stays a finding, whichever side the server shows later."""
    findings = []
    for copy in mirror.copies:
        if (path := mirror.fork_path(copy.checkpoint.origin)).exists():
            try:
                findings.append(proved_fork(path.read_bytes(), mirror.keys) | {"proof": str(path)})
            except BadLedger:
                raise mirror.damaged(path.name) from None
    return findings


def _take(mirror: Mirror, served: ServedLedger, signed: SignedCheckpoint) -> list[Json]:
    """Make the checkpoint the mirror's current one, unless it is a fork or is stale. Gives the warning for that."""
    origin, size, _ = signed.checkpoint
    copy = next((copy for copy in mirror.copies if copy.checkpoint.origin == origin), None)
    if not copy and any(
        mirror.entries_path(other.checkpoint.origin) == mirror.entries_path(origin) for other in mirror.copies
    ):
        raise BadLedger(f"the server's ledger {quoted(origin)} has the id of another that is in this mirror")
    if mirror.copies and copy is not mirror.copies[-1]:
        mirror.checked_tree(mirror.copies[-1].checkpoint)  # which is about to be counted, or compared
    kept = copy.checkpoint.size if copy else 0
    subtrees, length = mirror.checked_tree(copy.checkpoint) if copy else (subtrees_of([]), 0)
    if copy and size <= kept:
        if _is_fork(mirror, signed, copy.signed, subtrees):
            return []
        if copy is not mirror.copies[-1]:
            return [{"code": "stale", "message": f"The server shows {origin}, which a later ledger has replaced."}]
        if size < kept:
            message = f"The server's checkpoint has size {size:,}, and the mirror's {kept:,}. The two agree so far."
            return [{"code": "stale", "message": message}]
    elif size:
        tree = ServedTree(served, signed.checkpoint)
        if copy and _is_fork(mirror, copy.signed, signed, tree.subtrees):
            return []
        _fetch(tree, mirror.entries_path(origin), kept, subtrees, length)
    mirror.copies = [*(other for other in mirror.copies if other is not copy), Copy(signed)]
    return []


def _is_fork(mirror: Mirror, smaller: SignedCheckpoint, larger: SignedCheckpoint, of_larger: Subtrees) -> bool:
    """Keeps the first proof for each origin, after the keys that check it."""
    proof, path = fork_proof(smaller, larger, of_larger), mirror.fork_path(smaller.checkpoint.origin)
    if proof and not path.exists():
        mirror.save()
        write_atomically(path, proof)
    return proof is not None


def _fetch(tree: ServedTree, path: Path, kept: int, subtrees: Subtrees, length: int) -> None:
    """Add to a file whose first `length` bytes are `kept` leaves. Only a bad tile takes back what was added."""
    try:
        with path.open("a+b") as file, progress("Fetching", tree.size - kept) as step:
            file.seek(length)
            size = _resume(tree, file, kept, subtrees)
            step(size - kept)
            for leaves in tree.bundles(range(size // TILE_WIDTH, -(-tree.size // TILE_WIDTH))):
                new = leaves[size % TILE_WIDTH :]
                file.write(bundle_bytes(new))
                file.flush()
                size += len(new)
                step(len(new))
            os.fsync(file.fileno())
    except BadLedger:
        os.truncate(path, length)
        if not length:
            path.unlink()
        raise
    sync_folder(path.parent)


def _resume(tree: ServedTree, file: BinaryIO, size: int, subtrees: Subtrees) -> int:
    """Keep the full bundles that an interrupted run left, while they are this tree's. Gives the leaves now there."""
    end, hashes = file.tell(), [subtrees(0, n) for n in range(size - size % TILE_WIDTH, size)]
    for n in range(size // TILE_WIDTH, tree.size // TILE_WIDTH):
        hashes += map(leaf_hash, read_leaves(file, TILE_WIDTH - len(hashes)))
        if len(hashes) < TILE_WIDTH or root_of(hashes) != tree.root_above(Tile(0, n)):
            break
        end, size, hashes = file.tell(), (n + 1) * TILE_WIDTH, []
    file.seek(end)
    file.truncate()
    return size


def _restarted(mirror: Mirror, old: Copy, new: Copy) -> Json:
    lacking = {leaf_hash(leaf) for leaves in mirror.leaves(old.checkpoint, "Reading the old ledger") for leaf in leaves}
    for leaves in mirror.leaves(new.checkpoint, "Comparing"):
        lacking.difference_update(map(leaf_hash, leaves))
    old.lacking = len(lacking)
    lost = f"lacks {old.lacking:,} of" if lacking else "has all of"
    return {
        "code": "restarted",
        "previous": old.checkpoint.origin,
        "lacking": old.lacking,
        "message": f"The ledger has a new origin, in place of {old.checkpoint.origin}. It {lost} the entries that "
        f"were mirrored from that one ({old.checkpoint.size:,} in all).",
    }
