import re
import shutil
import subprocess

import pytest

from fairdeal import DECK
from fairdeal.hand import deal
from tests.verifier.command import case, prose, reports, run


@pytest.mark.parametrize("number", [1, 2, 3])
def test_the_deck_and_the_sums_are_those_of_the_replay(game, evidence, number):
    [report] = reports(run(evidence, "--json", "--round", number, "--derive", number))
    played, detail, derivation = report["rounds"][number - 1], report["round"], report["derivation"]
    assert detail["hands"] == played["hands"] == list(map(list, deal(derivation["deck"], derivation["dealer"])))
    for score, points in zip(detail["ending"]["scores"], played["points"], strict=True):
        cost = sum(score["costs"]) if score["opened"] else 100
        assert score["points"] == points
        assert not score["left"] or cost * (1 + score["doubled"]) == points
    deck = list(DECK)
    for swap in (swap for swap in derivation["swaps"] if swap["other"] is not None):
        deck[swap["position"]], deck[swap["other"]] = deck[swap["other"]], deck[swap["position"]]
        assert deck[swap["position"]] == derivation["deck"][swap["position"]]


@pytest.mark.skipif(not (shutil.which("openssl") and shutil.which("sha256sum")), reason="needs openssl and sha256sum")
@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_the_printed_commands_give_the_records_own_values(game, evidence, tmp_path, shell):
    text = run(evidence, "--derive", 2, env={"COLUMNS": "30"}).stdout
    steps = re.findall(r"^ +(printf .*)\n +([0-9a-f]+)$", text, re.M)
    log = game.state.log
    promised = [log.game, log.commitments[1], *(log.seats[seat].commitment for seat in range(3)), log.lock, log.entropy]
    assert [result for _, result in steps[:-2]] == promised
    assert int(steps[-1][1][:2], 16) % 4 == game.verify().rounds[0].dealer
    for command, result in steps:
        assert command.isascii()
        assert result in subprocess.check_output([shell, "-c", command], cwd=tmp_path, text=True).split()
    assert not (tmp_path / "made").exists()


def test_the_answer_comes_first_and_says_who_drew_what(game, evidence):
    text = run(evidence, "--key", game.key.public, "--round", 2).stdout
    assert text.split("\n\n")[1].startswith("Round 2: the scores")
    assert "(Computer 3)" in text
    [report] = reports(run(evidence, "--json", "--derive", 2))
    drawn = re.findall(r"drew\s+(JK|\w+[♠♥♦♣])", text)
    played = [card.replace("10", "T").translate(str.maketrans("♠♥♦♣", "SHDC")) for card in drawn]
    assert played + report["rounds"][1]["undrawn"] == report["derivation"]["deck"][57:]


def test_a_wrongly_scored_round_shows_its_true_sums_with_the_doubling():
    arguments = case("score-hand-not-doubled")
    [report] = reports(run(*arguments, "--json"))
    assert "doubled by the HAND" in prose(run(*arguments, "--round", report["findings"][0]["facts"]["round"]))


@pytest.mark.parametrize(
    ("name", "number", "why"),
    [
        ("game", 7, "this game has only"),
        ("aborted-before-reveal", 1, "stopped before it was dealt"),
        ("only-open", 1, "not yet dealt"),
        ("tampered-edited", 1, "checking stopped"),
        ("unreadable-cut", 1, "checking stopped"),
    ],
)
def test_a_round_that_cannot_be_shown_says_why(name, number, why):
    [report] = reports(run(*case(name), "--json", "--round", number, "--derive", number))
    assert why in report["round"]["unavailable"]
    assert report["derivation"] == report["round"]
