"""One player's luck over their latest games, for a reply to them."""

import json
from itertools import islice

from fairdeal.core import Json
from fairdeal.messages import Formatter
from fairdeal_audit.find.player import Player
from fairdeal_audit.find.sources import Games
from fairdeal_audit.luck.history import game_deals
from fairdeal_audit.luck.measures import Deal, luck
from fairdeal_audit.luck.opening import headline, how_sure
from fairdeal_audit.luck.words import LuckWords
from fairdeal_audit.scan.verifying import summarise

RECENT_GAMES = 30


def recent_luck(games: Games, player: Player, keys: list[str], most: int = RECENT_GAMES) -> Json | None:
    """What `luck` gives for their newest games of Hand, with the number of `games` used and of `games_left_out`.

    Each record is verified, and a bad one is left out. None if no round's seed is revealed.
    """
    deals: list[Deal] = []
    used = left_out = 0
    for listed in reversed(list(islice((game for game in games.listed(player) if game.kind == "hand"), most))):
        found = [summarise(data, keys)[0] for _, data in games.copies(listed.game) if isinstance(data, bytes)]
        longest = max((copy for copy in found if copy.game == listed.game), key=lambda copy: copy.length, default=None)
        if not (longest and longest.facts):
            left_out += 1
            continue
        facts = json.loads(longest.facts)
        people = [seat for seat, name in enumerate(facts["names"]) if name is not None]
        seats = [seat for seat in player.seats(facts["names"], listed.accounts) if seat in people]
        if seats and facts["rounds"]:
            deals += game_deals(facts, seats[0])
            used += 1
    return luck(deals) | {"games": used, "games_left_out": left_out} if deals else None


def luck_sentences(result: Json, formatter: Formatter) -> list[str]:
    """What was found and how sure it is, in the formatter's language and medium."""
    say = LuckWords(formatter)
    return [headline(result, say), how_sure(result, say)]
