import json
import re
from base64 import b64decode
from copy import deepcopy
from pathlib import Path

import pytest

from fairdeal import Client, OperatorClient, Play, Rules, ServiceError
from fairdeal.core import signer_of
from fairdeal.hand.events import new_receipt
from fairdeal.messages import catalogue
from fairdeal_audit.dispute import report
from fairdeal_audit.dispute.comparison import Dispute
from fairdeal_audit.dispute.proof import Confirmation
from tests.audit.calls import call, saved
from tests.support.forgery import resealed
from tests.support.games import SeededGame

NAME = "<script>{x}\u202eسعد"


def started(seed=1, **options):
    game = SeededGame(seed, Rules(rounds=3), **options)
    game.names[0], game.receipts = NAME, {0: [], 1: []}
    return game.start(computers=[2, 3])


@pytest.fixture(scope="module")
def game():
    return started().play()


@pytest.fixture(scope="module")
def fork():
    """The same game, in which a player signed another discard."""
    game = started()
    while not game.view().drawn:
        game.play(moves=1)
    game.parts_at = len(game.events)
    game.move(Play(max(game.view().hand, key=lambda card: card == "JK" or card[0] == "7")))
    return game.play(moves=4)


@pytest.fixture
def dispute(tmp_path, game):
    def run(record, claim, *arguments, key=game.key.public):
        files = saved(tmp_path / "record.json", record), "--claim", saved(tmp_path / "claim.json", claim)
        out = tmp_path / "reply.html"
        done = call("dispute", *files, "--json", "--out", out, *(["--key", key] if key else []), *arguments)
        return json.loads(done.stdout) | {"status": done.returncode, "html": out.read_text()}

    return run


def receipts(held):
    return {"format": "fairdeal/1 receipts", "receipts": held}


def enclosed(html):
    return {name: b64decode(data) for name, data in re.findall(r'download="(\w+).json" href="[^,]+,([^"]+)"', html)}


def kinds(found):
    return [proof["kind"] for proof in found["proofs"]]


@pytest.mark.parametrize(("lang", "direction"), [("en", "ltr"), ("ar", "rtl")])
def test_files_that_agree_and_their_report(game, dispute, lang, direction):
    claim = game.file(0).decode().encode("utf-16")
    found = dispute(game.file(), claim, "--lang", lang)
    assert (found["status"], found["outcome"], found["seat"], found["live_cards"]) == (0, "agree", 0, False)
    assert enclosed(found["html"]) == {"record": game.file(), "claim": claim}
    assert f'dir="{direction}"' in found["html"]
    assert "&lt;script&gt;{x}" in found["html"]
    assert not re.search("<script|\u202e|https?://", found["html"])


def test_an_earlier_copy_on_either_side_is_no_fork(game, dispute):
    early = started().play(moves=6)
    found = dispute(game.file(), early.file(0))
    assert (found["status"], found["outcome"], found["earlier"]) == (0, "agree", "claim")
    found = dispute(early.file(), game.file(0))
    assert (found["status"], found["outcome"], found["earlier"]) == (3, "agree", "record")
    assert found["receipts"]["newer"]


def test_two_sealed_histories_are_proof(game, fork, dispute, tmp_path):
    found = dispute(game.file(), fork.file(0), "--lang", "ar")
    assert (found["status"], kinds(found)) == (1, ["fork", "receipt_conflict"])
    assert found["parting"]["event"] == fork.parts_at
    assert found["parting"]["record"]["signature"] == found["parting"]["claim"]["signature"] == "valid"
    assert "دليل على المشغّل" in found["html"]
    unpinned = call("dispute", tmp_path / "record.json", "--claim", tmp_path / "claim.json")
    assert unpinned.returncode == 1
    assert "whoever holds the key" in unpinned.stdout
    assert "operator" not in unpinned.stdout


