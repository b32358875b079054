"""Answers "was I cheated?": the verdict, what was checked, the rounds, and what is not proved."""

from typing import Any

from rich.text import Text

from fairdeal import DealReport, Report, RoundResult
from fairdeal.core import Json
from fairdeal.hand import SEATS
from fairdeal.inputs.addresses import is_link
from fairdeal.inputs.files import STANDARD_INPUT
from fairdeal.inputs.records import Outcome
from fairdeal.messages import Formatter, quoted, safe
from fairdeal.verification import Examination, HandExamination
from fairdeal.verification.deal import DealExamination
from fairdeal_verifier.text import advice, checks, deal, round_details
from fairdeal_verifier.text.layout import Page

_VERDICT_STYLES = {
    "verified": "bold green",
    "deal_verified": "bold cyan",
    "violation": "bold red",
    "mismatch": "bold red",
}
_STATUS_STYLES = {checks.CONFIRMED: "green", checks.FAILED: "bold red"}


def render(outcome: Outcome, details: Json) -> str:
    report, case = outcome.report, outcome.case
    names = {seat.seat: seat.name for seat in report.seats} if isinstance(report, Report) else {}
    page = Page(Formatter("en", names, key_named=bool(case and case.keys)))
    page.say(advice.headline(report), _VERDICT_STYLES.get(report.verdict, "bold yellow"))
    label = "Address" if is_link(outcome.file) else "File"
    page.whole(f"{label}: {'standard input' if outcome.file == STANDARD_INPUT else safe(outcome.file)}")
    _findings(page, report, case)
    if isinstance(report, Report) and isinstance(case, HandExamination):
        _show_game(page, report, case)
    elif isinstance(report, DealReport) and isinstance(case, DealExamination):
        _signer(page, report, case)
        deal.show_deal(page, report, case)
    kind: Any = round_details if isinstance(report, Report) else deal
    for member, show in (("round", kind.show_round), ("derivation", kind.show_derivation)):
        if member in details and "unavailable" in details[member]:
            page.heading(details[member]["unavailable"])
        elif member in details:
            show(page, report, details[member])
    return str(page)


def _show_game(page: Page, report: Report, case: HandExamination) -> None:
    page.gap()
    page.columns(
        (subject, Text(status, _STATUS_STYLES.get(status, "")), detail)
        for subject, status, detail in checks.checks(report, case, page.words)
    )
    _signer(page, report, case)
    _seats(page, report)
    _rounds(page, report, case)
    page.heading("What this does not prove")
    page.columns(("-", limit) for limit in advice.limits(report, case))


def _findings(page: Page, report: Report | DealReport, case: Examination[Any] | None) -> None:
    if not report.findings:
        return
    page.heading("Why" if report.verdict == "unconfirmed" else "What happened")
    for note in report.notes:
        if note.code == "other_game_sent":
            page.say(note.message)
    for finding in report.findings:
        if case:
            page.say(page.words.finding(finding.code, finding.reason, finding.event, finding.facts))
        else:
            page.say(safe(finding.message))
        for note in report.notes:
            if finding.code == "in_progress" and note.code == "rule_broken":
                page.say(page.words.note(note.code, note.facts))
        if case and finding.code == "aborted":
            reason = quoted(case.record.events[-1]["reason"])
            page.say(f"The reason given is the operator's own word, and proves nothing against a player: {reason}")
    page.heading("What to do next")
    for step in advice.next_steps(report):
        page.say(step)


def _signer(page: Page, report: Report | DealReport, case: Examination[Any]) -> None:
    page.gap()
    if report.verdict == "tampered":
        page.whole(f"The file claims the key: {safe(case.record.operator)}")
        return
    page.whole(f"Game: {report.game}")
    signer = "Operator" if case.keys else "Signed with a key that you did not name"
    page.whole(f"{signer}: {safe(case.record.operator)}")


def _seats(page: Page, report: Report) -> None:
    for seat in report.seats:
        page.whole(f"Seat {seat.seat}: {quoted(seat.name)}" + (f", a computer ({seat.policy})" if seat.policy else ""))
    for note in report.notes:
        if note.code not in ("receipts_checked", "rule_broken", "other_game_sent"):
            page.say(page.words.note(note.code, note.facts))


def _rounds(page: Page, report: Report, case: HandExamination) -> None:
    """The table holds no name, so that none can move a figure to another column."""
    if not report.rounds:
        return
    page.heading("Rounds replayed before the fault was found" if case.fault else "Rounds")
    rows = [(str(result.round), *map(str, result.points), _ending(result)) for result in report.rounds]
    rows.append(("Total", *map(str, report.totals), ""))
    page.columns(rows, header=("Round", *(f"Seat {seat}" for seat in SEATS), "Ending"), figures=1 + len(SEATS))
    if report.winners and not case.fault:
        page.say(f"The lowest total wins: {' and '.join(map(page.words.seat, report.winners))}.")


def _ending(result: RoundResult) -> str:
    if result.winner is None:
        return "blocked"
    return f"seat {result.winner} went out" + (" with a HAND" if result.finish == "hand" else "")
