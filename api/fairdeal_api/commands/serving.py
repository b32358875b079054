"""The `run` and `migrate` commands."""

import errno
import fcntl
import os
import socket
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import NoReturn

from fairdeal.messages import safe
from fairdeal.operator_secrets import PUBLIC_FILE
from fairdeal_api.errors import CommandError
from fairdeal_api.hosting import webhook_setup, witness_setup
from fairdeal_api.settings import Settings
from fairdeal_api.store import games, ledger, opening, rollbacks
from fairdeal_api.store.database import Database
from fairdeal_api.vault import STORE_KEY_FILE, TOKEN_FILE, Vault, make_missing_secrets

PORT_PATIENCE_SECONDS = 5


def run(settings: Settings) -> NoReturn:
    """Make ready whatever is missing, then become gunicorn in a clean interpreter."""
    witness_setup.witnesses_in(settings)
    _check_address(settings)
    folder = Path(settings.data)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        folder.chmod(0o700)
    fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_EX)  # for nodes that start together; exec lets go of it
    with closing(Database.of(settings)) as database:
        key = _prepare(database, folder, settings)
        has_ledger = ledger.is_on(database)
    print(f"Serving on http://{safe(settings.address)}")
    if settings.witness and not has_ledger:
        print("Note: witnesses are sent nothing until fairdeal-server ledger start.")
    print(f"Operator's key: {key}\nOperator's token: in {safe(str(folder / TOKEN_FILE))}", flush=True)
    os.execve(
        sys.executable, [sys.executable, "-P", "-m", "fairdeal_api.master"], {**os.environ, **settings.variables()}
    )


def migrate(settings: Settings) -> None:
    if not settings.database and not Path(settings.data).is_dir():
        raise CommandError(f"there is no folder {settings.data}: check --data")
    with closing(Database.of(settings)) as database:
        opening.upgrade(database)
        print(f"The store is at version {opening.version(database)}, the current one.")


def _prepare(database: Database, folder: Path, settings: Settings) -> str:
    name = settings.name
    _check_store_is_the_folders(database, folder, is_named=bool(settings.database))
    opening.ready(database)
    if opening.owner(database) and not all((folder / file).exists() for file in (STORE_KEY_FILE, PUBLIC_FILE)):
        raise CommandError(f"this store has keys, and {folder} does not hold them: copy in its data folder's secrets")
    make_missing_secrets(folder, name)
    vault = Vault(folder)
    key = vault.keys.current()
    if name and name != key.name:
        raise CommandError(f"the operator's name is fixed as {key.name}, so leave out --name")
    vault.token()
    if settings.webhook:
        webhook_setup.prepare(settings)
    opening.claim(database, vault)
    games.seal_closed_games(database, vault.keys)
    return key.public


def _check_store_is_the_folders(database: Database, folder: Path, *, is_named: bool) -> None:
    """Keys that have served a store do not start a new one, or go back to an old file, by a slip of an option."""
    served, has_file = rollbacks.remembered(folder), Path(database.url.database or "").exists()
    where = f"{database.url.database}"
    if (database.is_sqlite and not has_file) or not opening.version(database) or not opening.owner(database):
        if served:
            raise CommandError(
                f"the keys in {folder} have served a store, and there is none at {where}: check --database, or restore "
                f"a backup. To begin a new store under these keys, first delete {folder / 'store-*.seen'}"
            )
        if not is_named and not has_file and (folder / STORE_KEY_FILE).exists():  # as folders from before that file are
            raise CommandError(
                f"{folder} has the secrets of a store, and there is none at {where}: give --database, or restore a "
                "backup. To begin a new store under these keys, first run fairdeal-server migrate"
            )
    elif not is_named:
        opening.ready(database)
        name, epoch = rollbacks.identity(database)
        for other, memory in served.items():
            if other != name and memory.is_elsewhere and memory.mark.epoch >= epoch:
                raise CommandError(
                    f"{folder} has since served a store elsewhere: give its --database. "
                    f"To go back to {where}, first delete {memory.path}"
                )


def _check_address(settings: Settings) -> None:
    """Say plainly what gunicorn would only log. Like it, wait a little for a port that a last run still holds."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        address = socket.getaddrinfo(settings.host, settings.port, family)[0][4]
    except (OSError, UnicodeError):
        raise CommandError(f"--host {settings.host} is not an address or a name that this machine knows") from None
    until = time.monotonic() + PORT_PATIENCE_SECONDS
    while True:
        try:
            with socket.socket(family) as probe:
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                return probe.bind(address)
        except OSError as error:
            if error.errno != errno.EADDRINUSE or time.monotonic() > until:
                where = f"{settings.host}, port {settings.port}"
                raise CommandError(f"cannot listen on {where}: {error.strerror}") from None
        time.sleep(0.1)
