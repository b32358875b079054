import pytest

from fairdeal.hand import policies
from tests.support.disorder import disorderly_game


@pytest.fixture(scope="session")
def finished():
    """A whole game with every kind of event but `abort`. Tests share it, so they only read it."""
    game = disorderly_game(1)
    assert len({event["type"] for event in game.events}) == 12
    return game


@pytest.fixture
def registry(monkeypatch):
    """The known policies, for this test alone."""
    monkeypatch.setattr(policies, "_policies", dict(policies._policies))
    return policies._policies
