"""The table of pasted games, invites and keys, which the JavaScript runs too."""

import json
from dataclasses import asdict
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairdeal import Invite
from fairdeal.inputs.addresses import server_address
from fairdeal.inputs.games import linked_server, read_game, without_secrets
from fairdeal.inputs.keys import WITNESS, read_key, read_keys
from fairdeal.inputs.text import BadInput

TABLE = Path(__file__).parents[2] / "conformance/inputs.jsonl"
CASES = [json.loads(line) for line in TABLE.read_bytes().splitlines()]
READERS = {
    "game": lambda text: {"game": read_game(text), "server": linked_server(text)},
    "invite": lambda text: asdict(Invite.parse(text)),
    "key": lambda text: {"keys": [read_key(text)]},
    "keys": lambda text: {"keys": read_keys(text)},
    "key_file": lambda text: {"keys": read_keys(text, file=True)},
    "witness_file": lambda text: {"keys": read_keys(text, WITNESS, file=True)},
}
INVITE = Invite(**next(case["expect"] for case in CASES if case["kind"] == "invite"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['kind']}: {case['name']}")
def test_the_table(case):
    read = READERS[case["kind"]]
    if "expect" in case:
        assert read(case["text"]) == case["expect"]
    else:
        with pytest.raises(BadInput) as raised:
            read(case["text"])
        assert raised.value.reason == case["error"]
        assert INVITE.token not in str(raised.value)


def test_no_invite_is_shown_as_a_name():
    for case in CASES:
        assert INVITE.token[:8] not in without_secrets(case["text"]).lower()
    assert without_secrets("my games/#1.json") == "my games/#1.json"


@pytest.mark.parametrize("kind", READERS)
def test_megabytes_are_refused_unread(kind):
    with pytest.raises(BadInput, match="longer than 20,000"):
        READERS[kind](f"{INVITE} {INVITE.operator} " + "a" * 2**23)


@given(st.text(), st.text(), st.text(min_size=1).filter(lambda text: not text.isalnum()))
def test_no_text_around_two_ids_leaves_the_verdict_to_one(before, after, between):
    with pytest.raises(BadInput):
        read_game(f"{before} {INVITE.game} {between} {'5e' * 32} {after}")


@pytest.mark.parametrize(
    ("pasted", "address"),
    [
        ("\u200f«HTTPS://T.example/Hand/».\n", "https://t.example/Hand"),
        ("<http://[::1]>", "http://[::1]"),
        ("http://127.0.0.1:٨١٠٨", "http://127.0.0.1:8108"),
        ("https://هاند١.example/", "https://هاند١.example"),
    ],
)
def test_a_servers_address(pasted, address):
    assert server_address(pasted) == address
