"""Lists and counts games. Each combination of filters has an index in the listing's order, so no page scans."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any

import sqlalchemy as sa

from fairdeal.core import Json
from fairdeal.verification import KINDS
from fairdeal_api.errors import ProblemError
from fairdeal_api.store import LIVE, STATES, results, summary
from fairdeal_api.store.database import Database
from fairdeal_api.store.schema import accounts, games, summaries, terms

_NEVER = 2**62
_BOUNDS = ("low_opened", "low_id", "high_opened", "high_id")
_IDS: sa.BindParameter[Any] = sa.bindparam("ids", expanding=True)
_GAMES = sa.select(*games.c["id", "game", "kind", "state", "opened", "ref", "open_table"]).where(games.c.id.in_(_IDS))
_SUMMARIES = sa.select(summaries).where(summaries.c.game_id.in_(_IDS))
_ACCOUNTS = sa.select(accounts).where(accounts.c.game_id.in_(_IDS))
_OPENED = sa.select(games.c.opened).where(games.c.id == sa.bindparam("id"))


@dataclass(frozen=True)
class Filters:
    """`since` and `until` bound the time of opening, in Unix milliseconds. `until` itself is left out."""

    state: str | None = None
    since: int | None = None
    until: int | None = None
    ref: str | None = None
    account: str | None = None
    name: str | None = None
    kind: str = "hand"
    """Or `deal`, or `all`."""
    open_table: bool = False
    """Only the games that lobbies opened."""

    @property
    def term(self) -> int:
        return summary.term(self.name, self.account, open_table=self.open_table)


def page(
    database: Database, filters: Filters, *, after: int, limit: int, order: str = "oldest"
) -> tuple[list[Json], int | None]:
    """The games that follow the one whose id is `after`, or 0, and the next page's `after` if there is such a page.

    `order` is `oldest` or `newest` first, by the time of opening, or `stored`, which goes by id.
    """
    while filters.state and filters.term and results.catch_up(database):
        pass  # a bulk freeze leaves the terms with the state before
    with database.snapshot() as connection:
        ids = _following(connection, filters, after, limit + 1, order)
        listed = rows(connection, ids[:limit])
    return [listed[found] for found in ids[:limit] if found in listed], ids[limit - 1] if len(ids) > limit else None


def rows(connection: sa.Connection, ids: Sequence[int]) -> dict[int, Json]:
    """What the operator is told of each of these games, by id. An erased game is left out."""
    listed: dict[int, Json] = {}
    summed = {game_id: rest for game_id, *rest in connection.execute(_SUMMARIES, {"ids": ids}).all()}
    for game_id, game, kind, state, opened, ref, open_table in connection.execute(_GAMES, {"ids": ids}).all():
        if state != "erased":
            closed, body = summed.get(game_id, (None, None))
            row = {"game": game, "kind": kind, "state": state, "opened": opened, "ref": ref, "accounts": {}}
            row |= {"closed": closed, "open_table": open_table}
            listed[game_id] = row | (json.loads(body) if body else summary.body(kind))
    for game_id, seat, account in sorted(connection.execute(_ACCOUNTS, {"ids": list(listed)}).all()):
        listed[game_id]["accounts"][str(seat)] = account
    return listed


def live_counts(database: Database) -> dict[str, int]:
    query = sa.select(games.c.state, sa.func.count()).where(games.c.state.in_(LIVE)).group_by(games.c.state)
    return dict.fromkeys(LIVE, 0) | dict(database.read(query))


def _following(connection: sa.Connection, filters: Filters, after: int, count: int, order: str) -> list[int]:
    """Reads a short run of an index for each kind and state, and merges the runs."""
    low, high = (filters.since or 0, 0), (_NEVER if filters.until is None else filters.until, 0)
    if after and order != "stored":
        if (opened := connection.scalar(_OPENED, {"id": after})) is None:
            raise ProblemError("cursor_expired", "this store has gone back, or is another: list from the first page")
        low, high = (low, min(high, (opened, after))) if order == "newest" else (max(low, (opened, after)), high)
    term = filters.term
    ref = summary.ref_term(filters.ref) if term and filters.ref else filters.ref
    values = dict(zip(_BOUNDS, (*low, *high), strict=True)) | {"after": after, "ref": ref, "count": count}
    if connection.dialect.name == "postgresql":  # or it may guess that few rows match, and fetch them all to sort
        connection.exec_driver_sql("SET LOCAL enable_sort = off; SET LOCAL jit = off")
    run, states = _run(bool(term), ref is not None, order), [filters.state] if filters.state else STATES
    found: list[tuple[int, ...]] = []
    for kind, state in product(KINDS if filters.kind == "all" else [filters.kind], states):
        which = {"kind": kind, "state": state, "term": summary.of_kind(term, kind)}
        found += map(tuple, connection.execute(run, values | which).all())
    return [key[-1] for key in sorted(found, reverse=order == "newest")[:count]]


@cache
def _run(by_term: bool, by_ref: bool, order: str) -> sa.Executable:
    """The sort keys of the games of one kind and state that match."""
    table, game_id = (terms, terms.c.game_id) if by_term else (games, games.c.id)
    equal = ["state", "term" if by_term else "kind", *["ref"] * by_ref]
    place, bounds = sa.tuple_(table.c.opened, game_id), [sa.bindparam(name, type_=sa.BigInteger) for name in _BOUNDS]
    key = [game_id] if order == "stored" else [table.c.opened, game_id]
    query = sa.select(*key).where(*(table.c[name] == sa.bindparam(name) for name in equal))
    query = query.where(place > sa.tuple_(*bounds[:2]), place < sa.tuple_(*bounds[2:]))
    if order == "stored":
        query = query.where(game_id > sa.bindparam("after"))
    elif not by_ref:  # always true. Its index asks for it, so PostgreSQL cannot scan that one for a common ref
        query = query.where(game_id > sa.literal_column("0"))
    return query.order_by(*(part.desc() if order == "newest" else part for part in key)).limit(sa.bindparam("count"))
