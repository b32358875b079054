"""Verifies the record that a user named, and holds it to the game that they asked for."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from fairdeal.inputs.files import Source, Unavailable
from fairdeal.verification import Finding, HandExamination, Report, examine_either, note

if TYPE_CHECKING:
    from fairdeal.verification.deal import DealExamination, DealReport


class Outcome(NamedTuple):
    file: str
    report: "Report | DealReport"
    case: "HandExamination | DealExamination | None"
    """None when the verdict is `unreadable`, or the record is not the one asked for."""


def check(record: Source, keys: list[str], receipts: Source | None, only: str | None = None) -> Outcome:
    """`only` is the one kind of record to take, if not either."""
    try:
        data = record.data
    except Unavailable as why:
        if record.remote:
            return _not_opened(record.name, f"This record cannot be fetched: {why}.", reason="cannot_fetch")
        return _not_opened(record.name, f"This file cannot be opened: {why}.")
    try:
        held = receipts.data if receipts else record.seen
    except Unavailable as why:
        return _not_opened(record.name, f"The receipts file cannot be opened: {why}.", file="receipts")
    report, case = examine_either(data, keys, held, only)
    if case and record.game not in (None, report.game):
        if report.verdict not in ("violation", "tampered"):
            return _another_game(record, report)
        # A violation is proof against its signer, whichever game it is.
        report = replace(report, notes=(note("other_game_sent", game=record.game), *report.notes))
    return Outcome(record.name, report, case)


def _another_game(record: Source, report: "Report | DealReport") -> Outcome:
    """A server could otherwise answer for a crooked game with the record of an honest one."""
    message = f"The address asks for the game {record.game}, and the server sent the game {report.game}."
    fault = Finding(code="wrong_game", event=None, message=message, reason="not_this_game", facts={"game": record.game})
    refused = type(report)(verdict="tampered", game=report.game, operator=report.operator, findings=(fault,))
    return Outcome(record.name, refused, None)


def _not_opened(name: str, message: str, reason: str = "cannot_open", **facts: str) -> Outcome:
    fault = Finding(code="cannot_open", event=None, message=message, reason=reason, facts=facts)
    return Outcome(name, Report(verdict="unreadable", findings=(fault,)), None)
