"""Copying games between stores, for a backup or a restore. A copy of an unfinished game is always frozen."""

from collections import Counter
from typing import Any

import sqlalchemy as sa

from fairdeal_api.store.games import freeze
from fairdeal_api.store.schema import accounts, events, games, refusals


def copy_games(source: sa.Connection, target: sa.Connection) -> Counter[str]:
    """Give the target what it lacks, and take nothing from it. Returns how many games now stand in each state."""
    states: Counter[str] = Counter()
    after = 0
    while batch := source.execute(sa.select(games).where(games.c.id > after).order_by(games.c.id).limit(500)).all():
        states.update(_copy_game(source, target, row._asdict()) for row in batch)
        after = batch[-1].id
    return states


def _copy_game(source: sa.Connection, target: sa.Connection, game: dict[str, Any]) -> str:
    source_id, same = game.pop("id"), games.c.game == game["game"]
    held = target.execute(sa.select(games.c.id, games.c.length, games.c.state).where(same)).first()
    if not held:
        if target.scalar(sa.select(games.c.id).where(games.c.request_key == (game["request_key"] or ""))):
            game["request_key"] = None
        target_id = target.execute(sa.insert(games).returning(games.c.id), game).scalar_one()
        for table in (events, accounts, refusals):
            _copy_rows(source, target, sa.select(table).where(table.c.game_id == source_id), table, target_id)
    elif held.length < game["length"] and held.state != "erased":
        newer = sa.select(events).where(events.c.game_id == source_id, events.c.n >= held.length)
        _copy_rows(source, target, newer, events, held.id)
        target.execute(sa.update(games).where(same), game)
    freeze(target, same)
    state: str = target.execute(sa.select(games.c.state).where(same)).scalar_one()
    return state


def _copy_rows(source: sa.Connection, target: sa.Connection, query: Any, table: sa.Table, game_id: int) -> None:
    rows = [row._asdict() | {"game_id": game_id} for row in source.execute(query.order_by(*table.primary_key))]
    for row in rows:
        row.pop("id", None)
    if rows:
        target.execute(sa.insert(table), rows)
