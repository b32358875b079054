"""Keeps what listings and the feed say of a game, which follows from its events."""

from collections.abc import Sequence

import sqlalchemy as sa

from fairdeal.core import Json


def note_events(connection: sa.Connection, game_id: int, new: Sequence[Json]) -> None:
    """Called in the transaction that stores these events."""
