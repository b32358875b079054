"""`find`: lists a player's games from a name or an account and a day, with the command that answers them."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import UTC, datetime
from itertools import islice

from fairdeal.core import Json
from fairdeal.messages import quoted, safe
from fairdeal_audit.command import print_result
from fairdeal_audit.find.commands import next_commands
from fairdeal_audit.find.nothing import hints
from fairdeal_audit.find.player import Player
from fairdeal_audit.find.search import checked_game, games_in
from fairdeal_audit.find.sources import FolderGames, named_games
from fairdeal_audit.find.span import Span, add_zone_argument, read_span, read_zone
from fairdeal_audit.find.text import FAULTS, text_lines
from fairdeal_audit.progress import progress
from fairdeal_audit.reports import counted
from fairdeal_audit.words import add_language_argument

_USUAL_LIMIT, _MOST_GAMES = 20, 10_000


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("--name", metavar="N", help="the player, by a name at the table, however it is spelled")
    add("--account", metavar="A", help="the player, by the operator's account")
    add = parser.add_argument
    add("folders", nargs="*", metavar="FOLDER", help="an export, or other folders and files of records")
    add("--day", metavar="DAY", help="games in play on this day: 2026-12-28, today or yesterday")
    add("--since", metavar="TIME", help='or from this day or time on, such as "yesterday 18:00"')
    add("--until", metavar="TIME", help="and before this time, or to the end of this day")
    add_zone_argument(parser)
    add_language_argument(parser, "the player's language, for the reply", default="ar")
    add("--round", type=int, choices=range(1, 8), metavar="N", help="the round for the reply (default: the last dealt)")
    add("--limit", type=_limit, default=_USUAL_LIMIT, metavar="N", help="list at most this many (default: %(default)s)")
    add("--accounts", metavar="FILE", help="who sat where (default: accounts.csv in each FOLDER)")


def _limit(text: str) -> int:
    if not (text.isdecimal() and len(text) < 9 and 1 <= int(text) <= _MOST_GAMES):
        raise ArgumentTypeError(f"must be a whole number from 1 to {_MOST_GAMES:,}")
    return int(text)


def run(call: Namespace) -> int:
    zone = UTC if call.tz is None else read_zone(call.tz)
    span = read_span(call.day, call.since, call.until, zone, datetime.now(UTC))
    player, result = found_games(call, span)
    has_fault = any(game["verdict"] in FAULTS for game in result["games"])
    return print_result(call, result, text_lines(result, player, span), int(has_fault))


def found_games(call: Namespace, span: Span) -> tuple[Player, Json]:
    known_by = "name" if call.account is None else "account"
    found = []
    with ExitStack() as resources:
        games = named_games(call, resources)
        if isinstance(games, FolderGames) and known_by == "account" and games.accounts_errors:
            raise games.accounts_errors[0]
        player = games.identify(known_by, getattr(call, known_by))
        listed = list(islice(games_in(games, player, span), call.limit + 1))
        with progress("Checking", len(listed[: call.limit])) as step:
            for game in listed[: call.limit]:
                found.append(checked_game(games, game, player, call.keys))
                step(1)
        notes = list(_namesakes(found, player) if found else hints(games, player, span))
    if isinstance(games, FolderGames):
        notes += _gaps(games, player)
    found.sort(key=lambda game: (game["opened"], game["game"]))
    return player, {
        "player": {known_by: player.text},
        "zone": str(span.zone),
        "zone_named": call.tz is not None,
        "since": span.since,
        "until": span.until,
        "source": "server" if call.server else "folder",
        "games": [game | {"commands": next_commands(game, call)} for game in found],
        "more": len(listed) > call.limit,
        "notes": notes,
        "keys": call.keys,
    }


def _namesakes(found: list[Json], player: Player) -> Iterator[str]:
    seats = [seat for game in found for seat in game["players"] if seat["seat"] in game["player_seats"]]
    names, accounts = (sorted({seat[member] for seat in seats} - {None}) for member in ("name", "account"))
    if player.known_by == "name" and len(accounts) > 1:
        yield f"This name was used by {len(accounts)} accounts, such as {_few(accounts)}. Ask which, and use --account."
    elif len(names) > 1:
        yield f"These games were signed with {len(names)} names, such as {_few(names)}: they may not be one person's."


def _few(texts: list[str]) -> str:
    return ", ".join(map(quoted, texts[:5]))


def _gaps(folder: FolderGames, player: Player) -> Iterator[str]:
    yield from (f"Accounts were left out: {error}." for error in folder.accounts_errors)
    if player.known_by == "account" and (missing := folder.missing(player.text)):
        yield f"The accounts give this player {counted(len(missing), 'game')} that no file holds, such as {missing[0]}."
    if folder.unread:
        yield f"Not searched: {counted(len(folder.unread), 'file')} with no record, such as {safe(folder.unread[0])}."
