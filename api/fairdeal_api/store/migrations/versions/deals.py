"""Each game's kind, which is `hand` or `deal`, and indexes that list one kind without reading the other."""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.add_column("games", sa.Column("kind", sa.Text, nullable=False, server_default="hand"))
    op.drop_column("entries", "kind")
    for index in ("ix_games_listed", "ix_games_by_ref"):
        op.drop_index(index)
    listed, with_ref = ["kind", "state", "opened", "id"], sa.text("ref IS NOT NULL")
    op.create_index("ix_games_listed", "games", listed, postgresql_where=sa.text("id > 0"))
    op.create_index("ix_games_by_ref", "games", ["ref", *listed], sqlite_where=with_ref, postgresql_where=with_ref)
    if op.get_bind().dialect.name == "postgresql":  # or it would guess that few games are of any one kind
        op.execute("ANALYZE games (kind)")
