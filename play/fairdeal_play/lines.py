"""Standard input, a line at a time, without having to wait for one."""

import os
import sys
import threading
from queue import Empty, Queue

LONGEST_LINE = 4096


class LineReader:
    """It reads the descriptor itself: a thread that waits inside `sys.stdin` would stop Python from exiting."""

    def __init__(self) -> None:
        self._lines: Queue[bytes | None] = Queue(maxsize=1)
        threading.Thread(target=self._pump, daemon=True).start()

    def read(self, seconds: float) -> str | None:
        """The next line, or None if none comes in time. At the end of input, raises `EOFError`."""
        try:
            line = self._lines.get(timeout=seconds)
        except Empty:
            return None
        if line is None:
            raise EOFError
        return line.decode(sys.stdin.encoding, "replace")

    def _pump(self) -> None:
        rest = b""
        while chunk := _read():
            *lines, rest = (rest[:LONGEST_LINE] + chunk).split(b"\n")
            for line in lines:
                self._lines.put(line)
        if rest:
            self._lines.put(rest)
        self._lines.put(None)


def _read() -> bytes:
    try:
        return os.read(sys.stdin.fileno(), LONGEST_LINE) if sys.stdin else b""
    except OSError:
        return b""
