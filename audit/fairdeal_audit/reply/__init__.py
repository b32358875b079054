"""`reply`: answers a player's complaint about one round, with a page for a phone and a few lines for a chat."""

import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from fairdeal.console import EXIT_STATUS
from fairdeal.core import Json
from fairdeal.hand import SEATS
from fairdeal.messages import quoted
from fairdeal_audit.command import CommandError, check_writable, print_result, write_report
from fairdeal_audit.explain.findings import shown_to
from fairdeal_audit.explain.story import Story
from fairdeal_audit.explain.telling import Telling
from fairdeal_audit.find.span import add_zone_argument, read_zone
from fairdeal_audit.reply.advice import advice
from fairdeal_audit.reply.layout import chat_lines, html_page
from fairdeal_audit.reply.own_round import own_round
from fairdeal_audit.reply.sources import Sources
from fairdeal_audit.reports import broken_rule
from fairdeal_audit.words import add_language_argument

_FAULTS = ("violation", "violation_no_key", "broken_rule")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("record", metavar="GAME", help="a game's id with --server or --folder, a link to it, or its record's file")
    add("--round", type=int, required=True, metavar="N", help="the round in question, from 1")
    add("--seat", type=int, required=True, choices=SEATS, metavar="S", help="the player's seat (0-3), as find lists it")
    add_language_argument(parser, "the player's language")
    add_zone_argument(parser, "UTC")
    add("--folder", metavar="FOLDER", help="an export, which holds the game and the player's other games")
    add("--site", metavar="URL", help="the address that players use, for the link (default: the server's)")
    add("--out", type=Path, metavar="FILE", help="the page to write (default: reply-GAME-roundN-seatS-LANG.html)")
    add("--no-luck", action="store_true", help="leave out the player's luck, which takes a few seconds")


def run(call: Namespace) -> int:
    zone = read_zone(call.tz)
    check_writable(call.out)
    if call.out and (call.out.suffix.lower() == ".json" or os.path.realpath(call.out) == os.path.realpath(call.record)):
        raise CommandError("--out takes the name of a page, such as reply.html: this one could destroy a record")
    with ExitStack() as resources:
        sources = Sources(call, resources)
        telling = Telling.of(sources.record, call.keys, call.seat)
        _check_call(call, telling)
        reply: Json = _findings(telling, call.round) | {"frozen": sources.is_frozen}
        sources.refuse_to_reassure(reply)
        reply |= sources.operators_word(reply)
    reply["link"] = sources.site and _link(sources.site, reply)
    page = call.out or Path(f"reply-{reply['game'][:8]}-round{call.round}-seat{call.seat}-{call.lang}.html")
    write_report(page, html_page(reply, call.lang, zone))
    reply |= {"page": str(page), "chat": list(chat_lines(reply, call.lang, zone))}
    reply["advice"] = [*advice(reply), *sources.notes]
    status = print_result(call, reply, reply["chat"], EXIT_STATUS[reply["verdict"]])
    if not call.json:
        print("\nFor you, and not for the player:", *reply["advice"], sep="\n  ", file=sys.stderr)
    return status


def _check_call(call: Namespace, telling: Telling) -> None:
    """Refuses a reply about no game, no player or no round. A fault before the seat was taken is still told."""
    report, _, story = telling
    if report.verdict == "unreadable" or any(finding.reason == "not_this_game" for finding in report.findings):
        raise CommandError(f"{report.findings[0].message} No reply was written")
    if call.round < 1:
        raise CommandError("rounds count from 1")
    if not story:
        return
    if report.rules and call.round > report.rules.rounds:
        raise CommandError(f"this game has no round {call.round}: it is a game of {report.rules.rounds} rounds")
    players = {seat.seat: seat.name for seat in report.seats if not seat.policy}
    is_computer = any(seat.seat == call.seat and seat.policy for seat in report.seats)
    if is_computer or (call.seat not in players and not story.fault):
        who = ", ".join(f"seat {seat} ({quoted(name)})" for seat, name in players.items()) or "nobody"
        raise CommandError(
            f"{'a computer played' if is_computer else 'nobody took'} seat {call.seat}, so no reply was written. "
            f"Seats count from 0, and the players are: {who}"
        )


def _findings(telling: Telling, number: int) -> Json:
    """All that comes from the record. It holds no card that the seat did not see."""
    report, told, story = telling
    broken = broken_rule(report)
    outcome: str = "broken_rule" if broken else report.verdict
    if not told["key_named"]:
        outcome = {"violation": "violation_no_key", "unconfirmed": "no_key"}.get(outcome, outcome)
    round = story and story.round(number)
    reaches_fault = not round or round["ending"] == "fault"
    return told | {
        "outcome": outcome,
        "shows_fault": outcome in _FAULTS,
        "broken_rule": broken,
        "rules": report.rules and report.rules.to_dict(),
        "opened": story and story.opened,
        "abort_reason": story and story.abort_reason,
        "number": number,
        "untold": None if round else _why_untold(story, report.verdict),
        "round": round,
        "own": story and round and own_round(story, round),
        "stopped": shown_to(story.seat, story.fault) if story and story.fault and reaches_fault else None,
    }


def _why_untold(story: Story | None, verdict: str) -> str:
    if not story:
        return "tampered" if verdict == "tampered" else "fork"
    return "fault" if story.fault else "aborted" if story.abort_reason else "in_progress"


def _link(site: str, reply: Json) -> str | None:
    """It never carries a receipt, which shows a hand. An edited file's id may be of no game, so it gets no link."""
    if reply["outcome"] == "tampered":
        return None
    place = f"&round={reply['number']}" if reply["round"] else ""
    return f"{site}/verify#{'saw=fault&' * reply['shows_fault']}game={reply['game']}{place}"
