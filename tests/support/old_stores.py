"""Empty stores of earlier versions."""

from pathlib import Path

from alembic import command
from alembic.config import Config

from fairdeal_api import store
from fairdeal_api.store.database import Database


def upgrade_to(database: Database, version: str) -> None:
    config = Config()
    config.set_main_option("script_location", str(Path(store.__file__).with_name("migrations")).replace("%", "%%"))

    def change(connection: object) -> None:
        config.attributes["connection"] = connection
        command.upgrade(config, version)

    database.write(change)
