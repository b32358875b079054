"""`fairdeal-audit ledger`, against an operator that cheats, and one that only looks as if it did."""

import json
import shutil
import subprocess
from base64 import b64decode
from pathlib import Path
from threading import Event

import pytest

from fairdeal import OperatorKey
from fairdeal_audit.cli import main
from fairdeal_audit.ledger.mirror import held_mirror
from tests.audit.calls import COMMAND
from tests.audit.test_scan_report import Page
from tests.support.ledger_operator import FIRST_ID, KEY, LedgerOperator, honest_leaves, leaf
from tests.support.waiting import PATIENCE, until
from tests.support.witness import Cosigner, _extends

FROZEN = Path(__file__).parents[1] / "frozen" / "mirror"
LEAVES = honest_leaves(1100, every=300_000)
ORIGIN, NEW_ID = f"tables.example/ledger/{FIRST_ID}", "f" * 16
NEW_KEY = OperatorKey("tables.example", bytes(range(32)))
WITNESS = Cosigner()


class Auditor:
    def __init__(self, operator, mirror, capsys):
        self.operator, self.mirror, self._capsys = operator, mirror, capsys

    def call(self, *arguments):
        status = main(["ledger", *map(str, arguments)])
        self.out, self.err = self._capsys.readouterr()
        return status

    def update(self, *options, keys=(KEY,)):
        named = [part for key in keys for part in ("--key", key.public)]
        return self.call(self.operator.url, "--mirror", self.mirror, *named, *options)

    def sees(self, leaves, *options, named=(KEY,), **published):
        """The exit status, and the codes of the findings and the warnings."""
        self.operator.publish(leaves, **published)
        status = self.update("--json", *options, keys=named)
        self.result = json.loads(self.out or "{}")
        return status, *(item["code"] for part in ("findings", "warnings") for item in self.result.get(part, ()))

    def files(self):
        return {path.name: path.read_bytes() for path in self.mirror.iterdir() if path.name != ".lock"}

    def bundles_fetched(self):
        return sorted(path.rpartition("entries/")[2] for path in self.operator.requests if "entries" in path)


@pytest.fixture
def auditor(tmp_path, capsys):
    with LedgerOperator() as operator:
        yield Auditor(operator, tmp_path / "mirror", capsys)


