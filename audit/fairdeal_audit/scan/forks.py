"""A scan's second step: sorts each game's copies into histories, and finds the violations and forks among them."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from fairdeal import Finding, verify
from fairdeal.core import Json, chain_hashes, read_json
from fairdeal.inputs.files import Unavailable
from fairdeal.messages import quoted
from fairdeal.verification import FORK_FORMAT
from fairdeal_audit.command import CommandError, write_report
from fairdeal_audit.fork_file import fork_file
from fairdeal_audit.progress import progress
from fairdeal_audit.scan.sources import file_name, read_file
from fairdeal_audit.scan.verifying import short_finding
from fairdeal_audit.scan.workers import Failure, Workers


class Copy(NamedTuple):
    """Enough of an authentic record to place it, and where to read it again. `id` is its row in `results`."""

    id: int
    length: int
    head: str
    is_closed: bool
    has_receipts: bool
    file: str
    digest: bytes

    def read(self) -> bytes:
        with suppress(Unavailable):
            if sha256(data := read_file(self.file)).digest() == self.digest:
                return data
        raise CommandError(f"{quoted(self.file)} changed during the scan. Run the same command to go on")

    def record(self) -> Json:
        """Of a fork file, the events that both sides share, which have no seal."""
        document: Json = read_json(self.read())
        if document["format"] == FORK_FORMAT:
            return {"events": document["records"][0]["events"][: self.length]}
        return document


@dataclass
class History:
    """The first of `copies` is the longest, and the others are prefixes of it."""

    copies: list[Copy]
    conflicts: list[tuple[Copy, Finding]] = field(default_factory=list)
    """Earlier copies whose receipts the longest contradicts."""
    forks_at: int | None = None
    """The first event at which this is not the game's first history."""


def _histories(copies: list[Copy]) -> list[History]:
    """What a worker does with one game: its histories, longest first. Copies with one head are not read again."""
    ordered = sorted(copies, key=lambda copy: (-copy.length, copy.head, copy.id))
    if len({copy.head for copy in ordered}) == 1:
        return [History(ordered)]
    found: list[tuple[History, list[str]]] = []
    for copy in ordered:
        history = next((history for history, hashes in found if _is_prefix(copy, hashes)), None)
        if history:
            history.copies.append(copy)
        else:
            hashes = chain_hashes(copy.record()["events"])
            found.append((History([copy], forks_at=_first_difference(found[0][1], hashes) if found else None), hashes))
    for history, _ in found:
        history.conflicts = _conflicts(history.copies)
    return [history for history, _ in found]


def _is_prefix(copy: Copy, hashes: list[str]) -> bool:
    """Nothing follows the end of a game, so a closed copy is the prefix of no longer one."""
    if copy.is_closed and len(hashes) > copy.length:
        return False
    return hashes[copy.length - 1] == copy.head


def _first_difference(longer: list[str], shorter: list[str]) -> int:
    return next((n for n, head in enumerate(shorter) if head != longer[n]), len(shorter))


def _conflicts(copies: list[Copy]) -> list[tuple[Copy, Finding]]:
    """A longer copy has events and seeds that receipts could not be held against in their own."""
    earlier = [copy for copy in copies if copy.has_receipts and copy.length < copies[0].length]
    checked = [(copy, verify(copies[0].read(), receipts=copy.read()).findings[0]) for copy in earlier]
    return [(copy, finding) for copy, finding in checked if finding.code == "receipt_conflict"]


def compare_copies(db: sqlite3.Connection, workers: Workers, forks: Path | None = None) -> list[Json]:
    """Fill the table `histories`, and return the violations and forks. Fork files go in the folder `forks`."""
    db.executescript("""
        CREATE TEMP TABLE contested AS SELECT copies.game FROM copies JOIN results USING (id)
            GROUP BY copies.game HAVING count(*) > 1 OR max(verdict = 'violation');
        INSERT INTO histories SELECT id, verdict, 1 FROM copies JOIN results USING (id)
            WHERE copies.game NOT IN contested;
    """)
    jobs = ((game, (_copies(db, game),)) for (game,) in db.execute("SELECT game FROM contested"))
    findings: list[Json] = []
    with progress("Comparing copies", db.execute("SELECT count(*) FROM contested").fetchone()[0]) as step:
        for game, found in workers.run(_histories, jobs):
            if isinstance(found, Failure):
                raise CommandError(f"the copies of game {game} were not compared: {found.why}")
            findings += _save_histories(db, game, found)
            if forks and len(found) > 1:
                findings[-1] |= _write_fork(forks / f"{game}.fork.json", found)
            step(1)
    return findings


def _write_fork(path: Path, histories: list[History]) -> Json:
    """What a fork's finding gains. A history that only goes on past another's end is a violation by itself."""
    records = [record for history in histories if "seal" in (record := history.copies[0].record())]
    for pair in combinations(records, 2):
        hashes = [chain_hashes(record["events"]) for record in pair]
        if _first_difference(*hashes) < len(hashes[1]):
            write_report(path, fork_file(pair).decode())
            return {"proof": str(path)}
    return {}


def _copies(db: sqlite3.Connection, game: str) -> list[Copy]:
    rows = db.execute(
        """SELECT id, length, head, is_closed, has_receipts, min(name), digest
        FROM copies JOIN results USING (id) JOIN files USING (digest) WHERE copies.game = ? GROUP BY id""",
        [game],
    )
    return [Copy._make([*row[:5], os.fsdecode(row[5]), row[6]]) for row in rows]


def _save_histories(db: sqlite3.Connection, game: str, histories: list[History]) -> Iterator[Json]:
    """A history has the verdict of its longest copy, unless any of its copies proves a violation."""
    faults: dict[str, set[str]] = {}
    for history in histories:
        longest, proved = history.copies[0], list(_faults(db, history))
        verdict, operator = db.execute("SELECT verdict, operator FROM results WHERE id = ?", [longest.id]).fetchone()
        is_sound = not proved and len(histories) == 1
        db.execute("INSERT INTO histories VALUES (?, ?, ?)", [longest.id, "violation" if proved else verdict, is_sound])
        for fault, copies in proved:
            faults.setdefault(json.dumps(fault), set()).update(name for copy in copies for name in _files(db, copy))
    about = {"games": [game], "operators": [operator]}
    for text, files in faults.items():
        fault = json.loads(text)
        yield {"code": "violation", **about, "files": sorted(files), "fault": fault, "message": fault["message"]}
    if len(histories) > 1:
        event = min(history.forks_at or 0 for history in histories[1:])
        message = f"The operator sealed {len(histories)} histories of one game, which part at event {event}."
        sides = sorted(_files(db, history.copies[0])[0] for history in histories)
        yield {"code": "fork", **about, "files": sides, "event": event, "message": message}


def _faults(db: sqlite3.Connection, history: History) -> Iterator[tuple[Json, list[Copy]]]:
    """Each fault, with the copies that it takes to show it."""
    for copy in history.copies:
        verdict, findings = db.execute("SELECT verdict, findings FROM results WHERE id = ?", [copy.id]).fetchone()
        if verdict == "violation":
            yield json.loads(findings)[0], [copy]
    for copy, conflict in history.conflicts:
        yield short_finding(conflict), [copy, history.copies[0]]


def _files(db: sqlite3.Connection, copy: Copy) -> list[str]:
    rows = db.execute("SELECT name FROM results JOIN files USING (digest) WHERE id = ? ORDER BY name", [copy.id])
    return [file_name(name) for (name,) in rows]
