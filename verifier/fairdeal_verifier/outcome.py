"""Verifies one named input, and keeps the working behind its report."""

from typing import NamedTuple

from fairdeal import Finding, Report
from fairdeal.verification.passes import Examination
from fairdeal.verification.verifier import examine
from fairdeal_verifier.sources import Source, Unavailable


class Outcome(NamedTuple):
    file: str
    report: Report
    case: Examination | None
    """None when the verdict is `unreadable`."""


def check(record: Source, keys: list[str], receipts: Source | None) -> Outcome:
    try:
        data = record.data
    except Unavailable as why:
        return _not_opened(record.name, f"This file cannot be opened: {why}.")
    try:
        held = receipts.data if receipts else None
    except Unavailable as why:
        return _not_opened(record.name, f"The receipts file cannot be opened: {why}.", file="receipts")
    report, case = examine(data, keys, held)
    return Outcome(record.name, report, case)


def _not_opened(name: str, message: str, **facts: str) -> Outcome:
    fault = Finding(code="cannot_open", event=None, message=message, reason="cannot_open", facts=facts)
    return Outcome(name, Report(verdict="unreadable", findings=(fault,)), None)
