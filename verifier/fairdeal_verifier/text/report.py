"""Answers "was I cheated?": the verdict, what was checked, the rounds, and what is not proved."""

from typing import Any

from rich.text import Text

from fairdeal import DealReport, Report
from fairdeal.inputs.files import Source
from fairdeal.inputs.records import Outcome
from fairdeal.messages import Formatter, quoted, safe
from fairdeal.verification import HandExamination, Pass
from fairdeal.verification.deal import DealExamination
from fairdeal_verifier.details import details
from fairdeal_verifier.retelling import Retelling
from fairdeal_verifier.text import advice, checks, deal, fork, ledger, round_details
from fairdeal_verifier.text.fault import show_fault
from fairdeal_verifier.text.identity import show_identity, show_seats
from fairdeal_verifier.text.layout import Page
from fairdeal_verifier.text.scores import show_scores
from fairdeal_verifier.text.words import GameWords

_VERDICT_STYLES = {
    "verified": "bold green",
    "deal_verified": "bold cyan",
    "violation": "bold red",
    "mismatch": "bold red",
}
_STATUS_STYLES = {checks.CONFIRMED: "green", checks.FAILED: "bold red"}


def render(source: Source, outcome: Outcome, round: int | None, derive: int | None) -> str:
    """The answer to `--round` or `--derive` comes straight after the verdict, in place of the checks and limits."""
    report, case = outcome.report, outcome.case
    key_named = bool(case and case.keys)
    page = Page(
        Formatter(key_named=key_named)
        if isinstance(report, DealReport)
        else GameWords(report.seats, key_named=key_named)
    )
    page.say(advice.headline(report), _VERDICT_STYLES.get(report.verdict, "bold yellow"))
    show_identity(page, outcome)
    told, histories = None, fork.histories(source, case)
    if isinstance(case, HandExamination) and Pass.AUTHENTICATE in case.passed:
        told = (
            Retelling(case, histories[-1] if histories else ())
            if round or derive or case.fault or case.visible_fault
            else None
        )
    kind: Any = deal if isinstance(report, DealReport) else round_details
    for member, detail in details(told or case, round, derive).items():
        if "unavailable" in detail:
            page.heading(detail["unavailable"])
        else:
            (kind.show_round if member == "round" else kind.show_derivation)(page, told or report, detail)
    _findings(page, outcome)
    if case and case.fault and histories:
        fork.show_fork(page, case.fault, histories, told)
    elif told and isinstance(case, HandExamination) and (fault := case.fault or case.visible_fault):
        show_fault(page, fault, told)
    if report.findings:
        page.heading("What to do next")
        for step in advice.next_steps(report, source):
            page.say(step)
    if case and (round or derive):
        page.gap()
        page.say("Without --round and --derive, the report says what was checked, and what it does not prove.")
    elif isinstance(report, Report) and isinstance(case, HandExamination):
        _show_game(page, report, case, told)
    elif isinstance(report, DealReport) and isinstance(case, DealExamination):
        _whole_id(page, report)
        deal.show_deal(page, report, case)
    return str(page)


def _show_game(page: Page, report: Report, case: HandExamination, told: Retelling | None) -> None:
    page.gap()
    lines = [
        (subject, Text(status, _STATUS_STYLES.get(status, "")), detail)
        for subject, status, detail in checks.checks(report, case, page.words)
    ]
    if page.is_narrow:
        for subject, status, detail in lines:
            page.say(Text.assemble(f"{subject}: ", status))
            page.say(detail, indent=2)
    else:
        page.columns(lines)
    _whole_id(page, report)
    show_seats(page, report)
    for note in report.notes:
        if note.code not in ("receipts_checked", "rule_broken", "other_game_sent"):
            page.say(page.words.note(note.code, note.facts))
    heading = "Rounds"
    if case.fault:
        heading = (
            "Rounds of the record that the receipts contradict"
            if Pass.REPLAY in case.passed
            else "Sound rounds before the fault"
        )
    show_scores(page, (told or case).replay, heading, names_winners=not case.fault)
    ledger.show_ledger(page, report, case)
    page.heading("What this does not prove")
    page.columns(("-", limit) for limit in advice.limits(report, case))


def _findings(page: Page, outcome: Outcome) -> None:
    report, case = outcome.report, outcome.case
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


def _whole_id(page: Page, report: Report | DealReport) -> None:
    if report.verdict != "tampered":
        page.gap()
        page.whole(f"Game: {report.game}")
