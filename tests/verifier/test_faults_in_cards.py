"""The words for a fault say who did what, what was due, and what was sound before it."""

import json

import pytest

from fairdeal import Rules
from fairdeal.core import file_bytes
from fairdeal.verification import FORK_FORMAT
from fairdeal_verifier.cli import main
from tests.support.forgery import resealed
from tests.support.games import SeededGame
from tests.verifier.command import CASES, case


@pytest.fixture(scope="module")
def honest():
    return SeededGame(3, Rules(rounds=3)).start().play()


@pytest.fixture
def said(honest, tmp_path, capsys):
    def verify(document, *flags):
        (tmp_path / "file.json").write_bytes(file_bytes(document))
        main([str(tmp_path / "file.json"), "--key", honest.key.public, *flags])
        return " ".join(capsys.readouterr().out.split())

    return verify


def first(events, kind, round):
    dealt = [event["n"] for event in events if event["type"] == "deal"][round - 1]
    return next(event for event in events[dealt:] if event["type"] == kind)


def shown(card):
    return card.replace("T", "10").translate(str.maketrans("SHDC", "♠♥♦♣"))


@pytest.mark.parametrize("is_revealed", [True, False])
def test_a_forged_move_is_given_in_cards_after_the_sound_rounds(honest, said, is_revealed):
    events = honest.events
    play, result = first(events, "play", 2), honest.verify().rounds[1]
    signed, play["discard"] = play["discard"], next(c for c in result.hands[play["seat"]] if c != play["discard"])
    forged = resealed(events if is_revealed else events[: play["n"] + 1], honest.key)
    text = said(forged)
    assert (
        f'The record has seat {play["seat"]} ("{honest.names[play["seat"]]}") discard {shown(play["discard"])}.' in text
    )
    assert f"So far {' '.join(map(str, honest.verify().rounds[0].points))} These totals are as of round 1 of 3" in text
    assert (f"another discard: {shown(signed)}." in text) == is_revealed
    shown_cards = set(text.replace(".", " ").split()) & set(map(shown, result.hands[play["seat"]]))
    assert shown_cards == set(map(shown, result.hands[play["seat"]] if is_revealed else [play["discard"]]))
    assert "Round 1: who drew what" in said(forged, "--round=1")
    report = json.loads(said(forged, "--round=1", "--json"))
    assert (report["rounds"], list(report["round"])) == ([], ["round", "unavailable"])


def test_a_round_with_an_earlier_fault_is_not_called_sound(honest, said):
    events = honest.events
    first(events, "score", 1)["points"][0] += 1
    text = said(resealed(events, honest.key))  # which spoils the next move's signature, and pass 3 finds that first
    assert "without the right signature" in text
    assert f"event {first(events, 'score', 1)['n']} is wrong too" in text
    assert "Sound rounds" not in text


@pytest.mark.parametrize(("member", "what"), [("points", "score"), ("totals", "total")])
def test_a_wrong_score_says_who_was_overcharged(honest, said, member, what):
    score = first(events := honest.events, "score", 3)
    due = score[member][1]
    score[member][1] += 12
    score[member][2] -= 5
    text = said(resealed(events, honest.key))
    assert f'Seat 1 ("East") was overcharged by 12: a {what} of {due + 12}, which should be {due}.' in text
    assert 'Seat 2 ("North") was undercharged by 5' in text
    assert text.count("charged") == 2
    assert "as of round 2 of 3" in text


def test_a_blocked_round_is_called_blocked(capsys):
    name = next(n for n, c in CASES.items() if '"finish":"blocked"' in json.dumps(c["expect"], separators=",:"))
    for flags in [], ["--round", "1"]:
        main([*map(str, case(name)), *flags])
        assert "was blocked: the stock ran out" in " ".join(capsys.readouterr().out.split())


def test_a_stacked_hand_names_the_cards_that_differ(capsys):
    main(list(map(str, case("receipt-stacked-deck"))))
    assert "Shown, and not due: Q♠\nDue, and not shown: 2♥\n" in capsys.readouterr().out


@pytest.mark.parametrize("order", [1, -1])
def test_a_fork_shows_both_histories_and_only_the_rounds_that_they_share(honest, said, order):
    events = honest.events
    play = first(events, "play", 2)
    stolen = {"at": play["at"], "type": "timeout", "seat": play["seat"], "discard": "TD"}
    records = [resealed([*events[: play["n"]], stolen], honest.key), honest.engine.record()][::order]
    fork = {"format": FORK_FORMAT, "records": records}
    text = said(fork)
    assert text.startswith("VIOLATION")
    for words in ("run out of time, and discard 10♦.", f") discard {shown(play['discard'])}.", "as of round 1 of 3"):
        assert words in text
    assert "Round 1: the scores that the cards give" in said(fork, "--round=1")
    assert "Round 2 has no score to add up" in said(fork, "--round=2")
    assert "The deck, from position 0" in said(fork, "--derive=2")
    assert "two histories" in said(fork, "--round=3").partition("Round 3 cannot be shown")[2][:40]
    assert "two histories" in json.loads(said(fork, "--round=1", "--json"))["round"]["unavailable"]
