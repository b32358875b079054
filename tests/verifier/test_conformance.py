import shlex
import subprocess
import sys

from fairdeal.inputs.files import Source
from fairdeal.inputs.records import check
from fairdeal_verifier.command import _parse
from fairdeal_verifier.text.report import render
from tests.verifier.command import CASES, COMMAND, CONFORMANCE, case


def test_every_case_passes_through_the_installed_command():
    done = subprocess.run(
        [sys.executable, CONFORMANCE / "run", shlex.quote(COMMAND)], capture_output=True, text=True, check=False
    )
    assert done.stdout == f"{len(CASES)} passed, 0 failed\n"


def test_the_runner_names_a_cases_witnesses():
    call = [sys.executable, CONFORMANCE / "run", shlex.quote(COMMAND), "--cases", CONFORMANCE / "ledger"]
    done = subprocess.run([*call, "--only", "witnessed-hand"], capture_output=True, text=True, check=False)
    assert done.stdout == "1 passed, 0 failed\n"


def test_every_case_has_a_report_in_words_that_claims_no_more_than_its_verdict():
    for name, found in CASES.items():
        verdict, call = found["expect"]["verdict"], _parse(list(map(str, case(name))))
        source = Source(call.records[0])
        outcome = check(source, call.keys, call.receipts and Source(call.receipts))
        text, asked = render(source, outcome, None, None), render(source, outcome, 1, 1)
        assert text.startswith(f"{verdict.upper()}: "), name
        assert asked.splitlines()[0] == text.splitlines()[0], name
        assert ("What to do next" in asked) == (verdict != "verified"), name
        if verdict not in ("tampered", "unreadable"):
            assert f"Game {outcome.report.game[:8]}" in "".join(text.splitlines()[:4]), name
        assert text.count("  FAILED  ") == (verdict == "violation"), name
        assert ("What to do next" in text) == (verdict != "verified"), name
        if verdict not in ("verified", "unconfirmed") or not found["keys"]:
            assert "  confirmed  " not in text, name
