"""Gives each lead the commands that show what it rests on."""

from argparse import Namespace
from collections.abc import Callable

from fairdeal.core import Json
from fairdeal_audit.find.commands import command_line, source_options

_ABOUT_LUCK = ("kept_decks", "exported_decks")


def add_commands(lead: Json, call: Namespace, file_of: Callable[[str], str]) -> None:
    """Its `places` gain `file` and, if a round was dealt, `command`. A lead about jokers gains its own `command`."""
    for place in lead["places"]:
        place["file"] = file_of(place["game"])
        if place["round"]:
            told = ["explain", place["file"], "--round", str(place["round"])]
            place["command"] = command_line("fairdeal-audit", *told, *source_options(call))
    if lead["reason"] in _ABOUT_LUCK and lead["known_by"] != ["group"]:
        player, options = f"--{lead['known_by'][0]}={lead['players'][0]}", source_options(call, with_accounts=True)
        lead["command"] = command_line("fairdeal-audit", "luck", *call.folders, player, *options)
