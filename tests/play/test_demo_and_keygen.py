"""`fairdeal demo` and `fairdeal keygen`, as installed."""

import json
import stat

import pytest

import fairdeal
from tests.play.command import run


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    done = run(folder / "home", "demo")
    assert done.returncode == 0, done.stderr
    return folder / "fairdeal-demo"


def test_the_demos_game_is_five_verified_rounds_with_players_and_a_computer(demo):
    keys = [(demo / "operator.pub").read_text()]
    report = fairdeal.verify((demo / "record.json").read_bytes(), keys, (demo / "receipts.json").read_bytes())
    assert report
    assert len(report.rounds) == 5
    assert [seat.policy for seat in report.seats] == [None, None, None, "blind-1"]
    assert [note.code for note in report.notes] == ["receipts_checked"]


@pytest.mark.parametrize(
    ("cheat", "verdict", "code"),
    [
        ("edited-file", "tampered", "broken_chain"),
        ("stacked-deck", "violation", "receipt_conflict"),
        ("wrong-score", "violation", "wrong_score"),
        ("peeking-computer", "violation", "bot_deviation"),
    ],
)
def test_each_cheat_is_caught_for_what_it_is(demo, cheat, verdict, code):
    report = fairdeal.verify((demo / f"cheats/{cheat}.json").read_bytes(), [(demo / "operator.pub").read_text()])
    assert (report.verdict, report.findings[0].code) == (verdict, code)


@pytest.mark.parametrize(("notes", "verdict"), [("seen", "deal_verified"), ("seen-stacked", "mismatch")])
def test_the_demos_deal_is_verified_and_its_stacked_hand_caught(demo, notes, verdict):
    record, seen = ((demo / f"deal/{name}.json").read_bytes() for name in ("record", notes))
    assert fairdeal.verify_deal(record, [(demo / "operator.pub").read_text()], seen).verdict == verdict


def test_a_second_demo_replaces_the_first_with_new_secrets(home, tmp_path):
    openings = []
    for _ in range(2):
        assert run(home, "demo", "--out", "a b/c").returncode == 0
        openings.append(json.loads((tmp_path / "a b/c/record.json").read_bytes())["events"][0])
    assert openings[0]["operator"] != openings[1]["operator"]
    assert not set(openings[0]["commitments"]) & set(openings[1]["commitments"])


@pytest.mark.parametrize("name", ["record.json", "receipts.json", "operator.pub"])
def test_the_demo_never_replaces_a_file_of_the_users(home, tmp_path, name):
    (tmp_path / name).write_text("mine")
    done = run(home, "demo", "--out", ".")
    assert done.returncode == 2
    assert f"{name} is already there" in done.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "mine")]


def test_keygen_writes_a_private_pair_once(home, tmp_path):
    call = ("keygen", "--name", "tables.example", "--out", "data")
    done = run(home, *call)
    folder = tmp_path / "data"
    assert fairdeal.load_operator_key(folder).public == done.stdout.strip()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, folder / "operator.key")] == [0o700, 0o600]

    before = {path: path.read_bytes() for path in folder.iterdir()}
    again = run(home, *call)
    assert (again.returncode, again.stdout) == (2, "")
    assert "already there" in again.stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("keygen", "--name", "two words", "--out", "data"), "no space"),
        (("keygen", "--name", "a", "--out", "file/data"), "Not a directory"),
        (("demo", "--out", "file"), "Not a directory"),
    ],
)
def test_a_wrong_call_names_its_cause(home, tmp_path, arguments, cause):
    (tmp_path / "file").touch()
    done = run(home, *arguments)
    assert done.returncode == 2
    assert cause in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["file"]