def test_a_move_that_the_player_never_signed_is_shown_as_such(game, fork, dispute):
    events = deepcopy(game.events)
    events[fork.parts_at]["discard"] = fork.events[fork.parts_at]["discard"]
    found = dispute(resealed(events, game.key), game.file(0))
    assert kinds(found) == ["record_violation", "fork"]
    assert [found["parting"][file]["signature"] for file in ("record", "claim")] == ["invalid", "valid"]


def test_a_conflicting_receipt_is_proof_and_the_earliest_is_named(game, fork, dispute):
    found = dispute(json.loads(game.file()) | {"receipts": "spoiled"}, receipts(fork.receipts[0][::-1]))
    assert (found["status"], kinds(found)) == (1, ["receipt_conflict"])
    assert found["parting"]["agreed_until"] < fork.parts_at <= found["parting"]["event"] < len(fork.events) - 1


def test_a_claim_that_is_itself_a_violation_is_proof_whatever_the_record(game, dispute):
    events = deepcopy(game.events)
    events[-1]["totals"][0] += 1
    for record in (started().file(), b"lost"):
        found = dispute(record, resealed(events, game.key), "--lang", "ar")
        assert (found["status"], kinds(found)) == (1, ["claim_violation"])
    assert list(enclosed(found["html"])) == ["claim"]


def test_edits_other_games_and_other_keys_blame_nobody(game, dispute):
    edited, forged, stranger = json.loads(game.file(0)), deepcopy(game.receipts[0]), started(7)
    edited["events"][20]["at"] += 1
    forged[5]["hand"] = ["JK"]
    fields = {name: value for name, value in forged[5].items() if name != "sig"}
    self_signed = receipts([new_receipt(signer_of(stranger.key), **fields)])
    other = started(8, key=game.key)
    for record, claim, key, outcome in [
        (game.file(), edited, game.key.public, "edited"),
        (edited, game.file(0), game.key.public, "edited"),
        (game.file(), receipts(forged), game.key.public, "edited"),
        (game.file(), self_signed, None, "edited"),
        (game.file(), other.file(0), game.key.public, "other_game"),
        (game.file(), receipts(other.receipts[0]), game.key.public, "other_game"),
        (game.file(), stranger.file(0), game.key.public, "other_key"),
        (game.file(), resealed(stranger.events + stranger.events[:1], stranger.key), None, "other_key"),
        (game.file(), b"\x89PNG", game.key.public, "unreadable"),
    ]:
        found = dispute(record, claim, key=key)
        assert (found["outcome"], found["proofs"], found["status"]) == (outcome, [], 1 + (outcome == "unreadable"))


def test_the_report_never_carries_another_seats_live_cards(dispute):
    live = started().play(moves=6)
    found = dispute(json.loads(live.file(1)) | {"debug": live.seeds}, live.file(0))
    files = enclosed(found["html"])
    record = json.loads(files["record"])
    assert (found["enclosed"], files["claim"]) == ({"record": "trimmed", "claim": "whole"}, live.file(0))
    assert "debug" not in record
    assert not any(receipt["hand"] for receipt in record.get("receipts", []))
    assert found["live_cards"]
    assert "may still be in play" in found["html"]
    assert dispute(files["record"], files["claim"])["outcome"] == "agree"
    mixed = dispute(live.file(), receipts(live.receipts[0] + live.receipts[1]), "--seat", 0)
    assert {each["seat"] for each in json.loads(enclosed(mixed["html"])["claim"])["receipts"] if each["hand"]} == {0}


