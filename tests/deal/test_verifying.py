"""The published cases, and what holds for any deal."""

import json
from collections import Counter
from random import Random

import pytest

from fairdeal import DECK, verify, verify_deal
from fairdeal.core import copied, file_bytes
from fairdeal.deal import DECKS
from fairdeal.verification import examine_either
from tests.differential.honest_deals import KEY, honest_deal, honest_notes
from tests.support.conformance import CONFORMANCE, json_lines, narrowed
from tests.support.forgery import resealed
from tests.support.mutation import changed, places, sound_deal_report

CASES = CONFORMANCE / "deal"
EXAMPLE = json.loads((CASES / "example.json").read_bytes())


@pytest.mark.parametrize("case", json_lines("deal/cases.jsonl"), ids=lambda case: case["name"])
def test_case(case):
    seen = case["receipts"] and (CASES / case["receipts"]).read_bytes()
    report, _ = examine_either((CASES / case["record"]).read_bytes(), case["keys"], seen)
    assert narrowed(report.to_dict(), case["expect"]) == case["expect"]
    assert bool(report) == (case["expect"]["verdict"] == "deal_verified")


def test_each_function_refuses_the_other_kind_and_points_to_it():
    deal, game = file_bytes(EXAMPLE["record"]), (CONFORMANCE / "files/game.json").read_bytes()
    for report, other in (verify(deal), "verify_deal"), (verify_deal(game), "use verify,"):
        assert (report.verdict, report.findings[0].code) == ("unreadable", "unsupported_format")
        assert other in report.findings[0].message


def test_a_report_names_the_table_and_what_the_notes_leave_out():
    seen = copied(EXAMPLE["seen"])
    seen |= {"secret": None, "rounds": [None, seen["rounds"][1] | {"stocks": []}]}
    record, opening = file_bytes(EXAMPLE["record"]), EXAMPLE["record"]["events"][0]
    report = verify_deal(record, [opening["operator"]], file_bytes(seen))
    assert report
    assert (report.title, report.hand, report.deck_name) == (opening["rules"]["title"], 5, "baloot-32")
    assert list(report.seats) == opening["seats"]
    assert {note.code: note.facts for note in report.notes} == {
        "seen_checked": {"seat": 1, "hands": 1, "drawn": 0},
        "seen_without_secret": {},
        "rounds_not_seen": {"rounds": [1, *range(3, len(report.rounds) + 1)]},
        "stocks_not_seen": {"round": 2, "stocks": list(range(len(report.rounds[1].stocks)))},
    }


def test_the_named_decks():
    assert (DECKS["hand-108"], DECKS["standard-52"]) == (DECK, DECK[:52])
    assert " ".join(DECKS["baloot-32"][:9]) == "7S 8S 9S TS JS QS KS AS 7H"


@pytest.mark.parametrize("seed", range(30))
def test_an_honest_deal_is_sound_at_every_length_and_keeps_every_card(seed):
    deal = honest_deal(seed)
    events, deck = deal.events, Counter(deal.events[0]["rules"]["deck"])
    for length in {1, len(events), *Random(seed).choices(range(1, len(events)), k=4)}:
        record = file_bytes(resealed(events[:length], KEY))
        seen = honest_notes(deal, verify_deal(record).game, Random(seed)) if length == len(events) else None
        report = sound_deal_report(record, [KEY.public], seen and file_bytes(seen))
        assert report.verdict in ("deal_verified", "unconfirmed")
        revealed = sum(event["type"] == "close" for event in events[:length])
        assert len(report.rounds) == revealed or events[length - 1]["type"] == "abort"
        for dealt in report.rounds:
            assert sum(map(Counter, dealt.hands), Counter(dealt.stocks[0])) == deck


def test_no_change_to_a_record_goes_unseen():
    record = EXAMPLE["record"]
    for place in places(record):
        report = sound_deal_report(file_bytes(changed(record, place)), [record["events"][0]["operator"]])
        assert report.verdict in ("tampered", "unreadable"), place


def test_no_change_to_a_noted_card_goes_unseen_or_blames_the_operator():
    record, seen = file_bytes(EXAMPLE["record"]), EXAMPLE["seen"]
    verdicts = Counter()
    for place in places(seen):
        other = changed(seen, place)
        verdict = sound_deal_report(record, [EXAMPLE["record"]["events"][0]["operator"]], file_bytes(other)).verdict
        verdicts[verdict] += 1
        stops_early = place == ("rounds",) or (place[2:3] == ("stocks",) and len(place) < 5)
        assert verdict in (("deal_verified", "unreadable") if stops_early else ("mismatch", "tampered", "unreadable"))
    assert verdicts["mismatch"] > 10
