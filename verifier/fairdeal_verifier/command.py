"""One call of `fairdeal-verify`: each record's report, and the worst exit status."""

import json
from collections.abc import Sequence

from fairdeal_verifier import output
from fairdeal_verifier.arguments import Call, parse
from fairdeal_verifier.outcome import Outcome, check
from fairdeal_verifier.sources import Source, is_link
from fairdeal_verifier.working import working

EXIT_STATUS = {"verified": 0, "tampered": 1, "violation": 1, "unreadable": 2, "unconfirmed": 3}
WORST_FIRST = (1, 2, 3, 0)
NO_REPORT = 2


def run(argv: Sequence[str] | None) -> int:
    output.prepare()
    call = parse(argv)
    receipts = None if call.receipts is None else Source(call.receipts)
    statuses = []
    for position, name in enumerate(call.records):
        outcome = check(_record(name, call), call.keys, receipts)
        statuses.append(EXIT_STATUS[outcome.report.verdict])
        report = _as_json(outcome, call) if call.json else ("\n" if position else "") + _as_text(outcome, call)
        if not output.write(report):
            statuses.append(NO_REPORT)
    return min(statuses, key=WORST_FIRST.index)


def _record(name: str, call: Call) -> Source:
    if not is_link(name):
        return Source(name)
    from fairdeal_verifier.links import Link

    return Link(name, allow_http=call.allow_http)


def _as_json(outcome: Outcome, call: Call) -> str:
    asked = working(outcome, call.round, call.derive)
    return json.dumps({**outcome.report.to_dict(), "file": outcome.file, **asked}) + "\n"


def _as_text(outcome: Outcome, call: Call) -> str:
    from fairdeal_verifier.text.report import render  # Rich would slow the start of --json

    return render(outcome, working(outcome, call.round, call.derive))