def rewritten(size, position):
    """The honest ledger, but for one game's ending."""
    return [*LEAVES[:position], leaf("aborted", position // 2, 5), *LEAVES[position + 1 : size]]


def test_an_honest_ledger_is_counted_at_every_size(auditor):
    for size in (0, 0, 1, 255, 256, 256, 257, 512, 1099):
        assert auditor.sees(LEAVES[:size]) == (0,)
        assert auditor.result["size"] == size
    counts = {"locked": 550, "ended": 495, "aborted": 54, "open": 1}
    assert auditor.result == {"origin": ORIGIN, "size": 1099, **counts, "findings": [], "warnings": []}


def test_only_what_is_new_is_fetched(auditor):
    auditor.sees(LEAVES[:600])
    assert auditor.sees(LEAVES[:800]) == (0,)
    assert auditor.bundles_fetched() == ["002", "003.p/32"]
    auditor.sees(LEAVES[:800])
    assert auditor.operator.requests == ["", f"/{FIRST_ID}/checkpoint"]


def test_a_tree_of_three_levels_is_mirrored_and_forks(auditor):
    leaves = [b""] * 65_700
    assert auditor.sees(leaves) == (1, "bad_entry")
    assert auditor.sees([b"other", *leaves]) == (1, "ledger_fork", "bad_entry")


@pytest.mark.parametrize(("first", "second"), [(600, 600), (600, 1100), (1100, 600), (512, 513), (1024, 256)])
def test_a_fork_leaves_a_proof_for_anyone(auditor, tmp_path, first, second):
    auditor.sees(LEAVES[:first])
    before = auditor.files()
    assert auditor.sees(rewritten(second, 41)) == (1, "ledger_fork")
    assert before.items() < auditor.files().items()
    proof = shutil.copy(auditor.result["findings"][0]["proof"], tmp_path)
    document = json.loads(Path(proof).read_text())
    smaller, larger = ((int(lines[1]), b64decode(lines[2])) for lines in map(str.splitlines, document["checkpoints"]))
    begins_with = smaller[0], b64decode(document["root"])
    assert begins_with != smaller
    assert _extends(begins_with, larger, list(map(b64decode, document["consistency"])))
    assert auditor.call(proof, "--key", KEY.public) == 1
    assert "cannot both be true" in auditor.out
    assert auditor.call(proof, "--key", NEW_KEY.public) == 2
    assert auditor.sees(LEAVES) == (1, "ledger_fork"), "going back to the first side does not undo it"


def test_no_proof_can_be_made_from_an_honest_operators_checkpoints(auditor, tmp_path):
    auditor.sees(LEAVES[:600])
    auditor.sees(rewritten(1100, 41))
    true = json.loads(Path(auditor.result["findings"][0]["proof"]).read_text())

    def note(leaves, ledger_id=FIRST_ID):
        auditor.operator.publish(leaves, ledger_id=ledger_id)
        return auditor.operator.files[f"/{ledger_id}/checkpoint"].decode()

    smaller, larger = true["checkpoints"]
    for changes, why in (
        ({"checkpoints": [smaller, note(LEAVES)]}, "do not lead"),
        ({"checkpoints": [note(rewritten(600, 41)), larger]}, "agree"),
        ({"checkpoints": [note(LEAVES[:600], NEW_ID), larger]}, "not of one ledger"),
        ({"checkpoints": [smaller, smaller], "consistency": []}, "do not lead"),
        ({"checkpoints": [larger, smaller]}, "do not lead"),
        ({"root": 5}, "not base64"),
        ({"format": "fairdeal/1 fork"}, "not a JSON file of the format"),
    ):
        (path := tmp_path / "proof.json").write_text(json.dumps(true | changes))
        assert auditor.call(path, "--key", KEY.public) == 2
        assert why in auditor.err


def test_a_witness_that_was_shown_another_tree(auditor):
    named = "--witness", WITNESS.key
    assert auditor.sees(LEAVES[:100], *named, cosigners=[WITNESS]) == (0,)
    assert auditor.sees(rewritten(300, 201), *named, cosigners=[Cosigner("other.example")]) == (3, "unwitnessed")
    assert auditor.sees(LEAVES[:400], *named, cosigners=[WITNESS]) == (1, "ledger_fork")


def test_a_cosignature_of_another_tree_spoils_the_checkpoint(auditor):
    auditor.operator.publish(LEAVES[:10])
    auditor.operator.files[f"/{FIRST_ID}/checkpoint"] += WITNESS.cosign("another tree\n").encode()
    assert auditor.update("--witness", WITNESS.key) == 2
    assert "bad signature in the name of witness.example" in auditor.err


@pytest.mark.parametrize(
    ("added", "code"),
    [
        (leaf("locked", 1, 7), "double_entry"),
        (LEAVES[3], "double_entry"),
        (leaf("aborted", 1), "double_entry"),
        (leaf("ended", "never locked"), "double_entry"),
        (b"", "bad_entry"),
        (leaf("locked", "spaced").replace(b",", b", "), "bad_entry"),
    ],
)
def test_a_leaf_that_no_honest_ledger_has(auditor, added, code):
    auditor.sees(LEAVES[:10])
    for size in (10, 20):
        assert auditor.sees([*LEAVES[:10], added, *LEAVES[10:size]]) == (1, code)
        assert (auditor.result["findings"][0]["positions"], auditor.result["locked"]) == ([10], size // 2)


def test_a_node_that_lags_is_only_stale(auditor):
    auditor.sees(LEAVES[:600])
    before = auditor.files()
    for size in (0, 1, 256, 599):
        assert auditor.sees(LEAVES[:size]) == (3, "stale")
        assert (auditor.result["size"], auditor.files()) == (600, before)


def test_a_partial_tile_that_has_since_been_filled(auditor):
    auditor.sees(LEAVES[:100])
    auditor.operator.publish(LEAVES[:300])
    earlier = {path: data for path, data in auditor.operator.files.items() if "checkpoint" in path or "tile/1" in path}
    auditor.operator.publish(LEAVES)
    auditor.operator.files |= earlier
    assert auditor.update() == 0
    assert "of size 300\n" in auditor.out


def test_a_rotation_of_keys_is_no_fork_and_hides_none(auditor):
    auditor.sees(LEAVES[:100])
    assert auditor.sees(LEAVES[:100], keys=[KEY, NEW_KEY]) == (0,)
    assert auditor.sees(LEAVES[:200], keys=[NEW_KEY]) == (2,)
    assert auditor.sees(LEAVES[:50], keys=[NEW_KEY], named=[NEW_KEY]) == (3, "stale")
    assert auditor.sees(rewritten(200, 41), keys=[NEW_KEY], named=[NEW_KEY]) == (1, "ledger_fork")
    assert auditor.result["findings"][0]["operators"] == sorted([KEY.public, NEW_KEY.public])


@pytest.mark.parametrize(("kept", "status"), [(600, 3), (550, 1), (0, 1)])
def test_a_restore_is_no_fork_and_counts_what_it_lost(auditor, kept, status):
    auditor.sees(LEAVES[:600])
    old = auditor.files()[f"{FIRST_ID}.entries"]
    restored = [*LEAVES[:kept], *LEAVES[700 : 700 + kept // 5]]
    assert auditor.sees(restored, ledger_id=NEW_ID) == (status, "restarted")
    assert auditor.result["warnings"][0]["lacking"] == 600 - kept
    assert auditor.files()[f"{FIRST_ID}.entries"] == old
    assert auditor.sees(LEAVES[:600]) == (3, "stale"), "a node that has not heard of it"
    assert auditor.sees(restored, ledger_id=NEW_ID) == (0,)
    auditor.update()
    assert f"lacked {600 - kept} of its entries" in auditor.out


def test_another_operators_mirror_is_refused(auditor):
    auditor.sees(LEAVES[:10])
    assert auditor.sees(LEAVES[20:30], ledger_id=NEW_ID, keys=[NEW_KEY], named=[NEW_KEY]) == (2,)
    assert "Use another folder" in auditor.err


@pytest.mark.parametrize("path", ["1/000.p/4", "0/004.p/76", "0/001", "0/003", "entries/003", "entries/004.p/76"])
def test_bad_tiles_blame_nobody_and_change_nothing(auditor, path):
    auditor.sees(LEAVES[:300])
    before = auditor.files()
    auditor.operator.publish(LEAVES)
    good = auditor.operator.files[path := f"/{FIRST_ID}/tile/{path}"]
    for bad in (good[:-1] + bytes([good[-1] ^ 1]), good[:-32], good + good[-32:], b"", bytes(9_000_000)):
        auditor.operator.files[path] = bad
        assert auditor.update() == 2
        assert "blames nobody" in auditor.err
        assert auditor.files() == before


def test_another_trees_tiles_are_no_fork(auditor):
    auditor.sees(LEAVES[:300])
    auditor.operator.publish(LEAVES)
    honest = auditor.operator.files[path := f"/{FIRST_ID}/checkpoint"]
    auditor.operator.publish(rewritten(1100, 41))
    auditor.operator.files[path] = honest
    assert auditor.update() == 2
    assert "tiles do not match its checkpoint" in auditor.err


@pytest.mark.parametrize(
    ("path", "served", "why"),
    [
        ("", None, "no ledger at this address"),
        ("", b"<html>", "does not describe its ledger"),
        ("", b'{"origin": "tables.example/ledger/../../x"}', "not that of a named key"),
        (f"/{FIRST_ID}/checkpoint", b"x" * 2_000_000, "at most 1,000,000 characters"),
        (f"/{FIRST_ID}/checkpoint", b"hello\n", "three lines"),
    ],
    ids=["none", "page", "path", "huge", "text"],
)
def test_what_is_no_ledger_is_refused(auditor, path, served, why):
    auditor.operator.publish(LEAVES[:10])
    auditor.operator.files[path] = served
    assert auditor.update() == 2
    assert why in auditor.err
    assert not auditor.files()


@pytest.mark.parametrize("name", ["mirror.json", f"{FIRST_ID}.entries"])
def test_a_damaged_mirror_is_not_blamed_on_the_operator(auditor, name):
    auditor.sees(LEAVES[:600])
    good = auditor.files()[name]
    for bad in (good.replace(b"600", b"601"), good[:-9], b""):
        (auditor.mirror / name).write_bytes(bad)
        for size in (300, 900):
            assert auditor.sees(LEAVES[:size]) == (2,)
            assert "is damaged" in auditor.err


def test_a_killed_run_holds_the_mirror_until_then_and_is_resumed(auditor):
    auditor.sees(LEAVES[:100])
    auditor.operator.publish(LEAVES)
    state, entries, killed = auditor.files()["mirror.json"], auditor.mirror / f"{FIRST_ID}.entries", Event()
    auditor.operator.before_answering = lambda path: path.endswith("entries/003") and killed.wait(PATIENCE)
    call = [COMMAND, "ledger", auditor.operator.url, "--mirror", auditor.mirror, "--key", KEY.public]
    with subprocess.Popen(call) as run:
        try:
            until(lambda: entries.read_bytes().endswith(LEAVES[767]))
            assert auditor.update() == 2
            assert "another run is using the mirror" in auditor.err
        finally:
            run.kill()
    killed.set()
    assert auditor.files()["mirror.json"] == state
    entries.write_bytes(entries.read_bytes()[:-7])
    assert auditor.sees(LEAVES) == (0,)
    assert auditor.bundles_fetched() == ["002", "003", "004.p/76"]


def test_what_a_stopped_run_left_counts_only_if_it_is_of_the_next_tree(auditor):
    auditor.operator.publish(rewritten(1100, 301))
    del auditor.operator.files[f"/{FIRST_ID}/tile/entries/003"]
    assert auditor.update() == 2
    assert "Run the same command to go on" in auditor.err
    assert auditor.sees(LEAVES) == auditor.sees(LEAVES) == (0,)
    assert auditor.result["aborted"] == 55


def test_the_reports_open_with_what_was_found_and_what_to_do(auditor, tmp_path):
    auditor.operator.publish([*LEAVES, LEAVES[0], leaf("locked", "far off", 2**53 - 1)], cosigners=[WITNESS])
    assert auditor.update("--html", tmp_path / "r.html", "--witness", WITNESS.key) == 1
    page = Page((tmp_path / "r.html").read_text("utf-8"))
    in_order = ("Found 1 proof", "locked twice", "What to do next", ORIGIN, "55 aborted", WITNESS.key, "does not show")
    for text in (auditor.out, page.text):
        places = list(map(text.index, in_order))
        assert places == sorted(places)
    assert "".join(("2026-09-22", "144", "129", "15", "0")) in page.text, "games 59 to 202"
    assert len(page.all("svg")) == 1


def test_wrong_calls(auditor, tmp_path):
    url, key = auditor.operator.url, ("--key", KEY.public)
    for arguments, why in (((url, "--mirror", tmp_path), "--key"), ((url, *key), "--mirror")):
        assert auditor.call(*arguments) == 2
        assert why in auditor.err
    assert not auditor.operator.requests


def test_the_frozen_mirror_opens_and_grows(auditor):
    shutil.copytree(FROZEN, auditor.mirror)
    with held_mirror(auditor.mirror) as mirror:
        assert [(copy.checkpoint.size, copy.lacking) for copy in mirror.copies] == [(12, 2), (10, 0)]
    assert auditor.sees(LEAVES[:20], ledger_id=NEW_ID) == (1, "ledger_fork")
    assert (auditor.result["size"], auditor.result["findings"][0]["sizes"]) == (20, [12, 15])


def test_another_name_with_the_same_id_cannot_overwrite_a_copy(auditor):
    renamed = OperatorKey("renamed.example", bytes(range(32)))
    assert auditor.sees(LEAVES[:10]) == (0,)
    before = auditor.files()
    assert auditor.sees(LEAVES[2:12], named=(KEY, renamed), keys=(renamed,)) == (2,)
    assert "has the id of another" in auditor.err
    assert auditor.files() == before
