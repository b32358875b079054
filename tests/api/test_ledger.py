"""The ledger's routes, and proofs in records and exports, on both stores."""

import json

import pytest

from fairdeal.ledger import (
    entries_of,
    leaf_hash,
    listing_of,
    read_proof,
    root_of,
    split_hashes,
)
from tests.api.plain import Api, digest, encode, ok, refused
from tests.faults.test_restoring import run
from tests.support.deals import table
from tests.support.ledgers import checkpoint_of, fill_ledger, whole_ledger
from tests.support.server import Server
from tests.support.waiting import until


def proved(api, game, *names):
    """The game's record, once it has these proofs."""
    return until(lambda: set((record := api.record(game)).get("ledger", ())) == set(names) and record)


def leaf(kind, game, event):
    head = digest("ledger-head", digest("event", event))
    return encode("ledger", {"kind": kind, "game": digest("ledger-game", game), "head": head, "at": event["at"]})


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def api(request, tmp_path_factory):
    """Two workers, whose ledger was started beside them when there were already games."""
    database = request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else None
    with Server(tmp_path_factory.mktemp("ledger") / "data", database, ["--workers", "2", "--rate", "0"]) as server:
        api = Api(server)
        api.before = {name: api.playing().game for name in ("playing", "aborted")}
        api.before["unlocked"] = api.open()["game"]
        api.abort(api.before["aborted"])
        api.abort(api.before["unlocked"])
        assert refused(api.call("GET", "/v1/ledger")) == (404, "no_ledger")
        assert refused(api.call("GET", f"/v1/ledger/{'0' * 16}/checkpoint")) == (404, "no_ledger")
        assert "ledger" not in api.record(api.before["aborted"])
        api.started = run(server, "ledger", "start")
        api.prefix = f"/v1/ledger/{ok(api.call('GET', '/v1/ledger'))['id']}"
        yield api


def test_the_games_that_were_there_are_entered(api):
    named = ok(api.call("GET", "/v1/ledger"))
    assert named["origin"] == f"{api.server.key.split('+')[0]}/ledger/{named['id']}"
    assert named["origin"] in api.started
    playing, aborted = api.before["playing"], api.before["aborted"]
    records = proved(api, playing, "locked"), proved(api, aborted, "locked", "closed")
    assert [entry.to_bytes() for entry in whole_ledger(api.server)[:3]] == [
        leaf("locked", playing, records[0]["events"][4]),
        leaf("locked", aborted, records[1]["events"][4]),
        leaf("aborted", aborted, records[1]["events"][-1]),
    ]
    assert all(listing_of(record["events"], record["ledger"]) for record in records)
    assert "ledger" not in api.record(api.before["unlocked"])


def test_a_game_that_ends_and_a_deal_are_proved_against_one_checkpoint(api):
    seat, deal = api.playing(), ok(api.operator("POST", "/v1/deals", json=table([None, None])))["game"]
    assert seat.play_out().verdict == "verified"
    api.abort(deal)
    for game, kind, lock in [(seat.game, "ended", 4), (deal, "aborted", 0)]:
        record = proved(api, game, "locked", "closed")
        locked, closed = (read_proof(record["ledger"][name]) for name in ("locked", "closed"))
        assert locked.signed == closed.signed
        assert locked.position < closed.position
        assert locked.proves(leaf("locked", game, record["events"][lock]))
        assert closed.proves(leaf(kind, game, record["events"][-1]))


def test_tiles_are_those_of_the_tree_and_may_be_cached(api):
    fill_ledger(api.server, 600)
    leaves = [entry.to_bytes() for entry in whole_ledger(api.server)]
    hashes = list(map(leaf_hash, leaves))

    def tile(path):
        response = api.call("GET", f"{api.prefix}/tile/{path}")
        assert response.headers["Content-Type"] == "application/octet-stream"
        assert response.headers["Cache-Control"] == "public, max-age=31536000, immutable"
        assert response.headers["Access-Control-Allow-Origin"] == "*"
        return response

    assert split_hashes(tile("0/001").content) == hashes[256:512]
    assert split_hashes(tile("0/002.p/88").content) == hashes[512:600]
    assert split_hashes(tile("0/000.p/3").content) == hashes[:3]
    assert split_hashes(tile("1/000.p/2").content) == [root_of(hashes[:256]), root_of(hashes[256:512])]
    bundle = tile("entries/002.p/1")
    assert bundle.content == len(leaves[512]).to_bytes(2) + leaves[512]
    assert (bundle.headers["Content-Encoding"], bundle.headers["Vary"]) == ("gzip", "Accept-Encoding")
    for path in (
        "0/002",
        "0/002.p/200",
        "1/000.p/3",
        "2/000.p/1",
        "63/x999/999",
        "entries/003.p/1",
        "0/0",
        "0/000.p/0",
    ):
        response = api.call("GET", f"{api.prefix}/tile/{path}")
        assert (*refused(response), response.headers["Cache-Control"]) == (404, "no_such_tile", "no-store")
    assert refused(api.call("GET", f"/v1/ledger/{'0' * 16}/tile/0/000")) == (404, "no_ledger")

    response = api.call("GET", f"{api.prefix}/checkpoint")
    assert response.headers["Content-Type"] == "text/plain; charset=utf-8"
    assert (response.headers["Cache-Control"], response.headers["Access-Control-Allow-Origin"]) == ("no-store", "*")
    assert api.metric("fairdeal_ledger_size") == len(leaves)
    record = api.record(api.before["aborted"])
    assert listing_of(record["events"], record["ledger"]).checkpoint.size == len(leaves)


def test_an_export_has_the_proofs_and_names_what_was_erased(api, tmp_path):
    kept, erased = api.before["aborted"], api.playing().game
    record = api.abort(erased)
    run(api.server, "erase", erased)
    assert set(entries_of(record["events"]).values()) <= set(whole_ledger(api.server))

    bare = {name: value for name, value in api.record(kept).items() if name != "ledger"}
    (tmp_path / f"{kept}.json").write_text(json.dumps(bare, separators=(",", ":")) + "\n")  # exported before the start
    longer = api.record(api.before["playing"])
    longer = json.dumps({"events": [*longer["events"], {"lost": "x" * 200}], "format": "", "seal": longer["seal"]})
    (tmp_path / f"{api.before['playing']}.json").write_text(longer)
    run(api.server, "export", tmp_path)
    assert json.loads((tmp_path / f"{kept}.json").read_bytes()) == api.record(kept)
    assert (tmp_path / f"{api.before['playing']}.json").read_text() == longer, "proofs do not make up for lost events"
    assert (tmp_path / "erased.csv").read_text().split() == ["game", erased]


def test_old_and_new_keys_both_sign_after_a_rotation(api):
    old = api.server.key
    run(api.server, "rotate")
    assert checkpoint_of(api.server).check([old, api.server.key]).operators == [old, api.server.key]
    record = api.record(api.before["aborted"])
    assert listing_of(record["events"], record["ledger"])
