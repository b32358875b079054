"""The entry point of `fairdeal`: its commands, their options and its exit statuses."""

import codecs
import io
import logging
import os
import sys
from argparse import Action, ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fairdeal import Fault, Rules, ServiceError, console
from fairdeal.hand import CHOICES, SEATS
from fairdeal.inputs.text import BadInput
from fairdeal_play.demo import demo
from fairdeal_play.errors import CommandError
from fairdeal_play.operator_commands import host, keygen
from fairdeal_play.player_commands import join, play, resume
from fairdeal_play.saved_games import list_games

FAILED, PIPE_CLOSED = 2, 141

_HOUSE_RULES = {
    "rounds": "rounds in the game",
    "opening": "the bar at the start of each round",
    "joker_points": "what a joker left in hand costs",
    "rising": "each opening must beat the last",
    "hand_doubles": "a HAND doubles everyone else's points",
    "joker_swap": "a joker on the table may be swapped for its card",
    "hand_needs_bar": "a HAND must reach the bar like any opening",
    "turn_seconds": "time for a turn: 10 to 86400, or 0 for no clock",
}
_ASCII = {"♠": "S", "♥": "H", "♦": "D", "♣": "C", "─": "-", "…": "~"}


class _PastedText(Action):
    """Joins the words of text that was pasted without quotation marks."""

    def __call__(self, parser: ArgumentParser, options: Namespace, words: Any, flag: str | None = None) -> None:
        # In `--name Abu Ali LINK` the words would swallow half of a name that is then public for good.
        if len(words) > 1 and (getattr(options, "name", None) or getattr(options, "phrase", None)):
            parser.error("put quotation marks around a name, a phrase or a link that has spaces")
        setattr(options, self.dest, " ".join(words))


def main(argv: Sequence[str] | None = None) -> int:
    codecs.register_error("fairdeal-ascii", _in_ascii)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="fairdeal-ascii", line_buffering=True)
    logging.getLogger("fairdeal").disabled = True  # it would write across the table, which words its own warnings
    options = _parser().parse_args(argv)
    try:
        if "rounds" in options:
            options.rules = _chosen_rules(options)
        status: int = options.run(options)
        return status
    except KeyboardInterrupt:
        return console.INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except (CommandError, BadInput, Fault, ServiceError) as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename or 'could not write'}: {error.strerror}" if error.strerror else str(error)
    print(f"fairdeal: {console.safe_error(message)}", file=sys.stderr)
    return FAILED


def _in_ascii(error: UnicodeError) -> tuple[str, int]:
    """What to print in place of characters that the output's encoding lacks."""
    assert isinstance(error, UnicodeEncodeError)
    return "".join(_ASCII.get(char, ascii(char)[1:-1]) for char in error.object[error.start : error.end]), error.end


def _parser() -> ArgumentParser:
    about = "Provably fair Hand Saudi. To check a record, use fairdeal-verify."
    parser = console.Parser(prog="fairdeal", description=about, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"fairdeal {version('fairdeal')}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    def add_command(name: str, run: Callable[[Namespace], int], about: str) -> ArgumentParser:
        command = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        command.set_defaults(run=run)
        return command

    command = add_command("play", play, "play against three computers, with no network")
    _add_name_and_phrase(command)
    _add_plain(command)
    _add_house_rules(command, Rules(turn_seconds=0))

    command = add_command("host", host, "open a private table on your server, and print its invite links")
    about = "the server's address as the players reach it (default: http://127.0.0.1:8108)"
    command.add_argument("--server", metavar="URL", help=about)
    about = "which seats computers take, from 0 to 3: for two players, --computers 1 3"
    command.add_argument("--computers", type=int, choices=SEATS, nargs="+", default=[], metavar="SEAT", help=about)
    about = "holds the operator's token (default: the variable FAIRDEAL_TOKEN, or else ./fairdeal-data/api-token)"
    command.add_argument("--token-file", type=Path, metavar="FILE", help=about)
    _add_allow_http(command)
    _add_house_rules(command, Rules())

    command = add_command("join", join, "take the seat that an invite link offers")
    about = "your invite link, or a message that holds it. It also leads back to a seat that you hold"
    command.add_argument("link", nargs="+", action=_PastedText, metavar="LINK", help=about)
    _add_name_and_phrase(command)
    _add_plain(command)
    _add_allow_http(command)

    command = add_command("resume", resume, "go back to a saved game, or see a finished one's verdict again")
    about = "as fairdeal games lists it, or its id, link or file (default: the newest unfinished game)"
    command.add_argument("game", nargs="*", action=_PastedText, metavar="GAME", help=about)
    _add_plain(command)
    _add_allow_http(command)

    add_command("games", list_games, "list your saved games")

    command = add_command("demo", demo, "play a game, verify it, and show cheats being caught")
    about = "where to write the files (default: ./fairdeal-demo)"
    command.add_argument("--out", type=Path, default="fairdeal-demo", metavar="DIR", help=about)

    command = add_command("keygen", keygen, "make an operator's key pair, overwriting nothing")
    command.add_argument("--name", required=True, help="becomes part of the key, for example tables.example")
    command.add_argument("--out", type=Path, required=True, metavar="DIR", help="for operator.key and operator.pub")
    return parser


def _add_name_and_phrase(command: ArgumentParser) -> None:
    command.add_argument("--name", help="a nickname, public for good")
    command.add_argument("--phrase", help="words of your own to mix into the shuffle, public for good")


def _add_plain(command: ArgumentParser) -> None:
    command.add_argument("--plain", action="store_true", help="print line after line, and never redraw the screen")


def _add_allow_http(command: ArgumentParser) -> None:
    about = "accept plain HTTP to another machine, which shows cards and secrets to the network"
    command.add_argument("--allow-http", action="store_true", help=about)


def _add_house_rules(command: ArgumentParser, defaults: Rules) -> None:
    group = command.add_argument_group("house rules")
    for name, about in _HOUSE_RULES.items():
        flag, default = "--" + name.replace("_", "-"), getattr(defaults, name)
        if isinstance(default, bool):
            about += f" (default: {'yes' if default else 'no'})"
            group.add_argument(flag, action=BooleanOptionalAction, default=default, help=about)
        else:
            about += f" (default: {default})"
            metavar = None if name in CHOICES else "N"
            group.add_argument(flag, type=int, choices=CHOICES.get(name), default=default, metavar=metavar, help=about)


def _chosen_rules(options: Namespace) -> Rules:
    try:
        return Rules(**{name: getattr(options, name) for name in _HOUSE_RULES})
    except ValueError as error:
        raise CommandError(str(error).replace("turn_seconds", "--turn-seconds")) from None
