"""Programs that some tests use and `make test` does not install."""

import os
from typing import TypeVar

import pytest

Found = TypeVar("Found")


def needs(found: Found | None, name: str) -> Found:
    """Skip the test, saying why, if the program is absent. Under `.ci/run`, which installs it, that is a failure."""
    if found is None:
        (pytest.fail if os.environ.get("TESTS_NEED_EVERYTHING") else pytest.skip)(f"{name} is not installed")
    assert found is not None
    return found
