"""`scan --ledger`: an export is held against a mirror, from a real server and from a stand-in that cheats."""

import csv
import json
import shutil

import pytest

from fairdeal import Client, OperatorClient, Rules
from fairdeal.ledger import Checkpoint, Proof, entries_of, leaf_hash, origin_of, sign_checkpoint
from fairdeal_audit.cli import main
from fairdeal_audit.scan.completeness import GRACE
from tests.audit.calls import call, on_opening, saved
from tests.audit.deals import KEY as OTHER_KEY
from tests.audit.test_scan_report import Page
from tests.support.deals import table
from tests.support.games import START, SeededGame
from tests.support.ledger_operator import FIRST_ID, KEY, LedgerOperator, leaf
from tests.support.server import Server
from tests.support.waiting import until

HOUR = 3_600_000


@pytest.fixture
def audit(tmp_path, capsys):
    """Runs a command on the test's mirror, and gives its exit status with its JSON, or its error."""

    def run(command, *arguments, key=KEY.public):
        own = ["--mirror"] if command == "ledger" else ["--state", tmp_path / "state", "--jobs", 1, "--ledger"]
        status = main(list(map(str, [command, *arguments, *own, tmp_path / "mirror", "--key", key, "--json"])))
        out, err = capsys.readouterr()
        return status, json.loads(out) if out else err

    return run


def test_games_dropped_from_a_real_export_are_caught(audit, tmp_path):
    folder, page, sheet = tmp_path / "export", tmp_path / "report.html", tmp_path / "report.csv"
    with Server(tmp_path / "data") as server, OperatorClient(server.url, server.token) as operator:
        assert server.command("ledger", "start").returncode == 0
        deals = [operator.open_deal(**table([None, None], rounds=1)) for _ in range(5)]
        for deal in deals[:3]:
            deal.reveal([None, None])
            deal.deal(1)
            deal.end()
        deals[3].abort("a loss")
        never_locked, hand = (operator.create_game(computers=[1, 2, 3]) for _ in range(2))
        Client.join(hand.invites[0], name="South", folder=tmp_path / "seat").close()
        for game in (never_locked, hand):
            operator.abort(game.game, "a loss")
        until(lambda: audit("ledger", server.url, key=server.key)[1].get("size") == 11)
        assert server.command("erase", deals[0].game).returncode == 0
        assert server.command("export", folder, "--kind", "all").returncode == 0
    status, result = audit("scan", folder, key=server.key)
    assert (status, result["ledger"], result["passed_over"]) == (3, {"missing": 0, "erased": 1, "unlisted": []}, 0)
    assert result["ledger_details"]["tables"] == {"locked": 6, "ended": 3, "aborted": 2, "open": 1}
    for dropped in (deals[1], deals[3], hand, never_locked):
        (folder / f"{dropped.game}.json").unlink()
    status, result = audit("scan", folder, "--html", page, "--csv", sheet, key=server.key)
    assert (status, result["ledger"], result["findings"]) == (1, {"missing": 3, "erased": 1, "unlisted": []}, [])
    assert result["ledger_details"]["missing"] == {"ended": 1, "aborted": 2, "open": 0}
    assert result["ledger_details"]["erased"] == {"ended": 1, "aborted": 0, "open": 0}
    shown = Page(page.read_text("utf-8"))
    assert shown.all("p")[0] == {"class": "bad"}
    for words in ("lacks 3 of the ledger's 6 games", "What to do next", result["ledger_details"]["origin"], "Aborted"):
        assert words in shown.text
    rows = csv.reader(sheet.read_text("utf-8-sig").splitlines())
    assert [row[1] for row in rows if row[0] == "ledger"] == ["missing", "erased"]


def locked(seed, at=START):
    game = SeededGame(seed, Rules(rounds=3), key=KEY)
    game.now = at - 1000  # the one player joins a second later
    return game.start(computers=(1, 2, 3))


def aborted(game, reason="closing"):
    game.engine.commit(game.engine.abort(reason, now=game.now))
    return game


def leaves_of(*games):
    return [entry.to_bytes() for game in games for entry in entries_of(game.events).values()]


