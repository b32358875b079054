"""The entry point of `fairdeal-audit`. Each command is the package of its name, imported only when it is asked for."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from fairdeal import ServiceError, console
from fairdeal.console import INTERRUPTED, NO_REPORT, Parser
from fairdeal.inputs.files import BadKey, named_keys
from fairdeal.inputs.text import BadInput
from fairdeal_audit.command import CommandError, require_extra

_COMMANDS = {
    "find": "list a player's games, from a name or an account and a day",
    "reply": "answer a complaint about one round, with a page and a few lines for a chat",
    "explain": "tell a round move by move",
    "dispute": "hold a player's evidence against the operator's record",
    "ledger": "keep a checked copy of an operator's public ledger, and count its tables",
    "scan": "verify every record, and find what no single one shows",
    "luck": "set a player's cards beside what chance gives",
}
_NEED_THE_EXTRA = ("scan", "luck")


def main(argv: Sequence[str] | None = None) -> int:
    console.prepare()
    try:
        return _run(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        return INTERRUPTED
    except (BadInput, BadKey, CommandError, ServiceError) as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename or 'could not go on'}: {error.strerror or error}"
    print(f"fairdeal-audit: {console.safe_error(message)}", file=sys.stderr)
    return NO_REPORT


def _run(argv: Sequence[str]) -> int:
    parser = Parser(prog="fairdeal-audit", description="Settle a dispute, or audit many games.", allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"fairdeal-audit {version('fairdeal')}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, about in _COMMANDS.items():
        command = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        if name not in argv[:1]:
            continue
        if name in _NEED_THE_EXTRA:
            require_extra()
        module = import_module(f"fairdeal_audit.{name}")
        module.add_arguments(command)
        command.set_defaults(run=module.run)
        add = command.add_argument
        add("--key", action="append", default=[], metavar="KEY_OR_FILE", help="an operator's key; may be repeated")
        add("--json", action="store_true", help="print one JSON object")
        if name != "ledger":  # which is public, and takes its server as an argument
            add("--server", metavar="URL", help="read from this server, with its support-token")
            add(
                "--token-file", type=Path, metavar="FILE", help="holds the token (default: the variable FAIRDEAL_TOKEN)"
            )
        add("--allow-http", action="store_true", help="allow plain HTTP beyond this machine")
    call = parser.parse_args(argv)
    call.keys = named_keys(call.key)
    status: int = call.run(call)
    return status
