"""The table as a plain transcript, for pipes, screen readers and terminals that cannot redraw."""

import sys
import time

from fairdeal_play.errors import Mistake
from fairdeal_play.lines import LineReader
from fairdeal_play.table import screen
from fairdeal_play.table.commands import MOVES, read_command
from fairdeal_play.table.session import Session

WIDTH = 80
TICK_SECONDS = 0.02


class Transcript:
    """A move from a pipe waits for the player's turn, so a script need not know when that comes."""

    def __init__(self, session: Session, lines: LineReader) -> None:
        self._session, self._lines = session, lines
        self._told = max(len(session.news) - 4, 0)
        self._table: list[screen.Line] = []
        self._reply: list[screen.Line] = []

    def run(self) -> None:
        session = self._session
        self._show()
        while not session.is_over:
            try:
                line = self._lines.read(TICK_SECONDS)
            except EOFError:
                return
            self._catch_up()
            if line is None:
                continue
            while _is_move(line) and self._is_waiting() and not sys.stdin.isatty():
                time.sleep(TICK_SECONDS)
                self._catch_up()
            if not session.is_over:
                session.enter(line)
                self._reply = []
                if session.page:
                    print(*session.page, sep="\n")
                if not line.strip():
                    self._table = []
                self._show()

    def _is_waiting(self) -> bool:
        session, position = self._session, self._session.position
        return not (session.is_over or position.is_my_turn or position.is_away)

    def _catch_up(self) -> None:
        self._session.refresh()
        self._show()

    def _show(self) -> None:
        """Print whatever has changed."""
        session = self._session
        for text in session.news[self._told :]:
            print(text)
        self._told = len(session.news)
        if session.is_over:
            return
        table = [*screen.seats(session), *screen.melds(session, WIDTH), *screen.hand(session, WIDTH)]
        reply = [*screen.reply(session, WIDTH), *screen.guide(session, WIDTH)]
        lines = [screen.Line(""), screen.heading(session, WIDTH), *table] if table != self._table else []
        for line in [*lines, *(reply if lines or reply != self._reply else [])]:
            print(line.text.rstrip())
        self._table, self._reply = table, reply


def _is_move(line: str) -> bool:
    try:
        return read_command(line).verb in MOVES
    except Mistake:
        return False
