"""What `reply` says of a game, honest or not, from a file or an export."""

import json
import re
import shutil
from pathlib import Path
from string import Formatter

import pytest

import fairdeal
import fairdeal_audit.explain
import fairdeal_audit.reply
from fairdeal import Rules
from fairdeal_audit.cli import main
from tests.audit.calls import saved
from tests.audit.deals import SeededDeal
from tests.audit.replies import cards_shown, replied
from tests.support.conformance import CONFORMANCE
from tests.support.forgery import forked, resealed
from tests.support.games import SeededGame

RULES = Rules(rounds=3)
REASSURING = re.compile('all follow the rules|كلها حسب القوانين|Your luck|حظك|class="good"')
SITE = "https://tables.example"


@pytest.fixture(scope="module")
def game():
    """Its first timeout is in round 1."""
    game = SeededGame(1, RULES)
    game.names = ["سعود", "نورة", "<b>evil.example</b>", ""]
    game.start(computers=[3]).play(moves=2)
    while game.view().seat != 0 or game.view().drawn:
        game.play(moves=1)
    game.time_out()
    return game.play()


@pytest.fixture
def ask(tmp_path, game):
    def run(record, *more, round=1, seat=0, key=True):
        keys = ["--key", game.key.public] if key else []
        return replied(tmp_path, saved(tmp_path / "r.json", record), "--round", round, "--seat", seat, *keys, *more)

    return run


def up_to_the_timeout(game):
    return game.events[: next(event["n"] for event in game.events if event["type"] == "timeout") + 1]


def with_early_timeout(game):
    *before, timeout = up_to_the_timeout(game)
    return [*before, timeout | {"at": before[-1]["at"] + 1}]


def aborted(game, events):
    return resealed([*events, {"type": "abort", "at": game.now, "reason": "صيانة", "seeds": game.seeds}], game.key)


def test_the_hand_the_timeout_and_the_link_are_given(game, ask):
    done = ask(game.file(), "--site", f"{SITE}/verify", "--tz", "Asia/Riyadh")
    lines, timeout = done.chat.splitlines(), up_to_the_timeout(game)[-1]
    assert (done.status, lines[-1]) == (0, f"{SITE}/verify#game={game.engine.game}&round=1")
    assert "2026-09-21 17:13 (UTC+3)" in lines[1]
    assert cards_shown(lines[3]) == set(game.verify().rounds[0].hands[0])
    [late] = [line for line in lines if "after 60 seconds. A turn is allowed 60 seconds" in line]
    assert cards_shown(late) == {timeout["discard"]}
    for text in (done.chat, done.text):
        assert "The clock is the operator's own" in text
    assert f'href="{lines[-1].replace("&", "&amp;")}"' in done.page
    assert ("<b>evil" in done.page, "<b>evil" in done.text, "evil" in done.chat) == (False, True, False)
    assert "Your time ran out in round 1." in ask(game.file(), round=2).chat


def test_each_sum_adds_up_to_the_verifiers_points(game, ask):
    sums = 0
    for result in game.verify().rounds:
        for seat in range(3):
            chat = ask(game.file(), round=result.round, seat=seat).chat
            before, sign, points, total = re.search(r"round: (-?\d+) ([+-]) (\d+) = (-?\d+)", chat).groups()
            assert int(sign + points) == result.points[seat] == int(total) - int(before)
            if added := re.search(r"Your points: ([\d +]+) = (\d+)", chat):
                sums += 1
                assert sum(map(int, added[1].split("+"))) == int(added[2]) == int(points) // (1 + ("doubled" in chat))
            assert ("You did not open" in chat) != result.opened[seat]
    assert sums


def test_a_missed_chance_to_open_is_told(ask):
    game = SeededGame(1, RULES).start()
    while not (play := getattr(fairdeal.blind_1(game.view()), "steps", None)):
        game.play(moves=1)
    seat = game.view().seat
    game.time_out()
    game.engine.commit(game.engine.abort("closing", now=game.now))
    chat = ask(game.file(), seat=seat).chat
    assert cards_shown(re.search("you could have opened.*", chat)[0]) == cards_shown(json.dumps(play))
    assert "could have opened" not in ask(game.file(), seat=(seat + 1) % 4).chat


