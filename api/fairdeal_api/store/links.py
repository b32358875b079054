"""Links the operator's accounts to seats, and unlinks them. No record holds an account, so no proof changes."""

import json
from collections.abc import Iterable, Mapping, Sequence

import sqlalchemy as sa

from fairdeal.core import Json
from fairdeal.hand import SEATS
from fairdeal_api.errors import ProblemError
from fairdeal_api.store import listing, results
from fairdeal_api.store.database import Database
from fairdeal_api.store.games import bodies, find, no_such_game
from fairdeal_api.store.schema import accounts, games, terms


def check_seats(named: Iterable[int], seats: int) -> None:
    if (seat := max(named, default=0)) >= seats:
        raise ProblemError("malformed_event", f"accounts.{seat}: this table's seats are 0 to {seats - 1}")


def set_accounts(database: Database, game: str, changes: Mapping[int, str | None]) -> Json:
    """Give these seats these accounts, or none. Returns the game's row of a listing."""
    row = find(database, game)
    game_id, opening = row.id, json.loads(bodies(database, row._replace(length=1))[0])
    check_seats(changes, len(opening.get("seats", SEATS)))

    def change(connection: sa.Connection) -> Json | None:
        if not _lock(connection, games.c.id == game_id, games.c.game == game, games.c.state != "erased"):
            return None
        connection.execute(sa.delete(accounts).where(accounts.c.game_id == game_id, accounts.c.seat.in_(changes)))
        for seat, account in changes.items():
            if account is not None:
                connection.execute(sa.insert(accounts), {"game_id": game_id, "seat": seat, "account": account})
        _renew_terms(connection, [game_id])
        return listing.rows(connection, [game_id])[game_id]

    if not (listed := database.write(change)):
        find(database, game)  # which says that it has just been erased
        raise no_such_game()
    return listed


def unlink(database: Database, account: str) -> None:
    """A few games at a time, so that no move waits long. If it is cut short, it can be repeated."""
    is_linked = accounts.c.account == account

    def change(connection: sa.Connection) -> bool:
        found = connection.scalars(sa.select(accounts.c.game_id).where(is_linked).limit(results.BATCH)).all()
        ids = _lock(connection, games.c.id.in_(found))
        connection.execute(sa.delete(accounts).where(is_linked, accounts.c.game_id.in_(ids)))
        _renew_terms(connection, ids)
        return bool(ids)

    while database.write(change):
        pass


def _lock(connection: sa.Connection, *which: sa.ColumnElement[bool]) -> Sequence[int]:
    query = sa.select(games.c.id).where(*which).order_by(games.c.id).with_for_update(key_share=True)
    return connection.scalars(query).all()


def _renew_terms(connection: sa.Connection, ids: Sequence[int]) -> None:
    connection.execute(sa.delete(terms).where(terms.c.game_id.in_(ids)))
    results.fill_in(connection, ids)
