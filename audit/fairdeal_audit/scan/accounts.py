"""Reads `accounts.csv`, which says who sat where, as an export wrote it or as a spreadsheet saved it again."""

import csv
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from fairdeal.core.shapes import HASH
from fairdeal.hand import SEATS
from fairdeal.messages import quoted, safe
from fairdeal_audit.command import CommandError

Accounts = dict[str, tuple[str | None, ...]]
"""By game id, and then by seat. Each account's text is held once, to keep a game under 300 bytes."""

COLUMNS = ("game", "seat", "account")

_SEPARATORS = ",;\t|"
_SEAT = re.compile(r"\+?0*(\d)(?:[.,]0*)?(?:[eE][+-]?0+)?")
_UNDECODED = re.compile("[\udc80-\udcff]")
_SCIENTIFIC = r"[+-]?\d+(?:[.,]\d+E[+-]?|E[+-])\d+"
_REWRITTEN = re.compile(
    rf"""{_SCIENTIFIC}
    | [+-]?\d+[.,]\d+ | \d{{1,3}}(?:[.,'\s]\d{{3}})+(?:[.,]\d+)?  # a number with decimals or in groups
    | \d{{15}}0+  # a spreadsheet keeps 15 digits
    | (?:\d\d?[/.-]\d\d?[/.-]\d{{2,4}} | \d{{4}}[/-]\d\d?[/-]\d\d?)(?:[ T][\d:]+)?  # a date
    | \#+ | \#[A-Z/0]+[?!]? | Err:\d+  # a formula that failed
    | [?\s]+  # letters that the saved encoding did not have
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_EXPORT_AGAIN = "export again, and have the spreadsheet import every column as text"


class _LineError(Exception):
    """What is wrong with the line being read, and how to put it right."""


class _Lines(Iterator[str]):
    """A file's lines, counted, so that a message can name the one being read."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines, self.number = iter(lines), 0

    def __next__(self) -> str:
        line = next(self._lines)
        self.number += 1
        if found := _UNDECODED.search(line):
            raise _LineError(f'the byte 0x{ord(found[0]) & 0xFF:02X} is not UTF-8: save the file as "CSV UTF-8"')
        return line.lstrip("\ufeff")  # exports that were joined into one file each bring their mark


def read_accounts(path: Path | str) -> Accounts:
    """Whatever is lost or ambiguous is a `CommandError` that names its line."""
    name = safe(str(path))
    try:
        with Path(path).open(encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
            lines = _Lines(file)
            header = _header(lines)
            if header is None:
                raise CommandError(
                    f"{name} has no row that names the columns game, seat and account: "
                    'put that row above the others, and save the file as "CSV UTF-8"'
                )
            return _accounts(lines, *header)
    except OSError as error:
        raise CommandError(f"cannot read {name}: {error.strerror}") from None
    except csv.Error as error:
        raise CommandError(f"{name}, line {lines.number}: {safe(str(error))}: check the quotation marks") from None
    except _LineError as error:
        raise CommandError(f"{name}, line {lines.number}: {error}") from None


def check_seats(path: Path | str, accounts: Accounts, tables: Iterable[tuple[str, int]]) -> None:
    """Hold the accounts to each game's number of seats. Seats counted from 1 would give a player another's cards."""
    for game, seats in tables:
        for seat, account in enumerate(accounts.get(game, ())):
            if account is not None and seat >= seats:
                raise CommandError(
                    f"{safe(str(path))} has {quoted(account)} in seat {seat} of game {game}, whose last seat is "
                    f"{seats - 1}: write the seats as the record numbers them, from 0"
                )


def _header(lines: Iterator[str]) -> tuple[list[str], str] | None:
    """The columns' names and their separator, from the first line that names all three. Titles come before it."""
    declared = ""
    for line in lines:
        if found := re.match(r'"?sep=([^\r\n"])', line, re.IGNORECASE):
            declared = found[1]
        for separator in chain(declared, _SEPARATORS):
            names = _names(next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
            if set(COLUMNS) <= set(names):
                if twice := [column for column in COLUMNS if names.count(column) > 1]:
                    raise _LineError(f"two columns are named {twice[0]}: delete or rename the wrong one")
                return names, separator
    return None


def _names(row: list[str]) -> list[str]:
    return [name.strip().lower() for name in row]


def _accounts(lines: Iterator[str], names: list[str], separator: str) -> Accounts:
    accounts: Accounts = {}
    places = [names.index(column) for column in COLUMNS]
    for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
        cells = [text.strip() for text in row]
        game, seat, account = (cells[place] if place < len(cells) else "" for place in places)
        is_header = tuple(_names([game, seat, account])) == COLUMNS
        if is_header or not (game or seat or account):
            continue
        if stray := [text for text in cells[len(names) :] if text]:
            raise _LineError(
                f"{quoted(stray[0])} is in no column: put quotation marks around a cell that holds {quoted(separator)}"
            )
        place = _game(game), _seat(seat)
        if len(cells) <= max(places):
            raise _LineError("the row ends before its account: complete the row or delete it")
        if account:
            _add(accounts, *place, _account(account))
    return accounts


def _add(accounts: Accounts, game: str, seat: int, account: str) -> None:
    seats = list(accounts.get(game, [None for _ in SEATS]))
    seats += [None] * (seat + 1 - len(seats))
    earlier, seats[seat] = seats[seat], sys.intern(account)
    if earlier is not None and earlier != account:
        both = f"{quoted(account)} here and {quoted(earlier)} on an earlier line"
        raise _LineError(f"seat {seat} of game {game} is {both}: delete the wrong row")
    accounts[game] = tuple(seats)


def _game(text: str) -> str:
    game = text.removeprefix("'").lower()
    if HASH.fits(game):
        return game
    if re.fullmatch(_SCIENTIFIC, game, re.IGNORECASE):
        raise _LineError(f"the game {quoted(text)} was turned into a number, and its id is lost: {_EXPORT_AGAIN}")
    raise _LineError(
        f"the game {quoted(text[:80])} is not an id of 64 hexadecimal digits: correct the row or delete it"
    )


def _seat(text: str) -> int:
    found = _SEAT.fullmatch(text.removeprefix("'"))
    if not found:
        raise _LineError(f"the seat {quoted(text[:80])} is not one of 0 to 9: write the seat as the record numbers it")
    return int(found[1])


def _account(text: str) -> str:
    """An export puts an apostrophe before an account like a number or a formula, so one without is suspect."""
    if re.search("[\r\n]", text):
        raise _LineError(f"the account {quoted(text[:80])} runs over several lines: check the quotation marks")
    if _REWRITTEN.fullmatch(text):
        raise _LineError(
            f"the account {quoted(text)} looks rewritten by a spreadsheet: {_EXPORT_AGAIN}; "
            "or, if the account really is that, put an apostrophe before it"
        )
    return text.removeprefix("'") or text
