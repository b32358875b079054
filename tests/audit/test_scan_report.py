"""The scan's HTML report shows all of the result, and strangers' text only as text."""

import json
from html.parser import HTMLParser

import pytest

from fairdeal import Rules
from fairdeal.messages import quoted
from fairdeal_audit import plots
from fairdeal_audit.scan.report import html_page, text_lines
from fairdeal_audit.scan.summary import summary
from fairdeal_audit.scan.survey import Survey
from tests.audit.calls import call
from tests.support.games import SeededGame

HOSTILE = "<script>alert(1)</script>$x^$"
LEAD = {"code": "feeding_pair", "games": [], "players": [], "known_by": []}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(str(html))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def all(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    """The result and the page of a scan of two games with the same seeds, and one bad file."""
    home = tmp_path_factory.mktemp("scan")
    (folder := home / "games").mkdir()
    for rising in (True, False):
        game = SeededGame(1, Rules(rounds=3, rising=rising)).start(computers=[1, 2, 3]).play()
        (folder / f"{rising}.json").write_bytes(game.file())
    (folder / "bad & worse.json").write_text("{")
    done = call("scan", folder, "--key", game.key.public, "--json", "--html", home / "r.html", "--state", home / "s")
    assert done.returncode == 1, done.stderr
    return json.loads(done.stdout), Page((home / "r.html").read_text("utf-8"))


def test_the_page_has_all_that_the_scan_found(scanned):
    result, page = scanned
    assert "Found 1 proof against the operator" in page.text
    assert result["warnings"]
    for item in (*result["findings"], *result["warnings"], *result["bad_files"], *result["tests"]):
        assert item["message"] in page.text
    for words in (
        *result["findings"][0]["games"],
        *result["verdicts"],
        "bad & worse.json",
        "14 of the 14 tests",
    ):
        assert words in page.text


def test_each_test_of_the_deal_has_a_plot_with_a_text_alternative(scanned):
    _, page = scanned
    assert len(page.all("svg")) == 4
    assert all(plot["role"] == "img" and plot["aria-label"] in page.text for plot in page.all("svg"))
    ids = [attributes["id"] for _, attributes in page.tags if "id" in attributes]
    assert len(ids) == len(set(ids))


def test_a_lead_is_not_called_proof_and_strangers_text_stays_text(scanned):
    place = {"game": "ab" * 32, "seat": 1, "round": 2, "event": 99, "command": HOSTILE}
    lead = LEAD | {"message": f"{HOSTILE}\u202e", "places": [place] * 8, "p": 1e-5, "most_p": 1e-3}
    player = scanned[0]["players"][0] | {"names": [HOSTILE], "accounts": [HOSTILE], "of_accounts": 1}
    bad = {"file": HOSTILE, "verdict": "tampered", "message": HOSTILE}
    changes = {"findings": [], "leads": [lead], "bad_files": [bad] * 203, "notes": [HOSTILE], "keys": [HOSTILE]}
    result = scanned[0] | Survey().results() | changes | {"players": [player]}
    page = Page(html_page(result | {"summary": summary(result)}))
    assert not page.all("script")
    assert "\u202e" not in page.text
    assert f"feeding_pair: {HOSTILE}" in page.text.partition("Leads, which are not proof")[2]
    for words in ("And 3 more,", "5 more to look at", "round 2, event 99, seat 1"):
        assert words in page.text
    assert "Found 1 lead, which is not proof." in page.text
    assert "proof against" not in page.text.lower()


def test_an_arabic_name_in_a_lead_or_a_note_is_not_escaped_twice(scanned):
    sentence = f"It is about {quoted('أحمد')}."
    result = scanned[0] | {"leads": [LEAD | {"message": sentence}], "notes": [sentence]}
    assert Page(html_page(result)).text.count(sentence) == "".join(text_lines(result)).count(sentence) == 2


def test_a_plot_reads_no_text_as_mathematics():
    page = Page(plots.beside_chance([HOSTILE], [1], [2], label=HOSTILE, caption=HOSTILE))
    assert page.text.count(HOSTILE) == 3
    assert not page.all("script")
