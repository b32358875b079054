from contextlib import ExitStack

import pytest

from fairdeal import Client
from tests.client.mock import Mock, Operator


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The default folder, for this process and those that it starts."""
    monkeypatch.setenv("FAIRDEAL_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def no_copies(monkeypatch):
    """A busy machine must not pass for a node that hangs, since tests count requests."""
    monkeypatch.setattr("fairdeal.client.following.AGAIN_AFTER", ())


@pytest.fixture(autouse=True)
def no_ledger(monkeypatch):
    """A client asks about it in the background, so at no fixed place among the requests that tests count."""
    monkeypatch.setattr(Mock, "skips_ledger", True)


@pytest.fixture
def opened():
    """Enters a context until the test ends."""
    with ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture
def operator(opened):
    return opened(Operator())


@pytest.fixture
def join(opened):
    return lambda invite, **options: opened(Client.join(invite, **{"name": "سعود", "patience": 0, **options}))
