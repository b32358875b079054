"""What a dispute tells each reader to do, the one file and link that it offers, and its Arabic."""

import json
import re
from copy import deepcopy
from html import unescape

import pytest

from fairdeal import verify
from fairdeal.core import signer_of
from fairdeal.hand.events import new_receipt
from fairdeal.inputs.links import read_link
from fairdeal.messages import catalogue
from fairdeal_audit.cli import main
from fairdeal_audit.dispute.formatting import PageFormatter
from tests.audit.calls import saved
from tests.audit.test_dispute import NAME, enclosed, receipts, started
from tests.support.conformance import CONFORMANCE
from tests.support.forgery import resealed

SITE = "https://tables.example"


@pytest.fixture(scope="module")
def game():
    return started().play()


@pytest.fixture
def dispute(tmp_path, game, capsys):
    def run(record, claim, *more):
        asked = ["dispute", saved(tmp_path / "r", record), "--claim", saved(tmp_path / "c", claim), *more]
        asked += ["--key", game.key.public, "--out", tmp_path / "reply.html", "--site", SITE]
        status, text = main(list(map(str, asked))), capsys.readouterr().out
        main([*map(str, asked), "--json"])
        page = (tmp_path / "reply.html").read_text()
        return json.loads(capsys.readouterr().out) | {"status": status, "text": text, "html": page}

    return run


def changed(game, receipt, **changes):
    return new_receipt(signer_of(game.key), **{name: receipt[name] for name in receipt if name != "sig"} | changes)


def prose(html):
    """Without identifiers, players' names, commands and the faces of cards."""
    hidden = r"<(style|code|pre)\b.*?</\1>|“<bdi>.*?</bdi>”|<span class=\"card .*?</span>|<[^>]*>"
    return unescape(re.sub(hidden, "", html, flags=re.DOTALL))


def test_a_false_hand_is_one_file_and_one_link_with_its_round_and_its_cards_marked(game, dispute, tmp_path):
    deal = next(event["n"] for event in game.events if event["type"] == "deal" and event["round"] == 2)
    true = next(receipt for receipt in game.receipts[0] if receipt["n"] >= deal and receipt["hand"])
    other = next(card for card in ("2C", "3C", "4C", "5C", "6C") if card not in true["hand"])
    false = changed(game, true, hand=sorted([other, *true["hand"][1:]]))
    found = dispute(game.file(), receipts([*game.receipts[0], false]), "--proof", tmp_path / "p.json", "--lang", "ar")
    proof, confirm = (tmp_path / "p.json").read_bytes(), found["confirm"]
    assert (confirm["file"], confirm["alone"]["record"], enclosed(found["html"])["proof"]) == (
        "proof",
        "verified",
        proof,
    )
    assert json.loads(proof)["receipts"] == [false]
    for report in (verify(proof, [game.key.public]), verify(game.file(), [], read_link(confirm["link"])[1].receipts)):
        assert report.findings[0].facts == found["proofs"][0]["finding"]["facts"]
    assert found["proofs"][0]["round"] == found["parting"]["round"] == 2
    assert "في الجولة 2" in found["html"]
    assert found["html"].count(' marked" role') == 2
    assert "تم التحقّق" in found["html"]
    assert not re.search("[A-Za-z]", prose(found["html"]))
    for words in ("Keep both files", "p.json", confirm["link"], "Tell whoever", f"should not have been: {other}."):
        assert words in found["text"]


def test_no_link_carries_a_live_hand_and_no_proof_another_seats(dispute):
    live = started().play(moves=6)
    own, others = (changed(live, live.receipts[seat][-1], head=live.engine.game) for seat in (0, 1))
    found = dispute(live.file(), receipts([own]))
    assert found["confirm"]["link"] == f"{SITE}/verify#saw=fault&game={live.engine.game}"
    assert (found["confirm"]["link_is_enough"], found["confirm"]["live"], found["live_cards"]) == (False, True, True)
    assert verify(enclosed(found["html"])["proof"], [live.key.public]).verdict == "violation"
    found = dispute(live.file(), receipts([live.receipts[0][-1], others]), "--seat", 0)
    assert (found["outcome"], found["confirm"]["file"]) == ("proof", None)
    assert others["sig"].encode() not in b"".join(enclosed(found["html"]).values())
    assert "receipt=" not in found["html"]


def test_receipts_that_spoil_a_crooked_record_are_left_out_of_its_proof(game, dispute):
    events = deepcopy(game.events)
    events[-1]["totals"][0] += 1
    found = dispute(resealed(events, game.key) | {"receipts": "spoiled"}, b"")
    assert (found["confirm"]["alone"]["record"], found["confirm"]["link_is_enough"]) == ("unreadable", True)
    assert verify(enclosed(found["html"])["proof"], [game.key.public]).findings[0].code == "wrong_score"


def test_a_claim_with_nothing_of_the_players_is_not_said_to_agree(game, dispute):
    for claim in (game.file(), json.dumps(json.loads(game.file()), indent=1).encode(), started().play(moves=6).file()):
        found = dispute(game.file(), claim)
        assert (found["status"], found["outcome"], found["nothing_sent"]) == (0, "agree", True)
        for report in (found["text"], found["html"]):
            assert "The player sent nothing of their own" in report
            assert "agree" not in re.sub('href="[^"]*"', "", report)
        assert '<p class="good">' not in found["html"]
    assert "nothing was compared" in dispute(started().file(), receipts(game.receipts[0][-1:]))["text"]
    assert "One file was given as both" in dispute(game.file(0), game.file(0))["text"]
    assert not dispute(game.file(), game.file(0))["nothing_sent"]


@pytest.mark.parametrize(
    "claim", [b"", b"\x89PNG", b"hello", b"[NaN]", b'{"a":1,"a":2}', b"[]", b"{}", b'"{}"', b'{"format":"fairdeal/2"}']
)
def test_an_unreadable_claim_is_explained_in_arabic_alone(game, dispute, claim):
    found = dispute(game.file(), claim, "--lang", "ar")
    assert found["outcome"] == "unreadable"
    assert not re.search("[A-Za-z]", prose(found["html"]))


def test_no_finding_of_the_conformance_cases_leaves_english_in_arabic():
    words, reasons = PageFormatter("ar", {0: NAME}), set()
    for path in sorted((CONFORMANCE / "files").glob("*.json")):
        for finding in verify(path.read_bytes(), []).findings:
            sentence = words.finding(finding.code, finding.reason, finding.event, finding.facts)
            assert not re.search("[A-Za-z]", prose(sentence)), path
            assert set(re.findall("<code>([^<]*[A-Za-z][^<]*)</code>", sentence)) <= {
                str(value) for name, value in finding.facts.items() if name == "policy"
            } | {", ".join(finding.facts.get("policies", ()))}, path
            reasons.add(finding.reason)
    assert len(reasons & catalogue("ar")["reasons"].keys()) > 50


def test_a_wrong_site_or_proof_path_is_a_clear_error(game, tmp_path, capsys):
    record = str(saved(tmp_path / "record.json", game.file()))
    for more in (["--site", "javascript:alert(1)"], ["--proof", record]):
        assert main(["dispute", record, "--claim", record, *more]) == 2
        assert more[0] in capsys.readouterr().err


def test_another_games_file_is_not_called_tampered(game, dispute):
    found = dispute(game.file(), started(8, key=game.key).file(0))
    assert (found["status"], found["verdict"]) == (1, "tampered")
    assert found["text"].startswith("DIFFERENT GAMES:")
    assert "--key" not in found["text"]
    assert "Check --key" in dispute(game.file(), started(7).file(0))["text"]
