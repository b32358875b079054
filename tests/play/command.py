"""The installed `fairdeal`, with its games in a folder of the test's."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

BIN = Path(sys.executable).parent
FOLLOW_HINTS = "hint\nok\n" * 1500


def environment(home, **more):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("FAIRDEAL_")}
    return kept | {"FAIRDEAL_HOME": str(home), "PYTHONUTF8": "1", "PATH": f"{BIN}{os.pathsep}{kept['PATH']}"} | more


def run(home, *arguments, typed="", cwd=None, program="fairdeal", **variables):
    done = subprocess.run(
        [BIN / program, *map(str, arguments)],
        input=typed,
        env=environment(home, **variables),
        cwd=cwd or home.parent,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        check=False,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def printed_command(output, start):
    """The words of the command that the output offers."""
    return shlex.split(output[output.rindex(start) :].splitlines()[0])


def flowing(text):
    return " ".join(text.split())
