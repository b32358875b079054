"""Answers "was I cheated?": the verdict, what was checked, the rounds, and what is not proved."""

from rich.text import Text

from fairdeal import Report, RoundResult
from fairdeal.hand.rules import SEATS
from fairdeal.protocol.encoding import Json
from fairdeal.verification.passes import Examination
from fairdeal.wording.safe import quoted, safe
from fairdeal_verifier.outcome import Outcome
from fairdeal_verifier.sources import STANDARD_INPUT, is_link
from fairdeal_verifier.text import advice, checks
from fairdeal_verifier.text.derivation import show_derivation
from fairdeal_verifier.text.names import seats, with_names
from fairdeal_verifier.text.page import Page
from fairdeal_verifier.text.rounds import show_round

_VERDICT_STYLES = {"verified": "bold green", "violation": "bold red"}
_STATUS_STYLES = {checks.CONFIRMED: "green", checks.FAILED: "bold red"}


def render(outcome: Outcome, working: Json) -> str:
    page, report, case = Page(), outcome.report, outcome.case
    page.say(advice.headline(report), _VERDICT_STYLES.get(report.verdict, "bold yellow"))
    label = "Address" if is_link(outcome.file) else "File"
    page.whole(f"{label}: {'standard input' if outcome.file == STANDARD_INPUT else safe(outcome.file)}")
    _findings(page, report, case)
    if case:
        page.gap()
        page.columns(
            (subject, Text(status, _STATUS_STYLES.get(status, "")), with_names(detail, report))
            for subject, status, detail in checks.checks(report, case)
        )
        _game(page, report, case)
        _rounds(page, report, case)
        page.heading("What this does not prove")
        page.columns(("-", limit) for limit in advice.limits(report, case))
    for member, show in (("round", show_round), ("derivation", show_derivation)):
        if member in working and "unavailable" in working[member]:
            page.heading(working[member]["unavailable"])
        elif member in working:
            show(page, report, working[member])
    return str(page)


def _findings(page: Page, report: Report, case: Examination | None) -> None:
    if not report.findings:
        return
    page.heading("Why" if report.verdict == "unconfirmed" else "What happened")
    for finding in report.findings:
        message = safe(finding.message)
        if report.verdict == "violation" and case and not case.keys:
            message = message.replace("the operator", "the key's holder", 1)
        page.say(with_names(message, report))
        if case and finding.code == "aborted":
            reason = quoted(case.record.events[-1]["reason"])
            page.say(f"The reason given is the operator's own word, and proves nothing against a player: {reason}")
    page.heading("What to do next")
    for step in advice.next_steps(report):
        page.say(step)


def _game(page: Page, report: Report, case: Examination) -> None:
    page.gap()
    if report.verdict == "tampered":
        page.whole(f"The file claims the key: {safe(case.record.operator)}")
        return
    page.whole(f"Game: {report.game}")
    signer = "Operator" if case.keys else "Signed with a key that you did not name"
    page.whole(f"{signer}: {safe(case.record.operator)}")
    for seat in report.seats:
        page.whole(f"Seat {seat.seat}: {quoted(seat.name)}" + (f", a computer ({seat.policy})" if seat.policy else ""))
    for note in report.notes:
        if note.code != "receipts_checked":
            page.say(with_names(note.message, report))


def _rounds(page: Page, report: Report, case: Examination) -> None:
    """The table holds no name, so that none can move a figure to another column."""
    if not report.rounds:
        return
    page.heading("Rounds replayed before the fault was found" if case.fault else "Rounds")
    rows = [(str(result.round), *map(str, result.points), _ending(result)) for result in report.rounds]
    rows.append(("Total", *map(str, report.totals), ""))
    page.columns(rows, header=("Round", *(f"Seat {seat}" for seat in SEATS), "Ending"), figures=1 + len(SEATS))
    if report.winners and not case.fault:
        page.say(with_names(f"The lowest total wins: {seats(report.winners)}.", report))


def _ending(result: RoundResult) -> str:
    if result.winner is None:
        return "blocked"
    return f"seat {result.winner} went out" + (" with a HAND" if result.finish == "hand" else "")
