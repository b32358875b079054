"""Verifies the record that a user named, and holds it to the game that they asked for."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from fairdeal.core import Fault
from fairdeal.inputs.files import Source, Unavailable
from fairdeal.inputs.links import SenderSaw
from fairdeal.verification import Finding, HandExamination, Report, examine_either, finding, note

if TYPE_CHECKING:
    from fairdeal.verification.deal import DealExamination, DealReport


class Outcome(NamedTuple):
    file: str
    report: "Report | DealReport"
    case: "HandExamination | DealExamination | None"
    """None when the verdict is `unreadable`, or the record is not the one asked for."""


def check(
    record: Source, keys: list[str], receipts: Source | None, only: str | None = None, witnesses: Collection[str] = ()
) -> Outcome:
    """`only` is the one kind of record to take, if not either."""
    try:
        data = record.data
    except Unavailable as why:
        if record.remote:
            return _not_opened(record.name, f"This record cannot be fetched: {why}.", reason="cannot_fetch")
        return _not_opened(record.name, f"This file cannot be opened: {why}.")
    try:
        held = receipts.data if receipts else None
    except Unavailable as why:
        return _not_opened(record.name, f"The receipts file cannot be opened: {why}.", file="receipts")
    saw = record.seen or SenderSaw()
    evidence = _linked_evidence(saw) if held is None else held
    report, case = examine_either(data, keys, evidence, only, witnesses=witnesses)
    if held is not None and saw.receipts and not _shows_fault(report):
        # A file takes the place of a link's receipt, but must not hide a fault that the operator signed in it.
        linked = examine_either(data, keys, saw.receipts, only, witnesses=witnesses)
        if _shows_fault(linked[0]) and linked[0].verdict != "mismatch":
            report, case = linked
    if case and record.game not in (None, report.game):
        if report.verdict not in ("violation", "tampered"):
            return _another_game(record, report)
        # A violation is proof against its signer, whichever game it is.
        report = replace(report, notes=(note("other_game_sent", game=record.game), *report.notes))
    if saw.fault and not _shows_fault(report) and report.verdict not in ("unreadable", "tampered"):
        unanswered = type(report)(verdict="unreadable", findings=(finding(Fault("fault_not_shown", "saw_fault")),))
        return Outcome(record.name, unanswered, None)
    return Outcome(record.name, report, case)


def _linked_evidence(saw: SenderSaw) -> bytes | None:
    """No record is held against both notes and receipts, so a link with both is damaged."""
    if saw.notes is None:
        return saw.receipts
    return saw.notes if saw.receipts is None else b""


def _shows_fault(report: "Report | DealReport") -> bool:
    return report.verdict in ("violation", "mismatch") or any(found.code == "rule_broken" for found in report.notes)


def _another_game(record: Source, report: "Report | DealReport") -> Outcome:
    """A server could otherwise answer for a crooked game with the record of an honest one."""
    message = f"The address asks for the game {record.game}, and the server sent the game {report.game}."
    fault = Finding(code="wrong_game", event=None, message=message, reason="not_this_game", facts={"game": record.game})
    refused = type(report)(verdict="tampered", game=report.game, operator=report.operator, findings=(fault,))
    return Outcome(record.name, refused, None)


def _not_opened(name: str, message: str, reason: str = "cannot_open", **facts: str) -> Outcome:
    fault = Finding(code="cannot_open", event=None, message=message, reason=reason, facts=facts)
    return Outcome(name, Report(verdict="unreadable", findings=(fault,)), None)
