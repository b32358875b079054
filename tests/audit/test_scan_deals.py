"""`fairdeal-audit scan` on deal proofs, beside games of Hand."""

import csv
import json
import sqlite3
from contextlib import closing
from hashlib import sha256
from importlib.metadata import version

import pytest

from fairdeal import Dealer, OperatorClient, ServiceError
from fairdeal_audit.scan import sources
from fairdeal_audit.scan.survey import Survey
from fairdeal_audit.scan.verifying import summarise
from tests.audit.calls import call, saved
from tests.audit.deals import KEY, SeededDeal, made_up
from tests.audit.test_scan import NONE, Scanner, played, proofs, record
from tests.audit.test_scan_report import Page
from tests.support.server import Server

TITLE = '=1+1","<script>\u202eبلوت'
RELEASED_TABLES = """
    CREATE TABLE IF NOT EXISTS results (id INTEGER PRIMARY KEY, digest BLOB UNIQUE, verdict, findings, game, operator, \
signer, opened, length, head, is_closed, has_receipts, names, facts);
    CREATE TABLE IF NOT EXISTS marks (result INTEGER, kind, value, place);
"""


@pytest.fixture
def scanner(tmp_path):
    return Scanner(tmp_path)


def events(deal):
    return json.loads(deal.file())["events"]


def test_honest_deals_are_sound_and_counted_apart_from_games(scanner, tmp_path):
    whole = SeededDeal(1, rounds=100).dealt(1)
    early = whole.file()
    others = {
        "ten": SeededDeal(2, seats=10, title=TITLE, deck=list("bacdefghijk"), hand=1).ended(),
        "before": SeededDeal(3).aborted(),
        "after": SeededDeal(4).dealt(2).aborted(),
        "alone": SeededDeal(5, secrets=[None] * 4).ended(),
        "live": SeededDeal(6).dealt(1),
    }
    scanner.put(game=played(0).file(), early=early, whole=whole.ended(9).file(), again=whole.file())
    scanner.put(**{name: deal.file() for name, deal in others.items()})
    (scanner.folder / "accounts.csv").write_text(f"game,seat,account\n{others['ten'].game},9,u1\n")
    status, result = scanner.scan("--csv", tmp_path / "out.csv", "--html", tmp_path / "out.html")
    assert (status, result["verdicts"], result["unconfirmed"]) == (0, NONE | {"verified": 1}, {})
    assert result["findings"] == result["warnings"] == result["notes"] == []
    assert result["deal_proofs"] == {
        "verdicts": {"deal_verified": 2, "unconfirmed": 4, "violation": 0},
        "unconfirmed": {"aborted": 2, "in_progress": 1, "no_player_secret": 1},
        "aborted_before_reveal": {"count": 1, "games": [others["before"].game]},
        "aborted_after_reveal": {"count": 1, "games": [others["after"].game]},
        "no_player_secret": {"count": 1, "games": [others["alone"].game]},
        "setups": [
            {"title": "Hand", "deck": "hand-108", "hand": 14, "seats": 4, "count": 5},
            {"title": TITLE, "deck": list("abcdefghijk"), "hand": 1, "seats": 10, "count": 1},
        ],
        "other_setups": 0,
    }
    alone = Survey()
    alone.add(json.loads(summarise(played(0).file(), [])[0].facts), {})
    assert result.items() >= alone.results().items()

    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["game"]: row for row in csv.DictReader(file)}
    row, page = rows[others["ten"].game], Page((tmp_path / "out.html").read_text("utf-8"))
    assert (row["kind"], row["code"], row["message"][:13]) == ("deal_proof", "deal_verified", "A deal titled")
    assert not page.all("script")
    for text in (row["message"], page.text, scanner.run(scanner.folder, "--key", KEY.public).stdout):
        assert "\u202e" not in text
        for words in ("<script>", "بلوت", "10 seats of 1 card", "a b c d", "covers no move or score"):
            assert words in text


def test_notes_change_nothing():
    deal = SeededDeal(1, title="بلوت").ended()
    rounds = [{"hand": deal.hands[0][0], "stocks": []}]
    true = {"format": "fairdeal/1 seen", "game": deal.game, "seat": 0, "secret": None, "rounds": rounds}
    plain = summarise(deal.file(), [KEY.public])
    assert plain[0].verdict == "deal_verified"
    for seen in (true, true | {"seat": 1}, true | {"game": "0" * 64}, true | {"rounds": 1.5}, None, "\ud800", {}):
        assert summarise(json.dumps(json.loads(deal.file()) | {"seen": seen}).encode(), [KEY.public]) == plain


