"""Puts everything that the store holds encrypted under the current key, so that it needs no earlier one."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import sqlalchemy as sa

from fairdeal_api.errors import CommandError
from fairdeal_api.store.batches import write_batch
from fairdeal_api.store.database import Database
from fairdeal_api.store.schema import games, operation, refusals
from fairdeal_api.vault import STORE_PLACE, StoreKeys, refusals_place, seeds_place

_ROWS = 200


class Secret(NamedTuple):
    id: int
    stored: bytes
    place: str


def reencrypt(database: Database, keys: StoreKeys) -> Counter[str]:
    """Returns how many secrets were `changed`, and how many are `unreadable`. Those are left as they are."""
    counts: Counter[str] = Counter()
    for column, secrets in _encrypted(database):
        changes = []
        for secret in secrets:
            try:
                if (new := keys.reencrypt(secret.stored, secret.place)) != secret.stored:
                    changes.append({"row": secret.id, "old": secret.stored, "new": new})
            except CommandError:
                counts["unreadable"] += 1
        if changes:
            write_batch(database, partial(_replace, column, changes))
            counts["changed"] += len(changes)
    return counts


def _encrypted(database: Database) -> Iterator[tuple[sa.Column[bytes], Iterable[Secret]]]:
    """Every encrypted column, a few rows at a time."""
    for rows in _pages(database, sa.select(games.c.id, games.c.seeds, games.c.game)):
        yield games.c.seeds, [Secret(row.id, row.seeds, seeds_place(row.game)) for row in rows if row.seeds]
    for rows in _pages(database, sa.select(refusals.c.id, refusals.c.body, games.c.game).join(games)):
        yield refusals.c.body, [Secret(row.id, row.body, refusals_place(row.game)) for row in rows]
    for rows in _pages(database, sa.select(operation.c.id, operation.c.first_key)):
        yield operation.c.first_key, [Secret(row.id, row.first_key, STORE_PLACE) for row in rows]


def _pages(database: Database, query: sa.Select[Any]) -> Iterator[Sequence[Any]]:
    row_id, after = query.selected_columns.id, 0
    while rows := database.read(query.where(row_id > after).order_by(row_id).limit(_ROWS)):
        yield rows
        after = rows[-1].id


def _replace(column: sa.Column[bytes], changes: list[dict[str, Any]], connection: sa.Connection) -> None:
    """Only what is still as it was read, since a game may have been erased meanwhile."""
    unchanged = column.table.c.id == sa.bindparam("row"), column == sa.bindparam("old")
    connection.execute(sa.update(column.table).where(*unchanged).values({column: sa.bindparam("new")}), changes)
