"""`find`: days as people type them, games at the edges of a day, and the same answers from a server and its export."""

import json
import shlex
from datetime import UTC, datetime

import pytest

from fairdeal import Client, Engine, OperatorClient, Rules
from fairdeal.client.http import PATIENCE
from fairdeal_audit.command import CommandError
from fairdeal_audit.find.span import read_span, read_zone
from tests.audit.calls import call, saved
from tests.support.forgery import forked, resealed
from tests.support.games import SeededGame
from tests.support.server import Server

NOW = datetime(2026, 12, 28, 22, tzinfo=UTC)
KEY = SeededGame().key


def at(text):
    return round(1000 * datetime.fromisoformat(text).timestamp())


def span(day=None, since=None, until=None, zone="Asia/Riyadh"):
    return read_span(day, since, until, read_zone(zone), NOW)[:2]


@pytest.mark.parametrize(
    "day",
    [
        *("2026-12-28", "٢٠٢٦/١٢/٢٨", "\u200f٢٨\u200f/١٢\u200f/٢٠٢٦ م", "12/28/2026", "28.12.2026", "20261228"),
        *("Dec 28th, 2026", "28 ديسمبر 2026", " Yesterday", "امس", "2026–12–28.", "Dec 28", "٢٨ ديسمبر", "28/12"),
    ],
)
def test_a_day_however_it_is_typed(day):
    assert span(day) == (at("2026-12-27T21:00Z"), at("2026-12-28T21:00Z"))


@pytest.mark.parametrize(
    "zone", ["asia/riyadh", "Riyadh", "+03:00", "+3", "UTC+3", "gmt +٠٣٠٠", "KSA", "الرياض", "توقيت مكه"]
)
def test_a_zone_however_it_is_typed(zone):
    assert span("today", zone=zone)[0] == at("2026-12-28T21:00Z")


