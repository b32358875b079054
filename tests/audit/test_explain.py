import json
import re
from copy import deepcopy

import pytest

from fairdeal import Play, Rules
from fairdeal.hand import Table, new_meld
from fairdeal.verification import examine
from fairdeal_audit.explain.could_open import could_open
from fairdeal_audit.explain.story import Story
from tests.audit.calls import call, saved
from tests.support.forgery import resealed
from tests.support.games import SeededGame

RULES = Rules(rounds=3)
CARD = re.compile(r"\b(?:[A2-9TJQK][SHDC]|JK)\b")


@pytest.fixture(scope="module")
def game():
    return SeededGame(1, RULES).start(computers=[3]).play()


@pytest.fixture
def explain(tmp_path):
    def run(game, *arguments, record=None):
        path = saved(tmp_path / "record.json", record or game.file())
        return call("explain", path, "--key", game.key.public, *arguments)

    return run


def cards_in(value):
    text = value if isinstance(value, str) else json.dumps(value)
    return set(CARD.findall(re.sub(r"tables\.example\S+|JK is a joker", "", text)))


def test_a_round_is_told_with_its_verdict_openings_and_sums(game, explain):
    done = explain(game, "--round", 2)
    assert done.returncode == 0
    assert done.stdout.startswith("VERIFIED")
    assert re.search(r"It opens with \d+ against a bar of 51\. The bar is now \d+", done.stdout)
    round = json.loads(explain(game, "--round", 2, "--json").stdout)["round"]
    result = game.verify().rounds[1]
    assert round["hands"] == [list(hand) for hand in result.hands]
    assert [seat["points"] for seat in round["score"]["seats"]] == list(result.points)
    for seat in round["score"]["seats"]:
        assert not seat["costs"] or sum(seat["costs"]) * (1 + seat["doubled"]) == seat["points"]


def test_a_seat_is_shown_only_cards_that_it_saw(explain):
    game = SeededGame(2, RULES).start().play(moves=9)
    seen = set(game.state.replay.hand(1)) | cards_in(game.events)
    hidden = {card for seat in (0, 2, 3) for card in game.state.replay.hand(seat)} - seen
    game.engine.commit(game.engine.abort("closing", now=game.now))
    for asked in (["--round", 1], ["--at", len(game.events) - 2]):
        assert cards_in(explain(game, *asked).stdout) >= hidden
        for form in ([], ["--json"]):
            assert set() < cards_in(explain(game, *asked, "--seat", 1, *form).stdout) <= seen


def test_others_draws_hands_and_leftovers_are_never_told(game):
    story = Story(examine(game.file(), [])[1], 0)
    for number in (1, 2, 3):
        round = story.round(number)
        assert round["hands"][1:] == [None] * 3
        assert {move["seat"] for move in round["moves"] if move.get("card")} == {0}
        assert all(seat["left"] is seat["costs"] is None for seat in round["score"]["seats"][1:])


def test_a_live_round_shows_only_what_lay_face_up(explain):
    game = SeededGame(3, RULES).start().play(moves=9)
    for asked in (["--round", 1], ["--at", len(game.events) - 1, "--json"]):
        done = explain(game, *asked)
        assert done.returncode == 3
        assert cards_in(done.stdout) == cards_in(game.events)
    assert json.loads(done.stdout)["at"]["opening"]["could_open"] is None


def test_a_round_with_no_score_gives_the_totals_before_it(game, explain):
    dealt = [event["n"] for event in game.events if event["type"] == "deal"][1]
    totals = next(event["totals"] for event in game.events if event["type"] == "score")
    abort = {"type": "abort", "at": game.now, "reason": "closing", "seeds": game.seeds[1:]}
    for ending, language in (([], "en"), ([abort], "ar")):
        record = resealed([*game.events[: dealt + 1], *ending], game.key)
        lines = explain(game, "--round", 2, "--lang", language, record=record).stdout.splitlines()
        assert [int(line.rpartition(":")[2].replace("\u200e", "")) for line in lines[-4:]] == totals


