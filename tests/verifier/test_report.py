import json
import re

import pytest

from fairdeal import Rules
from fairdeal.core import signer_of
from tests.support.games import SeededGame
from tests.verifier.command import CASES, CONFORMANCE, case, prose, reports, run, statuses


def test_a_verified_game_confirms_every_line(game, evidence):
    done = run(evidence, "--key", game.key.public)
    assert (done.returncode, statuses(done)) == (0, ["confirmed"] * 5)
    assert re.search("Total +" + " +".join(map(str, game.verify().totals)), done.stdout)
    assert "only if your own client kept them" in prose(done)


def test_without_a_key_nothing_is_proved(evidence):
    done = run(evidence)
    assert (done.returncode, statuses(done)) == (3, ["unproved"] * 5)


def test_a_violation_without_a_key_does_not_accuse_the_operator():
    text = prose(run(CONFORMANCE / CASES["score-points"]["record"]))
    assert "proof only against whoever holds the key" in text
    assert "the operator signed" not in text


@pytest.mark.parametrize(
    ("name", "line"), [("dealer-chosen", 0), ("illegal-draw-twice", 1), ("score-points", 2), ("receipt-fork", 4)]
)
def test_a_fault_fails_its_own_line_and_leaves_the_rest_unchecked(name, line):
    found = statuses(run(*case(name)))
    assert found.pop(line) == "FAILED"
    assert set(found) == {"not checked"}


def test_a_fault_names_the_round_and_the_player():
    assert re.search(r'In round 1, at event \d+, .* seat \d \("', prose(run(*case("illegal-draw-twice"))))


def test_an_unknown_policy_leaves_the_computers_unchecked():
    assert statuses(run(*case("computers-unknown-policy")))[3] == "not checked"


def test_an_aborts_reason_is_the_operators_word():
    assert "the operator's own word" in prose(run(*case("aborted-before-reveal")))


@pytest.mark.parametrize("flags", [[], ["--json"]])
@pytest.mark.parametrize("misdated", [False, True])
def test_a_live_hand_is_never_shown(flags, misdated):
    game = SeededGame(2, Rules(rounds=3))
    game.receipts[0] = []
    receipt = game.start().play(moves=3).receipts[0][-1]
    if misdated:
        signed = {name: receipt[name] for name in ("game", "seat", "key", "hand")}
        signed |= {"n": 4, "head": game.state.log.lock}
        game.receipts[0] = [{**signed, "sig": signer_of(game.key).sign("receipt", signed)}]
    done = run("-", "--key", game.key.public, "--round=1", "--derive=1", *flags, input=game.file(0).decode())
    assert done.returncode == (1 if misdated else 3)
    assert "secret until it is scored" in prose(done)
    whole = run("-", "--key", game.key.public, *flags, input=game.file(0).decode())
    text = (done.stdout + whole.stdout).replace(game.key.public, "").replace("10", "T")
    assert not set(receipt["hand"]) & set(re.findall(r"\w+", text.translate(str.maketrans("♠♥♦♣", "SHDC"))))
    assert "confirmed" not in statuses(whole)


def test_names_cannot_command_the_terminal(game, evidence):
    named = evidence.rename(evidence.with_name("\x1b[2J\n\u202e.json"))
    text = run(named, "--key", game.key.public, "--round=1", "--derive=1").stdout
    text += run(named, "--key", game.key.public).stdout
    assert not set(text) & set("\x1b\u202e\u2028\u2066")
    assert '"\u200eسعود 7\u200e"' in text
    assert '("[red]x[/b] :smile:")' in " ".join(text.split())
    assert "\x1b" not in run(evidence, "--\x1b[2J").stderr


def test_json_is_the_librarys_report_and_the_files_name(game, evidence):
    expected = game.verify(0).to_dict() | {"file": str(evidence)}
    assert reports(run(evidence, "--json", "--key", game.key.public)) == [json.loads(json.dumps(expected))]
