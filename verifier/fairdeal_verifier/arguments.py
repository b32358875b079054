"""The command line of `fairdeal-verify`. A wrong call ends here, with exit status 2."""

import argparse
from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn

from fairdeal.wording.safe import LEFT_TO_RIGHT_MARK, safe
from fairdeal_verifier import output
from fairdeal_verifier.keys import BadKey, named_keys
from fairdeal_verifier.sources import STANDARD_INPUT

MOST_ROUNDS = 7


class Call(NamedTuple):
    records: list[str]
    keys: list[str]
    receipts: str | None
    json: bool
    round: int | None
    derive: int | None
    allow_http: bool


def parse(argv: Sequence[str] | None) -> Call:
    parser = _parser()
    given = parser.parse_intermixed_args(argv)
    if [*given.records, *given.key, given.receipts].count(STANDARD_INPUT) > 1:
        parser.error("standard input (-) can be read only once")
    try:
        keys = named_keys(given.key)
    except BadKey as error:
        parser.error(str(error))
    return Call(given.records, keys, given.receipts, given.json, given.round, given.derive, given.allow_http)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """argparse repeats arguments, and a file's name is a stranger's text. Marks already placed can stay."""
        super().error(LEFT_TO_RIGHT_MARK.join(map(safe, message.split(LEFT_TO_RIGHT_MARK))))

    def print_help(self, file: Any = None) -> None:
        output.write(self.format_help())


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

        output.write(f"{parser.prog} {version('fairdeal')}\n")
        parser.exit()


def _round(text: str) -> int:
    if len(text) > 2 or not text.isdecimal() or not 1 <= int(text) <= MOST_ROUNDS:
        raise argparse.ArgumentTypeError(f"a round is a number from 1 to {MOST_ROUNDS}")
    return int(text)


def _parser() -> Parser:
    parser = Parser(
        prog="fairdeal-verify",
        description="Check, on this computer, that a game of Hand Saudi was dealt, played and scored fairly.",
        epilog="Exit status: 0 verified, 1 tampered or violation, 2 unreadable or a wrong call, 3 unconfirmed. "
        "With several records the worst wins, in the order 1, 2, 3, 0.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "records",
        nargs="+",
        metavar="RECORD",
        help="a game's record, its URL, or your evidence file; - is standard input",
    )
    add(
        "--key",
        action="append",
        default=[],
        metavar="KEY_OR_FILE",
        help="the operator's public key, or a file with one key to a line; may be repeated. "
        "Without it no game is verified",
    )
    add("--receipts", action=_Once, metavar="FILE", help="the receipts that your own client kept, or your evidence")
    add("--round", action=_Once, type=_round, metavar="N", help="show round N's hands and how its scores add up")
    add("--derive", action=_Once, type=_round, metavar="N", help="show the way from the seeds to round N's deck")
    add("--allow-http", action="store_true", help="fetch a record over plain HTTP from another computer")
    add("--json", action="store_true", help="print one JSON object, on one line, for each record")
    add("--version", action=_Version, nargs=0, help="show the version and exit")
    return parser
