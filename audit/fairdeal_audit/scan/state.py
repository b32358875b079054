"""The SQLite file that holds a scan's results, so that memory stays flat and an interrupted scan can go on."""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from fairdeal.messages import quoted, safe
from fairdeal_audit.command import CommandError


class Summary(NamedTuple):
    """All that a scan keeps of a file, as the columns of one row. Only an authentic record has a `game`."""

    verdict: str
    findings: str
    """JSON, as are `names`, `facts` and `setup`. After the findings comes the note `rule_broken`, if there is one."""
    game: str | None = None
    operator: str | None = None
    signer: bytes | None = None
    opened: int = 0
    length: int = 0
    head: str = ""
    is_closed: bool = False
    has_receipts: bool = False
    names: str = "[]"
    facts: str | None = None
    kind: str = "hand"
    setup: str | None = None
    """A deal's title, deck, hand and seats, if its event 0 is sound."""


_FIRST_COLUMNS = Summary._fields[: Summary._fields.index("kind")]
_RESULTS = f"""
    CREATE TABLE IF NOT EXISTS results (id INTEGER PRIMARY KEY, digest BLOB UNIQUE, {", ".join(_FIRST_COLUMNS)});
    CREATE TABLE IF NOT EXISTS marks (result INTEGER, kind, value, place);
"""
"""What outlasts a run: one row for each content that was examined, by its hash. This text is in the file's name."""

_FOR_LEDGER = "CREATE TABLE IF NOT EXISTS ledger_entries (result INTEGER PRIMARY KEY, entries);"
"""Only a scan with --ledger keeps these, in a file of another name."""

_UPGRADES = (
    # Version 0 did not look for a broken rule in a round still in play, so its unfinished games are verified again.
    """
    DELETE FROM results WHERE verdict = 'unconfirmed' AND NOT is_closed;
    DELETE FROM marks WHERE result NOT IN (SELECT id FROM results);
    """,
    # Version 1 could not read a deal.
    """
    DELETE FROM results WHERE verdict = 'unreadable';
    ALTER TABLE results ADD COLUMN kind DEFAULT 'hand';
    ALTER TABLE results ADD COLUMN setup;
    """,
    # Version 2 kept fewer facts of a game of Hand.
    """
    DELETE FROM results WHERE kind = 'hand' AND NOT instr(facts, '"sides":');
    DELETE FROM marks WHERE result NOT IN (SELECT id FROM results);
    """,
)

_SMALL_CACHES = "PRAGMA cache_size = -500; PRAGMA temp.cache_size = -500;"
"""In kilobytes. The system keeps the pages too, outside a scan's own memory."""

_THIS_RUN = """
    CREATE TEMP TABLE files (name BLOB PRIMARY KEY, accounts, digest BLOB, verdict, findings) WITHOUT ROWID;
    CREATE TEMP TABLE histories (result INTEGER PRIMARY KEY, verdict, is_sound);
"""
"""A file has a `digest`, or else its own `verdict` and `findings`. A history is known by its longest copy."""


@contextmanager
def scan_state(
    sources: Sequence[str], keys: Sequence[str], folder: str | None, *, fresh: bool, for_ledger: bool, notes: list[str]
) -> Iterator[sqlite3.Connection]:
    """The state of this scan with these keys. It is removed unless an exception cuts the scan short."""
    home = Path(os.path.realpath(folder or user_cache_path("fairdeal") / "scans"))
    tables = _RESULTS + _FOR_LEDGER if for_ledger else _RESULTS
    name = sha256(json.dumps([version("fairdeal"), tables, sorted(set(keys)), sources]).encode()).hexdigest()
    path: Path | None = None
    try:
        if any(home.is_relative_to(source) for source in sources):
            raise OSError(0, "it is inside a scanned folder, whose author could plant results there")
        path = home / f"{name[:32]}.sqlite"
        db = _open(path, fresh)
    except (OSError, sqlite3.Error) as error:
        why = f"a scan's state cannot be kept in {quoted(str(home))}: {safe(getattr(error, 'strerror', str(error)))}"
        if folder:
            raise CommandError(f"{why}. Name another folder with --state") from None
        notes.append(f"This scan could not have been resumed, because {why}.")
        path, db = None, sqlite3.connect("")
    try:
        with closing(db):
            db.executescript(_SMALL_CACHES + tables + _THIS_RUN)
            for done in range(db.execute("PRAGMA user_version").fetchone()[0], len(_UPGRADES)):
                db.executescript(f"BEGIN; {_UPGRADES[done]} PRAGMA user_version = {done + 1}; COMMIT;")
            yield db
    except sqlite3.Error as error:
        raise CommandError(f"the scan's state failed: {safe(str(error))}. Free some space, or try --fresh") from None
    if path:
        with suppress(OSError):
            path.unlink()


def _open(path: Path, fresh: bool) -> sqlite3.Connection:
    """Locked against another scan. A damaged file is started again."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    db = sqlite3.connect(path, timeout=0)
    try:
        db.executescript("PRAGMA locking_mode=EXCLUSIVE; PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL")
        db.executescript("BEGIN EXCLUSIVE; COMMIT")
        if not fresh and db.execute("PRAGMA quick_check(1)").fetchone() == ("ok",):
            return db
    except sqlite3.Error as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            db.close()
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise OSError(0, "the same scan is running already") from None
            raise
    db.close()
    for suffix in ("-wal", ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
    return _open(path, fresh=False)
