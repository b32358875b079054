"""What `dispute` and `scan` write for two histories, and what each command makes of such a file."""

import json

import pytest

from fairdeal.verification import examine_either
from tests.audit.calls import call, saved
from tests.audit.test_dispute import enclosed
from tests.support.conformance import CONFORMANCE
from tests.support.fork_cases import KEY

GAME, DEAL = CONFORMANCE / "files/fork-evidence.json", CONFORMANCE / "deal/files/fork-mid-round.json"


def sides(fork, folder):
    return [saved(folder / f"{n}.json", record) for n, record in enumerate(json.loads(fork.read_bytes())["records"])]


def assert_proves(data, fork):
    report = examine_either(data, [KEY.public])[0]
    assert report == examine_either(fork.read_bytes(), [KEY.public])[0]
    assert report.findings[0].code == "fork"
    assert b'"receipts"' not in data


@pytest.mark.parametrize("is_fork_claimed", [False, True])
def test_a_disputes_report_encloses_the_fork_and_tells_its_reader_to_check_that(tmp_path, is_fork_claimed):
    (record, claim), out = sides(GAME, tmp_path), tmp_path / "reply.html"
    done = call("dispute", record, "--claim", GAME if is_fork_claimed else claim, "--key", KEY.public, "--out", out)
    assert (done.returncode, "both sealed histories in one file" in done.stdout) == (1, True)
    html = out.read_text()
    assert_proves(enclosed(html)["fork"], GAME)
    assert html.count("fairdeal-verify") == html.count("fairdeal-verify fork.json --key") == 1


def test_a_scan_writes_each_fork_and_takes_fork_files_among_its_records(tmp_path):
    for name, fork in (("game", GAME), ("deal", DEAL), ("out", None)):
        (tmp_path / name).mkdir()
        if fork:
            sides(fork, tmp_path / name)
    unreadable = [fork.with_name("fork-same.json") for fork in (GAME, DEAL)]
    files = [tmp_path / "game", tmp_path / "deal", GAME, DEAL, *unreadable]
    options = ["--key", KEY.public, "--jobs", 1, "--state", tmp_path / "state", "--forks", tmp_path / "out", "--json"]
    found = json.loads(call("scan", *files, *options).stdout)
    written = {fork["event"]: fork["proof"] for fork in found["findings"] if fork["code"] == "fork"}
    assert len(written) == len(list((tmp_path / "out").iterdir())) == 2
    for fork in (GAME, DEAL):
        event = examine_either(fork.read_bytes(), [])[0].findings[0].event
        report = examine_either((tmp_path / written[event]).read_bytes(), [KEY.public])[0]
        assert (report.findings[0].code, report.findings[0].event) == ("fork", event)
    assert [proof["fault"]["code"] for proof in found["findings"] if proof["code"] == "violation"] == ["fork"] * 2
    assert ["check the longer one alone" in file["message"] for file in found["bad_files"]] == [True] * 2


def test_commands_that_need_one_record_say_so():
    told = call("explain", GAME, "--round", 1, "--key", KEY.public)
    assert (told.returncode, "two different histories" in told.stdout, "ask about" in told.stdout) == (1, True, True)
    for name, record, claim in (("record", GAME, GAME), ("claim", CONFORMANCE / "files/only-open.json", DEAL)):
        refused = call("dispute", record, "--claim", claim)
        assert (refused.returncode, f"the {name} is a fork file" in refused.stderr) == (2, True)
