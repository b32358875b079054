"""The ignore file lets all of the product into the image, and nothing else."""

import tomllib

from tests.deploy.nginx import ROOT

_LINES = (ROOT / "deploy/Dockerfile.dockerignore").read_text().splitlines()
RULES = [line for line in _LINES if not line.startswith("#")]
PACKAGES = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"][
    "packages"
]


def let_in(clone):
    assert RULES[0] == "*"
    return {path for rule in RULES[1:] for path in clone.glob(rule.removeprefix("!"))}


def test_every_file_of_every_package_is_let_in():
    files = {path for package in PACKAGES for path in (ROOT / package).rglob("*.*") if path.suffix != ".pyc"}
    assert {path for path in files if not path.name.startswith(".")} - let_in(ROOT) == set()


def test_no_data_folder_is_let_in_wherever_it_lies(node, tmp_path):
    names = [path.name for path in node.server.folder.iterdir()] + [".env", "privkey.pem", "accounts.csv", "game.json"]
    assert "store.key" in names
    for place in (".", "deploy", *PACKAGES):
        (tmp_path / place / "data").mkdir(parents=True)
        for name in names:
            (tmp_path / place / name).touch()
            (tmp_path / place / "data" / name).touch()
    assert let_in(tmp_path) == set()
