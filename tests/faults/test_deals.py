"""A deal has what a game has: it survives kills and rotations, is frozen by a restore, and is aborted by its timers."""

import json
from random import Random

import pytest
import sqlalchemy as sa

from fairdeal import ServiceError, verify_deal
from fairdeal.core import file_bytes
from fairdeal_api.store import schema
from tests.faults import mishaps
from tests.faults.test_restoring import roll_back, run, snapshot
from tests.support.deals import new_secrets, notes, play_round, table
from tests.support.waiting import in_background, until


def in_play(server, **changes):
    kept = new_secrets()
    dealer = server.backend.open_deal(**table(kept, **changes))
    dealer.reveal(kept)
    return dealer, notes(dealer.game, kept[0], [play_round(dealer, 1)])


def test_a_deal_goes_on_through_kills_and_the_retiring_of_its_store_key(serve, database, store):
    server = serve(database)
    dealer, seen = in_play(server, rounds=100)
    [(stored,)] = store.read(sa.select(schema.games.c.seeds))
    run(server, "rotate", "--store-key")
    run(server, "rotate", "--store-key", "--retire")

    def play_on():
        for round in range(2, 101):
            seen["rounds"].append(play_round(dealer, round))

    playing = in_background(play_on)
    until(lambda: len(seen["rounds"]) > 5)
    mishaps.kill_worker(server, Random(0))
    until(lambda: len(seen["rounds"]) > 40)
    server.start()
    playing.result()
    assert play_round(dealer, 1) == seen["rounds"][0]
    dealer.end()
    report = verify_deal(dealer.record(), [server.key], file_bytes(seen))
    assert (report.verdict, report.notes[0].facts["hands"]) == ("deal_verified", 100)
    seed = next(event["seed"] for event in json.loads(dealer.record())["events"] if "seed" in event)
    assert not any(secret.encode() in stored for secret in (seed, dealer.dealer_pass))


def test_a_backup_carries_deals_and_a_rollback_freezes_them(serve, database, store, tmp_path):
    server = serve(database)
    (over, seen), (live, _) = in_play(server), in_play(server)
    over.end()
    run(server, "backup", tmp_path / "backup")
    saved, before = snapshot(store), live.record()
    live.deal(2)
    roll_back(store, saved)
    for call in (lambda: live.deal(2), lambda: live.abort("Lost"), live.end):
        with pytest.raises(ServiceError, match="409 frozen"):
            call()
    assert live.record() == before

    server.stop()
    server.store = ["--data", str(server.folder), "--database", f"sqlite:///{tmp_path}/new.sqlite3"]
    run(server, "restore", tmp_path / "backup")
    server.start()
    assert verify_deal(over.record(), [server.key], file_bytes(seen))
    states = {row["game"]: row["state"] for row in server.backend.games(kind="deal")}
    assert (states, list(server.backend.games())) == ({over.game: "ended", live.game: "frozen"}, [])


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_an_unrevealed_deal_and_an_idle_one_are_aborted(serve, database, clock):
    server = serve(database, "--reveal-seconds", "2", "--idle-seconds", "5", env=clock.env)
    silent, (idle, seen) = server.backend.open_deal(**table(new_secrets())), in_play(server)
    clock.tick(3000)
    idle.deal(2)
    clock.run_until(lambda: len(list(server.backend.games(kind="deal", state="aborted"))) == 2)
    for dealer, reason, seconds in (silent, "did not reveal", 2), (idle, "Nobody moved", 5):
        *_, before, abort = json.loads(dealer.record())["events"]
        assert reason in abort["reason"]
        assert abort["at"] - before["at"] >= 1000 * seconds
    report = verify_deal(idle.record(), [server.key], file_bytes(seen))
    assert ([finding.code for finding in report.findings], len(report.rounds)) == (["aborted"], 2)
