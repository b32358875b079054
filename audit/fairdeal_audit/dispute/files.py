"""The two files of a dispute: each verified without its receipts, and what of each a report may enclose."""

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

from fairdeal import Fault
from fairdeal.core import Json, read_json
from fairdeal.hand.events import RECEIPT
from fairdeal.verification import FORK_FORMAT, HandExamination, Pass, examine
from fairdeal_audit.fork_file import SEALED, fork_file


class DisputedFile:
    """A file as it came. `report` is the verdict on its sealed history alone, which no receipt can spoil."""

    def __init__(self, data: bytes, keys: Collection[str]) -> None:
        self.data = data
        try:
            document = read_json(data)
        except Fault:
            document = None
        self.document: Json = document if type(document) is dict else {}
        self.is_fork = self.document.get("format") == FORK_FORMAT
        if self.is_fork:
            self.document.pop("receipts", None)  # no verifier looks at a fork file's
        self.report, case = examine(sealed_with(self.document, ()) if "receipts" in self.document else data, keys)
        self.sealed: HandExamination | None = case if case and Pass.AUTHENTICATE in case.passed else None
        """The history, if it is authentic. A fork file's is its first."""


class Enclosure(NamedTuple):
    """What a report to the player may carry of a file. `state` is `whole`, `trimmed` or `withheld`."""

    data: bytes | None
    state: str
    live: bool = False
    """It shows the player's own cards in a round that may still be in play."""


def enclosure(
    file: DisputedFile, seat: int | None, histories: Sequence[HandExamination], *, is_claim: bool
) -> Enclosure:
    """The file itself, unless it may show a live hand other than that of `seat`."""
    if file.is_fork:
        if file.report.verdict == "unreadable":
            return Enclosure(None, "withheld")
        sealed = fork_file(file.document["records"])
        return Enclosure(sealed, "whole" if sealed == file.data else "trimmed")
    held = file.document.get("receipts", [])
    if not file.document or (not is_claim and file.report.verdict == "unreadable"):
        return Enclosure(None, "withheld")
    receipts = [receipt for receipt in held if RECEIPT.fits(receipt)] if type(held) is list else []

    def is_own(receipt: Json) -> bool:
        return bool(receipt["seat"] == seat and (is_claim or receipt["game"] == file.report.game))

    kept = [receipt for receipt in receipts if is_own(receipt) or not is_live(receipt, histories)]
    live = any(is_live(receipt, histories) for receipt in kept)
    # Nobody signed or checked anything else in the file, so only a finished game makes it harmless.
    has_extras = receipts != held or bool(file.document.keys() - {*SEALED, "receipts"})
    is_over = any(_is_over(case) and case.game == file.report.game for case in histories)
    if kept == receipts and (is_claim or is_over or not has_extras):
        return Enclosure(file.data, "whole", live)
    return Enclosure(sealed_with(file.document, kept), "trimmed", live)


def _is_over(case: HandExamination) -> bool:
    return case.record.events[-1].get("type") in ("end", "abort")


def is_live(receipt: Json, histories: Sequence[HandExamination]) -> bool:
    """A hand counts as live unless a sealed history shows that its round is over."""
    n = receipt["n"]
    for case in histories:
        if case.game == receipt["game"] and _is_over(case):
            return False
        is_in_history = n < len(case.hashes) and case.hashes[n] == receipt["head"]
        if is_in_history and any(event.get("type") == "score" for event in case.record.events[n:]):
            return False
    return bool(receipt["hand"])


def sealed_with(document: Json, receipts: Sequence[Json]) -> bytes:
    """A record's signed part, with these receipts alone."""
    kept = {name: document[name] for name in SEALED if name in document}
    return json.dumps(kept | ({"receipts": receipts} if receipts else {}), separators=(",", ":")).encode()
