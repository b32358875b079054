"""`fairdeal-verify` on deals."""

import json
import re
import shutil
import subprocess
from base64 import urlsafe_b64encode
from urllib.parse import quote

import pytest

from fairdeal import Dealer, OperatorClient, new_operator_key
from fairdeal.console import EXIT_STATUS
from fairdeal_verifier.cli import main
from tests.support.conformance import CONFORMANCE, json_lines, narrowed
from tests.support.deals import new_secrets, notes, play_round, table
from tests.verifier.command import case, prose, reports, run

CASES = {found["name"]: found for found in json_lines("deal/cases.jsonl")}


def deal(name):
    found, folder = CASES[name], CONFORMANCE / "deal"
    seen = ["--receipts", str(folder / found["receipts"])] if found["receipts"] else []
    return [str(folder / found["record"]), *seen, *(f"--key={key}" for key in found["keys"])]


def test_every_case_as_json_and_in_words_that_claim_no_more_than_the_deal(capsys):
    for name, found in CASES.items():
        verdict = found["expect"]["verdict"]
        assert main([*deal(name), "--json"]) == EXIT_STATUS[verdict], name
        assert narrowed(json.loads(capsys.readouterr().out), found["expect"]) == found["expect"], name
        main([*deal(name), "--round", "1", "--derive", "1"])
        assert capsys.readouterr().out.startswith(f"{verdict.upper().replace('_', ' ')}: "), name
        main(deal(name))
        text = " ".join(capsys.readouterr().out.split())
        assert text.startswith(f"{verdict.upper().replace('_', ' ')}: "), name
        assert ("What to do next" in text) == (verdict != "deal_verified"), name
        if verdict in ("deal_verified", "unconfirmed", "mismatch"):
            assert all(label in text for label in ("Title: ", "Seats: ", "Cards in each hand: ", "Deck: ")), name
            assert ("Notes are unsigned" if verdict == "mismatch" else "Anything about moves, scores") in text, name


def test_the_kinds_are_told_apart_unless_only_one_is_asked_for():
    both = [deal("computers")[0], case("game")[0], deal("computers")[-1], case("game")[-1], "--json"]
    for only, status, verdicts in [
        ([], 0, ["deal_verified", "verified"]),
        (["--only", "hand"], 2, ["unreadable", "verified"]),
        (["--only", "deal"], 2, ["deal_verified", "unreadable"]),
    ]:
        done = run(*both, *only)
        assert (done.returncode, [report["verdict"] for report in reports(done)]) == (status, verdicts)


@pytest.mark.parametrize(
    ("name", "number", "why"),
    [("mid-round", 2, "stay secret"), ("mid-round", 3, "not yet dealt"), ("open-ended", 100, "never dealt")],
)
def test_a_round_that_cannot_be_shown_says_why(name, number, why):
    [report] = reports(run(*deal(name), "--json", "--round", number, "--derive", number))
    assert why in report["round"]["unavailable"]
    assert report["derivation"] == report["round"]


@pytest.mark.skipif(not (shutil.which("openssl") and shutil.which("sha256sum")), reason="needs openssl and sha256sum")
def test_the_printed_commands_give_the_records_values_whatever_its_text(tmp_path):
    key, kept = new_operator_key("tables.example"), [f"--{'0' * 32} '; touch made; %s\\ يا رب"]
    dealer = Dealer.open(key, **table(kept, title="\u202e[red]$(touch made)", deck=["a", "B2"], hand=1))
    dealer.reveal(kept)
    dealer.deal(1)
    stock = dealer.reshuffle(1, 1, ["a", "B2"])
    dealer.end()
    (tmp_path / "deal.json").write_bytes(dealer.record())
    done = run(tmp_path / "deal.json", "--derive", 1)
    steps, opening = (
        re.findall(r"^ +(printf .*)\n +([0-9a-f]+)$", done.stdout, re.M),
        json.loads(dealer.record())["events"][0],
    )
    assert [result for _, result in steps[:3]] == [dealer.game, opening["commitments"][0], opening["seats"][0]]
    assert len(steps) == 6
    for command, result in steps:
        assert result in subprocess.check_output(["bash", "-c", command], cwd=tmp_path, text=True).split()
    assert not (tmp_path / "made").exists()
    assert "\u202e" not in done.stdout
    assert "Deck: these 2 cards a B2" in prose(run(tmp_path / "deal.json"))
    assert f"stock 1: {' '.join(stock)} Why No operator's key" in prose(done)


def test_the_notes_in_a_link_are_compared_and_never_dropped(server, capsys):
    kept = new_secrets()
    with OperatorClient(server.url, server.token) as operator:
        dealer = operator.open_deal(**table(kept))
        dealer.reveal(kept)
        seen = notes(dealer.game, kept[0], [play_round(dealer, 1)])
        dealer.end()

    def link(seen, spaces=0):
        encoded = urlsafe_b64encode(json.dumps(seen).encode() + b" " * spaces).decode()
        return f"{server.url}/verify#game={dealer.game}&seen={encoded}"

    cheated = link(seen | {"rounds": [seen["rounds"][0] | {"hand": ["AS"]}]})
    for text, verdict in [
        *((link(seen, spaces).rstrip("="), "deal_verified") for spaces in (0, 1, 2, 30_000)),
        (cheated, "mismatch"),
        (f'look: "{cheated}".', "mismatch"),
        (cheated.replace("&", "&amp;"), "mismatch"),
        (cheated.replace("game=", ""), "mismatch"),
        (cheated.replace("verify#game=", "v1/games/").replace("&", "#"), "mismatch"),
        (f"https://mail.example/?to={quote(cheated, safe='')}", "mismatch"),
        (cheated[:-20], "unreadable"),
        (f"{cheated[:200]}\n{cheated[200:]}", "unreadable"),
        (cheated.partition("en=")[0], "unreadable"),
        (f"{cheated} {link(seen)}", "unreadable"),
    ]:
        main([text, "--key", server.key, "--json"])
        report = json.loads(capsys.readouterr().out)
        assert report["verdict"] == verdict, text
        assert verdict != "deal_verified" or report["notes"][0]["code"] == "seen_checked"
        assert "seen" not in report["file"]
