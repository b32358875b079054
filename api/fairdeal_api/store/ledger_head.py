"""The ledger's one row, as it is read."""

from typing import NamedTuple

import sqlalchemy as sa

from fairdeal.ledger import Checkpoint
from fairdeal_api.store.schema import NOW, entries, ledger, operation

ID_DIGITS = 16


class Head(NamedTuple):
    """The ledger's row, with the store's name, epoch and time, and the feed's last position."""

    origin: str
    named: int
    epoch: int
    size: int
    root: bytes
    position: int
    witnesses: str
    asked: int
    expected: int
    store: str
    store_epoch: int
    now: int
    placed: int

    @property
    def id(self) -> str:
        return self.origin[-ID_DIGITS:]

    @property
    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.origin, self.size, self.root)


_PLACED = sa.select(sa.func.coalesce(sa.func.max(entries.c.position), 0)).scalar_subquery()
HEAD = sa.select(*ledger.c[Head._fields[:-4]], operation.c.name, operation.c.epoch, NOW, _PLACED).join_from(
    ledger, operation, operation.c.id == ledger.c.id
)
