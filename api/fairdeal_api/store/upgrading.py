"""Bringing a store to the version that this server uses."""

from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from fairdeal_api.errors import CommandError
from fairdeal_api.store.database import Database
from fairdeal_api.store.schema import metadata

_ONE_AT_A_TIME = sa.select(sa.func.pg_advisory_xact_lock(8108))


def version(database: Database) -> str | None:
    """None for a database that holds no store."""
    with database.reading() as connection:
        return MigrationContext.configure(connection).get_current_revision()


def is_current(database: Database) -> bool:
    scripts = ScriptDirectory.from_config(_config())
    found = version(database)
    if found and found not in {script.revision for script in scripts.walk_revisions()}:
        raise CommandError("this store was written by a newer fairdeal, or by another program. Nothing was changed")
    return found == scripts.get_current_head()


def upgrade(database: Database) -> None:
    """All of it or none of it, in one transaction."""

    def change(connection: sa.Connection) -> None:
        if not database.is_sqlite:
            connection.execute(_ONE_AT_A_TIME)
        tables = set(sa.inspect(connection).get_table_names())
        if "alembic_version" not in tables and (taken := tables & metadata.tables.keys()):
            raise CommandError(f"this database has a table {min(taken)} of another program's: give fairdeal its own")
        config = _config()
        config.attributes["connection"] = connection
        command.upgrade(config, "head")

    if not is_current(database):
        database.write(change)


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    return config
