"""Lobbies, and a mark on the games that they open."""

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4"


def upgrade() -> None:
    op.add_column("games", sa.Column("open_table", sa.Boolean, nullable=False, server_default=sa.false()))
    op.create_table(
        "lobbies",
        sa.Column("lobby", sa.Text, primary_key=True),
        sa.Column("request", sa.Text, nullable=False, index=True),
        sa.Column("address", sa.Text, nullable=False),
        sa.Column("version", sa.BigInteger, nullable=False),
        sa.Column("game", sa.Text),
        sa.Column("used", sa.BigInteger),
        sa.Column("body", sa.Text, nullable=False),
    )
