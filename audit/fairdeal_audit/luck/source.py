"""The part of a server that holds one player's games, so that nobody else's record is fetched."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack

from fairdeal.deal.events import MOST_SEATS
from fairdeal_audit.command import AT_A_PROMPT, CommandError, operator_client
from fairdeal_audit.find.nothing import other_players
from fairdeal_audit.find.sources import ServerGames
from fairdeal_audit.scan.accounts import read_accounts
from fairdeal_audit.scan.sources import Entry, Server


class PlayersPart(Server):
    """A server that is down fails the listing at once, but fetching the records outlasts a restart."""

    def __init__(self, call: Namespace, resources: ExitStack, known_by: str) -> None:
        super().__init__(resources.enter_context(operator_client(call)), call.server)
        self.games = ServerGames(resources.enter_context(operator_client(call, AT_A_PROMPT)))
        player = self.games.identify(known_by, getattr(call, known_by))
        self.identity = [call.server, f"{player} since {call.since}"]
        self._entries: list[Entry]
        if call.accounts and known_by == "account":
            self._entries = [(game, []) for game, seats in read_accounts(call.accounts).items() if player.text in seats]
        else:
            listed = self.games.listed(player, since=call.since)
            self._entries = [(game.game, list(map(game.accounts.get, range(MOST_SEATS)))) for game in listed]
        if not self._entries:
            when = "" if call.since is None else " since then"
            raise CommandError(
                " ".join([f"no player has {player} on this server{when}.", *other_players(self.games, player)])
            )

    def entries(self) -> Iterator[Entry]:
        return iter(self._entries)