@pytest.mark.parametrize(
    ("asked", "since", "until"),
    [
        ({"day": "2026-10-25", "zone": "Europe/London"}, "2026-10-24T23:00Z", "2026-10-26T00:00Z"),
        ({"day": "2026-04-24", "zone": "Africa/Cairo"}, "2026-04-23T22:00Z", "2026-04-24T21:00Z"),
        ({"day": "2026-01-01", "zone": "-03:30"}, "2026-01-01T03:30Z", "2026-01-02T03:30Z"),
        ({"since": "Feb 1", "until": "Jan 1"}, "2026-01-31T21:00Z", "2027-01-01T21:00Z"),
        ({"since": "2026-12-01", "until": "2026-12-01"}, "2026-11-30T21:00Z", "2026-12-01T21:00Z"),
        ({"since": "yesterday 6:30 pm", "until": "أمس ٢٤:٠٠"}, "2026-12-28T15:30Z", "2026-12-28T21:00Z"),
        (
            {"since": "2026-12-28T10:00Z", "until": "2026-12-28 18:00:00+01:00"},
            "2026-12-28T10:00Z",
            "2026-12-28T17:00Z",
        ),
        (
            {"since": "2026-10-25 01:30", "until": "2026-10-25 01:30", "zone": "London"},
            *("2026-10-25T00:30Z", "2026-10-25T01:30Z"),
        ),
    ],
)
def test_spans_follow_the_zones_clocks(asked, since, until):
    assert span(**asked) == (at(since), at(until))


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"day": "03/04/2026"}, "2026-03-04 for 4 March or 2026-04-03 for 3 April"),
        ({"day": "2026-02-30"}, "not in the calendar"),
        ({"day": "28/12/26"}, "with its year"),
        ({"day": "١٤٤٨/٠٧/١٩ هـ"}, "Hijri"),
        ({"day": "9999-12-31"}, "not in the calendar"),
        ({"day": "today", "since": "today"}, "not both"),
        ({"since": "today", "until": "yesterday"}, "must come before"),
        ({"since": "today 25:00"}, "no such time"),
        ({"since": "1790000000"}, "seconds"),
        ({"zone": "Asia/Riyad"}, "such as Asia/Riyadh"),
        ({"zone": "AST"}, "not one time zone, since such abbreviations are ambiguous: .* Asia/Riyadh"),
        ({"day": "3/4"}, "two ways"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(asked, words):
    with pytest.raises(CommandError, match=words):
        span(**asked)


def opened_at(number, moment, name, seat):
    game = SeededGame(number, Rules(rounds=3), key=KEY)
    game.names[seat], game.now, game.engine = name, at(moment), Engine(KEY, game.seeds)
    game.engine.commit(game.engine.open(game.rules, now=game.now))
    return game.start(computers=[other for other in range(4) if other != seat])


def stopped(game, moment):
    game.engine.commit(game.engine.abort("\u202eclosing", now=at(moment)))
    return game


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    """Games around 28 December in Riyadh. The first three were in play on that day."""
    games = [
        stopped(opened_at(1, "2026-12-20T12:00+03:00", "احمد", 0), "2026-12-28T09:00+03:00"),
        opened_at(2, "2026-12-27T23:59:50+03:00", "أحمد", 2).play(),
        opened_at(3, "2026-12-28T23:59:50+03:00", "أَحْمَد", 1),
        stopped(opened_at(4, "2026-12-27T23:00+03:00", "أحمد", 0), "2026-12-27T23:59:59.999+03:00"),
        opened_at(5, "2026-12-29T00:00+03:00", "أحمد", 0),
        opened_at(6, "2026-12-28T12:00+03:00", "أحمدي", 0),
    ]
    folder, rows = tmp_path_factory.mktemp("an export"), ["game,seat,account", f"{'a' * 64},0,u1"]
    for game, account in zip(games, ("u2", "u1", "u1", "u1", "u1", "u3"), strict=True):
        (folder / f"{game.engine.game}.json").write_bytes(game.file())
        rows.append(f"{game.engine.game},{min(game.state.log.players)},{account}")
    (folder / "copy.json").write_text(json.dumps(json.loads(games[1].file()), indent=2), "utf-16")
    (folder / "accounts.csv").write_text("\n".join(rows))
    return folder, games


def find(*arguments):
    return json.loads(call("find", *arguments, "--json").stdout)


def test_a_day_has_the_games_that_were_in_play_under_any_spelling(export):
    folder, games = export
    result = find(folder, "--name", "إحمد", "--day", "2026-12-28", "--tz", "Asia/Riyadh", "--key", KEY.public)
    assert [(game["game"], game["ending"], game["verdict"], game["player_seats"]) for game in result["games"]] == [
        (games[0].engine.game, "aborted", "unconfirmed", [0]),
        (games[1].engine.game, "ended", "verified", [2]),
        (games[2].engine.game, "unfinished", "unconfirmed", [1]),
    ]
    report, ended = games[1].verify(), result["games"][1]
    assert (ended["totals"], ended["winners"]) == (list(report.totals), list(report.winners))
    assert "used by 2 accounts" in result["notes"][0]


def test_the_printed_command_writes_the_reply(export, tmp_path):
    asked = ["--account", "\u200fu١ ", "--until", "2026-12-28", "--tz", "-05:00", "--round", 2, "--key", KEY.public]
    text = call("find", export[0], *asked).stdout
    for words in ("Times are in UTC-05:00", "Only the export's word", "<- this player", "1 game that no file holds"):
        assert words in text
    assert "\u202e" not in text
    aborted, ended, _, _ = [shlex.split(line) for line in text.splitlines() if "fairdeal-audit reply" in line]
    assert ended[ended.index("--lang") + 1] == "ar"
    reply = json.loads(call(*ended[1:], "--no-luck", "--json", cwd=tmp_path).stdout)
    assert (reply["game"], reply["number"], reply["seat"]) == (export[1][1].engine.game, 2, 2)
    assert json.loads(call(*aborted[1:], "--no-luck", "--json", cwd=tmp_path).stdout)["untold"] == "aborted"


def test_a_table_that_was_never_dealt_gets_a_reply_in_the_language_asked_for(export, tmp_path):
    game = export[1][1]
    abort = {"type": "abort", "at": game.now, "reason": "closing", "seeds": game.seeds}
    joined = next(event["n"] for event in game.events if event["type"] == "join")
    saved(tmp_path / "game.json", resealed([*game.events[: joined + 1], abort], KEY))
    [found] = find(tmp_path, "--name", "أحمد", "--lang", "en")["games"]
    assert "Round 1 was never dealt" in call(*shlex.split(found["commands"][0])[1:], cwd=tmp_path).stdout
    assert "a game of 3 rounds" in call("find", tmp_path, "--name", "أحمد", "--round", 4).stdout


def test_an_edited_record_gives_no_score_and_a_fork_is_not_verified(export, tmp_path):
    game = export[1][1]
    (tmp_path / "game.json").write_bytes(game.file().replace(b'"winners":[', b'"winners":[3,'))
    done = call("find", tmp_path, "--name", "أحمد", "--key", KEY.public, "--json")
    [found] = json.loads(done.stdout)["games"]
    assert (done.returncode, found["verdict"], found["totals"], found["ending"]) == (1, "tampered", None, None)
    (tmp_path / "game.json").write_bytes(game.file())
    other = stopped(opened_at(2, "2026-12-27T23:59:50+03:00", "أحمد", 2), "2026-12-28T01:00+03:00")
    (tmp_path / "other.json").write_bytes(other.file())
    for _ in ("as two records", "as a fork file"):
        [found] = find(tmp_path, "--name", "أحمد", "--key", KEY.public)["games"]
        assert (found["verdict"], found["totals"], found["rounds"]) == ("violation", None, [])
        assert found["commands"] == [f"fairdeal-audit scan {tmp_path} --key {KEY.public} --forks ."]
        saved(tmp_path / "other.json", forked(json.loads(game.file()), json.loads(other.file())))


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        (["--account", "u3", "--day", "2026-12-27"], "next game was opened at 2026-12-28 09:00:00+00:00"),
        (["--name", "u3"], "try --account"),
        (["--name", "حمدي"], "أحمدي"),
    ],
)
def test_nothing_found_says_what_to_try(export, asked, words):
    result = find(export[0], *asked)
    assert result["games"] == []
    assert words in " ".join(result["notes"])


