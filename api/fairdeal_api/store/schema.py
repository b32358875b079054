"""The store's tables. A change here needs a migration, whose revision joins `VERSIONS`."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

VERSIONS = ("1", "2", "3", "4", "5", "6", "7")

_Id = sa.BigInteger().with_variant(sa.Integer, "sqlite")
_RUNNING = sa.text("due IS NOT NULL")
_UNNOTED = sa.text("noted <> state")
_UNPLACED = sa.text("position IS NULL")
_WITH_REF = sa.text("ref IS NOT NULL")
_LISTED = ("kind", "state", "opened", "id")

metadata = sa.MetaData()

operation = sa.Table(
    "operation",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("first_key", sa.LargeBinary, nullable=False),  # encrypted, so that it shows which secrets fit
    sa.Column("beat", sa.BigInteger, nullable=False),  # when a server last showed that it could write
    sa.Column("name", sa.Text, nullable=False, server_default=""),  # tells it from other stores under the same keys
    sa.Column("epoch", sa.BigInteger, nullable=False, server_default="0"),  # rises at each rollback, and at `freeze`
    sa.Column("lost", sa.BigInteger, nullable=False, server_default="0"),  # time in outages: served time is the rest
    sa.Column("resumed", sa.BigInteger, nullable=False, server_default="0"),  # the served time of the last outage
)

workers = sa.Table(
    "workers",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("beat", sa.BigInteger, nullable=False),
    sa.Column("operator", sa.Text, nullable=False),  # the key that it opens games with
    sa.Column("owed", sa.Text, nullable=False, server_default="{}"),  # JSON: the length of each game that it owes time
)

games = sa.Table(
    "games",
    metadata,
    sa.Column("id", _Id, primary_key=True),
    sa.Column("game", sa.Text, nullable=False, unique=True),
    sa.Column("operator", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("opened", sa.BigInteger, nullable=False),
    sa.Column("ref", sa.Text),
    sa.Column("seeds", sa.LargeBinary, nullable=False),  # encrypted. A deal's come after its pass
    sa.Column("length", sa.Integer, nullable=False),
    sa.Column("seal", sa.Text),  # once nothing more can be added
    sa.Column("timer", sa.Text),
    sa.Column("span", sa.BigInteger),  # the timer's full length
    sa.Column("due", sa.BigInteger, index=True),  # in served time
    sa.Column("request_key", sa.Text, unique=True),  # a hash of the Idempotency-Key
    sa.Column("request_hash", sa.Text),
    sa.Column("epoch", sa.BigInteger, nullable=False, server_default="0"),  # it goes on only in the one it opened in
    sa.Column("noted", sa.Text, nullable=False, server_default=""),  # the state that `results` last saw it in
    sa.Column("kind", sa.Text, nullable=False, server_default="hand"),
    sa.Column("open_table", sa.Boolean, nullable=False, server_default=sa.false()),  # a lobby opened it
    sa.Index("ix_games_unnoted", "opened", sqlite_where=_UNNOTED, postgresql_where=_UNNOTED),
    sa.Index("ix_games_listed", *_LISTED, postgresql_where=sa.text("id > 0")),  # see `listing`
    sa.Index("ix_games_by_ref", "ref", *_LISTED, sqlite_where=_WITH_REF, postgresql_where=_WITH_REF),
    sa.Index("ix_games_epoch", "epoch", sqlite_where=_RUNNING, postgresql_where=_RUNNING),
    sa.Index("ix_games_state", "state", "id"),
    sa.Index("ix_games_unsealed", "id", sqlite_where=sa.text("seal IS NULL"), postgresql_where=sa.text("seal IS NULL")),
)

events = sa.Table(
    "events",
    metadata,
    sa.Column("id", _Id, primary_key=True),  # never reused, so that a watcher can ask what is new
    sa.Column("game_id", _Id, sa.ForeignKey("games.id"), nullable=False),
    sa.Column("n", sa.Integer, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
    sa.UniqueConstraint("game_id", "n"),
    sqlite_autoincrement=True,
)

accounts = sa.Table(
    "accounts",
    metadata,
    sa.Column("game_id", _Id, sa.ForeignKey("games.id"), primary_key=True),
    sa.Column("seat", sa.Integer, primary_key=True),
    sa.Column("account", sa.Text, nullable=False, index=True),
)

refusals = sa.Table(
    "refusals",
    metadata,
    sa.Column("id", _Id, primary_key=True),
    sa.Column("game_id", _Id, sa.ForeignKey("games.id"), nullable=False, index=True),
    sa.Column("seat", sa.Integer, nullable=False),
    sa.Column("round", sa.Integer, nullable=False),
    sa.Column("body", sa.LargeBinary, nullable=False),  # encrypted
)

lobbies = sa.Table(
    "lobbies",
    metadata,
    sa.Column("lobby", sa.Text, primary_key=True),
    sa.Column("request", sa.Text, nullable=False, index=True),  # a hash of the request that opened it
    sa.Column("address", sa.Text, nullable=False),  # a keyed hash of the address that it counts against
    sa.Column("version", sa.BigInteger, nullable=False),
    sa.Column("game", sa.Text),  # its latest
    sa.Column("used", sa.BigInteger),  # in served time, or null while a game is on
    sa.Column("body", sa.Text, nullable=False),  # a `hosting.lobby.Lobby`, as JSON
)

# `store.results` derives the next three tables from those above.

summaries = sa.Table(
    "summaries",
    metadata,
    sa.Column("game_id", _Id, primary_key=True, autoincrement=False),
    sa.Column("closed", sa.BigInteger),  # the time of a closed game's last event
    sa.Column("body", sa.Text, nullable=False),  # names, totals and winners, as JSON
)

terms = sa.Table(
    "terms",
    metadata,
    sa.Column("game_id", _Id, primary_key=True),
    sa.Column("term", sa.BigInteger, primary_key=True),  # a hash of a name, an account or both, and the kind
    sa.Column("ref", sa.BigInteger),  # a hash too
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("opened", sa.BigInteger, nullable=False),
    sa.Index("ix_terms_listed", "term", "state", "opened", "game_id", postgresql_where=sa.text("game_id > 0")),
    sa.Index(
        "ix_terms_by_ref",
        *("term", "ref", "state", "opened", "game_id"),
        sqlite_where=_WITH_REF,
        postgresql_where=_WITH_REF,
    ),
    sqlite_with_rowid=False,
)

entries = sa.Table(
    "entries",
    metadata,
    sa.Column("id", _Id, primary_key=True),
    sa.Column("game_id", _Id, nullable=False),
    sa.Column("state", sa.Text, nullable=False),  # locked, ended, aborted or frozen
    sa.Column("at", sa.BigInteger, nullable=False),
    sa.Column("head", sa.Text, nullable=False),  # the hash of its event, or of a frozen game's last
    sa.Column("position", sa.BigInteger),  # from 1, with no gap, once `store.feed` has placed it
    sa.Column("stamp", sa.Text),  # random, so that a store which went back cannot give the same position and stamp
    sa.Index("ix_entries_once", "game_id", "state", unique=True),
    sa.Index("ix_entries_position", "position", unique=True),
    sa.Index("ix_entries_unplaced", "id", sqlite_where=_UNPLACED, postgresql_where=_UNPLACED),
)

delivery = sa.Table(
    "delivery",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("position", sa.BigInteger, nullable=False),  # of the last entry that the webhook's receiver took
    sa.Column("failures", sa.Integer, nullable=False),  # in a row
    sa.Column("sender", sa.Text, nullable=False),
    sa.Column("until", sa.BigInteger, nullable=False),  # no other sender starts before then
)

ledger = sa.Table(
    "ledger",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("origin", sa.Text, nullable=False),  # empty while the ledger is off
    sa.Column("named", sa.BigInteger, nullable=False),  # when it got that origin. It rises with each new one
    sa.Column("epoch", sa.BigInteger, nullable=False),  # the origin is good only in this one
    sa.Column("size", sa.BigInteger, nullable=False),
    sa.Column("root", sa.LargeBinary, nullable=False),
    sa.Column("position", sa.BigInteger, nullable=False),  # how far it has got in `entries`
    sa.Column("witnesses", sa.Text, nullable=False),  # a `cosignatures.Standing` for each key, as JSON
    sa.Column("asked", sa.BigInteger, nullable=False),  # when they last were, or until when they are being
    sa.Column("expected", sa.BigInteger, nullable=False),  # when they should next be
)

leaves = sa.Table(
    "leaves",
    metadata,
    sa.Column("n", _Id, primary_key=True, autoincrement=False),  # from 0, with no gap
    sa.Column("game", sa.LargeBinary, nullable=False),  # the digest of its id
    sa.Column("is_closing", sa.Boolean, nullable=False),
    sa.Column("entry", sa.LargeBinary, nullable=False),
    sa.Column("hashes", sa.LargeBinary, nullable=False),  # of each full subtree that ends here, the leaf's first
    sa.Index("ix_leaves_once", "game", "is_closing", unique=True),
)


class _Now(FunctionElement[int]):
    type = sa.BigInteger()
    inherit_cache = True


@compiles(_Now, "sqlite")
def _sqlite_now(*_: Any, **__: Any) -> str:
    return "CAST(round((julianday('now') - 2440587.5) * 86400000) AS INTEGER)"


@compiles(_Now, "postgresql")
def _postgresql_now(*_: Any, **__: Any) -> str:
    return "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)"


NOW = _Now()
"""The store's clock in Unix milliseconds, which is the one that every node goes by."""
