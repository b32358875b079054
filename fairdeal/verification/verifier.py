"""Runs the five passes in order, and gives the verdict (protocol section 8)."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any, cast

from fairdeal.core import Fault
from fairdeal.hand import Policies, known_policies
from fairdeal.verification.examination import (
    FORK_FORMAT,
    KINDS,
    Examination,
    Pass,
    authenticated_hashes,
    read_object,
    record_in,
)
from fairdeal.verification.fork import examine_fork, read_fork
from fairdeal.verification.hand import HandExamination
from fairdeal.verification.report import Finding, Report, Verdict, finding

if TYPE_CHECKING:
    from fairdeal.verification.deal import DealExamination, DealReport

    ExaminedDeal = tuple[DealReport, DealExamination | None]

ExaminedGame = tuple[Report, HandExamination | None]
"""A report and, unless it is `unreadable`, the examination behind it."""


def examine(
    data: bytes,
    keys: Collection[str],
    receipts: bytes | None = None,
    policies: Policies | None = None,
    witnesses: Collection[str] = (),
) -> ExaminedGame:
    """A game of Hand, and nothing else. `keys` and `witnesses` are those trusted."""
    return cast(ExaminedGame, examine_either(data, keys, receipts, "hand", policies, witnesses))


def examine_deal(
    data: bytes, keys: Collection[str], seen: bytes | None = None, witnesses: Collection[str] = ()
) -> "ExaminedDeal":
    """A deal, and nothing else."""
    return cast("ExaminedDeal", examine_either(data, keys, seen, "deal", witnesses=witnesses))


def examine_either(
    data: bytes,
    keys: Collection[str],
    evidence: bytes | None = None,
    only: str | None = None,
    policies: Policies | None = None,
    witnesses: Collection[str] = (),
) -> "ExaminedGame | ExaminedDeal":
    """Whichever kind the record is, or `only` one. A fork file's examination is of its first record."""
    policies, is_deal = known_policies(policies), only == "deal"
    examination: Any
    try:
        # Pass 1: the record, and then its kind reads the player's evidence.
        # One that names no kind is taken for Hand's unless a deal was asked for, and pass 3 refuses its event 0.
        document = read_object(data)
        if fork := document.get("format") == FORK_FORMAT and read_fork(document, only):
            record, evidence = fork.first, None
        else:
            record = record_in(document, only)
        is_deal = is_deal or record.kind == KINDS["deal"]
        if is_deal:
            examination = _deals().DealExamination(record, keys, evidence)
        else:
            examination = HandExamination(record, keys, evidence, policies)
    except Fault as fault:
        blank = _deals().DealReport if is_deal else Report
        return blank(verdict="unreadable", findings=(finding(fault),)), None
    try:
        if fork:
            examine_fork(examination, fork)
        else:
            run_passes(examination)
    except Fault as fault:
        examination.fault = fault
    else:
        examination.check_ledger(witnesses)
    return examination.report(*judge(examination, witnesses)), examination


def _deals() -> Any:
    """The module for deals, which a verdict on Hand does not load."""
    from fairdeal.verification import deal

    return deal


def run_passes(examination: Examination[Any]) -> None:
    """Passes 2 to 5. The first fault stops them."""
    examination.hashes = authenticated_hashes(examination.record, examination.keys)
    examination.authenticate_evidence()
    examination.passed.add(Pass.AUTHENTICATE)

    examination.check_protocol()
    examination.passed.add(Pass.PROTOCOL)

    examination.check_replay()
    examination.passed.add(Pass.REPLAY)

    examination.compare_evidence()
    examination.passed.add(Pass.RECEIPTS)


def judge(examination: Examination[Any], witnesses: Collection[str]) -> tuple[Verdict, list[Finding]]:
    """The verdict and its findings. Only a fault in what the operator has signed is held against it."""
    unpinned = [] if examination.keys else [finding(Fault("unpinned_key", "unpinned_key"))]
    if examination.fault and Pass.AUTHENTICATE not in examination.passed:
        return "tampered", [finding(examination.fault)]
    if examination.fault:
        placed = finding if examination.fault.code == "fork" else examination.placed  # a fork is no one event's
        return "violation", [placed(examination.fault), *unpinned]
    doubts = [*map(finding, examination.doubts()), *unpinned]
    if witnesses and examination.ledger != "witnessed":
        doubts.append(finding(Fault("unwitnessed", "unwitnessed")))
    return ("unconfirmed" if doubts else "verified"), doubts