def test_it_needs_no_audit_extra(export, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import sys; sys.modules.update(numpy=None, scipy=None, matplotlib=None)"
    )
    environment = {"PYTHONPATH": str(tmp_path), "PYTHONTZPATH": ""}
    done = call("find", export[0], "--account", "u3", "--tz", "Asia/Riyadh", env=environment)
    assert done.stdout.startswith("1 game with")


def test_a_server_and_its_export_agree_and_luck_fetches_one_players_games(tmp_path):
    with Server(tmp_path / "data") as server, OperatorClient(server.url, server.token) as operator:
        for number, (name, account) in enumerate([("أحمد", "007"), ("احمد", "007"), ("Sara", None), ("أحمد", "007")]):
            table = operator.create_game(Rules(rounds=3), computers=[0, 2, 3], accounts=account and {1: account})
            with Client.join(table.invites[1], name=name, folder=tmp_path) as client:
                client.wait(0)
            if number < 3:
                operator.abort(table.game, "closing")
        operator.open_deal(title="T", deck="hand-108", hand=14, rounds=1, seats=[None, None], accounts={1: "007"})
        assert server.command("export", tmp_path / "export", "--kind", "all").returncode == 0
        assert server.command("token", "--support").returncode == 0
        token = server.folder / "support-token"
        sources = [["--server", server.url, "--token-file", token], [tmp_path / "export"]]
        for who, count in ((["--name", "إحمد"], 3), (["--account", "007"], 4)):
            served, exported = (find(*source, *who, "--since", "yesterday", "--key", server.key) for source in sources)
            for game in served["games"] + exported["games"]:
                del game["file"], game["commands"]
            assert served | {"source": "folder"} == exported
            assert len(served["games"]) == count
        done = call("luck", *sources[0], "--account", "007", "--jobs", 1, "--state", tmp_path / "state", "--json")
        for wrong in (b"a" * 64, b"two words"):
            refused = call("find", "--name", "Sara", *sources[0][:3], saved(tmp_path / "wrong", wrong))
            assert (refused.returncode, "support-token" in refused.stderr) == (2, True)
        assert "find gives it whole" in call("reply", table.game[:8], "--round", 1, "--seat", 1, *sources[0]).stderr
        assert call("find", "--name", "Sara", *sources[0]).returncode == 0
    assert call("find", "--name", "Sara", *sources[0], timeout=PATIENCE / 2).returncode == 2
    luck = json.loads(done.stdout)
    assert (luck["games"], luck["verdicts"]["unconfirmed"], luck["games_without_accounts"]) == (2, 3, 0)
