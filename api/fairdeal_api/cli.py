"""The entry point of `fairdeal-server`. It imports the server's libraries only once it knows that they are there."""

import argparse
import gc
import os
import signal
import sqlite3
import sys
from collections.abc import Callable, Sequence
from dataclasses import fields
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from fairdeal.console import INTERRUPTED, Parser, safe_error
from fairdeal.core.shapes import REASON
from fairdeal.inputs.text import BadInput
from fairdeal.inputs.times import time_argument
from fairdeal.verification import KINDS
from fairdeal_api.errors import CommandError, ProblemError, StoreAwayError
from fairdeal_api.settings import Settings, flag, variable
from fairdeal_api.store import STATES

FAILED = 2
OLDEST_SQLITE = (3, 35)
"""The first with RETURNING."""
_NEEDS = ("alembic", "flask_smorest", "gevent", "gunicorn", "prometheus_client", "psycopg", "sqlalchemy")
_TIME = "Unix milliseconds, or ISO 8601 (UTC by default)"
_COMMANDS = {
    "run": "serve games, making the keys and the store on the first start",
    "key": "print the operator's public keys, the current one last",
    "rotate": "make a new signing key for new games, or a new key for the store",
    "token": "replace the operator's token, or make one for support staff",
    "migrate": "upgrade the store",
    "backup": "copy the store, even while it is in use, without the keys",
    "restore": "bring back a backup's games. Those that were unfinished are frozen",
    "freeze": "freeze every unfinished game, after a restore by the database's own tools",
    "ledger": "keep a public ledger of every table that locks, for good",
    "export": "write records as files, with accounts.csv",
    "erase": "delete a finished game, or all that closed before a time",
}


def main(argv: Sequence[str] | None = None) -> int:
    call = _parser().parse_args(argv)
    if sys.platform == "win32" or not find_spec("fcntl"):
        return _fail("the server does not run on Windows: use Linux, which WSL or a container can provide")
    if not all(map(find_spec, _NEEDS)):
        return _fail("the server extra is not installed. In a clone of fairdeal, run: pip install '.[server]'")
    os.umask(0o077)
    _stop_by_exception()
    try:
        settings = Settings.read(vars(call))
        _check_flags(call)
        _check_sqlite(call, settings)
        _dispatch(call, settings)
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


def _stop_by_exception() -> None:
    """So that drafts are removed. Python drops an exception that lands in a finalizer or a weak reference's callback,
    as each import has, so a stop that lands there is raised again by the next call of a function."""
    report = sys.unraisablehook

    def on_dropped(dropped: "sys.UnraisableHookArgs") -> None:
        stop = dropped.exc_value
        if not isinstance(stop, SystemExit | KeyboardInterrupt):
            report(dropped)
            return

        def raise_again(_frame: object, event: str, _argument: object) -> None:
            if event == "call":
                raise stop  # which also removes this function as the profiler

        sys.setprofile(raise_again)

    sys.unraisablehook = on_dropped
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))


def _check_flags(call: argparse.Namespace) -> None:
    if call.command == "rotate" and call.step == "retire" and not call.store_key:
        raise CommandError("--retire is for --store-key. An old signing key is retired by deleting its file")


def _check_sqlite(call: argparse.Namespace, settings: Settings) -> None:
    """A store on PostgreSQL needs SQLite only for its backups, and commands that only change files never do."""
    changes_only_files = call.command in ("key", "token") or (call.command == "rotate" and call.step != "retire")
    if sqlite3.sqlite_version_info >= OLDEST_SQLITE or changes_only_files:
        return
    too_old = (
        f"this Python has SQLite {sqlite3.sqlite_version}, and {'.'.join(map(str, OLDEST_SQLITE))} or later is needed"
    )
    if not settings.database or settings.database.startswith("sqlite"):
        raise CommandError(f"{too_old}: use a Python with a newer one, or PostgreSQL with --database")
    no_backups = f"{too_old} for backup and restore: run those on another machine, or use PostgreSQL's own tools"
    if call.command in ("backup", "restore"):
        raise CommandError(no_backups)
    if call.command == "run":
        print(f"Note: {no_backups}.", flush=True)


