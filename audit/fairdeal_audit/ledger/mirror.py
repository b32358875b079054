"""The folder that keeps an auditor's copy of a ledger, and of those that it replaced.

`ID.entries` has a ledger's leaves as a bundle does, and only grows. `mirror.json` has the checkpoint that says how many
of them count, so replacing it is the one step that changes the mirror. Leaves past that are an interrupted run's.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from fairdeal.core import FORMAT, Fault, read_json
from fairdeal.files import write_atomically
from fairdeal.ledger import (
    TILE_WIDTH,
    BadLedger,
    Checkpoint,
    Edge,
    SignedCheckpoint,
    Subtrees,
    leaf_hash,
    ledger_id_in,
    read_checkpoint,
    tiled_subtrees,
)
from fairdeal.messages import quoted
from fairdeal_audit.command import CommandError
from fairdeal_audit.progress import progress

MIRROR_FORMAT = f"{FORMAT} mirror"

_STATE_FILE = "mirror.json"
_READ_AT_ONCE = 16 * TILE_WIDTH


@dataclass
class Copy:
    """One origin's tree, as far as it is mirrored."""

    signed: SignedCheckpoint
    lacking: int = 0
    """Once it has been replaced, how many of its entries the next ledger lacked."""

    @property
    def checkpoint(self) -> Checkpoint:
        return self.signed.checkpoint


def read_leaves(file: BinaryIO, count: int) -> list[bytes]:
    """The next leaves: fewer if the file ends."""
    leaves: list[bytes] = []
    while len(leaves) < count and len(prefix := file.read(2)) == 2:
        length = int.from_bytes(prefix)
        if len(leaf := file.read(length)) < length:
            break
        leaves.append(leaf)
    return leaves


class Mirror:
    """`copies` are oldest first, so the last is the current one. `keys` are all that were ever named for it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.keys: list[str] = []
        self.copies: list[Copy] = []
        if (folder / _STATE_FILE).exists():
            try:
                self._load()
            except (BadLedger, Fault):
                raise self.damaged(_STATE_FILE) from None

    def save(self) -> None:
        ledgers = [{"checkpoint": copy.signed.note, "lacking": copy.lacking} for copy in self.copies]
        state = {"format": MIRROR_FORMAT, "keys": self.keys, "ledgers": ledgers}
        write_atomically(self.folder / _STATE_FILE, json.dumps(state, indent=1).encode() + b"\n")

    def entries_path(self, origin: str) -> Path:
        return self.folder / f"{origin[-16:]}.entries"

    def fork_path(self, origin: str) -> Path:
        return self.folder / f"{origin[-16:]}.fork.json"

    def leaves(self, checkpoint: Checkpoint, doing: str) -> Iterator[list[bytes]]:
        """A copy's leaves in batches, under a progress bar. Only `checked_tree` shows that they are the right ones."""
        path, starts = self.entries_path(checkpoint.origin), range(0, checkpoint.size, _READ_AT_ONCE)
        if not starts:
            return
        if not path.is_file():
            raise self.damaged(path.name)
        with path.open("rb") as file, progress(doing, checkpoint.size) as step:
            for start in starts:
                count = min(_READ_AT_ONCE, checkpoint.size - start)
                if len(leaves := read_leaves(file, count)) < count:
                    raise self.damaged(path.name)
                yield leaves
                step(count)

    def checked_tree(self, checkpoint: Checkpoint) -> tuple[Subtrees, int]:
        """Hash a copy again, so that damage here is never blamed on the operator. Gives its hashes and its bytes."""
        edge, length = Edge(), 0
        tiles: dict[tuple[int | None, int], bytes] = {}
        for leaves in self.leaves(checkpoint, "Checking the mirror"):
            tiles |= {tile[:2]: data for tile, data in edge.add(list(map(leaf_hash, leaves))).items()}
            length += 2 * len(leaves) + sum(map(len, leaves))
        if edge.root() != checkpoint.root:
            raise self.damaged(self.entries_path(checkpoint.origin).name)
        return tiled_subtrees(checkpoint.size, lambda tile: tiles[tile[:2]]), length

    def damaged(self, name: str) -> CommandError:
        return CommandError(
            f"the mirror's {quoted(str(self.folder / name))} is damaged, which blames nobody. "
            "Bring the folder back from a backup, or keep it and start another"
        )

    def _load(self) -> None:
        match read_json((self.folder / _STATE_FILE).read_bytes()):
            case {"format": str(name)} if name != MIRROR_FORMAT:
                raise CommandError(f"the mirror has the format {quoted(name[:40])}, which this version cannot read")
            case {"format": _, "keys": [*keys], "ledgers": [*ledgers]} if ledgers and set(map(type, keys)) == {str}:
                self.keys = keys
                self.copies = list(map(self._copy, ledgers))
            case _:
                raise self.damaged(_STATE_FILE)

    def _copy(self, stored: object) -> Copy:
        match stored:
            case {"checkpoint": str(note), "lacking": int(lacking)}:
                signed = read_checkpoint(note)
                if any(ledger_id_in(signed.checkpoint.origin, key) for key in signed.check(self.keys).operators):
                    return Copy(signed, lacking)
        raise self.damaged(_STATE_FILE)


@contextmanager
def held_mirror(folder: Path, *, create: bool = False) -> Iterator[Mirror]:
    """The mirror, for this run alone. The system frees it if the run is killed."""
    if create:
        folder.mkdir(parents=True, exist_ok=True)
    elif not (folder / _STATE_FILE).is_file():
        raise CommandError(f"there is no mirror in {quoted(str(folder))}: fairdeal-audit ledger makes one")
    try:
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise CommandError(f"another run is using the mirror in {quoted(str(folder))}: wait for it to end") from None
    with lock:
        yield Mirror(folder)
