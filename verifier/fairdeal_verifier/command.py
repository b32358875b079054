"""Runs `fairdeal-verify`: reads the arguments, prints each record's report, and returns the worst exit status."""

import argparse
import json
from collections.abc import Sequence
from typing import Any

from fairdeal import console
from fairdeal.console import EXIT_STATUS, NO_REPORT, Parser
from fairdeal.inputs.files import STANDARD_INPUT, BadKey, Source, is_file, named_keys, named_witnesses
from fairdeal.inputs.games import without_tokens
from fairdeal.inputs.records import Outcome, check
from fairdeal.verification import KINDS
from fairdeal_verifier.details import details

WORST_FIRST = (1, 2, 3, 0)
MOST_ROUNDS = 100


def run(argv: Sequence[str] | None) -> int:
    console.prepare()
    call = _parse(argv)
    receipts = None if call.receipts is None else Source(call.receipts)
    statuses = []
    for position, name in enumerate(call.records):
        source = _record(name, call)
        outcome = check(source, call.keys, receipts, call.only, call.witnesses)
        statuses.append(EXIT_STATUS[outcome.report.verdict])
        gap = "\n" if position else ""
        report = _as_json(outcome, call) if call.json else gap + _as_text(source, outcome, call)
        if not console.write(report):
            statuses.append(NO_REPORT)
    return min(statuses, key=WORST_FIRST.index)


def _record(name: str, call: argparse.Namespace) -> Source:
    if is_file(name):
        return Source(name)
    from fairdeal.client.fetching import record_source  # the client would slow the start

    source = record_source(name, allow_http=call.allow_http)
    source.name = without_tokens(source.name, call.records)  # an unquoted invite may come as several arguments
    return source


def _as_json(outcome: Outcome, call: argparse.Namespace) -> str:
    return (
        json.dumps({**outcome.report.to_dict(), "file": outcome.file, **details(outcome.case, call.round, call.derive)})
        + "\n"
    )


def _as_text(source: Source, outcome: Outcome, call: argparse.Namespace) -> str:
    from fairdeal_verifier.text.report import render  # Rich would slow the start of --json

    return render(source, outcome, call.round, call.derive)


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
    """A wrong call ends here, with exit status 2."""
    parser = _parser()
    call = parser.parse_intermixed_args(argv)
    if [*call.records, *call.key, *call.witness, call.receipts].count(STANDARD_INPUT) > 1:
        parser.error("standard input (-) can be read only once")
    try:
        call.keys, call.witnesses = named_keys(call.key), named_witnesses(call.witness)
    except BadKey as error:
        parser.error(str(error))
    return call


class _Once(argparse.Action):
    """Refuses a second value, where argparse would drop the first in silence."""

    def __call__(self, parser: argparse.ArgumentParser, given: argparse.Namespace, value: Any, flag: Any = "") -> None:
        if getattr(given, self.dest) is not None:
            parser.error(f"{flag} can be given only once")
        setattr(given, self.dest, value)


class _Version(argparse.Action):
    """Looks the version up only when asked, since that takes longer than verifying a game."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        console.write(f"{parser.prog} {version('fairdeal')}\n")
        parser.exit()


def _round(text: str) -> int:
    if len(text) > 3 or not text.isdecimal() or not 1 <= int(text) <= MOST_ROUNDS:
        raise argparse.ArgumentTypeError(f"a round is a number from 1 to {MOST_ROUNDS}")
    return int(text)


def _parser() -> Parser:
    parser = Parser(
        prog="fairdeal-verify",
        description="Check, on this computer, that a game of Hand Saudi was dealt, played and scored fairly, "
        "or the deal alone of any card game.",
        epilog="Exit status: 0 verified or deal_verified, 1 tampered, violation or mismatch, 2 unreadable or a wrong "
        "call, 3 unconfirmed. With several records the worst wins, in the order 1, 2, 3, 0.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "records",
        nargs="+",
        metavar="RECORD",
        help="a game's record, your evidence file, a fork file, or the game's link or invite; - is standard input",
    )
    add(
        "--key",
        action="append",
        default=[],
        metavar="KEY_OR_FILE",
        help="the operator's public key, or a file with one key to a line; may be repeated. "
        "Without it no game is verified",
    )
    add(
        "--witness",
        action="append",
        default=[],
        metavar="KEY_OR_FILE",
        help="the key of a witness that you trust, or a file of them; may be repeated. "
        "A game is then unconfirmed unless one of them has signed a public ledger that holds it",
    )
    add("--receipts", action=_Once, metavar="FILE", help="your own client's receipts or evidence, or your app's notes")
    add(
        "--only",
        action=_Once,
        choices=KINDS,
        help="refuse the other kind: hand is a whole game, and deal the deal alone",
    )
    add(
        "--round",
        action=_Once,
        type=_round,
        metavar="N",
        help="show round N's cards, and for a game its sums and who drew what",
    )
    add(
        "--derive",
        action=_Once,
        type=_round,
        metavar="N",
        help="show the way from the seeds to round N's deck and dealer",
    )
    add("--allow-http", action="store_true", help="fetch a record over plain HTTP from another computer")
    add("--json", action="store_true", help="print one JSON object, on one line, for each record")
    add("--version", action=_Version, nargs=0, help="show the version and exit")
    return parser
