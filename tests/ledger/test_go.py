"""Go's own sumdb/note and sumdb/tlog accept a real server's checkpoints, proofs and tiles."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from fairdeal import OperatorKey
from fairdeal.ledger import entries_of
from tests.api.plain import Api, ok
from tests.support.deals import table
from tests.support.ledgers import checkpoint_of, fill_ledger, named
from tests.support.needs import needs
from tests.support.server import Server
from tests.support.waiting import until

DEBIAN_GOPATH = Path("/usr/share/gocode")


@pytest.fixture
def go_checks(tmp_path):
    go = needs(shutil.which("go"), "Go")
    needs(next(DEBIAN_GOPATH.glob("src/golang.org/x/mod/sumdb/tlog"), None), "golang-golang-x-mod-dev")
    env = {"GO111MODULE": "off", "GOPATH": str(DEBIAN_GOPATH), "GOCACHE": str(tmp_path / "cache")}
    program = tmp_path / "check"
    subprocess.run([go, "build", "-o", program, Path(__file__).with_name("check.go")], env=os.environ | env, check=True)
    return lambda job: subprocess.run(program, input=json.dumps(job), capture_output=True, text=True, check=False)


def lock_and_proof(api, game):
    record = until(lambda: (record := api.record(game)).get("ledger") and record)
    return entries_of(record["events"])["locked"].to_bytes().decode(), record["ledger"]["locked"]


def test_on_both_sides_of_each_full_tile(tmp_path, go_checks):
    with Server(tmp_path / "data", options=["--workers", "1", "--rate", "0"]) as server:
        assert server.command("ledger", "start").returncode == 0
        api, games = Api(server), []
        job = {"prefix": f"{server.url}/v1/ledger/{named(server)['id']}", "key": server.key, "earlier": []}
        for size in (1, 255, 256, 257, 65_535, 65_536, 65_537):
            fill_ledger(server, size - 1)
            games.append(ok(api.operator("POST", "/v1/deals", json=table([None, None])))["game"])
            job["proofs"] = dict(lock_and_proof(api, game) for game in reversed(games))
            done = go_checks(job)
            assert (done.stdout, done.stderr, len(job["proofs"])) == (f"{size}\n", "", len(games))
            job["earlier"].append(checkpoint_of(server).note)

        assert (
            "invalid transparency proof" in go_checks(job | {"proofs": {"x": lock_and_proof(api, games[0])[1]}}).stderr
        )
        assert "no verifiable signatures" in go_checks(job | {"key": OperatorKey("x", bytes(32)).public}).stderr
