"""From an examination to the findings and notes of its report."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from fairdeal import wording
from fairdeal.faults import Fault
from fairdeal.hand.policies import find_policy
from fairdeal.shapes import is_seat
from fairdeal.verification.passes import Examination
from fairdeal.verification.report import Finding, Note


def finding(fault: Fault, event: int | None = None, **context: Any) -> Finding:
    facts = {**context, **fault.facts}
    message = wording.finding(fault.code, fault.reason, event, facts)
    return Finding(code=fault.code, event=event, message=message, reason=fault.reason, facts=facts)


def fault_finding(case: Examination, fault: Fault) -> Finding:
    """The fault, with the round and the seat that it belongs to, where the signed record says so."""
    if case.fault_verdict == "tampered" or case.position is None:
        return finding(fault, case.position)
    events = case.record.events
    so_far = [event.get("type") for event in events[: case.position + 1]]
    dealt, scored = so_far.count("deal"), so_far[:-1].count("score")
    context: dict[str, Any] = {}
    if case.position < len(events):
        if dealt > scored:
            context["round"] = scored + 1
        if is_seat(seat := events[case.position].get("seat")):
            context["seat"] = seat
    return finding(fault, case.position, **context)


def doubts(case: Examination) -> Iterator[Finding]:
    """Why a record with no fault is still not `verified`."""
    events = case.record.events
    if case.log.phase == "aborted":
        yield _doubt("aborted", scored=len(case.replay.results))
    if not case.log.is_closed:
        yield _doubt("in_progress", scored=len(case.replay.results))
    policies = {occupant.policy for occupant in case.log.seats.values() if occupant.policy}
    if any(event["type"] == "away" for event in events):
        policies.add(events[0]["stand_in"])
    if unknown := sorted(name for name in policies if not find_policy(name)):
        yield _doubt("unknown_policy", policies=unknown)
    yield from unpinned(case)


def unpinned(case: Examination) -> Iterator[Finding]:
    if not case.keys:
        yield _doubt("unpinned_key")


def notes(case: Examination) -> Iterator[Note]:
    """Counts from a record whose events are all in order, and from receipts that were all checked."""
    if case.passed < 3:
        return
    events, receipts = case.record.events, case.record.receipts
    timeouts = Counter(event["seat"] for event in events if event["type"] == "timeout")
    unsigned = Counter(event["seat"] for event in events if event["type"] == "play" and "sig" not in event)
    for seat in sorted(timeouts):
        yield _note("timeouts", seat=seat, count=timeouts[seat])
    for seat in sorted(unsigned.keys() & case.log.players.keys()):
        yield _note("stand_in_moves", seat=seat, count=unsigned[seat])
    if case.passed < 5:
        return
    if checked := [receipt for receipt in receipts if receipt["n"] < len(events)]:
        yield _note("receipts_checked", count=len(checked), seats=sorted({receipt["seat"] for receipt in checked}))
    if newer := len(receipts) - len(checked):
        yield _note("receipts_newer", count=newer)


def _doubt(code: str, **facts: Any) -> Finding:
    return finding(Fault(code, code, **facts))


def _note(code: str, **facts: Any) -> Note:
    return Note(code=code, message=wording.note(code, facts), facts=facts)
