"""Holds a player's evidence or receipts against the operator's record.

A proof rests on authentic signatures alone, so damage elsewhere in either file neither makes nor unmakes one.
"""

import json
from collections.abc import Collection
from dataclasses import asdict

from fairdeal import Fault, Finding, Report, verify
from fairdeal.core import FORMAT, Json
from fairdeal.hand import Log
from fairdeal.hand.events import RECEIPTS_FORMAT, body, check_event
from fairdeal.verification import HandExamination, finding, read_receipts
from fairdeal_audit.dispute.files import DisputedFile, Enclosure, enclosure
from fairdeal_audit.fork_file import fork_file
from fairdeal_audit.reports import broken_rule

_OBSTACLES = {
    "broken_chain": "edited",
    "bad_seal": "edited",
    "bad_receipt": "edited",
    "wrong_operator": "other_key",
    "wrong_game": "other_game",
}


class Dispute:
    """`proofs` count against a key's holder. `obstacles` kept the files from being compared, and blame nobody."""

    def __init__(self, record: bytes, claim: bytes, keys: Collection[str] = ()) -> None:
        self.keys = keys
        self.record, self.claim = DisputedFile(record, keys), DisputedFile(claim, keys)
        self.proofs: list[Json] = []
        self.obstacles: list[Json] = []
        self.difference: Json | None = None
        self.fork: bytes | None = None
        """The fork file, if there are two sealed histories."""
        self.receipts: list[Json] = []
        self.authentic: list[Json] = []
        """The claim's receipts, once all are known to be the operator's and for this game."""
        self._reports: list[Report] = []
        self._add_verdict("record", self.record.report, self.record)
        self._read_receipts()
        if self._has_history:
            self._compare_histories()
        is_unrelated = any(obstacle["kind"] in ("other_game", "other_key") for obstacle in self.obstacles)
        if self.receipts and not is_unrelated:
            self._compare_receipts()

    @property
    def outcome(self) -> str:
        if self.proofs:
            return "proof"
        kinds: list[str] = [obstacle["kind"] for obstacle in self.obstacles]
        if "unreadable" in kinds:
            return "unreadable"
        return kinds[0] if kinds else "agree"

    @property
    def verdict(self) -> str:
        """In the verifier's terms. Files that agree have the record's own."""
        verdicts = {"proof": "violation", "unreadable": "unreadable", "agree": self.record.report.verdict}
        return verdicts.get(self.outcome, "tampered")

    @property
    def seat(self) -> int | None:
        """The one seat that the claim's authentic receipts were given to, in the record's game."""
        return _only_seat([receipt for receipt in self.authentic if receipt["game"] == self.record.report.game])

    @property
    def broken_rule(self) -> Json | None:
        """A fault in a round whose seed is still secret. It changes no verdict, and a proof says more."""
        if self.proofs or not (fault := broken_rule(self._fullest_report)):
            return None
        longest = max(self.histories, key=lambda case: len(case.hashes))
        round = _round_at(longest, fault["event"])
        return fault | {"facts": ({"round": round} if round else {}) | fault["facts"]}

    @property
    def histories(self) -> list[HandExamination]:
        return [copy.sealed for copy in (self.record, self.claim) if copy.sealed]

    def enclosures(self, seat: int | None) -> dict[str, Enclosure]:
        """What a report for that seat may carry. A player may always have back receipts that are all for one seat."""
        sender = _only_seat(self.receipts) if seat is None else seat
        return ({"fork": Enclosure(self.fork, "whole")} if self.fork else {}) | {
            "record": enclosure(self.record, seat, self.histories, is_claim=False),
            "claim": enclosure(self.claim, sender, self.histories, is_claim=True),
        }

    def to_dict(self) -> Json:
        report, ours, theirs = self.record.report, self.record.sealed, self.claim.sealed
        length = len(ours.hashes) if ours else None
        compared = sum(receipt["n"] < (length or 0) for receipt in self.authentic)
        earlier = None
        if self.outcome == "agree" and ours and theirs and len(theirs.hashes) != len(ours.hashes):
            earlier = "claim" if len(theirs.hashes) < len(ours.hashes) else "record"
        return {
            "verdict": self.verdict,
            "outcome": self.outcome,
            "game": report.game,
            "operator": report.operator,
            "key_named": bool(self.keys),
            "seats": [asdict(seat) for seat in report.seats],
            "proofs": self.proofs,
            "obstacles": self.obstacles,
            "doubts": [asdict(doubt) for doubt in self._fullest_report.findings if self.verdict == "unconfirmed"],
            "parting": self.difference,
            "earlier": earlier,
            "nothing_sent": self._is_only_a_copy,
            "same_file": self.record.data == self.claim.data,
            "events": {"record": length, "claim": len(theirs.hashes) if theirs else None},
            "receipts": {"held": len(self.receipts), "compared": compared, "newer": len(self.authentic) - compared},
        }

    @property
    def _is_only_a_copy(self) -> bool:
        """The claim is the record's own history, which anyone can fetch, with no receipt and no fault of its own."""
        has_more = self.receipts or self.fork or any(proof["kind"] == "claim_violation" for proof in self.proofs)
        return len(self.histories) == 2 and not has_more and not self.obstacles

    @property
    def _fullest_report(self) -> Report:
        """The record's, unless a later copy or the receipts show a broken rule that the record alone does not."""
        return next(filter(broken_rule, self._reports), self.record.report)

    @property
    def _has_history(self) -> bool:
        document = self.claim.document
        is_receipts = document.get("format") == FORMAT and "receipts" in document and "events" not in document
        return not (is_receipts or document.get("format") == RECEIPTS_FORMAT)

    def _read_receipts(self) -> None:
        if "receipts" in self.claim.document or not self._has_history:
            try:
                self.receipts = read_receipts(self.claim.data)
            except Fault as fault:
                self._obstacle("claim", "unreadable", finding(fault))

    def _compare_histories(self) -> None:
        ours, theirs = self.record.sealed, self.claim.sealed
        if ours and theirs and ours.game != theirs.game:
            self._obstacle("claim", "other_game" if ours.record.key == theirs.record.key else "other_key", None)
            return
        if theirs and self.claim.is_fork:
            self.fork = fork_file(self.claim.document["records"])
        elif ours and theirs and (difference := _first_difference(ours, theirs)):
            self.difference, self.fork = difference, fork_file([ours.record.document, theirs.record.document])
            self._proof("fork", self.record.report, None, difference["round"])
        self._add_verdict("claim", self.claim.report, self.claim)

    def _compare_receipts(self) -> None:
        """Against the record, and then against the history that came with them, which may reach further."""
        for file, copy in (("record", self.record), ("claim", self.claim)):
            if not copy.sealed:
                continue
            report = self._with_receipts(copy, self.receipts)
            if report.verdict == "tampered":
                self._add_verdict("claim", report, copy)
                return
            self.authentic = self.receipts
            self._reports.append(report)
            if report.findings and report.findings[0].code == "receipt_conflict":
                self._conflict(file, copy, copy.sealed)
                return

    def _conflict(self, file: str, copy: DisputedFile, case: HandExamination) -> None:
        in_order = sorted(self.receipts, key=lambda receipt: receipt["n"])
        report = self._with_receipts(copy, in_order)
        first = report.findings[0]
        round = _round_at(case, first.event)
        self._proof("receipt_conflict" if file == "record" else "claim_violation", report, first, round)
        if file == "record" and not self.difference:
            agreed = [receipt["n"] for receipt in in_order if receipt["n"] < min(first.event or 0, len(case.hashes))]
            self.difference = {"event": first.event, "round": round, "agreed_until": max(agreed, default=None)}
            self.difference |= {"same_move": None, "record": None, "claim": None}

    def _with_receipts(self, copy: DisputedFile, receipts: list[Json]) -> Report:
        held = json.dumps({"format": RECEIPTS_FORMAT, "receipts": receipts}, separators=(",", ":"))
        return verify(copy.data, self.keys, held.encode())

    def _add_verdict(self, file: str, report: Report, copy: DisputedFile) -> None:
        """What a file's own verdict adds."""
        self._reports.append(report)
        if report.verdict == "violation":
            first = report.findings[0]
            if all(proof["finding"] != asdict(first) for proof in self.proofs):
                self._proof(f"{file}_violation", report, first, _round_at(copy.sealed, first.event))
        elif report.verdict in ("tampered", "unreadable"):
            self._obstacle(file, _OBSTACLES.get(report.findings[0].code, "unreadable"), report.findings[0])

    def _proof(self, kind: str, report: Report, found: Finding | None, round: int | None) -> None:
        against = "operator" if self.keys else "key_holder"
        signed = {"against": against, "key": report.operator, "game": report.game}
        self.proofs.append({"kind": kind, **signed, "round": round, "finding": found and asdict(found)})

    def _obstacle(self, file: str, kind: str, found: Finding | None) -> None:
        self.obstacles.append({"file": file, "kind": kind, "finding": found and asdict(found)})


