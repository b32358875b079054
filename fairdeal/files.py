"""Writes files so that a crash never leaves half of one."""

import os
from pathlib import Path


def write_new(path: Path, data: bytes, *, mode: int, durable: bool = True) -> None:
    """Write a file that must not exist yet. A write that fails leaves no file."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), mode)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            if durable:
                os.fsync(descriptor)
    except BaseException:
        path.unlink()
        raise


def write_atomically(path: Path, data: bytes, *, mode: int = 0o666, durable: bool = True) -> None:
    """Write or replace a file. Readers see the old bytes or the new, and `durable` ones survive a power cut."""
    draft = path.with_name(f".{path.name[:100]}.{os.urandom(4).hex()}.tmp")
    write_new(draft, data, mode=mode, durable=durable)
    try:
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    if durable:
        sync_folder(path.parent)


def write_private(path: Path, data: bytes) -> None:
    """Atomically and durably write a file for its owner alone, making its folder if need be."""
    make_private(path.parent)
    write_atomically(path, data, mode=0o600)


def make_private(folder: Path) -> None:
    """Make a folder for its owner alone, durably. One that is already there is left as it is."""
    if not folder.is_dir():
        make_private(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
        sync_folder(folder.parent)


def sync_folder(folder: Path) -> None:
    """A new name is durable only once its folder is. Windows cannot open a folder."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
