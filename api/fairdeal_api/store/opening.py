"""Opening the store with the secrets that belong to it, or refusing to."""

from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa

from fairdeal_api.errors import CommandError
from fairdeal_api.store import upgrading
from fairdeal_api.store.database import Database
from fairdeal_api.store.schema import operation
from fairdeal_api.vault import Vault

_PLACE = "store"


def require_store(database: Database) -> None:
    """For commands that work on a store and must not make one."""
    is_absent = database.is_sqlite and not Path(database.url.database or "").exists()
    if is_absent or not upgrading.version(database):
        raise CommandError(f"there is no store at {database.url.database}: check --data and --database")
    ready(database)


def ready(database: Database) -> None:
    """Upgrade SQLite or an empty database. Other nodes may be using PostgreSQL, so that waits to be asked."""
    if database.is_sqlite or not upgrading.version(database):
        upgrading.upgrade(database)
    elif not upgrading.is_current(database):
        raise CommandError("this store is of an older version: stop every node, then run fairdeal-server migrate")


def owner(database: Database) -> bytes | None:
    """The first public key of the store's operator, encrypted. A store that no server has used has none."""
    with database.reading() as connection:
        first_key: bytes | None = connection.scalar(sa.select(operation.c.first_key))
    return first_key


def claim(database: Database, vault: Vault) -> None:
    """Tie a new store to these secrets, or check that they are an older one's."""
    first = vault.keys.public()[0]
    if not owner(database):
        row = {"id": 1, "first_key": vault.encrypt(first.encode(), _PLACE), "beat": 0}
        with suppress(sa.exc.IntegrityError):  # another node was first
            database.write(lambda connection: connection.execute(sa.insert(operation), row))
    if (stored := vault.decrypt(owner(database) or b"", _PLACE).decode()) != first:
        raise CommandError(f"this store belongs to {stored}, and {vault.folder} holds the keys of {first}")
