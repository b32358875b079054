"""`scan`: verifies every record of an operation, and finds what no single record shows.

games.py runs the first steps in order: verifying.py, forks.py and reuse.py. survey.py then does the statistics
of games of Hand, and deals.py counts the deal proofs. unexported.py looks for what is left out, and so does
completeness.py with --ledger.
"""

import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Thread

from fairdeal.core import Json
from fairdeal.inputs.times import time_argument
from fairdeal.messages import quoted
from fairdeal_audit.command import CommandError, check_writable, print_result, write_report
from fairdeal_audit.scan.deals import watched_deals
from fairdeal_audit.scan.games import ScannedGames, add_source_arguments
from fairdeal_audit.scan.places import add_commands
from fairdeal_audit.scan.report import csv_table, exit_status, html_page, text_lines
from fairdeal_audit.scan.summary import summary


def add_arguments(parser: ArgumentParser) -> None:
    add_source_arguments(parser)
    add = parser.add_argument
    add("--html", type=Path, metavar="FILE", help="write a report with plots, as one self-contained page")
    add("--csv", type=Path, metavar="FILE", help="write every finding, game and deal proof as a table")
    add("--forks", type=Path, metavar="FOLDER", help="write there, for each fork found, the one file that proves it")
    add("--ledger", type=Path, metavar="DIR", help="hold the export against this mirror, from fairdeal-audit ledger")
    add("--since", type=time_argument, metavar="TIME", help="with --ledger: only tables that locked from this time on")
    add(
        "--until",
        type=time_argument,
        metavar="TIME",
        help="and before this: ISO 8601 (UTC) or Unix milliseconds",
    )


def run(call: Namespace) -> int:
    check_writable(call.html, call.csv)
    if call.forks and not (call.forks.is_dir() and os.access(call.forks, os.W_OK | os.X_OK)):
        raise CommandError(f"cannot write in {quoted(str(call.forks))}: name a folder that you may write to")
    if call.ledger and call.server:
        raise CommandError("--ledger needs an export's folder, since a server does not list the games that it erased")
    if not call.ledger and (call.since, call.until) != (None, None):
        raise CommandError("--since and --until narrow what is held against a ledger, so they need --ledger")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads would only spin on the workers' cores
    loading = Thread(target=_load_statistics)
    loading.start()
    with ExitStack() as resources:
        ledger = None
        if call.ledger:
            from fairdeal_audit.scan.completeness import LedgerCheck  # other scans, and every worker, do without it

            ledger = LedgerCheck(call.ledger, call.keys, call.since, call.until, resources)
        games = ScannedGames(call, resources, call.forks, for_ledger=bool(ledger))
        loading.join()
        held = ledger.hold(games) if ledger else None
        if held:
            games.add_forks(held.forks)
            games.notes += held.notes
        result = _result(games, call) | (held.members if held else {})
        result["summary"] = summary(result)
        if call.csv:
            write_report(call.csv, csv_table(result, games.histories()))
        if call.html:
            write_report(call.html, html_page(result, held.days if held else None))
    return print_result(call, result, text_lines(result), exit_status(result))


def _load_statistics() -> None:
    """SciPy takes a second to import, which it can do while the workers verify."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(0.0001)  # or the thread that feeds the workers waits 5 ms after each system call
    with suppress(Exception):  # the import in `_result` reports the error
        from fairdeal_audit.scan import survey  # noqa: F401
    sys.setswitchinterval(usual)


def _result(games: ScannedGames, call: Namespace) -> Json:
    from fairdeal_audit.scan.survey import Survey

    survey = Survey()
    for facts, accounts in games.sound("hand"):
        survey.add(facts, accounts)
    findings, warnings = games.findings_and_warnings()
    statistics = survey.results()
    for lead in statistics["leads"] + statistics["borderline"]:
        add_commands(lead, call, games.file_of)
    return {
        "verdicts": games.verdicts(),
        "findings": findings,
        "warnings": warnings + games.unexported() + statistics.pop("warnings"),
        **statistics,
        "bad_files": list(games.bad_files()),
        "unconfirmed": games.doubts("hand"),
        "deal_proofs": {
            "verdicts": games.deal_verdicts(),
            "unconfirmed": games.doubts("deal"),
            **watched_deals(facts for facts, _ in games.sound("deal")),
            **games.deal_setups(),
        },
        "keys": call.keys,
        "files": games.files,
        "passed_over": games.passed_over,
        "resumed": games.resumed,
        "notes": games.notes,
    }
