"""The games that each worker has failed to serve, so that no other times their players out."""

import sqlalchemy as sa
from alembic import op

revision = "7"
down_revision = "6"


def upgrade() -> None:
    op.add_column("workers", sa.Column("owed", sa.Text, nullable=False, server_default="{}"))
