"""`explain`: tells a round move by move, or shows the table at one moment."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from fairdeal import Finding, Report
from fairdeal.console import EXIT_STATUS
from fairdeal.core import Json
from fairdeal.hand import SEATS
from fairdeal.inputs.records import check
from fairdeal.verification import HandExamination
from fairdeal_audit.command import CommandError, add_record_argument, deal_file, named_record, print_result
from fairdeal_audit.explain.story import Story
from fairdeal_audit.explain.text import FindingFormatter, text_lines
from fairdeal_audit.reports import broken_rule

_NAME_HIDDEN_CARDS = ("bot_deviation", "timeout_discard", "other_hand", "card_not_held", "card_already_used")


def add_arguments(parser: ArgumentParser) -> None:
    add_record_argument(parser)
    add = parser.add_argument
    add("--round", type=int, metavar="N", help="the round to tell, from 1")
    add("--seat", type=int, choices=SEATS, metavar="S", help="show only what this seat (0-3) saw")
    add("--at", type=int, metavar="EVENT", help="show the table after this event, and whether the seat could open")


def run(call: Namespace) -> int:
    if call.round is None and call.at is None:
        raise CommandError("name a round with --round N, or a moment with --at EVENT")
    _, report, case = check(named_record(call), call.keys, None, only="hand")
    assert isinstance(report, Report)
    if what := deal_file(report):
        raise CommandError(
            f"this is {what}, which holds the shuffles of a studio's own game, and no moves to tell. Nothing was "
            "checked. To check the deal and see a round's hands, run: fairdeal-verify RECORD --key KEY --round N"
        )
    told: Json = {
        "verdict": report.verdict,
        "game": report.game,
        "operator": report.operator,
        "key_named": bool(call.keys),
        "findings": [_shown(finding, call.seat) for finding in report.findings],
        "seats": [asdict(seat) for seat in report.seats],
        "seat": call.seat,
        "round": None,
        "at": None,
        "stopped": None,
    }
    is_fork = any(finding.code == "fork" for finding in report.findings)
    if isinstance(case, HandExamination) and report.verdict != "tampered" and not is_fork:
        story = Story(case, call.seat)
        fault = _shown(story.fault, call.seat) if story.fault else None
        told |= _round(story, fault, call.round) if call.at is None else _moment(story, fault, call.at, call.round)
    return print_result(call, told, text_lines(told, broken_rule(report)), EXIT_STATUS[report.verdict])


def _round(story: Story, fault: Json | None, number: int) -> Json:
    """The round, or the fault that comes before it."""
    if round := story.round(number):
        return {"round": round, "stopped": fault if round["ending"] == "fault" else None}
    if fault and number > story.rounds:
        return {"stopped": fault}
    raise CommandError(f"this record has no round {number}: the number of rounds dealt is {story.rounds}")


def _moment(story: Story, fault: Json | None, event: int, round: int | None) -> Json:
    """The table after the event, or the fault that comes before it."""
    if moment := story.moment(event):
        if round is not None and round != moment["round"]:
            raise CommandError(f"event {event} is in round {moment['round']}, not round {round}")
        return {"at": moment}
    if fault and event >= fault["event"]:
        return {"stopped": fault}
    raise CommandError(f"event {event} is not part of a round of this record: --round N lists a round's events")


def _shown(finding: Finding, seat: int | None) -> Json:
    """A finding as JSON. For one seat's eyes it loses the details that name cards in a hand."""
    if seat is None or finding.reason not in _NAME_HIDDEN_CARDS:
        return asdict(finding)
    facts: Json = {name: finding.facts[name] for name in ("round", "seat") if name in finding.facts}
    message = FindingFormatter().finding(finding.code, "withheld", finding.event, facts)
    return asdict(finding) | {"message": message, "reason": "withheld", "facts": facts}
