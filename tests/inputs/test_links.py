"""Links to a result: the table that the JavaScript runs too, and what the commands make of one."""

import json
import os
from base64 import urlsafe_b64encode
from types import SimpleNamespace

import pytest

from fairdeal import Client, OperatorClient, Rules, load_operator_key
from fairdeal.core import signer_of
from fairdeal.hand.events import RECEIPTS_FORMAT, new_receipt
from fairdeal.inputs.games import linked_server, read_game
from fairdeal.inputs.links import read_link
from fairdeal_verifier.command import run
from tests.audit.calls import call, saved
from tests.support.conformance import json_lines


def parsed(data, pick=lambda document: document):
    try:
        return None if data is None else pick(json.loads(data))
    except (ValueError, IndexError):
        return "damaged"


@pytest.mark.parametrize("case", json_lines("links.jsonl"), ids=lambda case: case["name"])
def test_the_table(case):
    rest, saw = read_link(case["text"])
    found = {"game": read_game(rest), "server": linked_server(rest), "saw_fault": saw.fault, "seen": parsed(saw.notes)}
    assert found | {"receipt": parsed(saw.receipts, lambda file: file["receipts"][0])} == case["expect"]


@pytest.fixture(scope="module")
def table(server, tmp_path_factory):
    """A game that was stopped, with a true receipt and one for another hand that the operator signed too."""
    folder = tmp_path_factory.mktemp("links")
    with OperatorClient(server.url, server.token) as operator:
        made = operator.create_game(Rules(rounds=3), computers=[1, 2, 3])
        with Client.join(made.invites[0], name="A", folder=folder) as client:
            client.wait(0)
            true = json.loads(client.player.evidence())["receipts"][-1]
        operator.abort(made.game, "closing")
    shown = {name: true[name] for name in true if name != "sig"} | {"hand": ["JK"] * len(true["hand"])}
    false = new_receipt(signer_of(load_operator_key(server.folder)), **shown)

    def link(receipt=None, *, saw=False):
        carried = f"&receipt={urlsafe_b64encode(json.dumps(receipt).encode()).decode()}" if receipt else ""
        return f"{server.url}/verify#{'saw=fault&' * saw}game={made.game}{carried}"

    def file(name, receipt):
        return str(saved(folder / name, {"format": RECEIPTS_FORMAT, "receipts": [receipt]}))

    return SimpleNamespace(link=link, true=true, false=false, honest=file("a.json", true), proof=file("b.json", false))


def test_a_link_gives_its_senders_result_or_none(table, server, capsys):
    link, proof, no_verdict = table.link, ("violation", "receipt_conflict"), ("unreadable", "fault_not_shown")
    for arguments, expected in [
        ([link()], ("unconfirmed", "aborted")),
        ([link(table.true)], ("unconfirmed", "aborted")),
        ([link(table.false, saw=True)], proof),
        ([link(table.false)], proof),
        ([link(table.false), "--receipts", table.honest], proof),
        ([link(saw=True)], no_verdict),
        ([link(table.true, saw=True)], no_verdict),
        ([link(saw=True), "--receipts", table.honest], no_verdict),
        ([link(saw=True), "--receipts", table.proof], proof),
        ([link(table.false)[:-30]], ("unreadable", "not_json")),
        ([link(table.false)[:-30], "--receipts", table.proof], proof),
        ([link(table.true) + "&seen=e30"], ("unreadable", "not_json")),
        ([link(table.true | {"hand": []}, saw=True)], ("tampered", "bad_receipt")),
    ]:
        run([*arguments, "--key", server.key, "--json"])
        report = json.loads(capsys.readouterr().out)
        assert (report["verdict"], report["findings"][0]["code"]) == expected, arguments
        assert "receipt=" not in report["file"]
    assert run([link(saw=True), "--key", server.key]) == 2
    assert "Ask the sender for their file" in " ".join(capsys.readouterr().out.split())


def test_the_audit_commands_drop_nothing_that_a_link_carries(table, server):
    options = {"env": os.environ | {"FAIRDEAL_TOKEN": server.token}}
    told = call("explain", table.link(table.false), "--round", 1, "--server", server.url, "--json", **options)
    assert (told.returncode, json.loads(told.stdout)["findings"][0]["code"]) == (1, "receipt_conflict")
    refused = call("dispute", table.link(saw=True), "--claim", table.honest)
    assert (refused.returncode, "Ask the sender for their file" in refused.stderr) == (2, True)
    assert call("dispute", table.link(saw=True), "--claim", table.proof).returncode == 1
