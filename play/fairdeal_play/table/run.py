"""Runs one game in the terminal, and then prints its verdict or how to resume it."""

import os
import shutil
import sys

from fairdeal import Client, Untrusted
from fairdeal_play.links import page_link
from fairdeal_play.local_game import LocalGame
from fairdeal_play.table.connection import Connection, Snapshot, is_loss
from fairdeal_play.table.screen import flowed
from fairdeal_play.table.session import Session
from fairdeal_play.table.transcript import Transcript
from fairdeal_play.table.verdict import print_verdict, say

LAST_LINES = 8
"""The screen goes when the game ends, so its last moves and sums are printed again."""


def run_table(client: Client | LocalGame, *, plain: bool, server: str | None = None, allow_http: bool = False) -> int:
    """Returns the command's exit status. A local game has no `server`."""
    connection, player = Connection(client), client.player
    stopped = None
    try:
        connection.open()
        if not (session := Session(connection)).is_over:
            _take_commands(session, plain=plain)
    except (KeyboardInterrupt, Untrusted) as error:
        stopped = error
    finally:
        connection.close()
    failure = connection.failure or stopped
    loss = failure if is_loss(failure, client.evidence_path) else None
    print()
    if (player.finished or player.caught or loss) and not isinstance(failure, OSError):
        return print_verdict(player, client.evidence_path, server, loss=loss)
    if failure is None or isinstance(failure, KeyboardInterrupt):
        say(_while_gone(connection.snapshot()) if server else "The game is saved, and waits for you.")
        if server:
            print(f"When it is over, anyone can check the game at:\n  {page_link(server, player.game)}")
        label = f"{player.game[:8]}-{player.seat}" if server else player.game[:8]
        print(f"To come back: fairdeal resume {label}{' --allow-http' if allow_http else ''}")
    else:
        print("The table had to close. What was saved is kept: see fairdeal games.")
    if failure:
        raise failure
    return 0


def _take_commands(session: Session, *, plain: bool) -> None:
    is_terminal = sys.stdin and sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    has_suit_symbols = "♠".encode(sys.stdout.encoding, "ignore") != b""
    if plain or not is_terminal or not has_suit_symbols:
        Transcript(session).run()
        return
    from fairdeal_play.table.terminal import Terminal  # prompt_toolkit is slow to load

    Terminal(session).run()
    if session.connection.player.finished:
        lines = flowed(session.history[-LAST_LINES:], shutil.get_terminal_size().columns)
        print("", *(line.text for line in lines), sep="\n")


def _while_gone(snapshot: Snapshot) -> str:
    """What becomes of an online seat whose player has closed the table."""
    if not any(event["type"] == "reveal" and event["seat"] == snapshot.seat for event in snapshot.events):
        return "Your seat is kept. The cards cannot be dealt until you are back, and the server will not wait for long."
    if snapshot.is_away:
        return "Your seat is kept, and a computer plays it. If every player is away, the server soon stops the game."
    if snapshot.rules.turn_seconds:
        return "Your seat is kept, but the clock runs on: after two missed turns, a computer plays until you are back."
    return "Your seat is kept. There is no clock, so the others will wait for you on your turn."
