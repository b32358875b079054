"""Games, their events, accounts and refused moves."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

_Id = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "operation",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("first_key", sa.LargeBinary, nullable=False),
        sa.Column("beat", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "games",
        sa.Column("id", _Id, primary_key=True),
        sa.Column("game", sa.Text, nullable=False, unique=True),
        sa.Column("operator", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("opened", sa.BigInteger, nullable=False, index=True),
        sa.Column("ref", sa.Text, index=True),
        sa.Column("seeds", sa.LargeBinary, nullable=False),
        sa.Column("length", sa.Integer, nullable=False),
        sa.Column("seal", sa.Text),
        sa.Column("timer", sa.Text),
        sa.Column("span", sa.BigInteger),
        sa.Column("due", sa.BigInteger, index=True),
        sa.Column("request_key", sa.Text, unique=True),
        sa.Column("request_hash", sa.Text),
    )
    op.create_index("ix_games_state", "games", ["state", "id"])
    unsealed = sa.text("seal IS NULL")
    op.create_index("ix_games_unsealed", "games", ["id"], sqlite_where=unsealed, postgresql_where=unsealed)
    op.create_table(
        "events",
        sa.Column("id", _Id, primary_key=True),
        sa.Column("game_id", _Id, sa.ForeignKey("games.id"), nullable=False),
        sa.Column("n", sa.Integer, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.UniqueConstraint("game_id", "n"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "accounts",
        sa.Column("game_id", _Id, sa.ForeignKey("games.id"), primary_key=True),
        sa.Column("seat", sa.Integer, primary_key=True),
        sa.Column("account", sa.Text, nullable=False, index=True),
    )
    op.create_table(
        "refusals",
        sa.Column("id", _Id, primary_key=True),
        sa.Column("game_id", _Id, sa.ForeignKey("games.id"), nullable=False, index=True),
        sa.Column("seat", sa.Integer, nullable=False),
        sa.Column("round", sa.Integer, nullable=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
    )
