"""What `make play` runs."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from subprocess import PIPE

import requests

from tests.support.server import free_port
from tests.support.waiting import PATIENCE, until


def call(folder, port):
    return [sys.executable, "-m", "fairdeal_api.at_home", "--data", folder / "data", "--port", str(port)]


def test_it_prints_an_address_with_open_tables_and_stops_cleanly(tmp_path):
    def operator():
        with suppress(requests.ConnectionError):
            return requests.get(f"{address}/v1/operator", timeout=PATIENCE).json()

    env = os.environ | {"FAIRDEAL_DATABASE": f"sqlite:///{tmp_path}/real"}
    with subprocess.Popen(call(tmp_path, free_port()), env=env, stdout=PIPE, stderr=PIPE, text=True) as running:
        try:
            line = next(line for line in running.stdout if line.strip())
            address = re.fullmatch(r"Play at (http://127\.0\.0\.1:\d+)/play\n", line)[1]
            assert until(operator)["open_tables"]
        finally:
            running.send_signal(signal.SIGINT)
        assert (running.communicate(timeout=PATIENCE)[1], running.returncode) == ("", 0)
    assert operator() is None
    assert not (tmp_path / "real").exists()


def test_a_port_that_cannot_be_had_is_a_clear_error(tmp_path):
    result = subprocess.run(call(tmp_path, "eighty"), capture_output=True, text=True, timeout=PATIENCE)
    assert (result.returncode, result.stdout) == (2, "")
    assert "must be a whole number" in result.stderr
    assert "make play PORT=" in result.stderr