def test_a_server_adds_that_seats_refused_moves_alone(server, tmp_path):
    with OperatorClient(server.url, server.token) as operator:
        table = operator.create_game(Rules(rounds=3), computers=[2, 3])
        clients = [Client.join(table.invites[seat], name="A", folder=tmp_path) for seat in (0, 1)]
        for client in clients * 2:
            client.wait(0)
        for client, card in zip(clients, ("2C", "9D"), strict=True):
            illegal = {"take": True, "steps": [], "discard": card}
            with client, pytest.raises(ServiceError):  # a repeat is signed without the player's own check
                client._follower.send(client.player._request("play", illegal, is_repeat=True))
        operator.abort(table.game, "closing")
    asked = [table.game, "--server", server.url, "--key", server.key]
    assert call("explain", *asked, "--round", 1).stdout.startswith("UNCONFIRMED")
    claim = saved(tmp_path / "claim.json", clients[0].player.evidence())
    asked += ["--claim", claim, "--out", tmp_path / "reply.html", "--lang", "ar", "--token-file"]
    found = json.loads(call("dispute", *asked, server.folder / "api-token", "--json").stdout)
    assert (found["outcome"], found["refusals"]["signed"]) == ("agree", False)
    assert [(move["seat"], move["event"]["discard"]) for move in found["refusals"]["moves"]] == [(0, "2C")]
    html = (tmp_path / "reply.html").read_text()
    assert "حسب قول المشغّل" in html
    assert 'aria-label="2 شيريا"' in html
    assert 'aria-label="9 ديمن"' not in html
    refused = call("dispute", *asked, saved(tmp_path / "token", b"wrong"))
    assert refused.returncode == 3
    assert "They were not fetched" in refused.stdout


def test_wrong_calls_are_clear_errors(game, tmp_path):
    record, claim = saved(tmp_path / "record.json", game.file()), saved(tmp_path / "claim.json", game.file(0))
    for more in (["--claim", tmp_path / "none"], ["--claim", claim, "--out", claim], ["--claim", claim, "--seat", 1]):
        done = call("dispute", record, *more)
        assert (done.returncode, done.stdout) == (2, "")
    assert claim.read_bytes() == game.file(0)


def test_an_arabic_report_holds_the_catalogues_arabic(game, dispute):
    events = deepcopy(game.events)
    next(event for event in events if event["type"] == "play" and event["seat"] == 0).pop("sig")
    found = dispute(resealed(events, game.key), b"", "--lang", "ar")
    reasons = [found[part][0]["finding"]["reason"] for part in ("proofs", "obstacles")]
    assert reasons == ["unsigned_move", "empty"]
    assert all(catalogue("ar")["reasons"][reason] in found["html"] for reason in reasons)
    assert "&lt;script&gt;{x}" in found["html"]


def test_the_disputes_own_phrases_have_the_same_keys_and_slots_in_both_languages():
    def slots(language):
        groups = catalogue(language, Path(report.__file__).parent)
        phrases = [(name, *phrase) for name in groups.keys() - {"about"} for phrase in groups[name].items()]
        return {(name, key): set(re.findall(r"{\w+}", words)) for name, key, words in phrases}

    assert slots("ar") == slots("en")


@pytest.mark.parametrize(
    ("reason", "facts"),
    [("from_a_later_server", {}), ("out_of_turn", {}), ("out_of_turn", {"turn": "\x1b[2J"}), ("below_bar", None)],
)
def test_any_refused_event_is_worded_and_an_odd_reason_falls_back_on_its_detail(finished, reason, facts):
    refusal = {"round": 1, "after": 9, "at": 0, "reason": reason, "facts": facts, "detail": "<b>why\x1b"}
    moves = [refusal | {"event": event} for event in {event["type"]: event for event in finished.events}.values()]
    moves.append(refusal | {"event": {"type": "abort", "reason": "<b>"}})
    dispute = Dispute(finished.file(), finished.file())
    found = dispute.to_dict() | {"seat": 0, "report": None, "live_cards": False}
    found |= {"refusals": {"problem": None, "moves": moves}, "confirm": Confirmation(dispute, 0, None).to_dict()}
    text, page = "\n".join(report.text_lines(found, None)), report.html_page(found, None, {}, "en")
    assert report.html_page(found, None, {}, "ar").count("اسأل الدعم عن السبب") == 13
    assert text.count("Refused: <b>why\\x1b.") == page.count("&lt;b&gt;why\\x1b") == 13
    assert "<b>" not in page
