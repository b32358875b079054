"""A rule that is visibly broken in a round whose seed is withheld: no command says that nothing is wrong."""

import json
import os
import re
import sqlite3
from base64 import b64decode
from contextlib import closing

import pytest

from fairdeal import Rules, verify
from fairdeal.core import signer_of
from fairdeal.hand.events import new_receipt
from fairdeal.messages import catalogue
from tests.audit.calls import call, on_opening, saved
from tests.support.forgery import resealed
from tests.support.games import SeededGame

ALL_CLEAR = re.compile("nothing is wrong|no fault was found|no proof of cheating|كل شيء سليم|لم نجد خطأ", re.IGNORECASE)
TOO_SOON = "only 0.001 of the turn's 60 seconds had passed"
CARD = re.compile(r"\b(?:[A2-9TJQK][SHDC]|JK)\b")


@pytest.fixture(scope="module")
def game():
    """Its last event is an honest timeout in round 2."""
    game = SeededGame(1, Rules(rounds=3))
    game.receipts[0] = []
    game.start()
    while not game.state.replay.results:
        game.play(moves=1)
    game.play(moves=1).time_out()
    return game


@pytest.fixture(scope="module")
def files(game, tmp_path_factory):
    """That timeout after 1 ms, the honest copy before it, and an earlier one whose receipt is a card short."""
    folder, (*before, timeout) = tmp_path_factory.mktemp("broken"), game.events
    true = game.receipts[0][-2]
    short = {name: true[name] for name in true if name != "sig"} | {"hand": ["AS"] * (len(true["hand"]) - 1)}
    contents = {
        "broken": resealed([*before, timeout | {"at": before[-1]["at"] + 1}], game.key),
        "earlier": resealed(before, game.key),
        "short": resealed(before[: true["n"] + 1], game.key)
        | {"receipts": [new_receipt(signer_of(game.key), **short)]},
        "lost": b"",
    }
    return {name: saved(folder / f"{name}.json", content) for name, content in contents.items()}


@pytest.mark.parametrize("round", [1, 2])
def test_explain_shows_it_whichever_round_is_asked_for(game, files, round):
    done = call("explain", files["broken"], "--key", game.key.public, "--round", round)
    assert done.returncode == 3
    assert done.stdout.startswith("UNCONFIRMED: a rule was visibly broken")
    assert TOO_SOON in done.stdout
    assert not ALL_CLEAR.search(done.stdout)
    if round == 2:
        assert set(CARD.findall(done.stdout)) <= {"JK", *(event.get("discard") for event in game.events[-2:])}


@pytest.mark.parametrize(
    ("record", "claim", "status", "words"),
    [
        ("broken", "earlier", 3, TOO_SOON),
        ("earlier", "broken", 3, TOO_SOON),
        ("broken", "lost", 2, TOO_SOON),
        ("earlier", "short", 3, "was shown a hand of"),
    ],
)
def test_dispute_shows_it_whichever_file_does(game, files, tmp_path, record, claim, status, words):
    out = tmp_path / "reply.html"
    done = call(
        "dispute", files[record], "--claim", files[claim], "--key", game.key.public, "--out", out, "--lang", "ar"
    )
    page = re.sub(r'href="[^"]*"', "", out.read_text("utf-8"))
    assert done.returncode == status
    assert words in done.stdout
    assert catalogue("ar")["notes"]["rule_broken"].removeprefix("{finding}") in page
    assert not ALL_CLEAR.search(done.stdout + page)
    offered = re.search(r'"button" download="\w+.json" href="[^,]+,([^"]+)', out.read_text("utf-8"))[1]
    assert "rule_broken" in [note.code for note in verify(b64decode(offered), [game.key.public]).notes]
    assert not CARD.search(done.stdout)


@pytest.mark.parametrize(("shown_by", "words"), [("broken", TOO_SOON), ("short", "was shown a hand of")])
def test_scan_warns_of_it_whichever_copy_shows_it(game, files, tmp_path, shown_by, words):
    page, table = tmp_path / "scan.html", tmp_path / "scan.csv"
    done = call("scan", files[shown_by], files["earlier"], "--html", page, "--csv", table, "--state", tmp_path)
    assert done.returncode == 0
    assert "Unconfirmed: 1 in_progress, 1 unpinned_key." in done.stdout
    for report in (done.stdout, page.read_text("utf-8").replace("&#39;", "'"), table.read_text("utf-8")):
        assert words in report
        assert game.engine.game in report
        assert "the key's holder" in report
        assert not ALL_CLEAR.search(report)


def test_a_scan_that_an_earlier_release_began_finds_it_too(game, files, tmp_path):
    copies = [saved(tmp_path / f"{n}.json", files["broken"].read_bytes() + b" " * n) for n in range(5)]
    asked = ["scan", *copies, "--key", game.key.public, "--jobs", 1, "--state", tmp_path / "state", "--json"]
    call(*asked, env=os.environ | on_opening(tmp_path, "4.json", "os._exit(1)"))
    [state] = (tmp_path / "state").glob("*.sqlite")
    with closing(sqlite3.connect(state)) as db:
        assert db.execute("UPDATE results SET findings = json_remove(findings, '$[1]')").rowcount
        db.executescript("ALTER TABLE results DROP kind; ALTER TABLE results DROP setup; PRAGMA user_version = 0")
    for copy in copies[1:]:
        copy.write_bytes(copies[0].read_bytes())
    result = json.loads(call(*asked).stdout)
    assert [(warning["code"], warning["games"]) for warning in result["warnings"]] == [
        ("rule_broken", [game.engine.game])
    ]
    assert (result["findings"], result["unconfirmed"]) == ([], {"in_progress": 1})
