"""Reads `accounts.csv`, which says who sat where, as an export wrote it or as a spreadsheet saved it again."""

import re
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from fairdeal.hand import SEATS
from fairdeal.messages import cell, quoted, safe
from fairdeal_audit.command import CommandError
from fairdeal_audit.scan.spreadsheets import EXPORT_AGAIN, SCIENTIFIC, LineError, game_in, spreadsheet_rows

Accounts = dict[str, tuple[str | None, ...]]
"""By game id, and then by seat. Each account's text is held once, to keep a game under 300 bytes."""

COLUMNS = ("game", "seat", "account")

_SEAT = re.compile(r"\+?0*(\d)(?:[.,]0*)?(?:[eE][+-]?0+)?")
_REWRITTEN = re.compile(
    rf"""{SCIENTIFIC}
    | [+-]?\d+[.,]\d+ | \d{{1,3}}(?:[.,'\s]\d{{3}})+(?:[.,]\d+)?  # a number with decimals or in groups
    | \d{{15}}0+  # a spreadsheet keeps 15 digits
    | (?:\d\d?[/.-]\d\d?[/.-]\d{{2,4}} | \d{{4}}[/-]\d\d?[/-]\d\d?)(?:[ T][\d:]+)?  # a date
    | \#+ | \#[A-Z/0]+[?!]? | Err:\d+  # a formula that failed
    | [?\s]+  # letters that the saved encoding did not have
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_PERHAPS_REWRITTEN = re.compile(
    r"""\d\d?[-. ]+[^\W\d]{3}.* | [^\W\d]{3,}\.?-\d\d(?:\d\d)?  # 01-Mar, 1 Jan 2026, Mar-01
    | .*\d:\d\d.* | TRUE | FALSE | [\d.,]+%
    """,
    re.VERBOSE,
)
"""How a spreadsheet saves a date, a time, a truth value or a share. Older exports wrote such accounts bare too."""


def read_accounts(path: Path | str) -> Accounts:
    """Whatever is lost or ambiguous is a `CommandError` that names its line."""
    accounts: Accounts = {}
    with spreadsheet_rows(path, COLUMNS) as rows:
        for (game, seat, account), is_whole in rows:
            place = game_in(game), _seat(seat)
            if not is_whole:
                raise LineError("the row ends before its account: complete the row or delete it")
            if account:
                _add(accounts, *place, _account(account))
    return accounts


def check_seats(path: Path | str, accounts: Accounts, tables: Iterable[tuple[str, int]]) -> None:
    """Hold the accounts to each game's number of seats. Seats counted from 1 would give a player another's cards."""
    for game, seats in tables:
        for seat, account in enumerate(accounts.get(game, ())):
            if account is not None and seat >= seats:
                raise CommandError(
                    f"{safe(str(path))} has {quoted(account)} in seat {seat} of game {game}, whose last seat is "
                    f"{seats - 1}: write the seats as the record numbers them, from 0"
                )


def _add(accounts: Accounts, game: str, seat: int, account: str) -> None:
    seats = list(accounts.get(game, [None for _ in SEATS]))
    seats += [None] * (seat + 1 - len(seats))
    earlier, seats[seat] = seats[seat], sys.intern(account)
    if earlier is not None and earlier != account:
        both = f"{quoted(account)} here and {quoted(earlier)} on an earlier line"
        raise LineError(f"seat {seat} of game {game} is {both}: delete the wrong row")
    accounts[game] = tuple(seats)


def _seat(text: str) -> int:
    found = _SEAT.fullmatch(text.removeprefix("'"))
    if not found:
        raise LineError(f"the seat {quoted(text[:80])} is not one of 0 to 9: write the seat as the record numbers it")
    return int(found[1])


def _account(text: str) -> str:
    """An export puts an apostrophe before an account like a number or a formula, so one without is suspect."""
    if re.search("[\r\n]", text):
        raise LineError(f"the account {quoted(text[:80])} runs over several lines: check the quotation marks")
    if _REWRITTEN.fullmatch(text):
        raise LineError(
            f"the account {quoted(text)} looks rewritten by a spreadsheet: {EXPORT_AGAIN}; "
            "or, if the account really is that, put an apostrophe before it"
        )
    if _PERHAPS_REWRITTEN.fullmatch(text) and text[0] != "'" and cell(text) != text:
        _warn_once(text)
    return text.removeprefix("'") or text


@cache
def _warn_once(account: str) -> None:
    print(
        f"fairdeal-audit: warning: the account {quoted(account)} is read as it stands, but may have been rewritten by "
        f"a spreadsheet, as MAR1 becomes 01-Mar: {EXPORT_AGAIN}; or, if it really is that, put an apostrophe before it",
        file=sys.stderr,
    )
