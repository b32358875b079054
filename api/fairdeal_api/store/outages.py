"""Finds the time that players lost: to an outage, to a jump of the clock, or to a worker that went silent.

Timers run on served time, which is the store's clock less every outage. So an outage changes one row, and no game's.
"""

import json
import secrets
from collections.abc import Mapping
from typing import NamedTuple

import sqlalchemy as sa

from fairdeal_api.store.database import Database
from fairdeal_api.store.schema import NOW, operation, workers

BEAT_MS = 1000
OUTAGE_MS = 3000
"""A longer gap between beats, or a step back, is an outage or a jump of the clock."""

_LATEST = operation.c.beat + OUTAGE_MS
SERVED = sa.case((operation.c.beat > NOW, operation.c.beat), (_LATEST < NOW, _LATEST), else_=NOW) - operation.c.lost
"""It keeps near the last beat, so a timer that is set before a jump has been noticed is still right."""

_READ = sa.select(operation.c.beat, operation.c.lost, operation.c.resumed, NOW)
_OTHERS = sa.select(workers.c.beat, workers.c.operator, workers.c.owed).where(workers.c.name != sa.bindparam("own"))


class Beat(NamedTuple):
    """What a heartbeat found. The times are served time."""

    now: int
    everyone: int
    """Every worker was still serving at this time."""
    resumed: int
    operators: set[str]
    """The keys that the other workers open games with."""
    owed: set[tuple[str, int]]
    """The games, each with its length, whose player another worker had yet to serve when it last showed itself."""


class Heartbeat:
    """One worker's. Each of its writes is one statement, so that a worker which is paused holds no lock."""

    def __init__(self, database: Database, *owed: Mapping[str, int]) -> None:
        """`owed` are the worker's own lists of games, by their lengths, which each beat shows as they then stand."""
        self._database, self._name, self._owed = database, secrets.token_hex(8), owed
        self._own_beat, self._shown = 0, {"operator": "", "owed": "{}"}
        self.failures = -1
        """The store's failures as of the last beat. A worker that starts follows an outage, perhaps a short one."""

    def beat(self, operator: str) -> tuple[Beat, bool]:
        """Also returns whether it has recorded an outage, after which every running turn starts again."""
        database = self._database
        while True:
            failures, others = database.failures, database.read(_OTHERS, own=self._name)
            [(last, lost_before, resumed, now)] = database.read(_READ)
            is_gap = not 0 <= now - last <= OUTAGE_MS
            present = [other for other in others if abs(now - other.beat) <= OUTAGE_MS]
            is_outage = is_gap or len(present) < len(others) or failures != self.failures
            lost = lost_before + (now - last if is_gap else 0)
            if not is_outage and now - last < BEAT_MS:
                break
            change = sa.update(operation).filter_by(beat=last, lost=lost_before).values(beat=now, lost=lost)
            if is_outage:
                change, resumed = change.values(resumed=now - lost), now - lost
            if database.write_alone(change):  # or else another worker was first
                break
        if is_outage:
            database.write_alone(sa.delete(workers).where(~workers.c.beat.between(now - OUTAGE_MS, now + OUTAGE_MS)))
        shown = {"operator": operator, "owed": json.dumps(dict(game for each in self._owed for game in each.items()))}
        if is_outage or shown != self._shown or not 0 <= now - self._own_beat < BEAT_MS:
            self._show_presence(now, shown)
        self.failures = failures
        everyone = min([now, *(other.beat for other in present)])
        owed = {game for other in present for game in json.loads(other.owed).items()}
        return Beat(now - lost, everyone - lost, resumed, {other.operator for other in present}, owed), is_outage

    def _show_presence(self, now: int, shown: dict[str, str]) -> None:
        own = {"name": self._name, "beat": now, **shown}
        if not self._database.write_alone(sa.update(workers).filter_by(name=self._name).values(own)):
            self._database.write_alone(sa.insert(workers).values(own))
        self._own_beat, self._shown = now, shown
