"""Give both verifiers the same cases: `python -m tests.differential.compare --cases 100000 [--kind deal]`."""

import argparse
import json
import subprocess
from base64 import b64encode
from collections import Counter
from pathlib import Path

from fairdeal import verify, verify_deal
from tests.differential.cases import case
from tests.differential.deal_cases import deal_case
from tests.differential.fork_cases import deal_fork_case, fork_case
from tests.differential.ledger_cases import deal_ledger_case, hand_ledger_case

NODE = ["node", Path(__file__).with_name("reports.mjs")]
AGREED = ("verdict", "game", "operator", "rules", "seats", "rounds", "totals", "winners", "ledger")


def essence(report):
    """All that the protocol fixes. Pass 1 has no order, so an unreadable file's code is not."""
    found = [(each["code"], each["event"]) for each in report.get("findings", ())]
    notes = [
        (note["code"], note["facts"]["code"], note["facts"]["event"])
        if note["code"] == "rule_broken"
        else (note["code"],)
        for note in report.get("notes", ())
    ]
    agreed = {name: report.get(name) for name in AGREED}
    return agreed | {"findings": report["verdict"] == "unreadable" or found, "notes": notes}


def deal_essence(report):
    """The whole report but its sentences."""
    findings = [(each["code"], each["event"], each["reason"], each["facts"]) for each in report.get("findings", ())]
    notes = [(note["code"], note["facts"]) for note in report.get("notes", ())]
    is_not_json = findings and findings[0][0] == "not_json"  # two parsers may stop at different places
    return report | {"findings": "not_json" if is_not_json else findings, "notes": notes}


def fork_essence(report):
    """The whole report but its sentences, for a fork file that can be read."""
    return essence(report) if report["verdict"] == "unreadable" else deal_essence(report)


KINDS = {
    "hand": (case, verify, essence),
    "deal": (deal_case, verify_deal, deal_essence),
    "hand-fork": (fork_case, verify, fork_essence),
    "deal-fork": (deal_fork_case, verify_deal, fork_essence),
    "hand-ledger": (hand_ledger_case, verify, essence),
    "deal-ledger": (deal_ledger_case, verify_deal, deal_essence),
}
"""What makes each kind's cases, Python's verifier for it, and what is compared of a report."""


def both_reports(cases, kind="hand"):
    """For each case, Python's report and then JavaScript's."""
    _, verifier, _ = KINDS[kind]
    with subprocess.Popen(NODE, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as node:
        for record, keys, receipts, *more in cases:
            witnesses = more[0] if more else []
            sent = {"record": b64encode(record).decode(), "receipts": receipts and b64encode(receipts).decode()}
            sent |= {"keys": keys, "witnesses": witnesses, "kind": kind.partition("-")[0]}
            node.stdin.write(json.dumps(sent).encode() + b"\n")
            node.stdin.flush()
            yield verifier(record, keys, receipts, witnesses=witnesses).to_dict(), json.loads(node.stdout.readline())


def compare(numbers, kind="hand"):
    """How often each outcome came up (a reason, or for Hand a code), and the cases on which the verifiers differ."""
    make_case, _, compared = KINDS[kind]
    outcomes, differences = Counter(), []
    for number, reports in zip(numbers, both_reports(map(make_case, numbers), kind), strict=True):
        ours, theirs = map(compared, reports)
        findings = reports[0]["findings"]
        outcomes[findings[0]["code" if kind == "hand" else "reason"] if findings else ours["verdict"]] += 1
        outcomes.update(f"visible {note[1]}" for note in ours["notes"] if note[0] == "rule_broken")
        outcomes.update(f"note {note[0]}" for note in ours["notes"] if kind == "deal")
        outcomes.update([f"ledger {ours['ledger']}"] if kind.endswith("-ledger") else ())
        if ours != theirs:
            names = [name for name in ours | theirs if ours.get(name, ...) != theirs.get(name, ...)]
            differences.append((number, {name: (ours.get(name), theirs.get(name)) for name in names}))
    return outcomes, differences


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=10_000)
    parser.add_argument("--first", type=int, default=0, help="a case's number is its seed")
    parser.add_argument("--kind", choices=KINDS, default="hand")
    call = parser.parse_args()
    outcomes, differences = compare(range(call.first, call.first + call.cases), call.kind)
    for number, difference in differences[:20]:
        print(f"case {number}, Python then JavaScript: {difference}"[:600])
    print(f"{call.cases} cases, {len(differences)} disagreements: {dict(outcomes.most_common())}")
    return 1 if differences else 0


if __name__ == "__main__":
    raise SystemExit(main())