@pytest.fixture
def export(audit, tmp_path):
    """Mirrors these leaves, and gives a folder with these games."""

    def make(leaves, games):
        with LedgerOperator() as operator:
            operator.publish(leaves)
            assert audit("ledger", operator.url)[0] == 0
        (folder := tmp_path / "export").mkdir()
        for number, game in enumerate(games):
            saved(folder / f"{number}.json", game.file())
        return folder

    return make


def test_a_record_that_differs_from_its_entry_is_a_fork_and_one_that_stops_early_is_not(audit, export):
    entered = [aborted(locked(seed, START + 2000)) for seed in range(6)]
    unlocked = aborted(SeededGame(2, Rules(rounds=3), key=KEY))
    differing = [locked(0, START + 3000), aborted(locked(1, START + 2000), "other"), unlocked]

    early = [locked(3, START + 2000), SeededGame(4, Rules(rounds=3), key=KEY)]
    status, result = audit("scan", export(leaves_of(*entered), [*differing, *early, entered[5]]))
    assert (status, result["ledger"]) == (1, {"missing": 0, "erased": 0, "unlisted": []})
    assert {fork["games"][0]: (fork["code"], fork["event"], fork["entry"]) for fork in result["findings"]} == {
        entered[0].engine.game: ("fork", 4, 0),
        entered[1].engine.game: ("fork", len(entered[1].events) - 1, 3),
        entered[2].engine.game: ("fork", 1, 4),
    }
    assert result["ledger_details"]["cut_short"] == sorted(game.engine.game for game in early)


def test_a_lock_is_unlisted_only_once_it_is_overdue(audit, export):
    newest = START + HOUR
    overdue, due, later = (locked(n, at) for n, at in enumerate((newest - GRACE - 1, newest - GRACE, newest + 1)))
    half, last = aborted(locked(3, START + 2000)), locked(4, newest)
    folder = export([leaves_of(half)[0], *leaves_of(last)], [overdue, due, later, half, last, SeededGame(5, key=KEY)])
    status, result = audit("scan", folder)
    assert (status, result["ledger"]["unlisted"], result["findings"]) == (1, [overdue.engine.game], [])
    assert result["ledger_details"]["ending_unlisted"] == [half.engine.game]
    assert audit("scan", folder, "--since", newest - GRACE)[0] == 0


def test_a_record_that_stops_before_its_lock_is_cut_short_and_a_recent_one_is_counted(audit, export):
    game, stub = locked(0, START + 2000), SeededGame(0, Rules(rounds=3), key=KEY)
    status, result = audit("scan", export(leaves_of(game), [stub, locked(1, START + HOUR)]))
    details = result["ledger_details"]
    assert (status, details["cut_short"], details["too_new"]) == (0, [game.engine.game], 1)


def test_a_new_origin_does_not_bury_a_game(audit, export):
    kept, buried = (aborted(locked(seed, START + 2000)) for seed in range(2))
    folder = export(leaves_of(kept, buried), [kept])
    with LedgerOperator() as operator:
        operator.publish(leaves_of(kept), ledger_id="f" * 16)
        assert audit("ledger", operator.url)[0] == 1
    status, result = audit("scan", folder)
    assert (status, result["ledger_details"]["lost"]) == (3, {"ended": 0, "aborted": 1, "open": 0})
    assert audit("scan", folder, "--since", START + HOUR)[0] == 0
    saved(folder / "found.json", buried.file())
    assert audit("scan", folder)[0] == 0


def test_an_ending_with_no_lock_does_not_bury_a_game(audit, tmp_path):
    with LedgerOperator() as operator:
        operator.publish([leaf("aborted", 0)])
        assert audit("ledger", operator.url)[0] == 1
    (folder := tmp_path / "export").mkdir()
    status, result = audit("scan", folder)
    assert (status, [finding["code"] for finding in result["ledger_details"]["findings"]]) == (1, ["double_entry"])


