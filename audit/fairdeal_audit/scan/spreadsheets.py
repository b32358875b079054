"""Reads an export's CSV files, as it wrote them or as a spreadsheet saved them again."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from fairdeal.core.shapes import HASH
from fairdeal.messages import quoted, safe
from fairdeal_audit.command import CommandError

SCIENTIFIC = r"[+-]?\d+(?:[.,]\d+E[+-]?|E[+-])\d+"
EXPORT_AGAIN = "export again, and have the spreadsheet import every column as text"

Row = tuple[list[str], bool]
"""The cells of the columns that were asked for, and whether the row reaches them all."""

_SEPARATORS = ",;\t|"
_UNDECODED = re.compile("[\udc80-\udcff]")


class LineError(Exception):
    """What is wrong with the line being read, and how to put it right."""


class _Lines(Iterator[str]):
    """A file's lines, counted, so that a message can name the one being read."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines, self.number = iter(lines), 0

    def __next__(self) -> str:
        line = next(self._lines)
        self.number += 1
        if found := _UNDECODED.search(line):
            raise LineError(f'the byte 0x{ord(found[0]) & 0xFF:02X} is not UTF-8: save the file as "CSV UTF-8"')
        return line.lstrip("\ufeff")  # exports that were joined into one file each bring their mark


@contextmanager
def spreadsheet_rows(path: Path | str, columns: Sequence[str]) -> Iterator[Iterator[Row]]:
    """Whatever is lost or ambiguous is a `CommandError` that names its line, as is the caller's own `LineError`."""
    name = safe(str(path))
    try:
        with Path(path).open(encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
            lines = _Lines(file)
            header = _header(lines, columns)
            if header is None:
                *others, last = columns
                named = f"columns {', '.join(others)} and {last}" if others else f"column {last}"
                raise CommandError(
                    f"{name} has no row that names the {named}: "
                    'put that row above the others, and save the file as "CSV UTF-8"'
                )
            yield _rows(lines, columns, *header)
    except OSError as error:
        raise CommandError(f"cannot read {name}: {error.strerror}") from None
    except csv.Error as error:
        raise CommandError(f"{name}, line {lines.number}: {safe(str(error))}: check the quotation marks") from None
    except LineError as error:
        raise CommandError(f"{name}, line {lines.number}: {error}") from None


def game_in(text: str) -> str:
    game = text.removeprefix("'").lower()
    if HASH.fits(game):
        return game
    if re.fullmatch(SCIENTIFIC, game, re.IGNORECASE):
        raise LineError(f"the game {quoted(text)} was turned into a number, and its id is lost: {EXPORT_AGAIN}")
    raise LineError(f"the game {quoted(text[:80])} is not an id of 64 hexadecimal digits: correct the row or delete it")


def _header(lines: Iterator[str], columns: Sequence[str]) -> tuple[list[str], str] | None:
    """The columns' names and their separator, from the first line that names them all. Titles come before it."""
    declared = ""
    for line in lines:
        if found := re.match(r'"?sep=([^\r\n"])', line, re.IGNORECASE):
            declared = found[1]
        for separator in chain(declared, _SEPARATORS):
            names = _names(next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
            if set(columns) <= set(names):
                if twice := [column for column in columns if names.count(column) > 1]:
                    raise LineError(f"two columns are named {twice[0]}: delete or rename the wrong one")
                return names, separator
    return None


def _names(row: list[str]) -> list[str]:
    return [name.strip().lower() for name in row]


def _rows(lines: Iterator[str], columns: Sequence[str], names: list[str], separator: str) -> Iterator[Row]:
    places = [names.index(column) for column in columns]
    for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
        cells = [text.strip() for text in row]
        wanted = [cells[place] if place < len(cells) else "" for place in places]
        if _names(wanted) == list(columns) or not any(wanted):
            continue
        if stray := [text for text in cells[len(names) :] if text]:
            raise LineError(
                f"{quoted(stray[0])} is in no column: put quotation marks around a cell that holds {quoted(separator)}"
            )
        yield wanted, len(cells) > max(places)
