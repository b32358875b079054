"""The commands that a report says to run next, ready to paste into a shell."""

import os
import shlex
import subprocess
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from fairdeal.core import Json
from fairdeal.inputs.files import is_file
from fairdeal.inputs.games import named_server
from fairdeal.messages import safe
from fairdeal_audit.find.span import read_zone


def next_commands(game: Json, call: Namespace) -> list[str]:
    """A reply for each of the player's seats. A fork needs a scan, and what no reply can tell can only be verified."""
    if game["fork"]:
        return [fork_scan(call.folders, call)]
    record = _as_argument(game["file"] or game["game"])
    taken = [game["players"][seat] for seat in game["player_seats"] if seat < len(game["players"])]
    seats = [seat["seat"] for seat in taken if seat["name"] is not None and not seat["computer"]]
    if not (game["rounds_planned"] and seats):
        return [command_line("fairdeal-verify", record, *_server(call), *_keys(call))]
    if (round := call.round or game["rounds_dealt"] or 1) > game["rounds_planned"]:
        return []
    zone = [] if call.tz is None else ["--tz", str(read_zone(call.tz))]
    options = ["--lang", call.lang, *zone, *source_options(call)]
    if folder := next((folder for folder in call.folders if Path(folder) in Path(record).parents), None):
        options += ["--folder", _as_argument(folder)]
    reply = ["fairdeal-audit", "reply", record, "--round", str(round), "--seat"]
    return [command_line(*reply, str(seat), *options) for seat in seats]


def fork_scan(paths: Iterable[str], call: Namespace) -> str:
    """The scan that writes the proof of any fork among these files and folders."""
    return command_line("fairdeal-audit", "scan", *map(_as_argument, paths), *_keys(call), "--forks", ".")


def source_options(call: Namespace, *, with_accounts: bool = False) -> list[str]:
    """The options with which another command reaches the same server, under the same keys."""
    token = ["--token-file", str(call.token_file)] if call.server and call.token_file else []
    accounts = ["--accounts", call.accounts] if with_accounts and call.accounts else []
    return [*_server(call), *token, *accounts, *_keys(call)]


def source_for_a_page(call: Namespace) -> list[str]:
    """A page may be passed on, so it names none of this machine's files."""
    source = [*_server(call), "--token-file", "support-token"] if call.server else ["export/"]
    return [*source, "--key", "operator.pub"]


def command_line(*words: str) -> str:
    """Controls are spelled out, but no direction mark is added, since it would become part of a file's name."""
    return safe(subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)).replace("\u200e", "")


def _server(call: Namespace) -> list[str]:
    return ["--server", named_server(call.server), *["--allow-http"] * call.allow_http] if call.server else []


def _as_argument(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path


def _keys(call: Namespace) -> list[str]:
    return [part for key in (call.key if all(map(is_file, call.key)) else call.keys) for part in ("--key", key)]
