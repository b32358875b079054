"""Reads, appends to, seals and freezes a game. Of two writers who saw the same game, one wins and the other retries."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from fairdeal.core import FORMAT, Json, event_hash, signer_of
from fairdeal_api.errors import CommandError, ProblemError, StoreBusyError
from fairdeal_api.store import LIVE, results
from fairdeal_api.store.database import LOCK_WAIT_MS, Database, run_often
from fairdeal_api.store.outages import SERVED
from fairdeal_api.store.schema import NOW, accounts, events, games, operation
from fairdeal_api.vault import Keyring

TIMER_LOCK_WAIT_MS = 50
"""A timer does not queue behind a move, or it would take the turn of a player whose node hangs."""

Claim = Callable[[sa.Connection], bool]
"""A write that goes with a new game's. If it returns false it has changed nothing, and the game is not stored."""


class GameRow(NamedTuple):
    """A game as the store had it at the store's time `now`. `due` and `resumed` are served time."""

    id: int
    game: str
    kind: str
    operator: str
    state: str
    seeds: bytes
    length: int
    seal: str | None
    timer: str | None
    span: int | None
    due: int | None
    epoch: int
    open_table: bool
    lost: int
    resumed: int
    now: int


class Status(NamedTuple):
    """What a game's row says once new events are in. With no `span` the timer runs on, or there is none."""

    state: str
    timer: str | None
    span: int | None


class Mark(NamedTuple):
    """An epoch, and a length that a game has had in it. A store that lacks them has gone back."""

    epoch: int
    game: str
    length: int


_IS_LIVE = games.c.state.in_([sa.literal_column(f"'{state}'") for state in LIVE])
_STATE = sa.case((_IS_LIVE & (games.c.epoch < operation.c.epoch), "frozen"), else_=games.c.state)
_OWN = [_STATE if name == "state" else games.c[name] for name in GameRow._fields[:-3]]
_ROWS = sa.select(*_OWN, operation.c.lost, operation.c.resumed, NOW).join_from(games, operation, operation.c.id == 1)
_FIND = _ROWS.where(games.c.game == sa.bindparam("game"))
_PAST_DUE = _ROWS.where(games.c.due <= sa.bindparam("served")).order_by(games.c.due)
_IN_PLAY = _ROWS.where(_IS_LIVE, games.c.id > sa.bindparam("after")).order_by(games.c.id)
_BODIES = (
    sa.select(events.c.body)
    .where(events.c.game_id == sa.bindparam("id"), events.c.n.between(sa.bindparam("first"), sa.bindparam("last")))
    .order_by(events.c.n)
)

_marked = games.alias("marked")
HOLDS_MARK = (sa.bindparam("mark_length") == 0) | sa.exists().where(
    _marked.c.game == sa.bindparam("mark_game"),
    (_marked.c.length >= sa.bindparam("mark_length")) | (_marked.c.state == "erased"),
)
_EPOCH, _SERVED = sa.select(operation.c.epoch).scalar_subquery(), sa.select(SERVED).scalar_subquery()
_UNTIMED, _RESUMED = ~sa.bindparam("timed", type_=sa.Boolean), sa.select(operation.c.resumed).scalar_subquery()
_ADVANCE = (
    sa.update(games)
    .where(games.c.game == sa.bindparam("seen_game"), games.c.length == sa.bindparam("seen_length"))
    .where(games.c.state == sa.bindparam("seen_state"))
    .where(games.c.epoch >= _EPOCH, games.c.epoch >= sa.bindparam("mark_epoch"), HOLDS_MARK)
    .where(_UNTIMED | (games.c.due == sa.bindparam("seen_due")) & (sa.bindparam("seen_resumed") == _RESUMED))
    .returning(games.c.id, games.c.timer, games.c.span, games.c.due, NOW)
)
_ADVANCE_AND_RESTART = _ADVANCE.values(due=_SERVED + sa.bindparam("after", type_=sa.BigInteger))
_INSERT_EVENT = sa.insert(events).inline()
_IDS: sa.BindParameter[int] = sa.bindparam("ids", expanding=True)


def find(database: Database, game: str) -> GameRow:
    if not (found := database.read_often(_FIND, game=game)):
        raise no_such_game()
    row = GameRow(*found[0])
    if row.state == "erased":
        raise ProblemError("erased", "this game was erased, at a player's request or for its age")
    return row


def state_now(database: Database, game: str) -> str | None:
    return next((GameRow(*found).state for found in database.read(_FIND, game=game)), None)


def in_play(database: Database, *, after: int) -> list[GameRow]:
    """The unfinished games that were stored after the one with this `id`."""
    return [GameRow(*found) for found in database.read(_IN_PLAY, after=after)]


def past_due(database: Database, served: int) -> list[GameRow]:
    return [GameRow(*found) for found in database.read_often(_PAST_DUE, served=served)]


def changed(database: Database, seen: Sequence[GameRow]) -> set[str]:
    """Those of these games that the store no longer has as they were seen."""
    query = sa.select(games.c.game, games.c.length, games.c.state, games.c.due).where(games.c.id.in_(_IDS))
    stored = set(map(tuple, database.read(query, ids=[row.id for row in seen])))
    return {row.game for row in seen if (row.game, row.length, row.state, row.due) not in stored}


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


