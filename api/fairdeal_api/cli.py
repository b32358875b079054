"""The entry point of `fairdeal-server`. It imports the server's libraries only once it knows that they are there."""

import argparse
import gc
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import fields
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from fairdeal.console import INTERRUPTED, Parser, safe_error
from fairdeal.hand.events import REASON
from fairdeal.inputs.text import BadInput
from fairdeal.inputs.times import read_time
from fairdeal_api.errors import CommandError, ProblemError, StoreAwayError
from fairdeal_api.settings import Settings, flag, variable
from fairdeal_api.store import STATES

FAILED = 2
_NEEDS = ("alembic", "flask_smorest", "gevent", "gunicorn", "prometheus_client", "psycopg", "sqlalchemy")
_COMMANDS = {
    "run": "serve games, making the keys and the store on the first start",
    "key": "print the operator's public keys, the current one last",
    "rotate": "make a new signing key for new games",
    "token": "replace the operator's token",
    "migrate": "upgrade the store",
    "backup": "copy the store, even while it is in use, without the keys",
    "restore": "bring back a backup's games. Those that were unfinished are frozen",
    "freeze": "freeze every unfinished game, after a restore by the database's own tools",
    "export": "write records as files, with accounts.csv",
    "erase": "delete a finished game",
}


def main(argv: Sequence[str] | None = None) -> int:
    call = _parser().parse_args(argv)
    if not all(map(find_spec, _NEEDS)):
        return _fail("the server extra is not installed. In a clone of fairdeal, run: pip install '.[server]'")
    os.umask(0o077)
    try:
        _dispatch(call, Settings.read(vars(call)))
    except KeyboardInterrupt:
        return INTERRUPTED
    except (CommandError, BadInput) as error:
        return _fail(str(error))
    except ProblemError as error:
        return _fail(error.detail)
    except StoreAwayError as error:
        return _fail(f"the store cannot be used: {error}")
    except OSError as error:
        return _fail(f"{error.filename or 'could not write'}: {error.strerror or error}")
    return 0


def _dispatch(call: argparse.Namespace, settings: Settings) -> None:
    gc.disable()  # imports make no garbage, and searching them for it is a quarter of the start
    from fairdeal_api.commands import backups, keys, retention, serving
    from fairdeal_api.store.listing import Filters

    gc.freeze()
    gc.enable()
    commands: dict[str, Callable[[], None]] = {
        "run": lambda: serving.run(settings),
        "key": lambda: keys.key(settings),
        "rotate": lambda: keys.rotate(settings),
        "token": lambda: keys.token(settings, support=call.support),
        "migrate": lambda: serving.migrate(settings),
        "backup": lambda: backups.backup(settings, call.file),
        "restore": lambda: backups.restore(settings, call.file),
        "freeze": lambda: backups.freeze(settings),
        "export": lambda: retention.export(
            settings, call.folder, Filters(call.state, call.since, call.until, call.ref, call.account)
        ),
        "erase": lambda: retention.erase(settings, call.game),
    }
    commands[call.command]()


def _fail(message: str) -> int:
    print(f"fairdeal-server: {safe_error(message)}", file=sys.stderr)
    return FAILED


def _parser() -> argparse.ArgumentParser:
    parser = Parser(prog="fairdeal-server", description="Run tables of Hand Saudi.", allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"fairdeal-server {version('fairdeal')}")
    choices = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    commands = {
        name: choices.add_parser(name, help=about, description=about, allow_abbrev=False)
        for name, about in _COMMANDS.items()
    }
    for option in fields(Settings):
        about = f"{option.metadata['about']} ({variable(option.name)}; default: {option.default or 'none'})"
        for name in commands if option.name in ("data", "database") else ["run"]:
            commands[name].add_argument(flag(option.name), metavar=option.metadata["metavar"], help=about)
    for name in ("backup", "restore"):
        commands[name].add_argument("file", type=Path, metavar="FILE")
    commands["token"].add_argument("--support", action="store_true", help="the read-only token for support staff")
    commands["erase"].add_argument("game", metavar="GAME")
    export = commands["export"]
    export.add_argument("folder", type=Path, metavar="FOLDER")
    export.add_argument("--state", choices=STATES)
    export.add_argument("--since", type=_moment, metavar="TIME", help="Unix milliseconds, or ISO 8601 (UTC by default)")
    export.add_argument("--until", type=_moment, metavar="TIME", help="games opened before this")
    export.add_argument("--ref", type=_label)
    export.add_argument("--account", type=_label)
    return parser


def _moment(text: str) -> int:
    try:
        moment = read_time(text)
        if text.isdecimal() and 0 < moment < 10**11:  # such as a year, which would export everything
            raise BadInput("bad_time")
    except BadInput as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return moment


def _label(text: str) -> str:
    if not REASON.fits(text):
        raise argparse.ArgumentTypeError("must be 1 to 200 characters, with no control character")
    return text
