"""A short soak: kills, a pause, failing writes, lost answers and crashes of the database, under games in play."""

import pytest

from tests.faults.soak import STORES, soak


@pytest.mark.parametrize("kind", STORES)
def test_every_game_survives_and_verifies(kind, request, tmp_path):
    postgres = request.getfixturevalue("postgres_to_break") if kind == "postgresql" else None
    tally = soak(tmp_path, postgres, kills=3, seconds=600, tables=2, seed=1, pause=2)
    assert (tally["of a worker"], tally["of a whole node"], tally["spells of failing writes"]) == (2, 1, 1)
    assert tally["PostgreSQL crashes"] == bool(postgres)
    assert tally["pauses of a node"] == 1
    assert tally["ledger entries"] == 2 * tally["games"]
    assert tally["games"] >= 2
