"""`fairdeal-audit ledger` as a whole command, making a mirror of a million entries that are served on loopback."""

import json
import sys
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Result, best_times, ratio, run_for_peak
from tests.support.ledger_operator import KEY, LedgerOperator, honest_leaves

ENTRIES = 1_000_000


def hash_and_parse(leaves: list[bytes]) -> None:
    """With the standard library, from memory: each leaf's hash and JSON, and the hashes above them."""
    hashes = []
    for leaf in leaves:
        hashes.append(sha256(b"\x00" + leaf).digest())
        json.loads(leaf.partition(b"\n")[2].decode())
    while len(hashes) > 1:
        pairs = zip(hashes[::2], hashes[1::2], strict=False)
        hashes = [sha256(b"\x01" + left + right).digest() for left, right in pairs] + hashes[len(hashes) & ~1 :]


def results(entries: int = ENTRIES) -> Iterator[Result]:
    leaves = honest_leaves(entries)
    peaks: list[int] = []

    def mirror() -> None:
        with TemporaryDirectory() as folder:
            command = Path(sys.executable).with_name("fairdeal-audit")
            output, peak = run_for_peak([command, "ledger", operator.url, "--key", KEY.public, "--mirror", folder])
        if f"of size {entries:,}\n".encode() not in output:
            raise SystemExit("the benchmark's ledger was not mirrored")
        peaks.append(peak)

    with LedgerOperator() as operator:
        operator.publish(leaves)
        seconds, bare = best_times(mirror, lambda: hash_and_parse(leaves), repeats=2)
    yield ratio(f"Mirroring {entries:,} entries, against hashing and parsing them", seconds, bare, 5)
    yield Result(f"Memory for mirroring {entries:,} entries", max(peaks) / 1e6, 300, "the command's peak", unit=" MB")
