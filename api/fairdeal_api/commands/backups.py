"""The `backup`, `restore` and `freeze` commands. A backup is a SQLite file whatever the store is, and holds no key."""

import os
import shutil
import sqlite3
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from fairdeal.files import sync_folder
from fairdeal_api.commands.ledger import catch_up, ledger_for, tell_new_origin
from fairdeal_api.errors import CommandError, StoreAwayError
from fairdeal_api.settings import Settings
from fairdeal_api.store import copying, opening, rollbacks
from fairdeal_api.store.database import Database
from fairdeal_api.store.games import freeze_games, seal_closed_games
from fairdeal_api.store.ledger_memory import has_seen_a_ledger
from fairdeal_api.store.reencrypting import reencrypt
from fairdeal_api.vault import RETIRED_FILE, STORE_KEY_FILE, Keyring, StoreKeys, Vault

_CRC_OFFSET, _CRC_BYTES = 60, 4
"""A backup's CRC-32 is kept in `user_version`, the field of SQLite's header that is left to applications."""
_HEADER_BYTES = 100


def backup(settings: Settings, file: Path) -> None:
    """The file appears whole or not at all."""
    _require_new(file)
    with closing(Database.of(settings)) as database, _draft_in(file.parent) as draft:
        opening.require_store(database)
        with _writing(file), closing(Database.at(draft)) as copy:
            opening.upgrade(copy)
        with database.snapshot() as source, _writing(file):
            copying.copy_store(source, draft)
        with _writing(file), closing(Database.at(draft)) as copy:
            copy.write(freeze_games)
            with suppress(CommandError):  # made away from the keys, its frozen games are sealed when it is restored
                seal_closed_games(copy, Keyring(Path(settings.data)))
            states = copying.count_states(copy)
        if draft.with_name(f"{draft.name}-wal").exists():  # SQLite does not say when closing fails to move its log in
            raise CommandError(f"could not make {file}: the disk may be full")
        _write_checksum(draft)
        _require_new(file)
        draft.rename(file)
        sync_folder(file.parent)
    print(f"Backed up {_counted(states)}. The keys are not in it: keep a copy of the data folder's secrets apart.")


def restore(settings: Settings, file: Path) -> None:
    """Adds what the store lacks. Nothing that it holds is lost, and nothing that it has erased comes back."""
    vault = Vault(Path(settings.data))
    with _draft_in(vault.folder) as draft:
        shutil.copyfile(file, draft)
        if not _checksum_fits(draft):
            raise _damaged(file)
        with closing(Database.at(draft)) as saved, closing(Database.of(settings)) as database:
            _check_backup(saved, file)
            with _writing(draft):
                opening.upgrade(saved)
                opening.claim(saved, vault)
                saved.write(freeze_games)
                unreadable = reencrypt(saved, StoreKeys(vault.folder))["unreadable"]
            opening.ready(database)
            opening.claim(database, vault)
            ledger = ledger_for(database, settings)
            ledger.rename()  # first, so that nothing is added under the old id
            try:
                copying.add_ledger(saved, ledger)
                states = copying.add_games(saved, database)
                seal_closed_games(database, vault.keys)
                head = catch_up(ledger)
            except BaseException:
                _warn("The restore is not finished. Each game is there whole or not at all: run it again for the rest.")
                raise
    print(f"Restored {_counted(states)}.")
    if head:
        tell_new_origin(head)
    elif has_seen_a_ledger(vault.folder):
        _warn("These keys have kept a ledger, and this backup has none: run fairdeal-server ledger start.")
    if states["forked"]:
        _warn(
            f"Games with other events in the store than in the backup, left as the store has them: {states['forked']}."
        )
    if unreadable:
        _warn(
            f"No key here opens {unreadable} of the backup's secrets. Their records are whole, but views and refusals "
            f"need the newest {STORE_KEY_FILE}, or {RETIRED_FILE}."
        )


def freeze(settings: Settings) -> None:
    with closing(Database.of(settings)) as database:
        opening.require_store(database)
        frozen = rollbacks.freeze_everything(database, rollbacks.identity(database)[1])
        print(f"Unfinished games frozen: {frozen}. They can be read, and never go on.")
        if opening.owner(database) and (head := ledger_for(database, settings).look()):
            tell_new_origin(head)


def _require_new(file: Path) -> None:
    if os.path.lexists(file):
        raise CommandError(f"{file} is already there: choose another name")
    if not file.parent.is_dir():
        raise CommandError(f"there is no folder {file.parent}")


@contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    with TemporaryDirectory(dir=folder, prefix="fairdeal-draft-") as scratch:
        yield Path(scratch, "backup")


@contextmanager
def _writing(file: Path) -> Iterator[None]:
    """Trouble with this file must not be told as trouble with the store."""
    try:
        yield
    except (StoreAwayError, sqlite3.Error) as error:
        raise CommandError(f"could not make {file}: {error}") from None


def _warn(message: str) -> None:
    print(message, file=sys.stderr)


def _check_backup(saved: Database, file: Path) -> None:
    try:
        with saved.reading() as connection:
            is_whole = connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
    except StoreAwayError:
        is_whole = False
    if not is_whole or not opening.version(saved):
        raise _damaged(file)


def _damaged(file: Path) -> CommandError:
    return CommandError(f"{file} is damaged, cut short, or not a fairdeal backup. Nothing was changed")


def _counted(states: Counter[str]) -> str:
    total = states.total() - states["erased"]
    return f"{total} {'game' if total == 1 else 'games'}, with {states['frozen']} unfinished and so frozen in the copy"


def _write_checksum(path: Path) -> None:
    """SQLite's own check does not look inside values, and a server that sealed a damaged event would accuse itself."""
    with path.open("r+b") as file:
        checksum = _checksum(file)
        file.seek(_CRC_OFFSET)
        file.write(checksum)
        file.flush()
        os.fsync(file.fileno())


def _checksum_fits(path: Path) -> bool:
    """A plain copy of a store has no checksum, and passes."""
    with path.open("rb") as file:
        file.seek(_CRC_OFFSET)
        return file.read(_CRC_BYTES) in (bytes(_CRC_BYTES), _checksum(file))


def _checksum(file: BinaryIO) -> bytes:
    file.seek(_HEADER_BYTES)
    crc = 0
    while block := file.read(1 << 20):
        crc = zlib.crc32(block, crc)
    return crc.to_bytes(_CRC_BYTES, "big")
