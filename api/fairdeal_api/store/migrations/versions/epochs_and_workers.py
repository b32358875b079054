"""The store's name and epoch, the time that it has lost to outages, and each worker's heartbeat."""

import hashlib

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("operation", sa.Column("name", sa.Text, nullable=False, server_default=""))
    for column in ("epoch", "lost", "resumed"):
        op.add_column("operation", sa.Column(column, sa.BigInteger, nullable=False, server_default="0"))
    op.add_column("games", sa.Column("epoch", sa.BigInteger, nullable=False, server_default="0"))
    running = sa.text("due IS NOT NULL")
    op.create_index("ix_games_epoch", "games", ["epoch"], sqlite_where=running, postgresql_where=running)
    op.create_table(
        "workers",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("beat", sa.BigInteger, nullable=False),
        sa.Column("operator", sa.Text, nullable=False),
    )
    # Not random, so that an older copy of this store gets the same name, and is seen to have gone back.
    if first_key := op.get_bind().scalar(sa.text("SELECT first_key FROM operation")):
        name = hashlib.sha256(first_key).hexdigest()[:16]
        op.get_bind().execute(sa.text("UPDATE operation SET name = :name"), {"name": name})