def test_violations_forks_and_reused_seeds_across_both_kinds(scanner):
    game, fresh = played(0), made_up("fresh", 100, 96)
    of_a_game = SeededDeal(1, seeds=[*fresh[:98], game.seeds[1]]).ended(1)
    twice = SeededDeal(2, seeds=[fresh[99]] * 2).dealt(1)
    twice.dealer.close(1)
    unrevealed = [SeededDeal(number, seeds=made_up("shared", 2, 96)) for number in (3, 4)]
    forked, foreign = SeededDeal(5).dealt(1), SeededDeal(6).dealt(1)
    other_side = Dealer.load(KEY, forked.dealer.save())
    other_side.abort("no")
    reshuffle = {"type": "reshuffle", "at": events(foreign)[-1]["at"], "round": 1, "cards": ["ZZ"]}
    scanner.put(a=game.file(), b=of_a_game.file(), c=twice.file(), d=unrevealed[0].file(), e=unrevealed[1].file())
    scanner.put(f=forked.ended().file(), g=other_side.record(), h=record([*events(foreign), reshuffle], seen=7))
    scanner.put(i=SeededDeal(7).ended().file().replace(b'"Hand"', b'"Hond"'))
    status, result = scanner.scan()
    reuses = [sorted([game.engine.game, of_a_game.game]), [twice.game], sorted(deal.game for deal in unrevealed)]
    expected = [("fork", [forked.game]), *(("reused_seed", games) for games in reuses), ("violation", [foreign.game])]
    assert (status, proofs(result), result["warnings"]) == (1, sorted(expected), [])
    places = [place for finding in result["findings"] for place in finding.get("places", [])]
    assert {"game": of_a_game.game, "round": 99} in places
    assert result["verdicts"] == NONE | {"verified": 1, "tampered": 1}
    assert result["deal_proofs"]["verdicts"] == {"deal_verified": 2, "unconfirmed": 4, "violation": 1}


def test_a_table_opened_again_with_its_old_secrets_is_a_warning_and_no_proof(scanner, tmp_path):
    first = SeededDeal(1).aborted()
    again = SeededDeal(2, secrets=[None, *first.secrets[:2]]).ended()
    scanner.put(a=first.file(), b=again.file(), c=SeededDeal(3, secrets=[None, "c" * 32]).ended().file())
    status, result = scanner.scan("--html", tmp_path / "out.html")
    [warning] = result["warnings"]
    assert (status, result["findings"], warning["code"]) == (0, [], "reused_player_secret")
    seats = {(first.game, 0), (first.game, 1), (again.game, 1), (again.game, 2)}
    assert {(place["game"], place["seat"]) for place in warning["places"]} == seats
    text = Page((tmp_path / "out.html").read_text("utf-8")).text
    for words in ("in 2 deals", "faulty app", "anyone can copy", "1 deal stopped before the reveal"):
        assert words in text
    assert "too few games" not in text


def test_accounts_in_a_seat_that_the_record_lacks_are_refused(scanner):
    deal = SeededDeal(1, seats=2).ended()
    scanner.put(a=played(0).file(), b=deal.file())
    accounts = saved(scanner.folder / "accounts.csv", f"game,seat,account\n{played(0).engine.game},4,u1\n".encode())
    status, result = scanner.scan()
    assert status == 0
    assert "whose last seat is 3" in result["notes"][0]
    accounts.write_text(f"game,seat,account\n{deal.game},2,u1\n")
    done = scanner.run(scanner.folder, "--accounts", accounts)
    assert (done.returncode, done.stdout) == (2, "")
    assert f'"u1" in seat 2 of game {deal.game}, whose last seat is 1' in done.stderr


def test_a_scan_begun_before_deals_could_be_read_resumes_and_reads_them(scanner, tmp_path):
    game, deal = played(0).file(), SeededDeal(1).ended().file()
    scanner.put(a=game, b=deal)
    identity = [version("fairdeal"), RELEASED_TABLES, [KEY.public], [str(scanner.folder.resolve())]]
    refused = json.dumps([{"code": "unsupported_format", "event": None, "message": "Another game."}])
    with closing(sqlite3.connect(tmp_path / f"{sha256(json.dumps(identity).encode()).hexdigest()[:32]}.sqlite")) as db:
        db.executescript(f"{RELEASED_TABLES} PRAGMA user_version = 1")
        db.execute(
            f"INSERT INTO results VALUES (1{', ?' * 13})",
            [sha256(game).digest(), *summarise(game, [KEY.public])[0][:12]],
        )
        db.execute(
            "INSERT INTO results (digest, verdict, findings) VALUES (?, 'unreadable', ?)",
            [sha256(deal).digest(), refused],
        )
        db.commit()
    status, result = scanner.scan("--state", tmp_path)
    assert (status, result["resumed"], result["verdicts"]) == (0, 1, NONE | {"verified": 1})
    assert result["deal_proofs"]["verdicts"]["deal_verified"] == 1


def test_a_servers_deals_are_scanned_with_their_accounts(scanner, tmp_path):
    secrets = made_up("secrets", 7, 16)
    seats = [sha256(secret.encode()).hexdigest() for secret in secrets]
    with Server(tmp_path / "data") as server, OperatorClient(server.url, server.token) as client:
        client.create_game()
        dealer = client.open_deal(title="Hand", deck="hand-108", hand=13, rounds=2, seats=seats, accounts={6: "u1"})
        dealer.reveal(secrets)
        hand = dealer.deal(1).hands[6]
        dealer.end()
        token = saved(tmp_path / "token", server.token.encode())
        source = ["--server", server.url, "--token-file", token, "--key", server.key, "--json"]
        scanned = json.loads(scanner.run(*source).stdout)
        luck = json.loads(call("luck", *source, "--account", "u1", env=scanner.env).stdout)
    assert (scanned["verdicts"], scanned["deal_proofs"]["verdicts"]["deal_verified"]) == (NONE | {"unconfirmed": 1}, 1)
    assert (luck["deals"], luck["jokers"]["observed"]) == (1, hand.count("JK"))


def test_a_server_from_before_deals_still_lists_its_games():
    class Earlier:
        def games(self, **filters):
            if "kind" in filters:
                raise ServiceError('the server says "kind: Unknown field." (422 malformed_event)', 422)
            yield {"game": "ab" * 32}

    assert [game for game, _ in sources.Server(Earlier(), "address").entries()] == ["ab" * 32]
