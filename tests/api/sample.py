"""The frozen data folder, of which tests use copies."""

import json
import shutil
from pathlib import Path

FROZEN = Path(__file__).parent.parent / "frozen/server"


def copy_of_sample(parent):
    return shutil.copytree(FROZEN / "test-only-data", parent / "data")


def results():
    return json.loads((FROZEN.parent / "results/expected.json").read_bytes())


def expected():
    return json.loads((FROZEN / "expected.json").read_bytes())
