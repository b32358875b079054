"""The commands that a report says to run next, ready to paste into a shell."""

import os
import shlex
import subprocess
from argparse import Namespace
from pathlib import Path

from fairdeal.core import Json
from fairdeal.inputs.files import is_file
from fairdeal.inputs.games import named_server
from fairdeal.messages import safe
from fairdeal_audit.find.span import read_zone


def next_commands(game: Json, call: Namespace) -> list[str]:
    """A reply for each of the player's seats. A record with no round to tell can only be verified."""
    record = game["file"] or game["game"]
    record = f"./{record}" if record.startswith("-") else record
    if not game["rounds_dealt"]:
        return [command_line("fairdeal-verify", record, *_server(call), *_keys(call))]
    if (round := call.round or game["rounds_dealt"]) > game["rounds_dealt"]:
        return []
    options = ["--lang", "ar", *([] if call.tz is None else ["--tz", str(read_zone(call.tz))]), *source_options(call)]
    if folder := next((folder for folder in call.folders if Path(folder) in Path(record).parents), None):
        options += ["--folder", f"./{folder}" if folder.startswith("-") else folder]
    seats = [seat for seat in game["player_seats"] if not game["players"][seat]["computer"]]
    reply = ["fairdeal-audit", "reply", record, "--round", str(round), "--seat"]
    return [command_line(*reply, str(seat), *options) for seat in seats]


def source_options(call: Namespace, *, with_accounts: bool = False) -> list[str]:
    """The options with which another command reaches the same server, under the same keys."""
    token = ["--token-file", str(call.token_file)] if call.server and call.token_file else []
    accounts = ["--accounts", call.accounts] if with_accounts and call.accounts else []
    return [*_server(call), *token, *accounts, *_keys(call)]


def command_line(*words: str) -> str:
    """Controls are spelled out, but no direction mark is added, since it would become part of a file's name."""
    return safe(subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)).replace("\u200e", "")


def _server(call: Namespace) -> list[str]:
    return ["--server", named_server(call.server), *["--allow-http"] * call.allow_http] if call.server else []


def _keys(call: Namespace) -> list[str]:
    return [part for key in (call.key if all(map(is_file, call.key)) else call.keys) for part in ("--key", key)]
