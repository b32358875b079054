"""The installed `fairdeal-audit`, called as a support agent would."""

import json
import subprocess
import sys
from pathlib import Path

COMMAND = Path(sys.executable).with_name("fairdeal-audit")


def call(*arguments):
    done = subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False)
    assert "Traceback" not in done.stderr
    return done


def saved(path, content):
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path