def edited(game):
    record = json.loads(game.file())
    record["events"][20]["at"] += 1
    return record


UNVERIFIED = {
    "no_key": (lambda game: game.file(), 3, "without the operator's key"),
    "unconfirmed": (lambda game: aborted(game, up_to_the_timeout(game)), 3, "That is only the operator's word"),
    "broken_rule": (lambda game: resealed(with_early_timeout(game), game.key), 3, "too soon"),
    "violation": (lambda game: aborted(game, with_early_timeout(game)), 1, "the operator ended the turn"),
    "violation_no_key": (lambda game: aborted(game, with_early_timeout(game)), 1, "the key's holder ended the turn"),
    "tampered": (edited, 1, "confirms nothing"),
    "violation fork": (
        lambda game: forked(json.loads(game.file()), resealed(with_early_timeout(game), game.key)),
        1,
        "two different records",
    ),
}


@pytest.mark.parametrize("case", UNVERIFIED)
def test_a_game_that_did_not_verify_is_never_called_fair(game, ask, case):
    make, status, words = UNVERIFIED[case]
    record, key = make(game), "no_key" not in case
    english, arabic = (ask(record, "--site", SITE, "--lang", lang, key=key) for lang in ("en", "ar"))
    reply = ask(record, "--site", SITE, "--json", key=key).json
    assert (english.status, reply["outcome"]) == (status, case.split()[0])
    assert words in english.chat
    assert words in english.text
    assert not REASSURING.search(english.chat + english.page + arabic.chat + arabic.page)
    assert ("#saw=fault&" in english.chat) == case.startswith(("violation", "broken"))
    if reply["shows_fault"]:
        assert "did not run out" not in english.text
        assert "tell whoever runs the service" in english.advice
    if case in ("tampered", "violation fork"):
        assert not cards_shown(english.chat + english.page)


def test_a_round_that_was_never_dealt_is_said_to_be_so(game, ask):
    events = up_to_the_timeout(game)
    assert "Round 2 was never dealt" in ask(aborted(game, events), round=2).chat
    assert "Round 2 had not been dealt" in ask(resealed(events, game.key), round=2).chat
    assert "stops at a fault before it" in ask(aborted(game, with_early_timeout(game)), round=2).chat
    assert "Our record of your game stops before its end. Nothing is wrong" in ask(resealed(events, game.key)).chat
    assert "cards cannot be shown" in ask(resealed(events, game.key)).chat


@pytest.mark.parametrize(
    ("make", "asked", "why"),
    [
        (
            lambda game: game.file(),
            {"seat": 3},
            "a computer played seat 3, so no reply was written. Seats count from 0",
        ),
        (lambda game: resealed(game.events[:3], game.key), {"seat": 2}, "nobody took seat 2"),
        (lambda game: game.file(), {"round": 4}, "a game of 3 rounds"),
        (lambda game: game.file(), {"round": 0}, "count from 1"),
        (lambda _: b"hello", {}, "not JSON"),
        (lambda _: SeededDeal(1).ended().file(), {}, "this is a deal proof"),
    ],
)
def test_no_reply_is_written_about_nothing(game, ask, make, asked, why):
    done = ask(make(game), **asked)
    assert (done.status, done.chat, done.page) == (2, "", "")
    assert why in done.advice


def test_every_tenth_conformance_file_gets_its_own_verdict_or_a_clear_error(tmp_path):
    for file in sorted((CONFORMANCE / "files").glob("*.json"))[::10]:
        done = replied(tmp_path, file, "--round", 1, "--seat", 0, "--lang", "ar", "--json")
        assert done.status == 2 or done.json["verdict"] == fairdeal.verify(file.read_bytes()).verdict


