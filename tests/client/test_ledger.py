"""A seat checks that its game is in the ledger, and accuses no honest operator."""

import json
import shutil
import threading
from base64 import b64encode
from pathlib import Path

import pytest

from fairdeal import Client, Player, verify
from fairdeal.client.ledger_notes import Notes, Sight
from fairdeal.client.ledger_watch import Origins
from fairdeal.client.saved_seats import SeatFiles
from fairdeal.ledger import read_proof, sign_checkpoint
from fairdeal.operator_secrets import new_operator_key
from tests.client.ledgers import Front
from tests.client.mock import DROP, NO_LEDGER, Answer
from tests.client.playing import move
from tests.play.command import flowing, run
from tests.support.server import Server
from tests.support.waiting import until

CASES = [json.loads(line) for line in Path(__file__).with_name("ledger_cases.jsonl").read_text().splitlines()]
FROZEN = Path(__file__).parents[1] / "frozen/ledger-seat"
QUICK = (0.01,) * 3


@pytest.fixture(scope="module")
def ledgered(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("ledgered") / "data", options=["--rate", "0"]) as server:
        assert server.command("ledger", "start").returncode == 0
        yield server


@pytest.fixture
def front(ledgered, opened):
    return opened(Front(ledgered))


@pytest.fixture
def hurry(monkeypatch):
    """From when it is called, a fair wait takes no time."""
    return lambda: monkeypatch.setattr("fairdeal.client.ledger_watch.PAUSES", QUICK)


def aborted(front, join):
    client = join(front.invite())
    front.abort(client.player.game)
    until(lambda: client.wait(1) is None or client.player.finished)
    return client


def proofs(client):
    return json.loads(client.evidence_path.read_bytes()).get("ledger")


def when_listed(client):
    until(lambda: client.check_ledger().state == "listed")
    return client.ledger


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_cases_that_both_clients_share(case):
    notes = Notes()
    for look in case["looks"]:
        due, proved = look["due"], look["proved"]
        context = {"remembered": case["remembered"], "is_late": look["late"], "now": look["now"]}
        notes, again = notes.after(Sight(**look["sight"]), due=due, proved=proved, **context)
        check = notes.check(due, proved)
        found = [check.state, check.origin, check.earlier_origin, again, notes.are_settled(due, proved)]
        assert [*found, list(check.warnings)] == list(look["expect"].values())


def test_an_aborted_games_proofs_are_kept_unasked(front, join, caplog):
    with aborted(front, join) as client:
        pass
    assert (client.ledger.state, client.ledger.warnings, caplog.messages) == ("listed", (), [])
    assert verify(client.evidence_path.read_bytes(), [client.player.operator]).ledger == "listed"
    assert Player.load(client.player.save()).evidence() == client.evidence_path.read_bytes()


def test_a_game_that_is_left_out_is_a_warning_until_its_entries_come(front, join, hurry, caplog):
    hurry()
    front.change = lambda _: {}
    client = aborted(front, join)
    check = client.check_ledger()
    assert (check.state, proofs(client)) == ("left_out", None)
    assert caplog.messages == [f"Game {client.player.game[:8]}: {check.warnings[0]}"]
    front.honest()
    assert when_listed(client).warnings == ()


def test_only_good_proofs_are_kept_and_never_worse_ones(front, join, hurry):
    hurry()
    first = aborted(front, join)
    when_listed(first)
    front.change = lambda _: proofs(first)
    client = aborted(front, join)
    assert (client.check_ledger().state, proofs(client)) == ("left_out", None)
    front.honest()
    when_listed(client)
    plain, line = proofs(client), f"— witness.example {b64encode(bytes(76)).decode()}\n"
    cosigned = {name: text + line for name, text in plain.items()}
    padded = {name: f"{text}— witness.example {'A' * 20_000}\n" for name, text in plain.items()}
    for served, kept in [({"locked": cosigned["locked"]}, plain), (7, plain), (padded, plain), (cosigned, cosigned)]:
        front.change = lambda _, served=served: served
        assert (client.check_ledger().state, proofs(client)) == ("listed", kept)
    client.player.receive(json.loads(client.player.evidence()) | {"ledger": plain})
    assert json.loads(client.player.evidence())["ledger"] == cosigned


@pytest.mark.parametrize(
    "said", [DROP, Answer({}, 503), Answer(b"<html>"), Answer({"code": "erased", "detail": "erased"}, 410)]
)
def test_a_server_that_cannot_tell_is_not_accused(front, join, hurry, said):
    client = join(front.invite())
    when_listed(client)
    hurry()
    front.record = said
    front.abort(client.player.game)
    until(lambda: client.wait(1) is None or client.player.finished)
    check = client.check_ledger()
    assert (check.state, check.warnings, proofs(client).keys()) == ("waiting", (), {"locked"})


