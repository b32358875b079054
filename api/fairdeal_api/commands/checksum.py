"""A backup's CRC-32, kept in the field of SQLite's header that is left to applications (`user_version`).

SQLite's own check does not look inside values, and a server that sealed a damaged event would accuse itself.
"""

import os
import zlib
from pathlib import Path
from typing import BinaryIO

_OFFSET, _SIZE = 60, 4
_HEADER = 100


def stamp(path: Path) -> None:
    with path.open("r+b") as file:
        checksum = _checksum(file)
        file.seek(_OFFSET)
        file.write(checksum)
        file.flush()
        os.fsync(file.fileno())


def fits(path: Path) -> bool:
    """A plain copy of a store has no checksum, and passes."""
    with path.open("rb") as file:
        file.seek(_OFFSET)
        return file.read(_SIZE) in (bytes(_SIZE), _checksum(file))


def _checksum(file: BinaryIO) -> bytes:
    file.seek(_HEADER)
    crc = 0
    while block := file.read(1 << 20):
        crc = zlib.crc32(block, crc)
    return crc.to_bytes(_SIZE, "big")
