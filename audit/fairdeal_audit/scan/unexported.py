"""Finds the games that an export lacks, though its accounts list them or a player holds a copy."""

import os
import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from fairdeal.core import Json
from fairdeal.messages import quoted
from fairdeal_audit.reports import counted
from fairdeal_audit.scan.accounts import Accounts
from fairdeal_audit.scan.sources import ACCOUNTS_FILE, file_name

_MOST_NAMED = 3


def listed_without_record(db: sqlite3.Connection, accounts: Mapping[Path | str, Accounts]) -> Iterator[Json]:
    """A warning for each file of accounts that has such games."""
    for path, listed in accounts.items():
        games = [game for game in listed if not db.execute("SELECT 1 FROM copies WHERE game = ?", [game]).fetchone()]
        if games:
            seats = Counter(account for game in games for account in set(listed[game]) if account is not None)
            most = seats.most_common(_MOST_NAMED)
            message = (
                f"No record was found for {len(games):,} of the {counted(len(listed), 'game')} that "
                f"{quoted(str(path))} lists. The accounts with most of those are "
                f"{', '.join(f'{quoted(account)} ({count:,})' for account, count in most)}. "
                "Games may have been left out to hide how they went."
            )
            about = {"games": games, "files": [str(path)], "operators": [], "players": [account for account, _ in most]}
            yield {"code": "listed_not_exported", **about, "message": message}


def held_only_by_players(db: sqlite3.Connection, folders: Sequence[Path], *, key_named: bool) -> Iterator[Json]:
    """At most one warning. The export is the files with no receipts, in the folders that have accounts if any has."""
    lists = filter(os.path.isfile, (folder / ACCOUNTS_FILE for folder in folders))
    exports = tuple(os.path.realpath(path.parent) + os.sep for path in lists)
    rows = db.execute(
        """SELECT copies.game, operator, has_receipts, name FROM copies JOIN results USING (id)
        JOIN files USING (digest) ORDER BY copies.game"""
    )
    held, has_export = [], bool(exports)
    for _, group in groupby(rows, key=lambda row: row[0]):
        copies = list(group)
        if any(not has_receipts and _is_in(name, exports) for *_, has_receipts, name in copies):
            has_export = True
        else:
            held.append(min(copies))
    if held and has_export:
        signer = "The operator signed them" if key_named else "Name the operator's --key to check that it signed them"
        message = (
            f"The export lacks {counted(len(held), 'game')} that players' files show, or files outside any folder with "
            f"an {ACCOUNTS_FILE}. {signer}. "
            "Games may have been left out, or the export may be of another time."
        )
        games, operators, _, files = zip(*held, strict=True)
        about = {"games": list(games), "files": list(map(file_name, files)), "operators": sorted(set(operators))}
        yield {"code": "held_not_exported", **about, "message": message}


def _is_in(name: bytes, exports: tuple[str, ...]) -> bool:
    return not exports or (os.path.realpath(Path(os.fsdecode(name)).parent) + os.sep).startswith(exports)
