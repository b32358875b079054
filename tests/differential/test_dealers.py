"""The two `Dealer`s answer the same calls alike, and each carries on from what the other saved."""

import json
import shutil
import subprocess
from pathlib import Path
from random import Random

from fairdeal import Deal, Dealer, Refused, verify_deal
from fairdeal.core import file_bytes
from fairdeal.deal import secret_commitment
from fairdeal.operator_secrets import secret_pem
from tests.differential.honest_deals import KEY, honest_deal
from tests.support.needs import needs

NODE = ["node", Path(__file__).parents[2] / "web/tools/dealer-calls.js"]
FAR_AHEAD = 2**50
"""A time that never falls stays at this one, so both dealers write the very same bytes."""
ODD = (None, True, 0, -1, 1.5, 101, "1", "", "a\n", "\ud800", [], [None], ["XX"], ["a b"], {})
SECRET = "5e" * 16 + " يا رب"
TABLE = {"title": "بلوت", "deck": "baloot-32", "hand": 5, "rounds": 3, "seats": [secret_commitment(SECRET), None]}


def javascript(jobs):
    needs(shutil.which("node"), "Node")
    lines = "".join(json.dumps({"key": [secret_pem(KEY).decode(), KEY.public], **job}) + "\n" for job in jobs)
    done = subprocess.run(NODE, input=lines, stdout=subprocess.PIPE, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def outcome(call, *arguments, **named):
    try:
        result = call(*arguments, **named)
    except Refused as refused:
        return {"refused": [refused.code, refused.reason, refused.facts, str(refused)]}
    if isinstance(result, bytes):
        return result.decode()
    return result._asdict() if isinstance(result, Deal) else result


def muddled_calls(deal, random):
    """A studio's calls, among repeats, calls at the wrong time and calls with wrong arguments."""
    honest, k = [], 0
    for event in deal.events[1:40]:
        k = k + 1 if event["type"] == "reshuffle" else 0
        named = event | ({"k": k} if k else {})
        honest.append(
            [event["type"], *(named[name] for name in ("secrets", "round", "k", "cards", "reason") if name in named)]
        )
    calls = []
    for call in honest:
        while random.randrange(2):
            calls.append(other := list(random.choice((call, random.choice(honest[:-1])))))
            if len(other) > 1 and random.randrange(4):
                at = random.randrange(1, len(other))
                near = (1, 2, 3) if type(other[at]) is int else (other[at][1:], other[at][::-1], other[at] * 2)
                other[at] = random.choice(random.choice((ODD, near, near)))
        if call[0] != "close" or random.randrange(2):
            calls += [call, ["record"]]
    return [*calls, ["end"], ["abort", "Too late"], *random.choices(honest, k=3), ["record"]]


def test_the_same_calls_give_the_same_cards_refusals_records_and_saved_form():
    jobs = []
    for seed in range(100):
        deal = honest_deal(seed)
        saved = {"format": "fairdeal-dealer/1", "seeds": deal.seeds, "events": [deal.events[0] | {"at": FAR_AHEAD}]}
        python_saved = Dealer.load(KEY, file_bytes(saved)).save()
        jobs.append({"saved": python_saved, "calls": muddled_calls(deal, Random(seed))})
    reasons = set()
    for job, theirs in zip(jobs, javascript(jobs), strict=True):
        dealer = Dealer.load(KEY, job["saved"])
        for (name, *arguments), result in zip(job["calls"], theirs["results"], strict=True):
            assert outcome(getattr(dealer, name), *arguments) == result, (name, arguments)
            reasons.update(result.get("refused", ())[1:2] if isinstance(result, dict) else ())
        assert dealer.save() == theirs["saved"]
    assert reasons >= {
        *("bad_deal_member", "not_at_this_point", "wrong_round", "wrong_reshuffle", "other_reshuffle"),
        *("secrets_count", "secret_not_committed", "not_a_secret", "foreign_card"),
    }


def test_python_finishes_a_deal_that_javascript_began():
    [began] = javascript([{"table": TABLE, "calls": [["reveal", [SECRET, None]], ["deal", 1]]}])
    dealer = Dealer.load(KEY, began["saved"])
    assert dealer.save() == began["saved"]
    assert dealer.deal(1)._asdict() == began["results"][1]
    dealer.end()
    report = verify_deal(dealer.record(), [KEY.public])
    assert (report.verdict, report.title, report.deck_name) == ("deal_verified", "بلوت", "baloot-32")


def test_a_wrong_table_is_refused_in_the_same_words():
    wrong = [{name: value} for name in TABLE for value in (None, True, -1, 1.5, 257, "", "\ud800", [], ["a b", "c"])]
    wrong += [{"hand": 17}, {"seats": TABLE["seats"][:1] * 2}, {"deck": "constructor"}, {"rounds": 101}]
    answers = javascript({"table": TABLE | change, "calls": []} for change in wrong)
    assert answers == [outcome(Dealer.open, KEY, **TABLE | change) for change in wrong]