@pytest.mark.parametrize(
    ("place", "ledger_id", "expected"),
    [(0, FIRST_ID, (0, [], 0)), (1, FIRST_ID, (1, ["ledger_fork"], 0)), (1, "f" * 16, (0, [], 1))],
)
def test_a_records_own_checkpoint_is_held_against_the_mirror(audit, export, place, ledger_id, expected):
    game, other = (locked(seed, START + 2000) for seed in range(2))
    folder = export(leaves_of(*((game, other), (other, game))[place]), [other])
    alone = Checkpoint(origin_of(KEY.name, ledger_id), 1, leaf_hash(leaves_of(game)[0]))
    proofs = {"locked": Proof(0, [], sign_checkpoint(alone, [KEY])).text}
    saved(folder / "proved.json", json.dumps(json.loads(game.file()) | {"ledger": proofs}).encode())
    status, result = audit("scan", folder)
    details = result["ledger_details"]
    assert (status, [finding["code"] for finding in details["findings"]], len(details["other_origins"])) == expected


def test_with_no_key_a_strangers_record_is_not_unlisted(export, tmp_path, capsys):
    listed, strangers = (SeededGame(seed, Rules(rounds=3)).start(computers=(1, 2, 3)) for seed in (0, 1))
    folder = export([*leaves_of(listed), leaf("locked", "later", START + HOUR)], [listed, strangers])
    options = ["--ledger", tmp_path / "mirror", "--state", tmp_path / "state", "--until", START + HOUR]
    assert main(["scan", *map(str, [folder, *options])]) == 0
    assert capsys.readouterr().out.startswith("No game is missing: the ledger has 1 game,")


def test_since_and_until_go_by_the_lock_and_an_empty_export_is_caught(audit, export):
    leaves = [leaf("locked", hour, START + hour * HOUR) for hour in range(5)]
    folder = export([*leaves, leaf("aborted", 0, START + 2 * HOUR), leaf("ended", 1, START + 9 * HOUR)], [])
    status, result = audit("scan", folder, "--since", "2026-09-21T15:13:20", "--until", START + 3 * HOUR)
    assert (status, result["ledger_details"]["missing"]) == (1, {"ended": 1, "aborted": 0, "open": 1})


def test_erased_csv_is_read_as_a_spreadsheet_saves_it(audit, export):
    games = [aborted(locked(seed, START + 2000)) for seed in range(3)]
    ids, folder = [game.engine.game for game in games], export(leaves_of(*games), [])
    (folder / "unpacked").mkdir()
    text = f'\ufeffErased games;\r\n\r\n"Game";why\r\n{ids[0].upper()};asked\r\n;\r\n\'{ids[1]} ;\r\n{"0" * 64};\r\n'
    path = saved(folder / "unpacked" / "erased.csv", text.encode())
    assert audit("scan", folder)[1]["ledger"] == {"missing": 1, "erased": 2, "unlisted": []}
    saved(path, f"game\n{ids[0]}\n1.23E+63\n".encode())
    status, error = audit("scan", folder)
    assert status == 2
    assert "erased.csv, line 3" in error


def test_an_interrupted_scan_goes_on_with_its_entries(audit, export, tmp_path):
    games = [locked(seed, START + 2000) for seed in range(6)]
    folder = export([leaf("locked", "a later one", START + HOUR)], games)
    stop = on_opening(tmp_path, "5.json", "raise KeyboardInterrupt")
    options = ["--key", KEY.public, "--state", tmp_path / "state", "--jobs", 1, "--ledger", tmp_path / "mirror"]
    assert call("scan", folder, *options, env=stop).returncode == 130
    _, result = audit("scan", folder)
    assert result["resumed"]
    assert len(result["ledger"]["unlisted"]) == 6


def test_wrong_calls_accuse_nobody(audit, export, tmp_path, capsys):
    folder = export([leaf("locked", 0)], [])
    for (status, error), why in (
        (audit("scan", folder, key=OTHER_KEY.public), "not signed by a key that was named"),
        (audit("scan", folder, "--since", START, "--until", START), "earlier than --until"),
        (audit("scan", "--server", "unused"), "needs an export's folder"),
    ):
        assert status == 2
        assert why in error
    shutil.rmtree(tmp_path / "mirror")
    assert "there is no mirror" in audit("scan", folder)[1]
    assert main(["scan", str(folder), "--since", "2026-01-01"]) == 2
    assert "need --ledger" in capsys.readouterr().err
