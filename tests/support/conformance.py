"""The published conformance cases."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pytest

from fairdeal.core import Json

ROOT = Path(__file__).resolve().parents[2]
CONFORMANCE = ROOT / "conformance"
VECTORS = ROOT.parent / "shared/public-vectors"
needs_vectors = pytest.mark.skipif(not VECTORS.is_dir(), reason="the public vectors are not beside this checkout")


def json_lines(name: str) -> list[Json]:
    return [json.loads(line) for line in (CONFORMANCE / name).read_bytes().splitlines()]


def publish(folder: Path, prefix: str, made: Iterable[tuple[Json, dict[str, bytes]]]) -> None:
    """Write cases and their files, in place of those whose names have this prefix."""
    index = folder / "cases.jsonl"
    lines = [line for line in index.read_bytes().splitlines() if not json.loads(line)["name"].startswith(prefix)]
    for case, files in made:
        lines.append(json.dumps(case).encode())
        for name, data in files.items():
            (folder / name).write_bytes(data)
    index.write_bytes(b"\n".join([*lines, b""]))


def narrowed(got: Any, expected: Any) -> Any:
    """`got` without the members that `expected` does not have, since a report may gain members."""
    if isinstance(got, dict) and isinstance(expected, dict):
        return {name: narrowed(got[name], value) for name, value in expected.items()}
    if isinstance(got, list) and isinstance(expected, list) and len(got) == len(expected):
        return [narrowed(*pair) for pair in zip(got, expected, strict=True)]
    return got
