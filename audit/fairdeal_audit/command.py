"""The input and output that the commands share: the record or server that was named, and the reports written."""

import json
import os
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from fairdeal import OperatorClient, Report, console
from fairdeal.client.fetching import record_source
from fairdeal.client.http import PATIENCE
from fairdeal.core import Json
from fairdeal.files import write_atomically
from fairdeal.inputs.files import Source, is_file, read_token
from fairdeal.inputs.games import linked_server, named_server, read_game
from fairdeal.inputs.links import read_link
from fairdeal.inputs.text import BadInput, ascii_digits, visible
from fairdeal.messages import quoted

AT_A_PROMPT = 3.0
"""The seconds for which someone at a prompt waits on a server that does not answer."""


class CommandError(Exception):
    """Something that the user can put right. Its text is all that they are shown."""


def require_extra() -> None:
    if not all(map(find_spec, ("scipy", "matplotlib"))):
        raise CommandError("the audit extra is not installed. In a clone of fairdeal, run: pip install '.[audit]'")


def add_record_argument(parser: ArgumentParser) -> None:
    parser.add_argument("record", metavar="RECORD", help="a record's file, a link to a game, or with --server its id")


def id_prefix(typed: str) -> str | None:
    """The start of a game's id, as reports and the checking page show it, unless a file has that name."""
    digits = "".join(ascii_digits(visible(typed)).lower().split()).strip("\"'“”«».…")
    return digits if re.fullmatch("[0-9a-f]{8,63}", digits) and not is_file(typed) else None


def named_record(call: Namespace) -> Source:
    """A record is public, so fetching it needs no token. A player's link says which game, and --server where it is."""
    if id_prefix(call.record):
        raise CommandError(
            "that is only part of a game's id: an id has 64 digits, and fairdeal-audit find gives it whole"
        )
    text, saw = read_link(call.record)
    with suppress(BadInput):  # with no id or no token, one cannot be taken for the other
        if not is_file(call.record) and read_game(text) == _token(call).lower():
            raise CommandError("that is the operator's token, and not a game's id. It was not sent")
    with suppress(BadInput):  # `record_source` says what is wrong with the text
        if call.server and not is_file(call.record) and linked_server(text) and "/v1/games/" not in text:
            source = record_source(read_game(text), server=call.server, allow_http=call.allow_http)
            source.seen = saw
            return source
    return record_source(call.record, server=call.server, allow_http=call.allow_http)


def deal_file(report: Report) -> str | None:
    """What a file that could not be read as a game of Hand is, if it belongs to a deal proof."""
    kinds = {"deal_for_game": "a deal proof", "seen_for_record": "an app's notes of a deal proof"}
    return kinds.get(report.findings[0].reason) if report.verdict == "unreadable" else None


def operator_client(call: Namespace, patience: float = PATIENCE) -> OperatorClient:
    try:
        return OperatorClient(named_server(call.server), _token(call), allow_http=call.allow_http, patience=patience)
    except ValueError as error:
        if isinstance(error, BadInput) and error.reason in ("no_token", "bad_token"):
            raise CommandError(
                "this needs the read-only token, which is the one word in the server's support-token file: "
                "give that file to --token-file, or set FAIRDEAL_TOKEN"
            ) from None
        raise CommandError(str(error)) from None


def _token(call: Namespace) -> str:
    """Read only once, since the file may be a pipe."""
    if "token" not in call:
        call.token = read_token(call.token_file)
    return str(call.token)


def check_writable(*paths: Path | None) -> None:
    """Refuse now what would otherwise fail only after all the work is done."""
    for path in paths:
        if path and (path.is_dir() or not os.access(path.parent, os.W_OK | os.X_OK)):
            raise CommandError(f"cannot write {quoted(str(path))}: name a file in a folder that you may write to")


def write_report(path: Path, text: str | bytes) -> None:
    try:
        data = text if isinstance(text, bytes) else text.encode(errors="backslashreplace")
        write_atomically(path, data, durable=False)
    except OSError as error:
        raise CommandError(f"cannot write {quoted(str(path))}: {error.strerror}") from None


def print_result(call: Namespace, result: Json, lines: Iterable[str], status: int) -> int:
    """Print the result as JSON or as these lines. Returns the exit status, which is `status` unless that failed."""
    text = json.dumps(result) if call.json else "\n".join(lines)
    return status if console.write(f"{text}\n") else console.NO_REPORT
