"""Keeps each lobby as one row. Of two writers who saw the same version, one wins and the other looks again."""

from collections.abc import Callable
from typing import NamedTuple

import sqlalchemy as sa

from fairdeal_api.errors import ProblemError
from fairdeal_api.settings import Settings
from fairdeal_api.store import LIVE
from fairdeal_api.store.database import Database
from fairdeal_api.store.outages import SERVED
from fairdeal_api.store.schema import games, lobbies, operation

IDLE_MS = 30 * 60_000
"""A lobby with no game on goes once no guest has asked after it for this long."""

_SERVED = sa.select(SERVED).scalar_subquery()
_GAME_STATE = sa.select(games.c.state).where(games.c.game == lobbies.c.game).scalar_subquery()
_FIND = (
    sa.select(lobbies.c.lobby, lobbies.c.version, lobbies.c.body, _GAME_STATE, SERVED)
    .join_from(lobbies, operation, operation.c.id == 1)
    .where(lobbies.c.lobby == sa.bindparam("lobby"))
)
_IS_OVER = lobbies.c.used.is_(None) & sa.func.coalesce(_GAME_STATE, "").not_in(LIVE)
_IS_IDLE = lobbies.c.used < _SERVED - IDLE_MS
_ONE_AT_A_TIME = sa.select(sa.func.pg_advisory_xact_lock(8111))


class LobbyRow(NamedTuple):
    """A lobby as the store had it at the served time `now`, with the state of its latest game."""

    lobby: str
    version: int
    body: str
    game_state: str | None
    now: int


def find(database: Database, lobby: str) -> LobbyRow:
    if not (found := database.read_often(_FIND, lobby=lobby)):
        raise no_such_lobby()
    return LobbyRow(*found[0])


def no_such_lobby() -> ProblemError:
    return ProblemError("no_such_lobby", "this table has closed, or its link is not whole: open a new one")


def served_now(database: Database) -> int:
    return int(database.read(sa.select(SERVED))[0][0])


def create(database: Database, settings: Settings, is_still_theirs: Callable[[str, str], bool], **row: str) -> str:
    """Returns the id of the new lobby, or of one with no game yet that the same `request` made.

    `is_still_theirs` is given such a lobby's id and body.
    """
    earlier = sa.select(lobbies.c.lobby, lobbies.c.body).filter_by(request=row["request"], game=None)
    counts = sa.select(sa.func.count(), sa.func.count().filter(lobbies.c.address == row["address"]))

    def change(connection: sa.Connection) -> str | ProblemError:
        """A refusal is returned, since raising it would undo the writes that share its commit."""
        if not database.is_sqlite:
            connection.execute(_ONE_AT_A_TIME)
        for lobby, body in connection.execute(earlier).all():
            if is_still_theirs(lobby, body):
                return str(lobby)
        in_all, of_address = connection.execute(counts).one()
        if of_address >= settings.tables_per_address:
            return ProblemError("too_many_tables", "your network has as many tables open as it may: leave one, or wait")
        if in_all >= settings.most_tables:
            return ProblemError("too_many_tables", "this server has as many tables open as it allows: try again later")
        connection.execute(sa.insert(lobbies).values(**row, version=0, used=_SERVED))
        return row["lobby"]

    if isinstance(outcome := database.write(change), ProblemError):
        raise outcome
    return outcome


def replace(seen: LobbyRow, body: str, game_on: str | None, connection: sa.Connection) -> bool:
    """False if the lobby has changed since it was `seen`."""
    use = {"game": game_on, "used": None} if game_on else {"used": _SERVED}
    change = sa.update(lobbies).filter_by(lobby=seen.lobby, version=seen.version)
    return bool(connection.execute(change.values(version=seen.version + 1, body=body, **use)).rowcount)


def delete(seen: LobbyRow, connection: sa.Connection) -> bool:
    """Likewise."""
    return bool(connection.execute(sa.delete(lobbies).filter_by(lobby=seen.lobby, version=seen.version)).rowcount)


def expire(database: Database) -> None:
    """Delete the idle lobbies. Nobody asks after one during its game, so its idle time begins when that closes."""
    if database.read(sa.select(lobbies.c.lobby).where(_IS_OVER | _IS_IDLE).limit(1)):
        database.write_alone(sa.update(lobbies).where(_IS_OVER).values(used=_SERVED))
        database.write_alone(sa.delete(lobbies).where(_IS_IDLE))


def count(database: Database) -> int:
    return int(database.read(sa.select(sa.func.count()).select_from(lobbies))[0][0])
