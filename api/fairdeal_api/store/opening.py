"""Opens the store: migrates it to this server's version, and checks that the data folder's secrets belong to it."""

import secrets
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa

from fairdeal_api.errors import CommandError
from fairdeal_api.store.database import Database
from fairdeal_api.store.schema import NOW, VERSIONS, metadata, operation
from fairdeal_api.vault import STORE_PLACE, Vault

_VERSION = sa.text("SELECT version_num FROM alembic_version")
_ONE_AT_A_TIME = sa.select(sa.func.pg_advisory_xact_lock(8108))


def require_store(database: Database) -> None:
    """For commands that work on a store and must not make one."""
    is_absent = database.is_sqlite and not Path(database.url.database or "").exists()
    if is_absent or not version(database):
        raise CommandError(f"there is no store at {database.url.database}: check --data and --database")
    ready(database)


def ready(database: Database) -> None:
    """Upgrade SQLite or an empty database. Other nodes may be using PostgreSQL, so that waits to be asked."""
    if database.is_sqlite or not version(database):
        upgrade(database)
    elif not _is_current(database):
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
        row = {"id": 1, "first_key": vault.encrypt(first.encode(), STORE_PLACE)}
        insert = sa.insert(operation).values(**row, name=secrets.token_hex(8), epoch=NOW, beat=NOW)
        with suppress(sa.exc.IntegrityError):  # another node was first
            database.write(lambda connection: connection.execute(insert))
    if (stored := vault.decrypt(owner(database) or b"", STORE_PLACE).decode()) != first:
        raise CommandError(f"this store belongs to {stored}, and {vault.folder} holds the keys of {first}")


def version(database: Database) -> str | None:
    """None for a database that holds no store."""
    with database.reading() as connection:
        return connection.scalar(_VERSION) if sa.inspect(connection).has_table("alembic_version") else None


def upgrade(database: Database) -> None:
    """Run the migrations that the store lacks, all in one transaction."""
    if _is_current(database):
        return
    from alembic import command  # only now, since it takes a quarter of a command's start
    from alembic.config import Config

    def change(connection: sa.Connection) -> None:
        if not database.is_sqlite:
            connection.execute(_ONE_AT_A_TIME)
        tables = set(sa.inspect(connection).get_table_names())
        if "alembic_version" not in tables and (taken := tables & metadata.tables.keys()):
            raise CommandError(f"this database has a table {min(taken)} of another program's: give fairdeal its own")
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        command.upgrade(config, "head")

    database.write(change, lock_wait_ms=0)


def _is_current(database: Database) -> bool:
    found = version(database)
    if found and found not in VERSIONS:
        raise CommandError("this store was written by a newer fairdeal, or by another program. Nothing was changed")
    return found == VERSIONS[-1]
