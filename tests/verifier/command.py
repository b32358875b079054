"""Runs the installed command, and reads what it prints."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("fairdeal-verify"))
CONFORMANCE = Path(__file__).parents[2] / "conformance"
CASES = {case["name"]: case for case in map(json.loads, (CONFORMANCE / "cases.jsonl").read_text().splitlines())}


def run(*arguments, env=None, **options):
    environment = {"PATH": os.defpath, "PYTHONIOENCODING": "utf-8", "COLUMNS": "100", **(env or {})}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    done = subprocess.run([COMMAND, *map(str, arguments)], env=environment, encoding="utf-8", check=False, **options)
    assert "Traceback" not in done.stderr
    return done


def case(name):
    """The arguments of a conformance case."""
    found = CASES[name]
    receipts = ["--receipts", CONFORMANCE / found["receipts"]] if found["receipts"] else []
    return [CONFORMANCE / found["record"], *receipts, *(f"--key={key}" for key in found["keys"])]


def reports(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def prose(done):
    return " ".join(done.stdout.split())


def statuses(done):
    """The status on each line, from the deal's to your seat's."""
    return re.findall(r"^(?:The (?:deal|moves|scores|computers)|Your seat)  +(\S+(?: \S+)?)  ", done.stdout, re.M)
