"""`luck`: finds one player's deals, and sets them beside what chance gives."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import get_args

from fairdeal import Verdict
from fairdeal.core import Json
from fairdeal.deal.events import MOST_SEATS
from fairdeal.inputs.times import time_argument
from fairdeal.messages import ENGLISH
from fairdeal_audit.command import CommandError, check_writable, print_result, write_report
from fairdeal_audit.find.commands import command_line, source_for_a_page, source_options
from fairdeal_audit.luck.history import PlayerHistory
from fairdeal_audit.luck.measures import luck
from fairdeal_audit.luck.names import Seating, doubtful_names, listed_seatings
from fairdeal_audit.luck.report import html_page, left_out, text_lines
from fairdeal_audit.luck.source import PlayersPart
from fairdeal_audit.luck.words import LuckWords
from fairdeal_audit.scan.deals import DEAL_VERDICTS
from fairdeal_audit.scan.games import ScannedGames, add_source_arguments
from fairdeal_audit.words import add_language_argument


def add_arguments(parser: ArgumentParser) -> None:
    add_source_arguments(parser)
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("--account", metavar="A", help="the player, by the operator's account")
    add("--name", metavar="N", help="the player, by a name at the table, which anyone can take")
    add("--seat", type=int, choices=range(MOST_SEATS), metavar="S", help="whoever had this seat (0-9) in each record")
    add = parser.add_argument
    add("--since", type=time_argument, metavar="TIME", help="only games opened from then: ISO 8601 (UTC) or Unix ms")
    add("--html", type=Path, metavar="FILE", help="write a report with plots, as one page")
    add_language_argument(parser)


def run(call: Namespace) -> int:
    check_writable(call.html)
    known_by = next(flag for flag in ("account", "name", "seat") if getattr(call, flag) is not None)
    history = PlayerHistory(known_by, str(getattr(call, known_by)), call.since, on_server=bool(call.server))
    with ExitStack() as resources:
        part = None
        if call.server and not call.folders and known_by != "seat":
            part = PlayersPart(call, resources, known_by)
        games = ScannedGames(call, resources, part_of_server=part)
        history.search(games)
        doubted = _doubted(history, games, None if call.accounts else part) if known_by == "account" else []
    if known_by == "account" and games.accounts_errors:
        raise games.accounts_errors[0]  # a scan goes on without them, but here they say whose deals these are
    basis = _basis(history)
    if not history.deals:
        notes = " ".join(left_out(basis, LuckWords(ENGLISH)))
        raise CommandError(history.why_empty() + (f". {notes}" if notes else ""))
    player = {known_by: call.seat if known_by == "seat" else history.player}
    result = {"player": player, **luck(history.deals), **basis, "doubtful_names": doubted, "keys": call.keys}
    if call.html:
        write_report(call.html, html_page(result, call.lang, _commands(history, source_for_a_page(call))))
    commands = _commands(history, [*call.folders, *source_options(call, with_accounts=True)])
    return print_result(call, result, text_lines(result, call.lang, commands), 0)


def _doubted(history: PlayerHistory, games: ScannedGames, part: PlayersPart | None) -> list[Json]:
    sound = ((facts["names"], accounts) for facts, accounts in games.sound("hand"))
    seatings: Iterable[Seating] = listed_seatings(part.games, history.signed_names) if part else sound
    return list(doubtful_names(history.player, history.signed_names, seatings))


def _basis(history: PlayerHistory) -> Json:
    of_proofs = {verdict: history.verdicts["deal"][verdict] for verdict in DEAL_VERDICTS}
    return {
        "games": history.played,
        "games_in_several_seats": history.in_several_seats,
        "games_without_accounts": history.searched - history.with_accounts,
        "games_missing": history.missing,
        "verdicts": {verdict: history.verdicts["hand"][verdict] for verdict in get_args(Verdict)},
        "left_out": history.left_out,
        "unplaced_files": history.unplaced_files,
        "deal_proofs": {"verdicts": of_proofs, **history.proofs, "left_out": history.proofs_left_out},
        "signed_names": [{"name": name, "games": games} for name, games in history.signed_names.most_common()],
        "since": history.since,
    }


def _commands(history: PlayerHistory, source: list[str]) -> dict[str, str]:
    later = [f"--{history.known_by}={history.player}", "--since", str(history.newest + 1)]
    return {
        "scan": command_line("fairdeal-audit", "scan", *source),
        "again": command_line("fairdeal-audit", "luck", *source, *later),
    }
