"""What an auditor is told of a lead and of missing games, by the installed command on signed records."""

import csv
import json
import shlex
from pathlib import Path
from random import Random

import pytest

from fairdeal import DECK, Rules, blind_1
from fairdeal_audit.scan.report import html_page, text_lines
from fairdeal_audit.scan.summary import summary
from fairdeal_audit.scan.survey import Survey
from tests.audit.calls import call
from tests.audit.test_scan import KEY, Scanner, played
from tests.audit.test_scan_report import Page
from tests.audit.test_statistics import facts_of
from tests.support.games import SeededGame

VICTIM = "سعود $(x)"


def robbed_of_jokers(number):
    game = SeededGame(number, Rules(rounds=3), key=KEY)
    game.names[0] = VICTIM
    game.start(computers=(1, 2, 3))
    while not game.engine.finished:
        cards = game.state.replay.cards
        is_due = cards.table.must_draw(0) and cards.stock[:1] == ["JK"]
        game.time_out() if is_due else game.move(blind_1(game.view()))
    return game


@pytest.fixture(scope="module")
def cheated(tmp_path_factory):
    """A scan's text, JSON, page and CSV."""
    scanner = Scanner(home := tmp_path_factory.mktemp("مع مسافة"))
    games = list(map(robbed_of_jokers, range(12)))
    scanner.put(**{game.engine.game: game.file() for game in games})
    rows = "".join(f"{game.engine.game},0,'MAR1\n" for game in games)
    (scanner.folder / "accounts.csv").write_text(f"game,seat,account\n{rows}")
    status, result = scanner.scan("--html", home / "r.html", "--csv", home / "r.csv")
    assert status == 0
    with (home / "r.csv").open(encoding="utf-8-sig", newline="") as file:
        return (
            "\n".join(text_lines(result)),
            result,
            Page((home / "r.html").read_text("utf-8")),
            [*csv.DictReader(file)],
        )


def test_a_lead_points_at_the_events_and_its_command_shows_them(cheated):
    [lead] = cheated[1]["leads"]
    assert (lead["code"], lead["players"], lead["names"]) == ("timeouts_follow_the_cards", ["MAR1"], [[VICTIM]])
    assert len(lead["places"]) == lead["found"] == lead["count"] > 4
    for place in lead["places"]:
        events = json.loads(Path(place["file"]).read_bytes())["events"]
        assert events[place["event"]].items() >= {"type": "timeout", "seat": place["seat"], "discard": "JK"}.items()
        assert [event["type"] for event in events[: place["event"]]].count("deal") == place["round"]
    told = call(*shlex.split(place["command"])[1:])
    assert told.returncode == 0
    assert any(line.split()[:1] == [str(place["event"])] and "JK is drawn" in line for line in told.stdout.splitlines())


def test_every_report_opens_with_the_lead_and_has_the_table_by_player(cheated):
    text, result, page, rows = cheated
    assert text.startswith("Found 1 lead, which is not proof.")
    assert page.all("p")[0] == {"class": "warn"}
    assert [(row["kind"], row["code"]) for row in rows[:3]] == [("summary", part) for part in ("found", "sure", "next")]
    [player] = result["players"]
    assert (player["games"], player["timeouts"]["found"]) == (12, result["leads"][0]["count"])
    assert [row["players"] for row in rows if row["kind"] == "player"] == ["'MAR1"]
    assert [row["game"] for row in rows if row["kind"] == "lead"] == [p["game"] for p in result["leads"][0]["places"]]
    for report in (text, page.text):
        for words in (*result["summary"]["next"], result["leads"][0]["places"][0]["command"], "By player", VICTIM):
            assert words in report


@pytest.mark.parametrize(
    ("dealers", "tone", "found"),
    [
        ((25, 25, 25, 25), "good", "No proof of cheating was found"),
        ((39, 21, 20, 20), "calm", "1 result is borderline."),
        ((52, 16, 16, 16), "warn", "Found 1 lead"),
    ],
)
def test_a_test_of_the_deal_is_in_the_headline_and_the_list(cheated, dealers, tone, found):
    survey, facts, random = Survey(), facts_of(played(0)), Random(1)
    for dealer in (seat for seat, games in enumerate(dealers) for _ in range(games)):
        deck = {"dealer": dealer, "deck": " ".join(random.sample(DECK, len(DECK)))}
        survey.add(facts | {"rounds": [facts["rounds"][0] | deck]}, {})
    result = cheated[1] | {"leads": [], "deal": survey.results()["deal"]}
    result["summary"] = summary(result)
    assert result["summary"]["tone"] == tone
    assert next(text_lines(result)).startswith(found)
    assert ("first_dealers: First dealers" in Page(html_page(result)).text) == (tone != "good")


@pytest.mark.parametrize("apart", [False, True])
def test_games_that_are_listed_or_in_players_hands_but_not_exported_are_warnings(tmp_path, apart):
    scanner, (kept, deleted, withheld) = Scanner(tmp_path), map(played, range(3))
    scanner.put(kept=kept.file())
    rows = "".join(f"{game.engine.game},0,u1\n" for game in (kept, deleted))
    (scanner.folder / "accounts.csv").write_text(f"game,seat,account\n{rows}")
    (theirs := tmp_path / "players" if apart else scanner.folder).mkdir(exist_ok=True)
    (theirs / "evidence.json").write_bytes(kept.file(0))
    (theirs / "withheld.json").write_bytes(withheld.file(None if apart else 0))
    done = scanner.run(scanner.folder, theirs, "--key", KEY.public, "--json")
    result = json.loads(done.stdout)
    assert [(warning["code"], warning["games"]) for warning in result["warnings"]] == [
        ("listed_not_exported", [deleted.engine.game]),
        ("held_not_exported", [withheld.engine.game]),
    ]
    assert (done.returncode, result["summary"]["tone"]) == (0, "warn")
    assert result["summary"]["found"][0].startswith("The export lacks 2 games")


def test_players_files_with_no_export_beside_them_are_no_warning(tmp_path):
    scanner = Scanner(tmp_path)
    scanner.put(one=played(0).file(0), other=played(1).file(0))
    assert scanner.scan()[1]["warnings"] == []
