"""A scan's first step: every file gets a result, from a worker or from an interrupted run."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterator
from hashlib import sha256
from itertools import tee
from time import monotonic

from fairdeal import DealReport, Finding, Report
from fairdeal.core import Json
from fairdeal.inputs.files import Unavailable
from fairdeal.ledger import Listing, entries_of, lock_position
from fairdeal.messages import Formatter
from fairdeal.verification import HandExamination, examine_either
from fairdeal_audit.progress import progress
from fairdeal_audit.reports import broken_rule
from fairdeal_audit.scan.deals import deal_facts, deal_setup, without_notes
from fairdeal_audit.scan.facts import game_facts
from fairdeal_audit.scan.reuse import Mark, marks
from fairdeal_audit.scan.sources import Folders, Server
from fairdeal_audit.scan.state import Summary
from fairdeal_audit.scan.workers import Failure, Job, Workers

_SAVE_SECONDS = 0.25
_KEEP_RESULT = f"INSERT OR IGNORE INTO results VALUES (NULL, ?{', ?' * len(Summary._fields)})"


def short_finding(finding: Finding) -> Json:
    return {"code": finding.code, "event": finding.event, "message": finding.message}


def summarise(data: bytes, keys: list[str], for_ledger: bool = False) -> tuple[Summary, set[Mark], str | None]:
    """What a worker does with one file. The last part is only `for_ledger`."""
    report, case = examine_either(data, keys)
    has_notes = "seen" in case.record.document if case else any(found.facts.get("file") for found in report.findings)
    if isinstance(report, DealReport) and has_notes:
        report, case = examine_either(without_notes(data), keys)
    found = [short_finding(finding) for finding in report.findings]
    if fault := broken_rule(report):
        message = Formatter(key_named=bool(keys)).note("rule_broken", fault)
        found.append({"code": "rule_broken", "event": fault["event"], "message": message})
    findings = json.dumps(found)
    if case is None or report.verdict == "tampered":
        return Summary(report.verdict, findings), set(), None
    events, log = case.record.events, case.log
    if case.fault and case.fault.code == "fork":  # a fork file counts as a copy of the events that both sides share
        events = events[: case.fault.event]
    summary = Summary(
        report.verdict,
        findings,
        game=case.game,
        operator=case.record.operator,
        signer=case.record.key,
        opened=events[0]["at"] if log.length else 0,
        length=len(events),
        head=case.hashes[len(events) - 1],
        is_closed=events[-1].get("type") in ("end", "abort"),
    )
    if isinstance(case, HandExamination):
        assert isinstance(report, Report)
        facts = None if case.fault else game_facts(events, log.seeds, log.entropy)
        names = json.dumps([seat.name for seat in report.seats])
        summary = summary._replace(has_receipts=bool(case.receipts), names=names, facts=_packed(facts))
    else:
        assert isinstance(report, DealReport)
        facts = None if case.fault else deal_facts(report, case.log)
        summary = summary._replace(kind="deal", setup=_packed(deal_setup(report)), facts=_packed(facts))
    return summary, marks(events, log), _ledger_entries(events[: log.length], case.listing) if for_ledger else None


def _ledger_entries(events: list[Json], listing: Listing | None) -> str:
    """As JSON: the entries that these well-formed events should have, the tree that their proofs are against, and
    which events are the lock and the closing.
    """
    if not events:
        return json.dumps([None] * 5)
    tree = listing and [*listing.checkpoint[:2], listing.checkpoint.root.hex()]
    entries, closing = entries_of(events), len(events) - 1 if events[-1]["type"] in ("end", "abort") else None
    return json.dumps([entries.get("locked"), entries.get("closed"), tree, lock_position(events), closing])


def _packed(value: Json | None) -> str | None:
    return None if value is None else json.dumps(value, separators=(",", ":"))


class FileVerifier:
    """Lists the source into the table `files`. `verify_all` then fills in the rest."""

    def __init__(self, db: sqlite3.Connection, source: Folders | Server, *, for_ledger: bool) -> None:
        self._db, self._source, self._for_ledger = db, source, for_ledger
        listed = ((os.fsencode(name), json.dumps(accounts)) for name, accounts in source.entries())
        db.executemany("INSERT OR IGNORE INTO files (name, accounts) VALUES (?, ?)", listed)
        self.files: int = db.execute("SELECT count(*) FROM files").fetchone()[0]
        self.resumed = 0
        self._last_resumed_id: int = db.execute("SELECT coalesce(max(id), 0) FROM results").fetchone()[0]

    def verify_all(self, workers: Workers, keys: list[str]) -> None:
        save_at = 0.0
        with progress("Verifying", self.files) as step:
            for (name, digest), outcome in workers.run(summarise, self._jobs(keys, step)):
                if isinstance(outcome, Failure):
                    self._reject(name, "unreadable", "not_examined", f"This file was not checked: {outcome.why}.")
                else:
                    self._keep(digest, *outcome)
                step(1)
                if monotonic() > save_at:
                    self._db.commit()
                    save_at = monotonic() + _SAVE_SECONDS
        if isinstance(self._source, Server):
            self._reject_other_games()
        self._db.executescript("""
            CREATE INDEX files_by_digest ON files (digest);
            CREATE TEMP TABLE copies AS SELECT id, game FROM results
                WHERE game NOT NULL AND EXISTS (SELECT 1 FROM files WHERE files.digest = results.digest);
            CREATE INDEX copies_by_game ON copies (game);
            CREATE INDEX copies_by_id ON copies (id);
        """)  # `copies` leaves out what an earlier run saw in files that have since changed or gone

    def _names(self) -> Iterator[bytes]:
        last = b""
        while page := self._db.execute(
            "SELECT name FROM files WHERE name > ? ORDER BY name LIMIT 500", [last]
        ).fetchall():
            yield from (name for (name,) in page)
            [last] = page[-1]

    def _jobs(self, keys: list[str], step: Callable[[int], None]) -> Iterator[Job]:
        names, to_read = tee(self._names())
        for name, data in zip(names, self._source.read(map(os.fsdecode, to_read)), strict=True):
            if isinstance(data, Unavailable):
                self._reject(name, "unreadable", "cannot_open", f"This record cannot be opened: {data}.")
                step(1)
                continue
            digest = sha256(data).digest()
            self._db.execute("UPDATE files SET digest = ? WHERE name = ?", [digest, name])
            if known := self._db.execute("SELECT id FROM results WHERE digest = ?", [digest]).fetchone():
                if known[0] <= self._last_resumed_id:
                    self.resumed += 1
                step(1)
            else:
                yield (name, digest), (data, keys, self._for_ledger)

    def _keep(self, digest: bytes, summary: Summary, found: set[Mark], entries: str | None) -> None:
        added = self._db.execute(_KEEP_RESULT, [digest, *summary])
        if added.rowcount:
            self._db.executemany("INSERT INTO marks VALUES (?, ?, ?, ?)", [(added.lastrowid, *mark) for mark in found])
            if entries:
                self._db.execute("INSERT OR REPLACE INTO ledger_entries VALUES (?, ?)", [added.lastrowid, entries])

    def _reject(self, name: bytes, verdict: str, code: str, message: str) -> None:
        findings = json.dumps([{"code": code, "event": None, "message": message}])
        self._db.execute(
            "UPDATE files SET digest = NULL, verdict = ?, findings = ? WHERE name = ?", [verdict, findings, name]
        )

    def _reject_other_games(self) -> None:
        """A server could otherwise answer for a crooked game with the record of an honest one."""
        others = "SELECT name, game FROM files JOIN results USING (digest) WHERE CAST(name AS TEXT) != game"
        for name, game in self._db.execute(others).fetchall():
            self._reject(name, "tampered", "wrong_game", f"The server was asked for this game, and sent {game}.")
