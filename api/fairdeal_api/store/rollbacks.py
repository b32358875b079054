"""Noticing that a store has gone back under a running server, as after a restore by the database's own tools."""

import sqlalchemy as sa

from fairdeal_api.logs import log
from fairdeal_api.store.database import Database
from fairdeal_api.store.games import freeze
from fairdeal_api.store.schema import events, games

_NEWEST = sa.select(games.c.game, games.c.length).join(events).order_by(events.c.id.desc()).limit(1)
_HOLDS = sa.select(games.c.id).where(
    games.c.game == sa.bindparam("game"), (games.c.length >= sa.bindparam("length")) | (games.c.state == "erased")
)


class Witness:
    """Remembers the newest event. A store that has gone back has lost that one, whichever others went with it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.newest: tuple[str, int] | None = None
        """A game, and a length that the store has had for it."""

    def check(self) -> bool:
        """Whether the store has gone back since the last check, in which case its games are now frozen."""
        seen = self.newest
        with self._database.reading() as connection:
            newest = connection.execute(_NEWEST).first()
            went_back = bool(seen and not connection.scalar(_HOLDS, {"game": seen[0], "length": seen[1]}))
        if went_back:
            freeze_everything(self._database)
        if self.newest is seen:
            self.newest = (newest.game, newest.length) if newest else None
        return went_back


def freeze_everything(database: Database) -> None:
    """Any game may have lost events that its players hold receipts for, and adding to it would be a second history."""
    log("the store went back, so every unfinished game was frozen", games=database.write(freeze))
