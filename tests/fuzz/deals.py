"""Well-signed forgeries of deals and of their notes: `python -m tests.fuzz.deals -max_total_time=60`."""

import sys
from collections import Counter
from random import Random

import atheris

with atheris.instrument_imports(include=["fairdeal"]):
    from fairdeal.core import copied, event_hash, file_bytes
    from tests.differential.honest_deals import KEY, honest_deal, honest_notes
    from tests.support.forgery import resealed
    from tests.support.mutation import mutate, sound_deal_report

DEALS = [honest_deal(seed) for seed in range(1, 9)]


def examine(data):
    choices = atheris.FuzzedDataProvider(data)

    def pick(below):
        return choices.ConsumeIntInRange(0, below - 1)

    deal = choices.PickValueInList(DEALS)
    events = copied(deal.events)
    for _ in range(pick(3)):
        mutate(events, pick)
    record = resealed(events, KEY)
    seen = [honest_notes(deal, event_hash(record["events"][0]), Random(pick(4)))]
    for _ in range(pick(3)):
        mutate(seen, pick)
    alone, report = (sound_deal_report(file_bytes(record), [KEY.public], kept) for kept in (None, file_bytes(seen[0])))
    assert alone or not report, "notes made a record sound"
    assert report.verdict != "violation" or alone.verdict == "violation", "notes accused the operator"
    for dealt in report.rounds:
        assert sum(map(Counter, dealt.hands), Counter(dealt.stocks[0])) == Counter(report.deck)


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], "-len_control=0", "-max_len=64", *sys.argv[1:]], examine)
    atheris.Fuzz()
