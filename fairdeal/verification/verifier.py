"""From a file's bytes to a report."""

from collections.abc import Iterable

from fairdeal.faults import Fault
from fairdeal.hand.rules import Rules
from fairdeal.protocol.keys import named_key
from fairdeal.verification import findings
from fairdeal.verification.passes import Examination
from fairdeal.verification.reading import read_record
from fairdeal.verification.report import Report, Seat, Verdict


def verify(data: bytes, keys: Iterable[str] = (), receipts: bytes | None = None) -> Report:
    """Check a record file's bytes against the operator's `keys` and, if given, the bytes of a player's receipts.

    Bad data is a verdict, never an exception. A key that is not an operator's key is a `ValueError`.
    """
    return examine(data, keys, receipts)[0]


def examine(data: bytes, keys: Iterable[str], receipts: bytes | None = None) -> tuple[Report, Examination | None]:
    """The report and, unless the file is unreadable, the working behind it."""
    if not isinstance(data, bytes | bytearray) or not isinstance(receipts, bytes | bytearray | None):
        raise TypeError("verify takes a file's bytes, such as Path(name).read_bytes() or json.dumps(record).encode()")
    if isinstance(keys, str):
        raise TypeError("keys is a list of keys: write keys=[key]")
    trusted = {named_key(key) for key in keys}
    try:
        record = read_record(data, receipts)
    except Fault as fault:
        return Report(verdict="unreadable", findings=(findings.finding(fault),)), None
    case = Examination(record, trusted)
    return _report(case), case


def _report(case: Examination) -> Report:
    verdict: Verdict
    if case.fault:
        verdict = case.fault_verdict
        found = [findings.fault_finding(case, case.fault)]
        if verdict == "violation":
            found += findings.unpinned(case)
    else:
        found = list(findings.doubts(case))
        verdict = "unconfirmed" if found else "verified"
    seats = sorted(case.log.seats.items())
    return Report(
        verdict=verdict,
        game=case.game,
        operator=case.record.operator,
        findings=tuple(found),
        notes=tuple(findings.notes(case)),
        rules=Rules.from_dict(case.record.events[0]["rules"]) if case.log.length else None,
        seats=tuple(Seat(seat=seat, name=occupant.name, policy=occupant.policy) for seat, occupant in seats),
        rounds=case.replay.results,
        totals=case.replay.totals,
        winners=case.replay.winners,
    )