def create(
    database: Database,
    new: Sequence[Json],
    status: Status,
    seats: Mapping[int, str],
    claim: Claim | None = None,
    **row: Any,
) -> bool:
    """Store a new game and its `seats`' accounts. False if another game has its `request_key`, or its `claim` fails."""

    def change(connection: sa.Connection) -> bool:
        if claim and not claim(connection):
            return False
        values = {**row, **status._asdict(), "length": len(new), "opened": new[0]["at"]}
        values |= {"epoch": _EPOCH, "due": _SERVED + status.span}
        game_id = connection.execute(sa.insert(games).values(values).returning(games.c.id)).scalar_one()
        for seat, account in seats.items():
            connection.execute(sa.insert(accounts), {"game_id": game_id, "seat": seat, "account": account})
        _insert_events(connection, game_id, new)
        results.fill_in(connection, [game_id])
        return True

    try:
        return database.write(change)
    except sa.exc.IntegrityError:
        return False


def requested(database: Database, request_key: str) -> tuple[str, str | None]:
    """The game that an earlier request with this key made, and that request's hash."""
    [found] = database.read(sa.select(games.c.game, games.c.request_hash).where(games.c.request_key == request_key))
    find(database, found.game)  # which refuses one that has been erased
    return found.game, found.request_hash


def append(
    database: Database, seen: GameRow, new: Sequence[Json], status: Status, mark: Mark, *, timed: bool
) -> GameRow | None:
    """Add events, unless the game has changed since it was `seen`, or the store has gone back behind `mark`.

    A `timed` action also needs the timer to be as it was.
    """
    length = seen.length + len(new)
    values: Json = {"seen_game": seen.game, "seen_length": seen.length, "seen_state": seen.state, "length": length}
    values |= {"mark_epoch": mark.epoch, "mark_game": mark.game, "mark_length": mark.length}
    values |= {"timed": timed, "seen_due": seen.due, "seen_resumed": seen.resumed}
    statement = _ADVANCE
    if status.state != seen.state:
        values["state"] = status.state
    if status.span is not None or status.state not in LIVE:
        values |= {"timer": status.timer, "span": status.span, "after": status.span}
        statement = _ADVANCE_AND_RESTART

    def change(connection: sa.Connection) -> GameRow | None:
        if not (rows := run_often(connection, statement, values)):
            return None
        [(game_id, timer, span, due, now)] = rows
        _insert_events(connection, game_id, new)
        if status.state != seen.state or results.changes_summary(new):
            results.fill_in(connection, [game_id])
        return seen._replace(state=status.state, length=length, timer=timer, span=span, due=due, now=now)

    return database.write(change, lock_wait_ms=TIMER_LOCK_WAIT_MS if timed else LOCK_WAIT_MS)


def restart_timer(database: Database, game: str, length: int) -> bool:
    """Give a game's timer its full length again, unless the game has moved on. False if it is still locked."""
    restart = sa.update(games).filter_by(game=game, length=length).values(due=_SERVED + games.c.span)
    try:
        database.write(lambda connection: connection.execute(restart), lock_wait_ms=TIMER_LOCK_WAIT_MS)
    except StoreBusyError:
        return False
    return True


def keep_seal(database: Database, game_id: int, seal: str) -> None:
    database.write(lambda connection: connection.execute(sa.update(games).where(games.c.id == game_id), {"seal": seal}))


def freeze_games(connection: sa.Connection, *which: sa.ColumnElement[bool]) -> int:
    """Make unfinished games, all or only some, readable and never added to. Returns how many."""
    frozen = {"state": "frozen", "timer": None, "span": None, "due": None}
    return connection.execute(sa.update(games).where(games.c.state.in_(LIVE), *which).values(frozen)).rowcount


def _insert_events(connection: sa.Connection, game_id: int, new: Sequence[Json]) -> None:
    rows = [{"game_id": game_id, "n": event["n"], "body": json.dumps(event, separators=(",", ":"))} for event in new]
    if len(rows) == 1:
        run_often(connection, _INSERT_EVENT, rows[0])
    else:
        connection.execute(_INSERT_EVENT, rows)


def record_of(database: Database, keys: Keyring, row: GameRow) -> str:
    """A game's record so far, as ASCII JSON."""
    stored, seal = sealed_events(database, keys, row, after=-1)
    return f'{{"format":"{FORMAT}","events":{stored},"seal":"{seal}"}}\n'


def sealed_events(database: Database, keys: Keyring, row: GameRow, after: int) -> tuple[str, str]:
    """The events after a position, as a JSON array, and the seal of the game's last."""
    stored = bodies(database, row, min(after + 1, row.length - 1))
    return f"[{','.join(stored if after + 1 < row.length else ())}]", row.seal or _seal(keys, row, stored[-1])


def seeds_revealed(database: Database, row: GameRow) -> int:
    """How many of a game's rounds have nothing left to hide."""
    stored = [json.loads(body) for body in bodies(database, row)]
    return sum(event["type"] == "score" for event in stored) + len(stored[-1].get("seeds", ()))  # an abort has the rest


def seal_closed_games(database: Database, keys: Keyring) -> None:
    """Store the last seal of each game that closed without one, and insist on the key of every game that needs it."""
    for row in map(GameRow._make, database.read(_ROWS.where(games.c.seal.is_(None)))):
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
