"""`fairdeal-audit find` on real servers over listing.py's two stores: the whole command, and its requests alone.

One player has real games, played once the server is up. The filled games have no valid records, so they cost `find`
a request each and no verifying. Each question has as many games in its answer from either store.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from pathlib import Path

from benchmarks.measure import Result, best_times, ratio
from fairdeal import Client, OperatorClient, Rules, blind_1
from fairdeal_audit.find.nothing import hints
from fairdeal_audit.find.player import Player
from fairdeal_audit.find.search import games_in
from fairdeal_audit.find.sources import ServerGames
from fairdeal_audit.find.span import read_span
from tests.support.server import Server

_COMMAND = Path(sys.executable).with_name("fairdeal-audit")
_GAMES = 3
_WAYS = ("the whole command", "the requests alone")


def compared(kind: str, small: Server, large: Server, midway: int) -> Iterator[Result]:
    """`midway` is a time in the middle of the filled games."""
    day = str(datetime.fromtimestamp(midway / 1000, UTC).date())
    questions = [
        (Player("name", "احمد"), "yesterday", "today", _GAMES),
        (Player("account", "u-17"), "yesterday", "today", _GAMES),
        (Player("name", "Even"), day, day, _GAMES),
        (Player("account", "even"), day, day, _GAMES),
        (Player("account", "u-17"), day, day, 0),
        (Player("name", "Nobody"), day, day, 0),
    ]
    with small, large:
        for server in (small, large):
            server.command("token", "--support").check_returncode()
            _play(server)
        for question in questions:
            for way, job in zip(_WAYS, (_command, _requests), strict=True):
                times = best_times(partial(job, large, *question), partial(job, small, *question), repeats=5)
                yield ratio(f"{way}, {kind} with {question[0]} and {question[-1]} games", times[0], times[1], 3)


def worst(results: list[Result], sizes: str) -> Iterator[Result]:
    for way in _WAYS:
        found = max((result for result in results if result.what.startswith(way)), key=lambda result: result.figure)
        question = found.what.removeprefix(f"{way}, ")
        yield found._replace(what=f"The worst find {sizes}, {way}", detail=f"{question}, {found.detail}")


def _play(server: Server) -> None:
    with OperatorClient(server.url, server.token) as operator:
        for _ in range(_GAMES):
            table = operator.create_game(Rules(rounds=3), computers=[1, 2, 3], accounts={0: "u-17"})
            with Client.join(table.invites[0], name="أحمد", folder=server.folder.with_name("seats")) as client:
                while not client.player.finished:
                    if client.player.due == "move":
                        client.move(blind_1(client.player.view()))
                    else:
                        client.wait()


def _command(server: Server, player: Player, since: str, until: str, count: int) -> None:
    asked = [f"--{player.known_by}", player.text, "--since", since, "--until", until, "--limit", str(_GAMES)]
    source = ["--server", server.url, "--token-file", str(server.folder / "support-token"), "--key", server.key]
    done = subprocess.run([_COMMAND, "find", *asked, *source, "--json"], stdout=subprocess.PIPE, check=False)
    assert len(json.loads(done.stdout)["games"]) == count


def _requests(server: Server, player: Player, since: str, until: str, count: int) -> None:
    """Those that the command makes, with nothing verified."""
    span = read_span(None, since, until, UTC, datetime.now(UTC))
    with OperatorClient(server.url, (server.folder / "support-token").read_text()) as client:
        games = ServerGames(client)
        listed = list(islice(games_in(games, player, span), _GAMES + 1))[:_GAMES]
        records = [data for game in listed for _, data in games.copies(game.game) if isinstance(data, bytes)]
        assert len(records) == count
        assert count or " ".join(hints(games, player, span))
