"""The report's `ledger`, in the library and the command, and witnesses' keys as people give them."""

import json
from urllib.parse import quote

import pytest

from fairdeal import verify, verify_deal
from fairdeal.inputs.files import BadKey, Source, named_keys, named_witnesses
from fairdeal.inputs.records import check
from fairdeal_verifier.text.report import render
from tests.support.conformance import CONFORMANCE, json_lines, narrowed
from tests.support.witness import Cosigner
from tests.verifier.command import prose, reports, run

FOLDER = CONFORMANCE / "ledger"
CASES = {case["name"]: {"witnesses": [], **case} for case in json_lines("ledger/cases.jsonl")}
KEY, WITNESS = CASES["witnessed"]["keys"][0], CASES["witnessed"]["witnesses"][1]
OTHER = Cosigner().key


def words(name):
    case = CASES[name]
    source = Source(str(FOLDER / case["record"]))
    return " ".join(render(source, check(source, case["keys"], None, witnesses=case["witnesses"]), None, None).split())


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_case(case):
    data, status = (FOLDER / case["record"]).read_bytes(), case["expect"]["ledger"]
    report = (verify_deal if b'"deck"' in data else verify)(data, case["keys"], witnesses=case["witnesses"])
    assert narrowed(report.to_dict(), case["expect"]) == case["expect"]
    text = words(case["name"])
    assert ("Witnessed. " in text, "Listed. " in text) == (status == "witnessed", status == "listed")
    assert ("/ledger/" in text.partition("The public ledger")[2]) == (status in ("witnessed", "listed"))


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("witnessed", "drops a game: witness.example/w1 Ledger: tables.example/ledger/ca26ede94fb6fc4f"),
        ("listed-hand", "this one began and was stopped."),
        ("listed", "That everyone is shown this same ledger."),
        ("unproved-absent", "That this game is on public record"),
        ("unproved-bad-signature", "That blames nobody"),
        ("unproved-never-locked", "only full tables go into the ledger"),
        ("unwitnessed-no-ledger", "Not every operator keeps one"),
        ("unwitnessed-none", "In a few minutes, check the game by its link"),
        ("more-unpinned", "going by the file alone Witnessed. The key's holder"),
    ],
)
def test_what_a_player_is_told(name, said):
    assert said in words(name)


def test_the_command_takes_a_file_of_witnesses_as_notepad_saves_it(tmp_path):
    file = tmp_path / "witnesses.txt"
    file.write_text(f"# mine\r\n{OTHER} https://witness.example/w1\r\nWitness's key: {WITNESS}\r\n", "utf-16")
    records = (FOLDER / f"files/{name}.json" for name in ("witnessed", "unwitnessed-none"))
    done = run(*records, "--key", KEY, "--witness", file, "--json")
    said = [(report["verdict"], report["ledger"]) for report in reports(done)]
    assert (said, done.returncode) == ([("deal_verified", "witnessed"), ("unconfirmed", "listed")], 3)


def test_keys_that_are_swapped_are_a_wrong_call():
    done = run(FOLDER / "files/witnessed.json", "--key", KEY, "--witness", KEY)
    assert (done.returncode, prose(done)) == (2, "")
    assert "--witness number 1: this is an operator's key, and not a witness's" in done.stderr


@pytest.mark.parametrize(
    "pasted",
    [
        f" `{WITNESS}` ",
        f"vkey {WITNESS}",
        f"\u200f{WITNESS[:40]}\n{WITNESS[40:]}",
        WITNESS.replace("+", " "),
        quote(WITNESS),
    ],
)
def test_a_witness_is_found_in_pasted_text_and_is_never_an_operator(pasted):
    assert named_witnesses([pasted]) == [WITNESS]
    with pytest.raises(BadKey, match=r"--key number 1: this is a witness's key, and not an operator's"):
        named_keys([pasted])


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "empty"),
        ("# none yet", "not a witness's key"),
        (f"{OTHER}\n{WITNESS[:-1]}", "line 2 is not a witness's key"),
        (f"Do not trust {WITNESS}", "line 1 is not a witness's key"),
        (f"{WITNESS}\n{KEY}", "this is an operator's key"),
        (json.dumps({"operator": KEY}), "never taken from a record"),
    ],
)
def test_a_file_that_names_no_clear_witness_is_refused(tmp_path, text, why):
    (file := tmp_path / "witnesses").write_text(text)
    with pytest.raises(BadKey, match=why):
        named_witnesses([str(file)])


def test_the_library_refuses_a_wrong_call():
    with pytest.raises(TypeError, match=r"witnesses=\[key\]"):
        verify(b"", [KEY], witnesses=WITNESS)
    with pytest.raises(ValueError, match="not a witness's key"):
        verify_deal(b"", [KEY], witnesses=["witness.example"])
    with pytest.raises(ValueError, match="this is a witness's key"):
        verify(b"", [WITNESS])
