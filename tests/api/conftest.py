"""Servers that these tests share. They stop with the package, since an idle worker still polls its store."""

import pytest

from tests.api.plain import Api
from tests.support.server import Server

OPTIONS = ["--workers", "2", "--rate", "0", "--open-tables", "--tables-per-address", "1000"]


@pytest.fixture(scope="package")
def on_sqlite(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("sqlite") / "data", options=OPTIONS) as server:
        yield Api(server)


@pytest.fixture(scope="package")
def on_postgresql(tmp_path_factory, postgres):
    folder = tmp_path_factory.mktemp("postgresql") / "data"
    with Server(folder, postgres.new_database(), OPTIONS) as server:
        yield Api(server)


@pytest.fixture
def api(on_sqlite):
    """A shared server with two workers, for tests in which the kind of store plays no part."""
    return on_sqlite


@pytest.fixture(params=["sqlite", "postgresql"])
def either(request):
    """A shared server with two workers, on each kind of store."""
    return request.getfixturevalue(f"on_{request.param}")
