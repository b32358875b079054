"""Stores refused moves, to settle disputes. They name live cards, so they are encrypted."""

import json

import sqlalchemy as sa

from fairdeal.core import Json
from fairdeal.hand import SEATS
from fairdeal_api.store.database import Database
from fairdeal_api.store.games import GameRow
from fairdeal_api.store.schema import games, refusals
from fairdeal_api.vault import Vault, refusals_place

MOST_PER_SEAT = 100
_NEWEST_FIRST = sa.select(refusals.c.id).order_by(refusals.c.id.desc())


def keep(database: Database, vault: Vault, row: GameRow, refusal: Json) -> None:
    """Each round has its own allowance, so that refusals in a live round cannot show by pushing out older ones."""
    place = {"game_id": row.id, "seat": refusal["seat"], "round": refusal["round"]}
    body = vault.encrypt(json.dumps(refusal).encode(), refusals_place(row.game))
    surplus = _NEWEST_FIRST.filter_by(**place).offset(MOST_PER_SEAT)
    state = sa.select(games.c.state).where(games.c.id == row.id).with_for_update(read=True)

    def change(connection: sa.Connection) -> None:
        if connection.scalar(state) == "erased":  # since the move was refused
            return
        connection.execute(sa.insert(refusals), {**place, "body": body})
        connection.execute(sa.delete(refusals).where(refusals.c.id.in_(surplus)))

    database.write(change)


def latest(database: Database, vault: Vault, row: GameRow, *, rounds_over: int) -> list[Json]:
    """Each seat's latest refusals from those rounds, oldest first."""
    query = _NEWEST_FIRST.add_columns(refusals.c.body).where(refusals.c.round <= rounds_over).limit(MOST_PER_SEAT)
    found = [tuple(kept) for seat in SEATS for kept in database.read(query.filter_by(game_id=row.id, seat=seat))]
    return [json.loads(vault.decrypt(body, refusals_place(row.game))) for _, body in sorted(found)]
