import os
import signal
import subprocess
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.verifier.command import COMMAND, case, run


@pytest.mark.parametrize(
    "env", [{"PYTHONIOENCODING": "ascii"}, {"COLUMNS": "1"}, {"FORCE_COLOR": "1", "NO_COLOR": "1"}]
)
def test_a_poor_terminal_gets_the_whole_report(game, evidence, env):
    done, asked = (
        run(evidence, "--key", game.key.public, *more, env=env) for more in ([], ["--round=1", "--derive=1"])
    )
    assert done.returncode == asked.returncode == 0
    assert all(str(total) in done.stdout for total in game.verify().totals)
    assert "…" not in done.stdout + asked.stdout
    assert "\\u266" not in asked.stdout
    assert "32m" not in (done.stdout + asked.stdout).replace(game.key.public, "")


def test_a_closed_pipe_leaves_the_exit_status_true(evidence):
    reader, writer = os.pipe()
    os.close(reader)
    done = run(evidence, case("tampered-cut")[0], stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_full_disk_is_said_plainly(evidence, unbuffered):
    with Path("/dev/full").open("w") as full:
        done = run(evidence, stdout=full, env={"PYTHONUNBUFFERED": unbuffered})
    assert done.returncode == 2
    assert "could not be written" in done.stderr


def test_ctrl_c_is_quiet(evidence):
    with subprocess.Popen(
        [COMMAND, evidence, "-", "--json"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
    assert (process.returncode, errors) == (130, b"")


def test_json_does_not_import_rich(evidence):
    imported = run(evidence, "--json", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.split()
    assert "fairdeal" in imported
    assert "rich" not in imported


def test_version():
    assert run("--version").stdout == f"fairdeal-verify {version('fairdeal')}\n"
