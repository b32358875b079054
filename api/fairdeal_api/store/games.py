"""Reads, appends to, seals and freezes a game. Of two writers who saw the same game, one wins and the other retries."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from fairdeal.core import FORMAT, Json, event_hash, signer_of
from fairdeal_api.errors import CommandError, ProblemError
from fairdeal_api.store import LIVE, results
from fairdeal_api.store.database import Database
from fairdeal_api.store.schema import NOW, accounts, events, games
from fairdeal_api.vault import Keyring

CHANNEL = "fairdeal_events"


class GameRow(NamedTuple):
    """A game as the store had it at the store's time `now`."""

    id: int
    game: str
    operator: str
    state: str
    seeds: bytes
    length: int
    seal: str | None
    timer: str | None
    due: int | None
    now: int


class Status(NamedTuple):
    """What a game's row says once new events are in. With no `span` the timer runs on, or there is none."""

    state: str
    timer: str | None
    span: int | None


_ROW = (*(games.c[name] for name in GameRow._fields[:-1]), NOW)

_FIND = sa.select(*_ROW).where(games.c.game == sa.bindparam("game"))
_BODIES = (
    sa.select(events.c.body)
    .where(events.c.game_id == sa.bindparam("id"), events.c.n.between(sa.bindparam("first"), sa.bindparam("last")))
    .order_by(events.c.n)
)
_ADVANCE = (
    sa.update(games)
    .where(games.c.id == sa.bindparam("seen_id"), games.c.length == sa.bindparam("seen_length"))
    .where(games.c.state == sa.bindparam("seen_state"))
    .returning(*_ROW)
)
_ADVANCE_AND_RESTART = _ADVANCE.values(due=NOW + sa.bindparam("after", type_=sa.BigInteger))
_INSERT_EVENTS = sa.insert(events)
_NOTIFY = sa.select(sa.func.pg_notify(CHANNEL, sa.bindparam("news")))


def find(database: Database, game: str) -> GameRow:
    if not (found := database.read(_FIND, game=game)):
        raise no_such_game()
    row = GameRow(*found[0])
    if row.state == "erased":
        raise ProblemError("erased", "this game was erased at a player's request")
    return row


def no_such_game() -> ProblemError:
    return ProblemError("no_such_game", "there is no game with this id, which is 64 lower-case hex digits")


def bodies(database: Database, row: GameRow, first: int = 0) -> Sequence[str]:
    """The events from position `first` to the row's last, as ASCII JSON."""
    found = [body for (body,) in database.read(_BODIES, id=row.id, first=first, last=row.length - 1)]
    if len(found) < row.length - first:
        find(database, row.game)  # erased since the row was read, unless the store is damaged
        raise LookupError("the store has lost events")
    return found


def now(database: Database) -> int:
    with database.reading() as connection:
        return connection.execute(sa.select(NOW)).scalar_one()


def create(database: Database, new: Sequence[Json], status: Status, seats: Mapping[int, str], **row: Any) -> bool:
    """Store a new game and its `seats`' accounts. False if another game has its `request_key`."""

    def change(connection: sa.Connection) -> None:
        values = {**row, **status._asdict(), "length": len(new), "opened": new[0]["at"], "due": NOW + status.span}
        game_id = connection.execute(sa.insert(games).values(values).returning(games.c.id)).scalar_one()
        _insert_events(connection, game_id, new)
        for seat, account in seats.items():
            connection.execute(sa.insert(accounts), {"game_id": game_id, "seat": seat, "account": account})

    try:
        database.write(change)
    except sa.exc.IntegrityError:
        return False
    return True


def requested(database: Database, request_key: str) -> tuple[str, str | None]:
    """The game that an earlier request with this key made, and that request's hash."""
    [found] = database.read(sa.select(games.c.game, games.c.request_hash).where(games.c.request_key == request_key))
    find(database, found.game)  # which refuses one that has been erased
    return found.game, found.request_hash


