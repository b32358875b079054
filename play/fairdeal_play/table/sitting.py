"""From sitting down at a table to getting up."""

import os
import sys

from fairdeal import Client, ServiceError, Untrusted
from fairdeal_play.lines import LineReader
from fairdeal_play.local.game import LocalGame
from fairdeal_play.table.cards import SYMBOLS
from fairdeal_play.table.link import Link
from fairdeal_play.table.parting import farewell, verdict
from fairdeal_play.table.piped import Transcript
from fairdeal_play.table.session import Session

LAST_MOVES = 5
"""The screen goes when the game ends, so its last moves are printed again."""


def sit(seat: Client | LocalGame, *, plain: bool, allow_http: bool = False) -> int:
    """Returns the command's exit status."""
    link = Link(seat)
    player, stopped = link.player, None
    try:
        link.open()
        if not (session := Session(link)).is_over:
            _run(session, plain=plain)
    except (KeyboardInterrupt, Untrusted) as error:
        stopped = error
    finally:
        link.close()
    failure = link.failure or stopped
    is_frozen = isinstance(failure, ServiceError) and failure.code == "frozen"
    print()
    if (player.finished or player.caught or is_frozen) and not isinstance(failure, OSError):
        return verdict(player, seat.evidence_path, is_local=link.is_local)
    if failure is None or isinstance(failure, KeyboardInterrupt):
        farewell(link.position(), player.game, is_local=link.is_local, allow_http=allow_http)
    else:
        print("The table had to close. What was saved is kept: see fairdeal games.")
    if failure:
        raise failure
    return 0


def _run(session: Session, *, plain: bool) -> None:
    if plain or not _can_redraw():
        Transcript(session, LineReader()).run()
    else:
        from fairdeal_play.table.terminal import Terminal

        Terminal(session).run()
        if session.link.player.finished:
            print("", *session.news[-LAST_MOVES:], sep="\n")


def _can_redraw() -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("TERM") == "dumb":
        return False
    return bool(SYMBOLS["S"].encode(sys.stdout.encoding, "ignore"))
