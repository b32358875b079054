"""Data folders and a backup from earlier releases still open whole."""

import json
import shutil

import pytest

import fairdeal
from fairdeal.ledger import listing_of
from fairdeal_api.store.ledger_memory import LedgerMemory
from tests.api.plain import Api, Seat, digest, ok, summed_up
from tests.api.sample import FROZEN, copy_of_sample, expected, results
from tests.support.ledgers import checkpoint_of, whole_ledger
from tests.support.server import Server


def check_whole(api, unfinished_state):
    sample = expected()
    games = [game | {"state": unfinished_state} if game["state"] == "playing" else game for game in sample["games"]]
    records = [api.record(game["game"]) for game in games]
    listed = [
        game | {"kind": "hand", "open_table": False} | summed_up(record, game["state"])
        for game, record in zip(games, records, strict=True)
    ]
    assert api.listed() == listed
    for game in listed:
        assert game in api.listed(name=game["names"][0], ref=game["ref"], account=game["accounts"].get("0"))
    closed = [{"erased": False} | game for game in listed if game["closed"]]
    entries = api.feed(at_least=len(closed))[0]
    assert [entry.pop("id") for entry in entries] == results()["ids"][: len(closed)]
    assert entries == closed
    assert [digest("record", record) for record in records] == sample["records"]
    assert fairdeal.verify(json.dumps(records[0]).encode(), keys=sample["keys"]).verdict == "verified"
    assert ok(api.operator("GET", f"/v1/games/{games[0]['game']}/refusals"))["refusals"] == sample["refusals"]
    assert api.call("GET", f"/v1/games/{sample['erased']}").status_code == 410
    for game in games:
        headers = api.call("GET", f"/v1/games/{game['game']}").headers
        assert headers.get("Fairdeal-Frozen") == ("true" if game["state"] == "frozen" else None)
        assert headers["Cache-Control"] == "no-store"
        assert "Fairdeal-Frozen" in headers["Access-Control-Expose-Headers"]
    seat = Seat(api, games[-1], secret=sample["test_only_seat_secret"])
    assert seat.view()["receipt"] == sample["receipt"]
    return seat


def test_the_data_folder_opens_and_its_unfinished_game_plays_on(tmp_path):
    with Server(copy_of_sample(tmp_path)) as server:
        assert check_whole(Api(server), "playing").play_out().verdict == "verified"


def test_the_backup_restores_with_secrets_as_windows_saves_them(tmp_path, database):
    server = Server(copy_of_sample(tmp_path), database)
    (server.folder / "fairdeal.sqlite3").unlink()
    for path in server.folder.iterdir():
        if path.name != "api-token":  # which these tests read too
            path.write_text(f"{path.read_text()}\n", "utf-8-sig", newline="\r\n")
    result = server.command("restore", FROZEN / "backup.sqlite3")
    assert result.returncode == 0, result.stderr
    with server:
        assert check_whole(Api(server), "frozen").view()["state"] == "frozen"


def test_a_stored_deal_goes_on_under_its_pass(tmp_path):
    sample = FROZEN.with_name("deal")
    kept = json.loads((sample / "hosted.json").read_bytes())
    with (
        Server(shutil.copytree(sample / "test-only-data", tmp_path / "data")) as server,
        fairdeal.OperatorClient(server.url, server.token) as operator,
    ):
        assert [row["game"] for row in operator.games(kind="deal", account="u1")] == [kept["game"]]
        dealer = operator.resume_deal(kept["game"], kept["test_only_pass"])
        dealer.deal(2)
        dealer.end()
        assert fairdeal.verify_deal(dealer.record(), [server.key], json.dumps(kept["seen"]).encode())


@pytest.mark.parametrize("store", ["ledger/test-only-data/fairdeal.sqlite3", "store-7.sqlite3"])
def test_a_stored_ledger_keeps_its_origin_and_its_backup_its_entries(tmp_path, store):
    sample = FROZEN.with_name("ledger")
    kept = json.loads((sample / "expected.json").read_bytes())
    server = Server(shutil.copytree(sample / "test-only-data", tmp_path / "data"))
    shutil.copy(FROZEN.parent / store, server.folder / "fairdeal.sqlite3")
    seen = LedgerMemory(server.folder, kept["store"]).newest()
    with server:
        assert checkpoint_of(server).note == kept["checkpoint"]
        assert checkpoint_of(server).checkpoint == seen.checkpoint
        record, entries = Api(server).record(kept["game"]), whole_ledger(server)
        assert record == json.loads((sample / "export" / f"{kept['game']}.json").read_bytes())
        assert listing_of(record["events"], record["ledger"], witnesses=[kept["witness"]]).witnessed
    for file in server.folder.glob("fairdeal.sqlite3*"):
        file.unlink()
    assert server.command("restore", sample / "backup.sqlite3").returncode == 0
    assert server.command("export", tmp_path / "export", "--kind", "all").returncode == 0
    assert (tmp_path / "export/erased.csv").read_bytes() == (sample / "export/erased.csv").read_bytes()
    record = json.loads((tmp_path / "export" / f"{kept['game']}.json").read_bytes())
    origin, size, root = listing_of(record["events"], record["ledger"]).checkpoint
    assert (origin == seen.checkpoint.origin, size, root) == (False, len(entries), seen.checkpoint.root)