def test_an_export_gives_the_game_and_the_luck_of_the_seats_account(game, tmp_path):
    export, other = tmp_path / "games", SeededGame(2, RULES, key=game.key)
    other.names[2] = game.names[0]
    other.start().play()
    export.mkdir()
    file = saved(export / f"{game.engine.game}.json", game.file())
    saved(export / f"{other.engine.game}.json", other.file())
    (export / "accounts.csv").write_text(f"game,seat,account\n{game.engine.game},0,u1\n{other.engine.game},2,u1\n")
    asked = ("--round", 1, "--seat", 0, "--key", game.key.public)
    hands = [round.hands[seat] for one, seat in ((game, 0), (other, 2)) for round in one.verify().rounds]
    for source in ([file], [game.engine.game, "--folder", export], [f"{game.engine.game[:8]}…", "--folder", export]):
        done = replied(tmp_path, *source, *asked)
        assert f"you got {sum(hand.count('JK') for hand in hands)} jokers in 6 deals" in done.chat
        assert "Which games were listed as yours" in done.text
    listed = (export / "accounts.csv").read_text()
    (export / "accounts.csv").write_text(listed.replace(",2,u1", ",1,u1"))
    done = replied(tmp_path, file, *asked)
    assert ("luck" in done.chat + done.text, "may be someone else's" in done.advice) == (False, True)
    (export / "accounts.csv").write_text(f"{listed}{'a' * 64},0,u1\n")
    done = replied(tmp_path, file, *asked)
    assert "One game that is listed as yours is missing" in done.chat
    assert "1 game that no file holds" in done.advice
    saved(export / "side.json", aborted(other, other.events[:20]))
    assert "One of your recent games is left out" in replied(tmp_path, file, *asked).chat
    (export / "side.json").unlink()
    saved(export / f"{other.engine.game}.json", edited(other))
    assert "One of your recent games is left out" in replied(tmp_path, file, *asked).chat
    assert "luck" not in replied(tmp_path, file, *asked, "--no-luck").chat
    shutil.copy(file, export / "copy.json")
    saved(file, aborted(game, with_early_timeout(game)))
    assert not REASSURING.search(replied(tmp_path, file, *asked).page)
    assert "2 different copies" in replied(tmp_path, game.engine.game, "--folder", export, *asked).advice


def test_one_side_of_a_fork_gets_no_reply_beside_the_other(game, ask, tmp_path):
    (folder := tmp_path / "games").mkdir()
    saved(folder / "earlier.json", resealed(up_to_the_timeout(game), game.key))
    assert ask(game.file(), "--folder", folder, "--no-luck").status == 0
    side = aborted(game, up_to_the_timeout(game))
    for other in (side, forked(json.loads(game.file()), side)):
        saved(folder / "other.json", other)
        done = ask(game.file(), "--folder", folder, "--no-luck")
        assert (done.status, done.chat, done.page) == (2, "", "")
        assert f"fairdeal-audit scan {tmp_path / 'r.json'} {folder} --key" in done.advice


def test_arabic_has_no_english(game, ask, tmp_path, capsys):
    done = ask(game.file(), "--lang", "ar", "--tz", "+3")
    for asked in (["--round", "1"], ["--at", "30"]):
        main(["explain", str(tmp_path / "r.json"), "--lang", "ar", *asked])
    told = capsys.readouterr().out
    assert "انتهى وقت المقعد 0" in told
    for text in (done.chat, done.text, told):
        for given in (game.engine.game, game.key.public, game.names[2], '"Computer"'):
            text = text.replace(given, "")
        assert re.findall("[A-Za-z]{2,}", text) == []


@pytest.mark.parametrize("command", [fairdeal_audit.explain, fairdeal_audit.reply])
def test_both_catalogues_have_the_same_keys_and_slots(command):
    def slots(phrase):
        """A plural form may spell its count out."""
        forms = [phrase] if isinstance(phrase, str) else phrase.values()
        found = {frozenset(slot for _, slot, _, _ in Formatter().parse(form) if slot) for form in forms}
        return found if isinstance(phrase, str) else ("other" in phrase, {names - {"count"} for names in found})

    def shape(language):
        groups = json.loads((Path(command.__file__).parent / f"{language}.json").read_bytes())
        del groups["about"]
        return {(group, key): slots(phrase) for group, phrases in groups.items() for key, phrase in phrases.items()}

    assert shape("en") == shape("ar")
