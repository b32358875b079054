"""The public ledger, which is off until `ledger start`."""

import sqlalchemy as sa
from alembic import op

revision = "6"
down_revision = "5"

_Id = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "ledger",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("named", sa.BigInteger, nullable=False),
        sa.Column("epoch", sa.BigInteger, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("root", sa.LargeBinary, nullable=False),
        sa.Column("position", sa.BigInteger, nullable=False),
        sa.Column("witnesses", sa.Text, nullable=False),
        sa.Column("asked", sa.BigInteger, nullable=False),
        sa.Column("expected", sa.BigInteger, nullable=False),
    )
    op.execute(sa.text("INSERT INTO ledger VALUES (1, '', 0, 0, 0, :root, 0, '{}', 0, 0)").bindparams(root=b""))
    op.create_table(
        "leaves",
        sa.Column("n", _Id, primary_key=True, autoincrement=False),
        sa.Column("game", sa.LargeBinary, nullable=False),
        sa.Column("is_closing", sa.Boolean, nullable=False),
        sa.Column("entry", sa.LargeBinary, nullable=False),
        sa.Column("hashes", sa.LargeBinary, nullable=False),
    )
    op.create_index("ix_leaves_once", "leaves", ["game", "is_closing"], unique=True)
