"""What to try when nothing was found."""

from collections.abc import Iterator
from itertools import islice
from typing import cast

from fairdeal.inputs.names import match_name
from fairdeal.inputs.text import BadInput
from fairdeal.messages import quoted
from fairdeal_audit.find.player import Player
from fairdeal_audit.find.sources import PAGE, FolderGames, Games
from fairdeal_audit.find.span import Span


def hints(games: Games, player: Player, span: Span) -> Iterator[str]:
    """The player's nearest games on each side of the span, or else who may have been meant."""
    before = next(games.listed(player, until=span.since), None) if span.since is not None else None
    later = list(islice(games.listed(player, since=span.until), PAGE)) if span.until is not None else []
    if before:
        yield f"Their last game before that was opened at {span.local(before.opened)}."
    if later:
        which = "Their next game" if len(later) < PAGE else "One of their later games"
        yield f"{which} was opened at {span.local(later[-1].opened)}."
    if before or later:
        yield "Check the day and --tz, or widen the span with --since and --until."
    else:
        yield f"No game at any time has {player}."
        yield from other_players(games, player, span.until)
        yield "Ask for the name as it was at the table, or for the game's link. An erased game is never listed."


def other_players(games: Games, player: Player, until: int | None = None) -> Iterator[str]:
    """A server has no list of names, so only those in a page of games up to `until` are offered."""
    other = Player("account" if player.known_by == "name" else "name", player.text)
    if next(games.listed(other), None):
        yield f"There are games with {other}: try --{other.known_by}."
    near = list(games.listed(None) if isinstance(games, FolderGames) else islice(games.listed(None, until=until), PAGE))
    known = {
        text for game in near for text in (game.names if player.known_by == "name" else game.accounts.values()) if text
    }
    if near and not known and player.known_by == "account":
        yield "No accounts are known for these games: use --name, or for a folder give --accounts FILE."
    try:
        close = [match_name(player.text, known)]
    except BadInput as error:
        close = cast(list[str], error.facts["names"])
    if close := [text for text in close if not player.seats([text], {0: text})]:
        yield f"Close to it: {', '.join(map(quoted, close))}."
