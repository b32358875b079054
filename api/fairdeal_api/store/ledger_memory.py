"""The newest checkpoint that a node has seen, in its data folder's `ledger-NAME.seen`, where NAME is the store's."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from fairdeal.files import write_atomically
from fairdeal.ledger import Checkpoint
from fairdeal_api.logs import log_failure

FORMAT = "fairdeal-ledger-seen/1"


class Seen(NamedTuple):
    """In order of age. `named` and `epoch` are those of the ledger's row."""

    named: int
    checkpoint: Checkpoint
    epoch: int


def has_seen_a_ledger(folder: Path) -> bool:
    return any(folder.glob("ledger-*.seen"))


class LedgerMemory:
    """A node's workers and commands share the file, and each also remembers for itself, in case the disk is full."""

    def __init__(self, folder: Path, store: str) -> None:
        self.store, self._path = store, folder / f"ledger-{store}.seen"
        self._own: Seen | None = None
        self._saved: Seen | None = None
        self._can_save = True

    def newest(self) -> Seen | None:
        """Ask before reading the store, or another worker's newer checkpoint would look like a rollback."""
        self._saved = self._read()
        return max(filter(None, (self._own, self._saved)), default=None)

    def keep(self, seen: Seen) -> None:
        """Call it before the checkpoint is signed."""
        self._own = seen = max(seen, self._own or seen)
        if self._saved and self._saved >= seen:
            return
        origin, size, root = seen.checkpoint
        kept = {"format": FORMAT, "origin": origin, "size": size, "root": root.hex()}
        text = json.dumps(kept | {"named": seen.named, "epoch": seen.epoch})
        try:
            if not (saved := self._read()) or saved < seen:
                write_atomically(self._path, text.encode(), mode=0o600, durable=False)
        except OSError as error:
            if self._can_save:
                log_failure("the data folder cannot be written, so the ledger's last checkpoint is not kept", error)
            self._can_save = False
        else:
            self._can_save = True

    def _read(self) -> Seen | None:
        """A file that a power cut has emptied says nothing."""
        with suppress(OSError, ValueError):
            match json.loads(self._path.read_bytes()):
                case {
                    "origin": str(origin),
                    "size": int(size),
                    "root": str(root),
                    "named": int(at),
                    "epoch": int(epoch),
                }:
                    return Seen(at, Checkpoint(origin, size, bytes.fromhex(root)), epoch)
        return None
