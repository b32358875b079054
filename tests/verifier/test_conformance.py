import shlex
import subprocess
import sys

from fairdeal_verifier.cli import main
from tests.verifier.command import CASES, COMMAND, CONFORMANCE, case


def test_every_case_passes_through_the_installed_command():
    done = subprocess.run(
        [sys.executable, CONFORMANCE / "run", shlex.quote(COMMAND)], capture_output=True, text=True, check=False
    )
    assert done.stdout == f"{len(CASES)} passed, 0 failed\n"


def test_every_case_has_a_report_in_words_that_claims_no_more_than_its_verdict(capsys):
    for name, found in CASES.items():
        main([*map(str, case(name)), "--round", "1", "--derive", "1"])
        text, verdict = capsys.readouterr().out, found["expect"]["verdict"]
        assert text.startswith(f"{verdict.upper()}: "), name
        assert text.count("  FAILED  ") == (verdict == "violation"), name
        assert ("What to do next" in text) == (verdict != "verified"), name
        if verdict not in ("verified", "unconfirmed") or not found["keys"]:
            assert "  confirmed  " not in text, name
