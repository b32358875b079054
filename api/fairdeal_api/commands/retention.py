"""The `export` and `erase` commands: writes records out as files, and deletes finished games from the store."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from fairdeal.core import Json
from fairdeal.files import write_atomically
from fairdeal.inputs.games import read_game
from fairdeal.messages import cell
from fairdeal_api.commands import locked
from fairdeal_api.commands.ledger import checked_ledger, ledger_for
from fairdeal_api.errors import CommandError, ProblemError
from fairdeal_api.settings import Settings
from fairdeal_api.store import LIVE, erasing, games, listing, opening, proving
from fairdeal_api.store.database import Database
from fairdeal_api.store.ledger import Ledger, is_on
from fairdeal_api.vault import Keyring

HEADER = ["game", "seat", "account"]
OPEN_TABLES_FILE = "open-tables.txt"
"""The ids of the exported games that lobbies opened, one to a line. A folder with none has no such file."""
ERASED_FILE = "erased.csv"

_STILL_HELD = "Backups, exports and players' own copies still hold"

AccountRows = dict[str, list[list[str]]]
"""The rows of `accounts.csv`, by game."""


def export(settings: Settings, folder: Path, filters: listing.Filters) -> None:
    """A folder may be exported to again: it keeps its other games, and any longer copy of one."""
    keys, path = Keyring(Path(settings.data)), folder / "accounts.csv"
    with closing(Database.of(settings)) as database:
        opening.require_store(database)
        folder.mkdir(parents=True, exist_ok=True)
        with locked(folder):
            rows, marks = _earlier_rows(path), folder / OPEN_TABLES_FILE
            marked = set(marks.read_text("utf-8-sig", errors="replace").split() if marks.exists() else ())
            try:
                _export_games(ledger_for(database, settings), keys, folder, filters, rows, marked)
            finally:  # the records that were written keep their accounts, whatever stopped the rest
                _write_rows(path, rows)
                if marked:
                    write_atomically(marks, "".join(f"{game}\n" for game in sorted(marked)).encode(), durable=False)
                if is_on(database):
                    _write_erased(folder / ERASED_FILE, erasing.erased_games(database, filters))


def _export_games(
    ledger: Ledger, keys: Keyring, folder: Path, filters: listing.Filters, rows: AccountRows, marked: set[str]
) -> None:
    """Each game's accounts replace its earlier rows, since they may have been changed or unlinked."""
    database, count, unsealed = ledger.database, 0, []
    for listed in _listed(database, filters):
        game = listed["game"]
        try:
            row = games.find(database, game)
            text = games.record_of(database, keys, row)
            _write_record(folder / f"{game}.json", text, proving.proofs(ledger, keys, game, row.state))
        except ProblemError as problem:
            if problem.code == "key_missing":
                unsealed.append(game)
            elif problem.code != "erased":
                raise
        else:
            rows[game] = [[game, seat, cell(account)] for seat, account in listed["accounts"].items()]
            if listed["open_table"]:
                marked.add(game)
            count += 1
    print(f"Records exported: {count}.")
    if unsealed:
        raise CommandError(f"{keys.folder} lacks the key to seal {len(unsealed)} more, such as game {unsealed[0]}")


def _listed(database: Database, filters: listing.Filters) -> Iterator[Json]:
    after: int | None = 0
    while after is not None:
        found, after = listing.page(database, filters, after=after, limit=500)
        yield from found


def _write_record(path: Path, text: str, proofs: dict[str, str]) -> None:
    """It replaces an earlier copy that has fewer events, or the same ones with other proofs."""
    earlier = path.read_bytes().decode("latin-1") if path.exists() else ""
    bare, proved = proving.without_proofs(earlier), proving.with_proofs(text, proofs)
    if len(bare) < len(text) or (bare == text and proofs and earlier != proved):
        write_atomically(path, proved.encode(), durable=False)  # an fsync for each game would be most of the time


def _write_erased(path: Path, erased: list[str]) -> None:
    earlier = path.read_text("utf-8-sig", errors="replace") if path.exists() else ""
    listed = sorted({*re.findall(r"\b[0-9a-f]{64}\b", earlier.lower()), *erased})  # a spreadsheet may have saved it
    write_atomically(path, "".join(f"{row}\r\n" for row in ("game", *listed)).encode(), durable=False)


def _earlier_rows(path: Path) -> AccountRows:
    if not path.exists():
        return {}
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            header, *rows = csv.reader(file)
    except (ValueError, csv.Error):
        header = []
    if header != HEADER:
        raise CommandError(f"{path} is not as an export left it, so it cannot be added to: choose another folder")
    by_game: AccountRows = {}
    for row in filter(None, rows):
        by_game.setdefault(row[0], []).append(row)
    return by_game


def _write_rows(path: Path, rows: AccountRows) -> None:
    table = io.StringIO()
    csv.writer(table).writerows([HEADER, *(row for of_game in rows.values() for row in of_game)])
    write_atomically(path, table.getvalue().encode("utf-8-sig"), durable=False)  # spreadsheets need the mark


def erase(settings: Settings, pasted: str) -> None:
    """Only the game's id and opening time remain, to say that it was erased."""
    game = read_game(pasted)
    with closing(Database.of(settings)) as database:
        opening.require_store(database)
        if not erasing.is_half_erased(database, game):
            row = games.find(database, game)
            if row.state in LIVE:
                raise CommandError("this game is not finished: let it end, or abort it, first")
            erasing.erase_game(checked_ledger(database, settings), row.id)
        _clear_files(database)
        erasing.finish_erasing(database, game)
    print(f"Erased. {_STILL_HELD} it.")


def erase_before(settings: Settings, before: int, *, confirmed: bool) -> None:
    """Erase every game that closed before a time. Unless that is `confirmed`, only say how many it would be."""
    with closing(Database.of(settings)) as database:
        opening.require_store(database)
        if before > games.now(database):
            raise CommandError("--before is in the future, so it would take every finished game. Nothing was erased")
        if not confirmed:
            closed, held = erasing.count_closed(database, before)
            moment = datetime.fromtimestamp(max(before, 0) / 1000, UTC)
            raise CommandError(
                f"{closed} of the store's {held} games closed before {moment:%Y-%m-%d %H:%M:%S} UTC. "
                "Nothing was erased: add --yes to erase them for good"
            )
        count = erasing.erase_closed(checked_ledger(database, settings), before)
        _clear_files(database)
    print(f"Games erased: {count}. {_STILL_HELD} them.")


def _clear_files(database: Database) -> None:
    if not erasing.clear_files(database):
        raise CommandError(
            "not yet erased from the store's files, though no longer served: another program, such as a backup, "
            "is using them. When it has ended, run the same command again"
        )
