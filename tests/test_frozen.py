"""What an earlier release stored still opens whole."""

import json

import pytest

from fairdeal import Dealer, Engine, Player, blind_1, load_operator_key, verify, verify_deal
from tests.support.conformance import ROOT

FROZEN = ROOT / "tests/frozen"
EXPECTED = json.loads((FROZEN / "expected.json").read_bytes())
KEY = (FROZEN / "test-only-key/operator.pub").read_text().strip()
RECORD = json.loads((FROZEN / "record.json").read_bytes())


@pytest.mark.parametrize(
    ("record", "receipts", "notes"),
    [
        ("record.json", None, ["stand_in_moves"]),
        ("record.json", "receipts.json", ["stand_in_moves", "receipts_checked"]),
        ("record.json", "evidence.json", ["stand_in_moves", "receipts_checked"]),
        ("evidence.json", None, ["stand_in_moves", "receipts_checked"]),
    ],
)
def test_the_files_verify(record, receipts, notes):
    report = verify((FROZEN / record).read_bytes(), [KEY], receipts and (FROZEN / receipts).read_bytes())
    assert (report.verdict, report.game, list(report.totals)) == ("verified", EXPECTED["game"], EXPECTED["totals"])
    assert [note.code for note in report.notes] == notes
    assert [seat.policy for seat in report.seats] == [None, None, "blind-1", "blind-1"]


@pytest.mark.parametrize(("check", "file", "event"), [(verify, "fork.json", 9), (verify_deal, "deal/fork.json", 3)])
def test_the_fork_files_are_proof(check, file, event):
    report = check((FROZEN / file).read_bytes(), [KEY])
    assert (report.verdict, [(found.code, found.event) for found in report.findings]) == (
        "violation",
        [("fork", event)],
    )


def test_the_key_pair_and_the_log_rebuild_the_engine():
    seeds = [event["seed"] for event in RECORD["events"] if event["type"] == "score"]
    assert Engine(load_operator_key(FROZEN / "test-only-key"), seeds, RECORD["events"]).record() == RECORD


def test_the_saved_player_carries_on():
    player = Player.load((FROZEN / "player.json").read_bytes())
    assert (player.last, list(player.view().hand)) == (EXPECTED["saved_at"], EXPECTED["saved_hand"])
    assert player.move(blind_1(player.view()))["event"]["sig"] == RECORD["events"][player.last + 1]["sig"]
    player.receive(RECORD)
    assert player.verify()


def test_the_deal_verifies_and_its_saved_dealer_carries_on():
    record, seen, saved = ((FROZEN / f"deal/{name}.json").read_bytes() for name in ("record", "seen", "dealer"))
    dealer = Dealer.load(load_operator_key(FROZEN / "test-only-key"), saved)
    assert dealer.deal(2).hands[0] == json.loads(seen)["rounds"][1]["hand"]
    dealer.end()
    assert verify_deal(record, [KEY], seen).verdict == "deal_verified"
    assert verify_deal(dealer.record(), [KEY], seen) == verify_deal(record, [KEY], seen)
