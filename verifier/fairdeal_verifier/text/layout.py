"""Lays text out for the terminal at hand. Nothing is read as markup, and no figure is cut off."""

from collections.abc import Iterable, Sequence
from io import StringIO

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from fairdeal.messages import Formatter

NARROWEST, WIDEST = 40, 100
"""Below the first, the terminal's own wrapping reads better than columns a letter wide."""
ROOMY = 70
"""The width from which a table has room for a column of words."""


class Page:
    """Collects a report. Strangers' text must have been made safe first."""

    def __init__(self, words: Formatter) -> None:
        self.words = words
        terminal = Console()
        self._console = Console(
            file=StringIO(),  # even while capturing, Rich writes to its file
            force_terminal=terminal.is_terminal and not terminal.legacy_windows,
            markup=False,
            emoji=False,
            highlight=False,
        )
        self._console.width = min(max(terminal.width, NARROWEST), WIDEST)
        self.is_narrow = self._console.width < ROOMY
        self._lines: list[str] = []

    def __str__(self) -> str:
        return "".join(f"{line.rstrip(' ')}\n" for line in self._lines)

    def gap(self) -> None:
        self._lines.append("")

    def heading(self, text: str) -> None:
        self.gap()
        self.say(text, "bold")

    def say(self, text: str | Text, style: str = "", *, indent: int = 0) -> None:
        self._add(Padding.indent(Text.assemble(text, style=style), indent))

    def cards(self, cards: Iterable[str]) -> str:
        return self.words.code(" ".join(cards)) or "none"

    def whole(self, text: str) -> None:
        """A line to be copied, and so never broken."""
        self._lines.append(text)

    def columns(self, rows: Iterable[Sequence[str | Text]], header: Sequence[str] = (), figures: int = 0) -> None:
        """Only the last column wraps. The first few, `figures` of them, line up on the right."""
        rows = list(rows)
        table = Table(box=None, show_header=bool(header), pad_edge=False)
        for column in range(count := len(rows[0])):
            table.add_column(
                header[column] if header else "",
                justify="right" if column < figures else "left",
                no_wrap=column < count - 1,
                overflow="fold",
            )
        for row in rows:
            table.add_row(*row)
        self._add(table)

    def _add(self, part: RenderableType) -> None:
        with self._console.capture() as capture:
            self._console.print(part)
        self._lines += capture.get().splitlines()