def test_timeouts_and_stand_ins_are_told(explain):
    game = SeededGame(4, RULES).start().play(moves=1)
    game.time_out()
    game.send("away", away := game.view().seat)
    text = explain(game.play(), "--round", 1).stdout
    assert re.search(r"runs out of time at 2026-\S+ \S+ UTC, 60 s after the clock started \(60 s allowed\)", text)
    assert "leaves by choice" in text
    assert "played by the stand-in" in text
    assert re.findall(r"Seat (\d) \S+ is still away", explain(game, "--round", 2).stdout) == [str(away)]


def test_a_tampered_or_unreadable_file_is_not_told(game, explain):
    edited = json.loads(game.file())
    edited["events"][20]["at"] += 1
    for record, status in ((edited, 1), (b"hello", 2)):
        done = explain(game, "--round", 1, record=record)
        assert (done.returncode, cards_in(done.stdout)) == (status, set())
        assert "South" not in done.stdout


def test_the_story_stops_at_a_fault_and_keeps_its_cards_from_a_seat(game, explain, tmp_path):
    events = deepcopy(game.events)
    n = next(event["n"] for event in events if event["type"] == "play" and event["seat"] == 3 and not event["steps"])
    due = events[n]["discard"]
    events[n]["discard"] = next(card for card in game.verify().rounds[0].hands[3] if card != due)
    record = resealed(events, game.key, game.signers)
    told = json.loads(explain(game, "--round", 1, "--seat", 0, "--json", record=record).stdout)
    assert (told["verdict"], told["stopped"]["code"], told["stopped"]["event"]) == ("violation", "bot_deviation", n)
    assert told["round"]["moves"][-1]["event"] == n - 1
    assert not cards_in([told["findings"], told["stopped"]])
    later = explain(game, "--round", 2, record=record)
    assert later.returncode == 1
    assert f"stops at event {n}" in later.stdout
    assert "Round 2" not in later.stdout
    unpinned = call("explain", saved(tmp_path / "record.json", record), "--round", 1, "--seat", 0).stdout
    assert unpinned.count("the key's holder's computer in seat 3 left its public policy") == 2
    assert "the operator" not in unpinned


def test_could_open_matches_what_the_policy_then_did(game, explain):
    story = Story(examine(game.file(), [])[1])
    plays = [move for move in story.round(1)["moves"] if move["type"] == "play"]
    for move in plays:
        assert story.moment(move["event"] - 1)["opening"]["could_open"] == bool(move["opening"])
    opened = next(move for move in plays if move["opening"])
    assert "could have opened" in explain(game, "--at", opened["event"] - 1, "--seat", opened["seat"]).stdout


def test_an_opening_that_needs_a_joker_from_the_table_is_found():
    table = Table(Rules(joker_swap=True), 0)
    table.first_turn, table.discards, table.melds = False, ["2C"], [new_meld("run", ["5D", "JK", "7D"])]
    table.hand_sizes[0] = 14
    hand = ["KS", "KH", "KD", "QS", "QH", "QD", "6D", "3C", "5S", "8H", "9C", "TS", "7S", "4D"]
    answer = could_open(table, 0, hand)
    assert (answer["could_open"], answer["why"]) == (True, "by_taking")
    assert table.copy().play(0, Play("8H", answer["steps"], take=True), hand)
    table.melds = []
    assert could_open(table, 0, hand)["why"] == "after_any_draw"
    table.bar = 61
    assert could_open(table, 0, hand)["could_open"] is False


@pytest.mark.parametrize("asked", [[], ["--round", 9], ["--at", 2], ["--at", 12, "--round", 3]])
def test_a_wrong_call_is_a_clear_error(game, explain, asked):
    done = explain(game, *asked)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("fairdeal-audit: ")
