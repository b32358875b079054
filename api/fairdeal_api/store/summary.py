"""Works out what listings and the feed say of a game, and the terms that it is found by. Nothing here writes."""

import json
from collections.abc import Container, Iterable, Mapping, Sequence
from hashlib import blake2b
from itertools import product
from typing import Any, NamedTuple

import sqlalchemy as sa

from fairdeal.core import Json, event_hash
from fairdeal.hand import SEATS
from fairdeal.inputs.names import folded
from fairdeal_api.store import LIVE
from fairdeal_api.store.schema import accounts, events, games

_BODY = sa.select(events.c.body).where(events.c.game_id == games.c.id).order_by(events.c.n.desc()).limit(1)
_IDS: sa.BindParameter[Any] = sa.bindparam("ids", expanding=True)
_GAMES = sa.select(
    *(games.c[name] for name in ("id", "state", "opened", "ref")),
    _BODY.scalar_subquery().label("last"),
    _BODY.where(events.c.body.contains('"type":"score"')).scalar_subquery().label("score"),
).where(games.c.id.in_(_IDS))
_SEATING = sa.select(events.c.game_id, events.c.body).where(events.c.game_id.in_(_IDS), events.c.n <= len(SEATS))
_ACCOUNTS = sa.select(accounts.c.game_id, accounts.c.account).where(accounts.c.game_id.in_(_IDS))

COLUMNS = {
    "summaries": ("game_id", "closed", "body"),
    "terms": ("game_id", "term", "ref", "state", "opened"),
    "entries": ("at", "game_id", "state", "head"),
}


class Derived(NamedTuple):
    """Rows for the tables of these names, with the `COLUMNS` above."""

    summaries: list[tuple[Any, ...]]
    terms: list[tuple[Any, ...]]
    entries: list[tuple[Any, ...]]


def derive(connection: sa.Connection, ids: Sequence[int], open_tables: Container[int] = ()) -> Derived:
    """The rows of these games, from at most seven events of each. An erased game has none.

    A migration to version 3 calls this, so it reads no later column: the caller says which games lobbies opened.
    """
    first: dict[int, list[Json]] = {game_id: [] for game_id in ids}
    linked: dict[int, list[str]] = {game_id: [] for game_id in ids}
    for game_id, body in connection.execute(_SEATING, {"ids": ids}).all():
        first[game_id].append(json.loads(body))
    for game_id, account in connection.execute(_ACCOUNTS, {"ids": ids}).all():
        linked[game_id].append(account)
    derived = Derived([], [], [])
    for game in connection.execute(_GAMES, {"ids": ids}).all():
        if game.state != "erased":
            _add(derived, game, first[game.id], linked[game.id], open_table=game.id in open_tables)
    return derived


def _add(derived: Derived, game: Any, first: list[Json], linked: list[str], *, open_table: bool) -> None:
    game_id, state, opened, ref, last, score = game
    last, score = json.loads(last or "{}"), json.loads(score or "{}")
    seated = [event for event in first if event["type"] in ("join", "bot")]
    names = {event["seat"]: event["name"] for event in seated}
    if lock := next((event for event in first if event["type"] == "open" and "seats" in event), None):
        kind, summed = "deal", body("deal") | {"title": lock["rules"]["title"], "seats": len(lock["seats"])}
    else:
        kind, summed = "hand", body("hand", names, score.get("totals"), last.get("winners"))
        lock = max(seated, key=lambda event: event["n"]) if len(seated) == len(SEATS) else None
    closed = None if state in LIVE else last.get("at", opened)
    derived.summaries.append((game_id, closed, json.dumps(summed)))

    ref = None if ref is None else ref_term(ref)
    found_by = _terms(names.values(), linked, open_table=open_table)
    derived.terms.extend((game_id, of_kind(found, kind), ref, state, opened) for found in found_by)

    if lock:
        derived.entries.append((lock["at"], game_id, "locked", event_hash(lock)))
    if closed is not None:
        derived.entries.append((closed, game_id, state, event_hash(last)))


def body(
    kind: str, names: Mapping[int, str] = {}, totals: Sequence[int] | None = (), winners: Sequence[int] | None = ()
) -> Json:
    """A deal's record has no names and no scores, so its lists are empty."""
    seats = SEATS if kind == "hand" else ()
    return {"names": list(map(names.get, seats)), "totals": totals or [0] * len(seats), "winners": winners or []}


def term(name: str | None = None, account: str | None = None, *, open_table: bool = False) -> int:
    """What a search for any of this name, this account and lobbies' games looks up. It is 0 for none."""
    of_name = 0 if name is None else _hash(b"name", folded(name) or name)
    of_account = 0 if account is None else _hash(b"account", account)
    return of_name ^ of_account ^ (_hash(b"open_table", "") if open_table else 0)


def of_kind(term: int, kind: str) -> int:
    """Each kind has its own terms, so that a search for one never reads the other's."""
    return term if kind == "hand" else term ^ _hash(b"kind", kind)


def ref_term(ref: str) -> int:
    return _hash(b"ref", ref)


def _terms(names: Iterable[str], linked: Iterable[str], *, open_table: bool) -> list[int]:
    """Each pair has a term of its own, since two common ones may never meet, and a search would scan for them."""
    of_names, of_accounts = {0, *map(term, names)}, {0, *(term(account=account) for account in linked)}
    of_tables = {0, term(open_table=open_table)}
    return sorted({name ^ account ^ table for name, account, table in product(of_names, of_accounts, of_tables)} - {0})


def _hash(kind: bytes, text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8, person=kind).digest(), signed=True)