def _only_seat(receipts: list[Json]) -> int | None:
    seats: set[int] = {receipt["seat"] for receipt in receipts}
    return seats.pop() if len(seats) == 1 else None


def _round_at(case: HandExamination | None, n: int | None) -> int | None:
    """The round last dealt as of an event. None before the first, at the game's end, and past the history."""
    types = [event.get("type") for event in case.record.events] if case else []
    if n is None or n >= len(types) or types[n] == "end":
        return None
    return types[: n + 1].count("deal") or None


def _first_difference(record: HandExamination, claim: HandExamination) -> Json | None:
    """Where two sealed histories fork, and who signed each side. None if one is the start of the other."""
    pairs = enumerate(zip(record.hashes, claim.hashes, strict=False))
    n = next((n for n, (ours, theirs) in pairs if ours != theirs), None)
    if n is None:
        return None
    log = _log_before(record, n)
    ours, theirs = record.record.events[n], claim.record.events[n]
    return {
        "event": n,
        "round": _round_at(record, n) or _round_at(claim, n),
        "agreed_until": n - 1,
        "same_move": body(ours) == body(theirs),
        "record": _version(ours, log),
        "claim": _version(theirs, log),
    }


def _log_before(case: HandExamination, n: int) -> Log | None:
    log = Log()
    try:
        for event, event_hash in zip(case.record.events[:n], case.hashes, strict=False):
            check_event(event)
            log.append(event, event_hash)
    except Fault:
        return None
    return log


def _version(event: Json, log: Log | None) -> Json:
    """`signature` is the player's: `valid`, `invalid`, `none`, or `unchecked` after an earlier fault."""
    try:
        check_event(event)
    except Fault:
        return {"event": None, "signature": "unchecked"}
    if "sig" not in event:
        return {"event": event, "signature": "none"}
    if log is None:
        return {"event": event, "signature": "unchecked"}
    return {"event": event, "signature": "valid" if log.is_signed_by_seat(event) else "invalid"}
