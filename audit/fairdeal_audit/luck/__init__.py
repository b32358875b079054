"""`luck`: finds one player's deals, and sets them beside what chance gives."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from fairdeal.deal.events import MOST_SEATS
from fairdeal_audit.command import CommandError, check_writable, print_result, write_report
from fairdeal_audit.luck.history import PlayerHistory
from fairdeal_audit.luck.measures import luck
from fairdeal_audit.luck.report import deal_proofs_left_out, html_page, left_out, text_lines
from fairdeal_audit.scan.games import ScannedGames, add_source_arguments


def add_arguments(parser: ArgumentParser) -> None:
    add_source_arguments(parser)
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("--account", metavar="A", help="the player, by the operator's account")
    add("--name", metavar="N", help="the player, by a name at the table, which anyone can take")
    add("--seat", type=int, choices=range(MOST_SEATS), metavar="S", help="whoever had this seat (0-9) in each record")
    parser.add_argument("--html", type=Path, metavar="FILE", help="write a report with plots, as one page")


def run(call: Namespace) -> int:
    check_writable(call.html)
    known_by = next(flag for flag in ("account", "name", "seat") if getattr(call, flag) is not None)
    history = PlayerHistory(known_by, str(getattr(call, known_by)))
    with ExitStack() as resources:
        games = ScannedGames(call, resources)
        history.search(games)
        verdicts, deal_verdicts = games.verdicts(), games.deal_verdicts()
    if known_by == "account" and games.accounts_errors:
        raise games.accounts_errors[0]  # a scan goes on without them, but here they say whose deals these are
    bad_files = verdicts["tampered"] + verdicts["unreadable"]
    records = sum(verdicts.values()) + sum(deal_verdicts.values())
    omitted = {"bad_files": bad_files, "unsound_records": records - bad_files - history.searched}
    if not history.deals:
        notes = deal_proofs_left_out(history.proofs_left_out) + ([left_out(omitted)] if any(omitted.values()) else [])
        raise CommandError(history.why_empty() + (f". {' '.join(notes)}" if notes else ""))
    result = {
        "player": {known_by: call.seat if known_by == "seat" else history.player},
        **luck(history.deals),
        "games": history.played,
        "games_in_several_seats": history.in_several_seats,
        "games_without_accounts": history.searched - history.with_accounts,
        "verdicts": verdicts,
        "left_out": omitted,
        "deal_proofs": {"verdicts": deal_verdicts, **history.proofs, "left_out": history.proofs_left_out},
        "keys": call.keys,
    }
    if call.html:
        write_report(call.html, html_page(result))
    return print_result(call, result, text_lines(result), 0)
