import pytest

from tests.support.needs import needs
from tests.support.postgres import Postgres, find_postgres
from tests.support.server import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server on SQLite, for tests that only play on it."""
    with Server(tmp_path_factory.mktemp("server") / "data") as running:
        yield running


@pytest.fixture(scope="session")
def postgres():
    with Postgres(needs(find_postgres(), "PostgreSQL")) as running:
        yield running


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    """What to give a `Server` as its `database`, for a new store of each kind."""
    return request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else None