def append(database: Database, seen: GameRow, new: Sequence[Json], status: Status, *, timed: bool) -> GameRow | None:
    """Add events, unless the game has changed since it was `seen` or, for a `timed` action, its timer has."""
    values: Json = {"seen_id": seen.id, "seen_length": seen.length, "seen_state": seen.state}
    values["length"] = seen.length + len(new)
    statement = _ADVANCE
    if status.state != seen.state:
        values["state"] = status.state
    if status.span is not None or status.state not in LIVE:
        values |= {"timer": status.timer, "span": status.span, "after": status.span}
        statement = _ADVANCE_AND_RESTART
    if timed:
        statement = statement.where(games.c.due == seen.due)

    def change(connection: sa.Connection) -> GameRow | None:
        if not (row := connection.execute(statement, values).first()):
            return None
        _insert_events(connection, seen.id, new)
        if not database.is_sqlite:
            connection.execute(_NOTIFY, {"news": f"{seen.game} {row.length}"})
        return GameRow(*row)

    return database.write(change)


def due_games(database: Database, now: int) -> Sequence[str]:
    return [row.game for row in database.read(sa.select(games.c.game).where(games.c.due <= now).order_by(games.c.due))]


def keep_seal(database: Database, game_id: int, seal: str) -> None:
    database.write(lambda connection: connection.execute(sa.update(games).where(games.c.id == game_id), {"seal": seal}))


def freeze_games(connection: sa.Connection, *which: sa.ColumnElement[bool]) -> int:
    """Make unfinished games, all or only some, readable and never added to. Returns how many."""
    frozen = {"state": "frozen", "timer": None, "span": None, "due": None}
    return connection.execute(sa.update(games).where(games.c.state.in_(LIVE), *which).values(frozen)).rowcount


def _insert_events(connection: sa.Connection, game_id: int, new: Sequence[Json]) -> None:
    rows = [{"game_id": game_id, "n": event["n"], "body": json.dumps(event, separators=(",", ":"))} for event in new]
    connection.execute(_INSERT_EVENTS, rows)
    results.note_events(connection, game_id, new)


def record(database: Database, keys: Keyring, game: str) -> str:
    """A game's record so far, as ASCII JSON."""
    row = find(database, game)
    stored = bodies(database, row)
    seal = row.seal or _seal(keys, row, stored[-1])
    return f'{{"format":"{FORMAT}","events":[{",".join(stored)}],"seal":"{seal}"}}\n'


def seeds_revealed(database: Database, row: GameRow) -> int:
    """How many of a game's rounds have nothing left to hide."""
    stored = [json.loads(body) for body in bodies(database, row)]
    return sum(event["type"] == "score" for event in stored) + len(stored[-1].get("seeds", ()))  # an abort has the rest


def seal_closed_games(database: Database, keys: Keyring) -> None:
    """Store the last seal of each game that closed without one, and insist on the key of every game that needs it."""
    for row in map(GameRow._make, database.read(sa.select(*_ROW).where(games.c.seal.is_(None)))):
        if not keys.find(row.operator):
            if row.state == "frozen":  # an old backup can outlive its key, which must not stop the other games
                continue
            raise CommandError(
                f"{keys.folder} lacks the secret key of {row.operator}, which game {row.game} still needs"
            )
        if row.state not in LIVE:
            keep_seal(database, row.id, _seal(keys, row, bodies(database, row, row.length - 1)[0]))


def key_missing(row: GameRow) -> ProblemError:
    if row.seal:
        return ProblemError("key_retired", "this game is over and its key has been retired: its record is still there")
    return ProblemError("key_missing", "this node does not have the game's key yet: try again")


def _seal(keys: Keyring, row: GameRow, last_event: str) -> str:
    if not (key := keys.find(row.operator)):
        raise key_missing(row)
    return signer_of(key).sign("seal", event_hash(json.loads(last_event)))
