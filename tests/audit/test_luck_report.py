"""What a luck report opens with, whose records it counts, and its Arabic."""

import json
import re
import shlex
from argparse import Namespace
from pathlib import Path

import pytest

from fairdeal import Engine, Rules
from fairdeal.hand import JOKER
from fairdeal.messages import ENGLISH, catalogue
from fairdeal_audit import luck as command
from fairdeal_audit.find.commands import source_for_a_page
from fairdeal_audit.luck.measures import Deal, luck
from fairdeal_audit.luck.names import doubtful_names
from fairdeal_audit.luck.opening import headline
from fairdeal_audit.luck.words import LuckWords
from tests.audit.calls import call
from tests.audit.test_luck import run
from tests.support.games import SeededGame

KEY = SeededGame().key


@pytest.mark.parametrize(
    ("jokers", "conclusion", "words"),
    [
        ([1, 0] * 20, "ordinary", "within what chance gives: 20 jokers"),
        ([1, 0, 0, 0] * 10, "ordinary", "borderline: 10 jokers in 40 deals"),
        ([1, 1, 1, 1, 0] * 8, "ordinary", "borderline: 32 jokers in 40 deals"),
        ([0] * 11 + [1, 1, 0] * 9 + [1, 1], "ordinary", "borderline: a run of 11 deals with no joker"),
        ([0] * 8, "too_few", "borderline: 0 jokers in 8 deals"),
    ],
)
def test_a_far_tail_is_borderline_and_keeps_its_conclusion(jokers, conclusion, words):
    result = luck([Deal(14, count, 51, place % 5 == 0) for place, count in enumerate(jokers)])
    assert result["conclusion"] == conclusion
    assert words in headline(result, LuckWords(ENGLISH))


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    """Aborted games. Account 1 has 14 with no joker, one edited and one deleted; Sara's first is listed as theirs."""
    folder, rows, own = tmp_path_factory.mktemp("export"), ["game,seat,account"], []
    for number in range(40):
        game = SeededGame(number, Rules(rounds=3), key=KEY)
        game.now, game.engine = game.now + number, Engine(KEY, game.seeds)
        game.engine.commit(game.engine.open(game.rules, now=game.now))
        game.names[0] = "سارة" if number < 6 or len(own) == 16 else "سعود"
        game.start(computers=[1, 2, 3])
        is_dry = JOKER not in game.state.replay.cards.view(0).hand
        is_own = is_dry and len(own) < 16 and (number >= 6 or not own)
        if not is_own and game.names[0] == "سعود":
            continue
        game.engine.commit(game.engine.abort("closing", now=game.now))
        (path := folder / f"{number}.json").write_bytes(game.file())
        rows.append(f"{game.engine.game},0,{1 if is_own else 2}")
        own += [path] * is_own
    assert len(own) == 16
    own[-1].unlink()
    own[-2].write_bytes(own[-2].read_bytes().replace(b"closing", b"opening"))
    (folder / "accounts.csv").write_text("\n".join(rows))
    return folder


def test_the_counts_are_the_players_own(export):
    result = json.loads(run(export, "--account", 1, "--key", KEY.public, "--json").stdout)
    assert result["verdicts"] == {"verified": 0, "unconfirmed": 14, "violation": 0, "tampered": 1, "unreadable": 0}
    assert (result["left_out"], result["games_missing"]) == ({"bad_files": 1, "unsound_records": 0}, 1)
    assert result["signed_names"] == [{"name": "سعود", "games": 13}, {"name": "سارة", "games": 1}]
    assert [(name["name"], name["other_account"]) for name in result["doubtful_names"]] == [("سارة", "2")]


def test_an_unusual_report_says_what_to_do_and_its_retest_has_only_new_games(export, tmp_path):
    text = run(export, "--account", 1, "--key", KEY.public).stdout
    opening = " ".join(text.partition("\nJokers\n")[0].split())
    assert opening.startswith("This player's luck is unusual")
    for words in ("may have been edited", "not proof", "Keep this report", "fairdeal-audit scan", "Tell whoever"):
        assert words in opening
    [again] = [shlex.split(line) for line in text.splitlines() if "fairdeal-audit luck" in line]
    done = call(*again[1:], "--jobs", 1, "--state", tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "has no game that was opened from" in done.stderr


def test_an_arabic_report_has_no_english_but_its_commands(export, tmp_path):
    text = run(export, "--account", 1, "--lang", "ar", "--html", tmp_path / "luck.html").stdout
    page = (tmp_path / "luck.html").read_text("utf-8")
    assert '<html lang="ar" dir="rtl">' in page
    assert '<p class="warn">حظ هذا اللاعب غير معتاد' in page
    assert str(export) not in page
    shown = re.sub(r"<(style|pre)\b.*?</\1>|<[^>]*>", "", page, flags=re.DOTALL)
    assert not re.findall("[A-Za-z]+", shown + re.sub("fairdeal-audit .*", "", text))


def test_a_pages_commands_name_the_server_that_was_used_and_no_local_file():
    asked = Namespace(server="https://tables.example/verify", allow_http=False, token_file="/home/me/token")
    expected = "--server https://tables.example --token-file support-token --key operator.pub"
    assert source_for_a_page(asked) == expected.split()


def test_both_languages_have_every_phrase():
    english, arabic = (catalogue(language, Path(command.__file__).parent) for language in ("en", "ar"))
    assert {group: list(english[group]) for group in english if group != "about"} == {
        group: list(arabic[group]) for group in arabic if group != "about"
    }


def test_swapped_accounts_show_where_a_name_is_the_others_id():
    seatings = [(["Sara", "Omar"], {0: "omar", 1: "sara"})] * 3
    assert [name["other_account"] for name in doubtful_names("omar", ["Sara"], seatings)] == ["sara"]
    assert not list(doubtful_names("sara", ["Sara"], [(["Sara", "Omar"], {0: "sara", 1: "omar"})]))