@pytest.mark.parametrize(("is_rotated", "state"), [(True, "waiting"), (False, "left_out")])
def test_proofs_under_a_newer_key_excuse_but_are_not_kept(front, join, hurry, is_rotated, state):
    front.change = lambda _: {}
    client, newer = aborted(front, join), new_operator_key(front.server.key.partition("+")[0])
    keys = [{"key": front.server.key, "current": not is_rotated}, {"key": newer.public, "current": is_rotated}]
    honestly = front.respond

    def signed_anew(ledger):
        read = {name: read_proof(text) for name, text in ledger.items()}
        return {name: p._replace(signed=sign_checkpoint(p.signed.checkpoint, [newer])).text for name, p in read.items()}

    front.respond = lambda request: Answer({"keys": keys}) if request.route == "operator" else honestly(request)
    front.change = signed_anew
    client.close()
    hurry()
    with Client.resume(client.player.game, 0) as again:
        until(lambda: again.check_ledger() and any(request.route == "operator" for request in front.requests))
        assert (again.check_ledger().state, proofs(again)) == (state, None)


def test_an_origin_that_changes_or_is_denied_is_told_of(front, join, hurry, home):
    origin = when_listed(aborted(front, join)).origin
    hurry()
    front.named, front.change = NO_LEDGER, lambda _: {}
    check = aborted(front, join).check_ledger()
    assert (check.state, check.origin, check.earlier_origin, len(check.warnings)) == ("none", None, origin, 1)
    other = origin[:-16] + "0" * 16
    front.named = Answer({"origin": other})
    check = aborted(front, join).check_ledger()
    assert (check.origin, check.earlier_origin) == (other, origin)
    rotated = new_operator_key(origin.partition("/ledger/")[0]).public
    assert Origins(home, front.url, rotated).read() == other
    assert Origins(home, "https://moved.example", front.server.key).read() == origin
    assert Origins(home, "https://stranger.example", rotated).read() is None


@pytest.mark.parametrize("said", [NO_LEDGER, Answer({"code": "not_found", "detail": "no such route"}, 404)])
def test_no_ledger_costs_two_requests_and_says_nothing(front, join, home, caplog, said):
    front.named = said
    with aborted(front, join) as client:
        pass
    routes = [request.route for request in front.requests]
    assert (routes.count("ledger") in (1, 2), routes.count(client.player.game)) == (True, 1)
    assert (client.ledger.state, caplog.messages, list(home.glob("*.origin"))) == ("none", [], [])
    assert not SeatFiles(home, client.player.game, 0).load().is_unsettled


def test_play_goes_on_while_the_ledger_hangs(front, join):
    asked, released = threading.Event(), threading.Event()
    front.named = lambda: asked.set() or (released.wait(60) and DROP)
    client = join(front.invite())
    assert asked.wait(60)
    assert move(client)
    assert [request.route for request in front.requests].count("ledger") == 1
    released.set()


def test_games_settles_one_that_was_aborted_after_its_player_left(front, join, home, hurry):
    hurry()
    front.change = lambda _: {}
    client = join(front.invite())
    assert client.check_ledger().state == "left_out"
    client.close()
    assert "WARNING: the server has given no proof" in run(home, "games").stdout
    front.honest()
    front.abort(client.player.game)
    listed = until(lambda: "its ending are listed" in (said := run(home, "games").stdout) and said)
    assert ("stopped" in listed, "WARNING" in listed) == (True, False)
    resumed = run(home, "resume", client.player.game)
    assert (resumed.returncode, resumed.stderr) == (3, "")
    assert "Ledger: the game and its ending are listed in" in flowing(resumed.stdout)
    assert proofs(client).keys() == {"locked", "closed"}


def test_a_proof_from_before_a_new_origin_is_not_said_to_be_in_it(front, join, home):
    client = join(front.invite())
    origin = when_listed(client).origin
    client.close()
    front.named = Answer({"origin": origin[:-16] + "0" * 16})
    front.record = Answer({"code": "no_such_game", "detail": "none"}, 404)
    listed = run(home, "games").stdout
    assert f"the game's start is listed in {origin}." in listed
    assert f"WARNING: the operator's public ledger was {origin}," in listed


def test_the_frozen_seat_and_origin_open(home):
    shutil.copytree(FROZEN / "python", home)
    saved = SeatFiles(home, next(home.glob("*.seat")).name[:64], 0).load()
    origin = json.loads((FROZEN / "expected.json").read_text())["origin"]
    assert (saved.ledger_check().state, saved.ledger_check().origin) == ("listed", origin)
    assert saved.player.verify().ledger == "listed"
    assert Origins(home, "https://moved.example", saved.player.operator).read() == origin
    assert Origins(home, saved.server, new_operator_key(origin.partition("/")[0]).public).read() == origin
