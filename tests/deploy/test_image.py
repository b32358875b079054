"""The ignore file lets all of the product into the image, and no secret."""

import tomllib
from fnmatch import fnmatchcase
from pathlib import Path

from tests.deploy.nginx import ROOT

RULES = (ROOT / "deploy/Dockerfile.dockerignore").read_text().splitlines()
WHEEL = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]


def is_let_in(path):
    """The last rule that matches a file, or a folder above it, decides."""
    places = [place.as_posix() for place in (path, *path.parents)]
    matching = [rule for rule in RULES if any(fnmatchcase(place, rule.removeprefix("!")) for place in places)]
    return matching[-1].startswith("!")


def test_every_file_of_every_package_is_let_in():
    files = [path.relative_to(ROOT) for package in WHEEL["packages"] for path in (ROOT / package).rglob("*.*")]
    assert [path for path in files if "__pycache__" not in path.parts and not is_let_in(path)] == []


def test_no_secret_is_let_in_wherever_it_lies(node):
    secrets = [path.name for path in node.server.folder.iterdir() if path.suffix != ".pub"] + [".env", "privkey.pem"]
    assert "store.key" in secrets
    paths = [Path(place, "data", name) for place in (".", "deploy", *WHEEL["packages"]) for name in secrets]
    assert list(filter(is_let_in, paths)) == []
