"""Proofs as text (tlog-proof and tlog-witness), and what a record's `ledger` member proves."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from fairdeal.core import Json
from fairdeal.ledger.checkpoints import MOST_CHARACTERS, Checkpoint, SignedCheckpoint, ledger_id_in, read_checkpoint
from fairdeal.ledger.entries import entries_of
from fairdeal.ledger.lines import BadLedger, base64_of, read_base64, read_hash, read_number
from fairdeal.ledger.tree import is_included, leaf_hash

_HEADER = "c2sp.org/tlog-proof@v1"


class Proof(NamedTuple):
    """That a leaf is at `position` in a checkpoint's tree."""

    position: int
    hashes: Sequence[bytes]
    signed: SignedCheckpoint

    @property
    def text(self) -> str:
        return f"{_HEADER}\nindex {self.position}\n{_hash_lines(self.hashes)}\n{self.signed.note}"

    def proves(self, leaf: bytes) -> bool:
        """Whether the hashes link the leaf to the checkpoint. Who signed that is another check."""
        _, size, root = self.signed.checkpoint
        return is_included(leaf_hash(leaf), self.position, size, self.hashes, root)


def read_proof(text: object) -> Proof:
    """Parse tlog-proof text, or raise `BadLedger`."""
    if type(text) is not str or len(text) > MOST_CHARACTERS:
        raise BadLedger(f"a proof is text of at most {MOST_CHARACTERS:,} characters")
    head, _, note = text.partition("\n\n")
    header, *lines = head.split("\n")
    if lines and lines[0].startswith("extra "):
        read_base64(lines.pop(0).removeprefix("extra "), "a proof's extra data")
    if header != _HEADER or not lines or not lines[0].startswith("index "):
        raise BadLedger(f"a proof starts with {_HEADER} and an index")
    position = read_number(lines[0].removeprefix("index "), "a proof's index")
    return Proof(position, [read_hash(line, "a proof's hash") for line in lines[1:]], read_checkpoint(note))


def witness_request(old_size: int, consistency: Sequence[bytes], signed: SignedCheckpoint) -> bytes:
    """The body of a witness's `add-checkpoint`. `SignedCheckpoint.cosigned` reads the answer."""
    return f"old {old_size}\n{_hash_lines(consistency)}\n{signed.note}".encode()


def _hash_lines(hashes: Iterable[bytes]) -> str:
    return "".join(f"{base64_of(part)}\n" for part in hashes)


class Listing(NamedTuple):
    """The tree that holds a record's entries, and whether each proof has a cosignature of a named witness."""

    checkpoint: Checkpoint
    witnessed: bool
    witnesses: list[str]
    """Those that cosigned any of the proofs."""


def listing_of(
    events: Sequence[Json], ledger: object, keys: Iterable[str] = (), witnesses: Collection[str] = ()
) -> Listing | None:
    """What `ledger`, which may be anything, proves of events that have no fault. None is `unproved`."""
    entries, operator = entries_of(events), events[0]["operator"]
    if not entries or type(ledger) is not dict:
        return None
    trusted = [operator, *keys]
    try:
        proofs = {name: read_proof(ledger.get(name)) for name in entries}
        notes = {proof.signed for proof in proofs.values()}
        cosigners = [note.check(trusted, witnesses).witnesses for note in notes]
    except BadLedger:
        return None
    checkpoint, *others = {note.checkpoint for note in notes}
    if others or not ledger_id_in(checkpoint.origin, operator):
        return None
    if not all(proofs[name].proves(entry.to_bytes()) for name, entry in entries.items()):
        return None
    return Listing(checkpoint, all(cosigners), sorted(set().union(*cosigners)))
