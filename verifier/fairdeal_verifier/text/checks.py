"""A line each for the deal, the moves, the scores, the computers and your seat: only what was really checked."""

from typing import NamedTuple

from fairdeal import Fault, Report
from fairdeal.core import Json
from fairdeal.messages import Formatter
from fairdeal.verification import HandExamination, Pass

DEAL, MOVES, SCORES, COMPUTERS, YOUR_SEAT = "The deal", "The moves", "The scores", "The computers", "Your seat"
CONFIRMED, IN_PART, UNPROVED, FAILED, NOT_CHECKED = "confirmed", "in part", "unproved", "FAILED", "not checked"
NONE = "none"
HISTORY = "The history"
"""A line that only a fork has."""

_NO_ONE_GAME = "With two histories, there is no one game to check."

_SUBJECT_OF_CODE = {
    "bad_commitment": DEAL,
    "bot_deviation": COMPUTERS,
    "wrong_score": SCORES,
    "receipt_conflict": YOUR_SEAT,
}


class Check(NamedTuple):
    subject: str
    status: str
    detail: str


def checks(report: Report, case: HandExamination, words: Formatter) -> list[Check]:
    if case.fault and case.fault.code == "fork":
        stopped = (Check(subject, NOT_CHECKED, _NO_ONE_GAME) for subject in (DEAL, MOVES, SCORES, COMPUTERS))
        return [Check(HISTORY, FAILED, "See what happened, above."), *stopped]
    if case.fault:
        subjects = [DEAL, MOVES, SCORES, COMPUTERS, *([YOUR_SEAT] if case.receipts else [])]
        return [_after_fault(subject, report, case) for subject in subjects]
    replayed = case.record.events[: case.replayed]
    dealt = sum(event["type"] == "deal" for event in replayed)
    moved = any(event["type"] in ("draw", "play", "timeout") for event in replayed)
    lines = [
        _rounds(DEAL, case, dealt, "Every card came from the shuffle of seeds that were fixed before play"),
        _rounds(MOVES, case, dealt if moved else 0, "Every move was legal, and players signed their own"),
        _rounds(SCORES, case, len(report.rounds), "Every score is what the cards add up to"),
        _computers(report, case, replayed, dealt),
        *([_your_seat(case, words)] if case.receipts else []),
    ]
    if case.visible_fault:
        subject = _subject_at_fault(case.visible_fault, case)
        seen = Check(subject, FAILED, "A rule was broken in the round in play. See why, above.")
        lines = [seen if line.subject == subject else line for line in lines]
    if case.keys:
        return lines
    return [line._replace(status=UNPROVED) if line.status in (CONFIRMED, IN_PART) else line for line in lines]


def _rounds(subject: str, case: HandExamination, count: int, claim: str) -> Check:
    if not count:
        return Check(subject, NOT_CHECKED, "The record does not go far enough.")
    if not case.keys:
        claim = f"Going by the file alone, {claim[0].lower()}{claim[1:]}"
    if case.log.phase == "ended":
        return Check(subject, CONFIRMED, f"{claim}.")
    which = "round 1" if count == 1 else f"rounds 1 to {count}"
    return Check(subject, IN_PART, f"{claim}, in {which} of {len(case.log.commitments)}.")


def _computers(report: Report, case: HandExamination, replayed: list[Json], dealt: int) -> Check:
    if any(finding.code == "unknown_policy" for finding in report.findings):
        return Check(COMPUTERS, NOT_CHECKED, "A computer follows a policy that this verifier does not know.")
    if not any(event["type"] in ("bot", "away") for event in case.record.events):
        return Check(COMPUTERS, NONE, "The record labels no seat as a computer.")
    if not any(event["type"] in ("draw", "play") and "sig" not in event for event in replayed):
        return Check(COMPUTERS, NOT_CHECKED, "No computer moved in the rounds that could be replayed.")
    return _rounds(COMPUTERS, case, dealt, "Each followed its public policy, which sees no hidden card")


def _your_seat(case: HandExamination, words: Formatter) -> Check:
    receipts, length = case.receipts, len(case.record.events)
    matched = [receipt for receipt in receipts if receipt["n"] < length]
    if not matched:
        return Check(YOUR_SEAT, NOT_CHECKED, "Every receipt is newer than this copy of the record.")
    hands = sum(bool(receipt["hand"]) and receipt["n"] < case.replayed for receipt in matched)
    latest = max(receipt["n"] for receipt in matched)
    seats = " and ".join(map(words.seat, sorted({receipt["seat"] for receipt in matched})))
    detail = (
        f"The receipts for {seats} match the record up to event "
        f"{latest} of {length - 1}, with {hands or 'no'} hand{'' if hands == 1 else 's'} compared. "
        "This counts only if your own client kept them."
    )
    return Check(YOUR_SEAT, CONFIRMED if hands and case.log.phase == "ended" else IN_PART, detail)


def _after_fault(subject: str, report: Report, case: HandExamination) -> Check:
    if report.verdict == "tampered":
        return Check(subject, NOT_CHECKED, "Checking stopped before the game was looked at.")
    if case.fault and subject == _subject_at_fault(case.fault, case):
        return Check(subject, FAILED, "See what happened, above.")
    if Pass.REPLAY in case.passed:
        return Check(subject, NOT_CHECKED, "The record cannot vouch for a game that the receipts contradict.")
    return Check(subject, NOT_CHECKED, "Checking stopped at the fault.")


def _subject_at_fault(fault: Fault, case: HandExamination) -> str:
    if fault.code in _SUBJECT_OF_CODE:
        return _SUBJECT_OF_CODE[fault.code]
    kind = case.record.events[fault.event or 0].get("type")
    if kind in ("open", "join", "bot", "reveal", "deal"):
        return DEAL
    return SCORES if kind in ("score", "end") else MOVES
