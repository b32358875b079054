"""`explain`: tells a round move by move, or shows the table at one moment."""

import sys
from argparse import ArgumentParser, Namespace

from fairdeal.console import EXIT_STATUS
from fairdeal.core import Json
from fairdeal.hand import SEATS
from fairdeal_audit.command import add_record_argument, named_record, print_result
from fairdeal_audit.explain.findings import UNCATALOGUED, shown_to
from fairdeal_audit.explain.story import Story
from fairdeal_audit.explain.telling import Telling, wrong_call
from fairdeal_audit.explain.text import text_lines
from fairdeal_audit.reports import broken_rule
from fairdeal_audit.words import add_language_argument


def add_arguments(parser: ArgumentParser) -> None:
    add_record_argument(parser)
    add = parser.add_argument
    add("--round", type=int, metavar="N", help="the round to tell, from 1")
    add("--seat", type=int, choices=SEATS, metavar="S", help="show only what this seat (0-3) saw")
    add("--at", type=int, metavar="EVENT", help="show the table after this event, and whether the seat could open")
    add_language_argument(parser, "the text's language")


def run(call: Namespace) -> int:
    if call.round is None and call.at is None:
        raise wrong_call(call.lang, "nothing_asked")
    report, told, story = Telling.of(named_record(call), call.keys, call.seat, call.lang)
    told |= {"round": None, "at": None, "stopped": None}
    if story:
        fault = shown_to(call.seat, story.fault) if story.fault else None
        told |= _round(story, fault, call) if call.at is None else _moment(story, fault, call)
    if call.lang != "en" and report.findings and report.findings[0].reason in UNCATALOGUED:
        print(f"fairdeal-audit: {report.findings[0].message}", file=sys.stderr)
    return print_result(call, told, text_lines(told, broken_rule(report), call.lang), EXIT_STATUS[report.verdict])


def _round(story: Story, fault: Json | None, call: Namespace) -> Json:
    """The round, or the fault that comes before it."""
    if round := story.round(call.round):
        return {"round": round, "stopped": fault if round["ending"] == "fault" else None}
    if fault and call.round > story.rounds:
        return {"stopped": fault}
    raise wrong_call(call.lang, "no_round", round=call.round, dealt=story.rounds)


def _moment(story: Story, fault: Json | None, call: Namespace) -> Json:
    """The table after the event, or the fault that comes before it."""
    if moment := story.moment(call.at):
        if call.round is not None and call.round != moment["round"]:
            raise wrong_call(call.lang, "other_round", event=call.at, found=moment["round"], round=call.round)
        return {"at": moment}
    if fault and call.at >= fault["event"]:
        return {"stopped": fault}
    raise wrong_call(call.lang, "no_event", event=call.at)
