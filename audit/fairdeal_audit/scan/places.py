"""Gives each lead the commands that show what it rests on."""

import shlex
from argparse import Namespace
from collections.abc import Callable

from fairdeal.core import Json

_ABOUT_LUCK = ("kept_decks", "exported_decks")


def add_commands(lead: Json, call: Namespace, file_of: Callable[[str], str]) -> None:
    """Each of its `places` gains `file` and `command`. A lead about jokers gains a `command` of its own."""
    options = [part for key in call.key for part in ("--key", key)]
    if call.server:
        options += ["--server", call.server, *["--allow-http"] * call.allow_http]
    for place in lead["places"]:
        place["file"] = file_of(place["game"])
        command = ["fairdeal-verify", place["file"]]
        if place["round"]:
            command = ["fairdeal-audit", "explain", place["file"], "--round", str(place["round"])]
        place["command"] = shlex.join([*command, *options])
    if lead["reason"] in _ABOUT_LUCK and lead["known_by"] != ["group"]:
        given = {"--accounts": call.accounts, "--token-file": call.token_file}
        options += [f"{flag}={value}" for flag, value in given.items() if value]
        player = f"--{lead['known_by'][0]}={lead['players'][0]}"
        lead["command"] = shlex.join(["fairdeal-audit", "luck", *call.folders, player, *options])
