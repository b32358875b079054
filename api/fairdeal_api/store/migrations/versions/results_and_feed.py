"""Each game's summary and search terms, the order of locks and closings, and the webhook's place in it."""

import secrets
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from alembic import op

from fairdeal_api.store import summary

revision = "3"
down_revision = "2"

_Id = sa.BigInteger().with_variant(sa.Integer, "sqlite")
_NEXT_GAMES = sa.text("SELECT id FROM games WHERE id > :after ORDER BY id LIMIT 1000")
_PLACE_ENTRIES = sa.text(
    """INSERT INTO entries (game_id, state, at, head, position, stamp)
    SELECT game_id, state, at, head, row_number() OVER (ORDER BY at, game_id, state <> 'locked'), :stamp
    FROM unplaced"""
)


def upgrade() -> None:
    """Rows go in before their indexes are built, which is many times faster."""
    connection = op.get_bind()
    is_postgresql = connection.dialect.name == "postgresql"
    if is_postgresql:
        op.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        op.execute("SET LOCAL jit = off")  # compiling each batch's query would be most of the time
    _create_tables()
    for index in ("ix_games_opened", "ix_games_ref"):
        op.drop_index(index)
    op.add_column("games", sa.Column("noted", sa.Text, nullable=False, server_default=""))
    if is_postgresql:  # which leaves no dead copy of each row
        op.execute("ALTER TABLE games ALTER noted TYPE text USING state")
    else:
        op.execute("UPDATE games SET noted = state")
    op.execute("INSERT INTO delivery VALUES (1, 0, 0, '', 0)")

    needs_statistics = is_postgresql and connection.scalar(_NEXT_GAMES, {"after": 0})
    if needs_statistics:  # a store fresh from `pg_restore` has none, and each batch would scan all its events
        op.execute("ANALYZE games, events, accounts")
    op.execute("CREATE TABLE unplaced (at BIGINT, game_id BIGINT, state TEXT, head TEXT)")
    ids: Sequence[int] = [0]
    while ids := connection.scalars(_NEXT_GAMES, {"after": ids[-1]}).all():
        derived = summary.derive(connection, ids)
        _load(connection, "summaries", derived.summaries)
        _load(connection, "terms", derived.terms)
        _load(connection, "unplaced", derived.entries)
    connection.execute(_PLACE_ENTRIES, {"stamp": secrets.token_hex(8)})
    op.drop_table("unplaced")

    _create_indexes()
    if needs_statistics:
        op.execute("ANALYZE summaries, terms, entries")


def _create_tables() -> None:
    op.create_table(
        "summaries",
        sa.Column("game_id", _Id, primary_key=True, autoincrement=False),
        sa.Column("closed", sa.BigInteger),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_table(
        "terms",
        sa.Column("game_id", _Id, primary_key=True),
        sa.Column("term", sa.BigInteger, primary_key=True),
        sa.Column("ref", sa.BigInteger),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("opened", sa.BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "entries",
        sa.Column("id", _Id, primary_key=True),
        sa.Column("game_id", _Id, nullable=False),
        sa.Column("kind", sa.Text, nullable=False, server_default="hand"),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("head", sa.Text, nullable=False),
        sa.Column("position", sa.BigInteger),
        sa.Column("stamp", sa.Text),
    )
    op.create_table(
        "delivery",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("position", sa.BigInteger, nullable=False),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("sender", sa.Text, nullable=False),
        sa.Column("until", sa.BigInteger, nullable=False),
    )


def _create_indexes() -> None:
    def only(condition: str) -> dict[str, Any]:
        return {"sqlite_where": sa.text(condition), "postgresql_where": sa.text(condition)}

    with_ref = only("ref IS NOT NULL")
    op.create_index("ix_games_unnoted", "games", ["opened"], **only("noted <> state"))
    op.create_index("ix_games_listed", "games", ["state", "opened", "id"], postgresql_where=sa.text("id > 0"))
    op.create_index("ix_games_by_ref", "games", ["ref", "state", "opened", "id"], **with_ref)
    op.create_index(
        "ix_terms_listed", "terms", ["term", "state", "opened", "game_id"], postgresql_where=sa.text("game_id > 0")
    )
    op.create_index("ix_terms_by_ref", "terms", ["term", "ref", "state", "opened", "game_id"], **with_ref)
    op.create_index("ix_entries_once", "entries", ["game_id", "state"], unique=True)
    op.create_index("ix_entries_position", "entries", ["position"], unique=True)
    op.create_index("ix_entries_unplaced", "entries", ["id"], **only("position IS NULL"))


def _load(connection: sa.Connection, table: str, rows: list[tuple[Any, ...]]) -> None:
    if not rows:
        return
    driver: Any = connection.connection.driver_connection
    if connection.dialect.name == "sqlite":
        driver.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
    else:
        with driver.cursor().copy(f"COPY {table} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
