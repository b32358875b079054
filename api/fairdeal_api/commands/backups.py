"""`backup`, `restore` and `freeze`. A backup is a SQLite file whatever the store is, and holds no key."""

import os
import shutil
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from fairdeal_api.commands import checksum
from fairdeal_api.errors import CommandError, StoreAwayError
from fairdeal_api.settings import Settings
from fairdeal_api.store import games, opening, records, upgrading
from fairdeal_api.store.copying import copy_games
from fairdeal_api.store.database import Database
from fairdeal_api.store.schema import operation
from fairdeal_api.vault import Keyring, Vault


def backup(settings: Settings, file: Path) -> None:
    """The file appears whole or not at all."""
    if os.path.lexists(file):
        raise CommandError(f"{file} is already there: choose another name")
    if not file.parent.is_dir():
        raise CommandError(f"there is no folder {file.parent}")
    with closing(Database.of(settings)) as database, TemporaryDirectory(dir=file.parent) as scratch:
        opening.require_store(database)
        draft = Path(scratch, file.name)
        with closing(Database.at(draft)) as copy, database.snapshot() as source:
            upgrading.upgrade(copy)

            def fill(target: sa.Connection) -> Counter[str]:
                for row in source.execute(sa.select(operation)):
                    target.execute(sa.insert(operation), row._asdict())
                return copy_games(source, target)

            states = copy.write(fill)
            with suppress(CommandError):  # made away from the keys, its frozen games are sealed when it is restored
                records.seal_closed_games(copy, Keyring(Path(settings.data)))
        checksum.stamp(draft)
        draft.rename(file)
    print(f"Backed up {_counted(states)}. The keys are not in it: keep a copy of the data folder's secrets apart.")


def restore(settings: Settings, file: Path) -> None:
    """Adds what the store lacks. Nothing that it holds is lost, and nothing that it has erased comes back."""
    vault = Vault(Path(settings.data))
    with TemporaryDirectory(dir=vault.folder) as scratch:
        draft = shutil.copyfile(file, Path(scratch, "backup"))
        if not checksum.fits(draft):
            raise _damaged(file)
        with closing(Database.at(draft)) as saved, closing(Database.of(settings)) as database:
            _check_backup(saved, file)
            opening.claim(saved, vault)
            opening.ready(database)
            opening.claim(database, vault)
            with saved.snapshot() as source:
                states = database.write(lambda target: copy_games(source, target))
            records.seal_closed_games(database, vault.keys)
    print(f"Restored {_counted(states)}.")


def freeze(settings: Settings) -> None:
    with closing(Database.of(settings)) as database:
        opening.require_store(database)
        print(f"Unfinished games frozen: {database.write(games.freeze)}. They can be read, and never go on.")


def _check_backup(saved: Database, file: Path) -> None:
    try:
        with saved.reading() as connection:
            is_whole = connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
    except StoreAwayError:
        is_whole = False
    if not is_whole or not upgrading.version(saved):
        raise _damaged(file)
    upgrading.upgrade(saved)


def _damaged(file: Path) -> CommandError:
    return CommandError(f"{file} is damaged, cut short, or not a fairdeal backup. Nothing was changed")


def _counted(states: Counter[str]) -> str:
    total = states.total() - states["erased"]
    return f"{total} game{'s' * (total != 1)}, with {states['frozen']} unfinished and so frozen in the copy"
