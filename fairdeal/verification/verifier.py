"""Runs the five passes in order, and gives the verdict (protocol section 8)."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from fairdeal.core import Fault
from fairdeal.hand import Policies, known_policies
from fairdeal.verification.examination import KINDS, Examination, Pass, Record, read_record
from fairdeal.verification.hand import HandExamination
from fairdeal.verification.report import Finding, Report, Verdict, finding

if TYPE_CHECKING:
    from fairdeal.verification.deal import DealExamination, DealReport

    ExaminedDeal = tuple[DealReport, DealExamination | None]

ExaminedGame = tuple[Report, HandExamination | None]
"""A report and, unless it is `unreadable`, the examination behind it."""


def examine(
    data: bytes, keys: Collection[str], receipts: bytes | None = None, policies: Policies | None = None
) -> ExaminedGame:
    """A game of Hand, and nothing else. `keys` are those trusted."""
    return _examine_game(_read(data, "hand"), keys, receipts, known_policies(policies))


def examine_deal(data: bytes, keys: Collection[str], seen: bytes | None = None) -> "ExaminedDeal":
    """A deal, and nothing else."""
    return _examine_deal(_read(data, "deal"), keys, seen)


def examine_either(
    data: bytes, keys: Collection[str], evidence: bytes | None = None, only: str | None = None
) -> "ExaminedGame | ExaminedDeal":
    """Whichever kind the record is, or `only` one. One that names no kind is taken for Hand's, and fails pass 3."""
    record = _read(data, only)
    if only == "deal" or (isinstance(record, Record) and record.kind == KINDS["deal"]):
        return _examine_deal(record, keys, evidence)
    return _examine_game(record, keys, evidence, known_policies(None))


def _read(data: bytes, only: str | None) -> Record | Fault:
    """Pass 1, for the record. Its kind then reads the player's evidence."""
    try:
        return read_record(data, only)
    except Fault as fault:
        return fault


def _examine_game(
    record: Record | Fault, keys: Collection[str], receipts: bytes | None, policies: Policies
) -> ExaminedGame:
    try:
        if isinstance(record, Fault):
            raise record
        examination = HandExamination(record, keys, receipts, policies)
    except Fault as fault:
        return Report(verdict="unreadable", findings=(finding(fault),)), None
    run_passes(examination)
    return examination.report(*judge(examination)), examination


def _examine_deal(record: Record | Fault, keys: Collection[str], seen: bytes | None) -> "ExaminedDeal":
    from fairdeal.verification.deal import DealExamination, DealReport  # which a verdict on Hand does not load

    try:
        if isinstance(record, Fault):
            raise record
        examination = DealExamination(record, keys, seen)
    except Fault as fault:
        return DealReport(verdict="unreadable", findings=(finding(fault),)), None
    run_passes(examination)
    return examination.report(*judge(examination)), examination


def run_passes(examination: Examination[Any]) -> None:
    """Passes 2 to 5. The first fault stops them."""
    try:
        examination.authenticate_record()
        examination.authenticate_evidence()
        examination.passed.add(Pass.AUTHENTICATE)

        examination.check_protocol()
        examination.passed.add(Pass.PROTOCOL)

        examination.check_replay()
        examination.passed.add(Pass.REPLAY)

        examination.compare_evidence()
        examination.passed.add(Pass.RECEIPTS)
    except Fault as fault:
        examination.fault = fault


def judge(examination: Examination[Any]) -> tuple[Verdict, list[Finding]]:
    """The verdict and its findings. Only a fault in what the operator has signed is held against it."""
    unpinned = [] if examination.keys else [finding(Fault("unpinned_key", "unpinned_key"))]
    if examination.fault and Pass.AUTHENTICATE not in examination.passed:
        return "tampered", [finding(examination.fault)]
    if examination.fault:
        return "violation", [examination.placed(examination.fault), *unpinned]
    doubts = [*map(finding, examination.doubts()), *unpinned]
    return ("unconfirmed" if doubts else "verified"), doubts
