"""One player's luck over their latest games, for a reply to them."""

import json
from collections import Counter
from itertools import islice
from typing import NamedTuple

from fairdeal.core import Json
from fairdeal_audit.find.player import Listed, Player
from fairdeal_audit.find.search import is_violation
from fairdeal_audit.find.sources import FolderGames, Games
from fairdeal_audit.luck.history import game_deals
from fairdeal_audit.luck.measures import Deal, luck
from fairdeal_audit.luck.names import doubtful_names, listed_seatings
from fairdeal_audit.scan.verifying import summarise

RECENT_GAMES = 30


class AccountDoubts(NamedTuple):
    """The `names` that an account signed, and those that it has `shared` with other accounts."""

    names: list[str]
    shared: list[str]
    may_be_anothers: bool
    """Some of its games may be another player's."""


def recent_luck(games: Games, player: Player, keys: list[str], most: int = RECENT_GAMES) -> Json | None:
    """What `luck` gives for their newest games of Hand, with the counts `games`, `games_left_out` and `games_missing`.

    Each record is verified, and a bad one or a fork is left out. None if no round's seed is revealed.
    """
    deals: list[Deal] = []
    used = left_out = 0
    for listed in reversed(_recent(games, player, most)):
        copies = list(games.copies(listed.game))
        found = [summarise(data, keys)[0] for _, data in copies if isinstance(data, bytes)]
        longest = max((copy for copy in found if copy.game == listed.game), key=lambda copy: copy.length, default=None)
        if not (longest and longest.facts) or (len(copies) > 1 and is_violation(copies, listed.game, keys)):
            left_out += 1
            continue
        facts = json.loads(longest.facts)
        people = [seat for seat, name in enumerate(facts["names"]) if name is not None]
        seats = [seat for seat in player.seats(facts["names"], listed.accounts) if seat in people]
        if seats and facts["rounds"]:
            deals += game_deals(facts, seats[0])
            used += 1
    missing = games.missing(player.text) if isinstance(games, FolderGames) and player.known_by == "account" else []
    return luck(deals) | {"games": used, "games_left_out": left_out, "games_missing": len(missing)} if deals else None


def account_doubts(games: Games, account: Player, game: str, name: str) -> AccountDoubts:
    """Holds the account that `game` gives the player who signed as `name` against its other recent games."""
    others = (listed for listed in _recent(games, account, RECENT_GAMES) if listed.game != game)
    at_seats = (listed.names[seat : seat + 1] for listed in others for seat in account.seats((), listed.accounts))
    signed = Counter(other for at_seat in at_seats for other in at_seat if other is not None)
    own = Player("name", name).seats(list(signed), {})
    is_new_name, has_other_names = bool(signed) and not own, len(own) < len(signed)
    signed[name] += 1
    shared = [doubted["name"] for doubted in doubtful_names(account.text, signed, listed_seatings(games, signed))]
    return AccountDoubts(list(signed), shared, is_new_name or (has_other_names and bool(shared)))


def _recent(games: Games, player: Player, most: int) -> list[Listed]:
    return list(islice((game for game in games.listed(player) if game.kind == "hand"), most))
