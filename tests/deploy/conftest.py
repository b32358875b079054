import pytest

from tests.api.plain import Api
from tests.support.server import Server


@pytest.fixture(scope="package")
def node(tmp_path_factory):
    """A server as it is run behind a proxy. Tests set tables up on it directly."""
    with Server(tmp_path_factory.mktemp("node") / "data", options=["--proxies", "1"]) as server:
        yield Api(server)