def _dispatch(call: argparse.Namespace, settings: Settings) -> None:
    gc.disable()  # imports make no garbage, and searching them for it is a quarter of the start
    from fairdeal_api.commands import backups, keys, ledger, retention, serving
    from fairdeal_api.store.listing import Filters

    gc.freeze()
    gc.enable()
    commands: dict[str, Callable[[], None]] = {
        "run": lambda: serving.run(settings),
        "key": lambda: keys.key(settings),
        "rotate": lambda: (keys.rotate_store_key if call.store_key else keys.rotate)(settings, call.step),
        "token": lambda: keys.token(settings, support=call.support),
        "migrate": lambda: serving.migrate(settings),
        "backup": lambda: backups.backup(settings, call.file),
        "restore": lambda: backups.restore(settings, call.file),
        "freeze": lambda: backups.freeze(settings),
        "ledger": lambda: ledger.start(settings),
        "export": lambda: retention.export(
            settings, call.folder, Filters(call.state, call.since, call.until, call.ref, call.account, kind=call.kind)
        ),
        "erase": lambda: (
            retention.erase(settings, call.game)
            if call.before is None
            else retention.erase_before(settings, call.before, confirmed=call.yes)
        ),
    }
    commands[call.command]()


def _fail(message: str) -> int:
    print(f"fairdeal-server: {safe_error(message)}", file=sys.stderr)
    return FAILED


def _parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="fairdeal-server", description="Run tables of Hand Saudi, and deal for other games.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"fairdeal-server {version('fairdeal')}")
    choices = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    commands = {
        name: choices.add_parser(name, help=about, description=about, allow_abbrev=False)
        for name, about in _COMMANDS.items()
    }
    for option in fields(Settings):
        if option.type is bool:
            about = f"{option.metadata['about']} ({variable(option.name)}=1; default: off)"
            commands["run"].add_argument(flag(option.name), action="store_const", const="1", help=about)
            continue
        about = f"{option.metadata['about']} ({variable(option.name)}; default: {option.default or 'none'})"
        for name in commands if option.name in ("data", "database") else ["run"]:
            action = "append" if option.name == "witness" else "store"
            commands[name].add_argument(
                flag(option.name), action=action, metavar=option.metadata["metavar"], help=about
            )
    commands["ledger"].add_argument("step", choices=["start"], help="start: this cannot be undone")
    for name in ("backup", "restore"):
        commands[name].add_argument("file", type=Path, metavar="FILE")
    commands["token"].add_argument(
        "--support", action="store_true", help="write support-token, which reads only listings, the feed and refusals"
    )
    _add_rotate_flags(commands["rotate"])
    _add_erase_flags(commands["erase"])
    _add_export_flags(commands["export"])
    return parser


def _add_rotate_flags(rotate: argparse.ArgumentParser) -> None:
    rotate.add_argument("--store-key", action="store_true", help="rotate store.key, and not the signing key")
    steps = rotate.add_mutually_exclusive_group()
    for step, about in {
        "stage": "only make the key, so that it can be copied to every node before its first use",
        "activate": "start using the staged key",
        "retire": "with --store-key: encrypt everything under the current key, and refuse the invites of earlier ones",
    }.items():
        steps.add_argument(f"--{step}", action="store_const", const=step, dest="step", help=about)


def _add_erase_flags(erase: argparse.ArgumentParser) -> None:
    which = erase.add_mutually_exclusive_group(required=True)
    which.add_argument("game", nargs="?", metavar="GAME")
    which.add_argument("--before", type=time_argument, metavar="TIME", help=f"games that closed before this: {_TIME}")
    erase.add_argument("--yes", action="store_true", help="without this, --before only says how many it would erase")


def _add_export_flags(export: argparse.ArgumentParser) -> None:
    export.add_argument("folder", type=Path, metavar="FOLDER")
    export.add_argument("--kind", choices=(*KINDS, "all"), default="hand", help="deals are left out unless asked for")
    export.add_argument("--state", choices=STATES)
    export.add_argument("--since", type=time_argument, metavar="TIME", help=_TIME)
    export.add_argument("--until", type=time_argument, metavar="TIME", help="games opened before this")
    export.add_argument("--ref", type=_label)
    export.add_argument("--account", type=_label)


def _label(text: str) -> str:
    if not REASON.fits(text):
        raise argparse.ArgumentTypeError("must be 1 to 200 characters, with no control character")
    return text
