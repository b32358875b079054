"""Prints the table as a plain transcript, for pipes, screen readers and terminals that cannot redraw."""

import os
import sys
import threading
import time
from contextlib import suppress
from queue import Empty, Queue

from fairdeal_play.table import screen
from fairdeal_play.table.commands import MOVES, Mistake, read_command
from fairdeal_play.table.narration import Line
from fairdeal_play.table.session import Session

WIDTH = 80
TICK_SECONDS = 0.02
LONGEST_LINE = 4096


class Transcript:
    """A move from a pipe waits for the player's turn, so a script need not know when that comes."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._printed = max(len(session.history) - 4, 0)
        self._table: list[Line] = []
        self._reply: list[Line] = []

    def run(self) -> None:
        session = self._session
        lines: Queue[str | None] = Queue(maxsize=1)
        threading.Thread(target=_read_lines, args=(lines,), daemon=True).start()
        self._show()
        while not session.is_over:
            try:
                line = lines.get(timeout=TICK_SECONDS)
            except Empty:
                self._catch_up()
                continue
            if line is None:
                return
            self._catch_up()
            while _is_move(line) and self._is_waiting() and not sys.stdin.isatty():
                time.sleep(TICK_SECONDS)
                self._catch_up()
            if not session.is_over:
                session.enter(line)
                self._reply = []
                if not session.page_turns:
                    for part in screen.flowed(map(Line, session.page), WIDTH):
                        print(part.text)
                if not line.strip():
                    self._table = []
                self._show()

    def _is_waiting(self) -> bool:
        session, snapshot = self._session, self._session.snapshot
        return not (session.is_over or snapshot.is_my_turn or snapshot.is_away)

    def _catch_up(self) -> None:
        self._session.refresh()
        self._show()

    def _show(self) -> None:
        """Print whatever has changed."""
        session = self._session
        for line in session.history[self._printed :]:
            print(line.text)
        self._printed = len(session.history)
        if session.is_over:
            return
        table = [*screen.seats(session, WIDTH), *screen.melds(session, WIDTH), *screen.hand(session, WIDTH)]
        reply = [*screen.reply(session, WIDTH), *screen.guide(session, WIDTH)]
        lines = [Line(""), screen.heading(session, WIDTH), *table] if table != self._table else []
        if lines or reply != self._reply:
            lines += reply
        for line in lines:
            print(line.text.rstrip())
        self._table, self._reply = table, reply


def _is_move(line: str) -> bool:
    try:
        return read_command(line).verb in MOVES
    except Mistake:
        return False


def _read_lines(lines: Queue[str | None]) -> None:
    """Ends with None. It reads the descriptor, since a thread waiting inside `sys.stdin` stops Python from exiting."""
    rest = b""
    with suppress(OSError):
        while sys.stdin and (chunk := os.read(sys.stdin.fileno(), LONGEST_LINE)):
            *whole, rest = (rest[:LONGEST_LINE] + chunk).split(b"\n")
            for line in whole:
                lines.put(line.decode(sys.stdin.encoding, "replace"))
    if rest:
        lines.put(rest.decode(sys.stdin.encoding, "replace"))
    lines.put(None)
