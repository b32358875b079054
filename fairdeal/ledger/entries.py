"""The ledger's leaves, and which of them a record should have."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from fairdeal.core import LARGEST_INTEGER, Json, digest, encode, event_hash

_CLOSINGS = {"end": "ended", "abort": "aborted"}
_HAND_LOCK = 4
_ENTRY = re.compile(
    rb'fairdeal/1 ledger\n\{"at":(0|[1-9][0-9]{0,15}),"game":"([0-9a-f]{64})","head":"([0-9a-f]{64})",'
    rb'"kind":"(locked|ended|aborted)"\}'
)
"""Exactly what `Entry.to_bytes` writes. One match checks the shape and that the bytes are canonical."""


class Entry(NamedTuple):
    """`kind` is `locked`, `ended` or `aborted`. `game` and `head` are digests of the game id and the event's hash."""

    kind: str
    game: str
    head: str
    at: int

    def to_bytes(self) -> bytes:
        return encode("ledger", self._asdict())


def game_digest(game: str) -> str:
    return digest("ledger-game", game)


def head_digest(hash_of_event: str) -> str:
    return digest("ledger-head", hash_of_event)


def entry_for(game: str, event: Json) -> Entry:
    """The entry for this event of the game with this id. The event must be its lock, its `end` or its `abort`."""
    kind = _CLOSINGS.get(event["type"], "locked")
    return Entry(kind, game_digest(game), head_digest(event_hash(event)), event["at"])


def lock_position(events: Sequence[Json]) -> int | None:
    """Where the lock is among a game's or a deal's well-formed events, of which the first five are enough."""
    if events[0]["rules"]["game"] == "deal":
        return 0
    return _HAND_LOCK if len(events) > _HAND_LOCK and events[_HAND_LOCK]["type"] in ("join", "bot") else None


def entries_of(events: Sequence[Json]) -> dict[str, Entry]:
    """The entries that these well-formed events should have, by their names in a record: `locked` and `closed`."""
    lock = lock_position(events)
    if lock is None:
        return {}
    game = event_hash(events[0])
    entries = {"locked": entry_for(game, events[lock])}
    if events[-1]["type"] in _CLOSINGS:
        entries["closed"] = entry_for(game, events[-1])
    return entries


def read_entry(leaf: bytes) -> Entry | None:
    """The entry that has exactly these bytes, or None."""
    if not (parts := _ENTRY.fullmatch(leaf)):
        return None
    at, game, head, kind = parts.groups()
    return Entry(kind.decode(), game.decode(), head.decode(), int(at)) if int(at) <= LARGEST_INTEGER else None
