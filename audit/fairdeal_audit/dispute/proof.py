"""The one file and the link that show a dispute's fault to anyone. Each is verified before a report offers it."""

import json
from base64 import urlsafe_b64encode
from collections.abc import Iterator, Mapping

from fairdeal import Report, verify
from fairdeal.core import Json
from fairdeal_audit.dispute.comparison import Dispute
from fairdeal_audit.dispute.files import DisputedFile, Enclosure, is_live, sealed_with
from fairdeal_audit.reports import broken_rule


class Confirmation:
    """`enclosures` are the dispute's own, and a file named `proof` if none of those shows the fault by itself."""

    def __init__(self, dispute: Dispute, seat: int | None, site: str | None) -> None:
        self._dispute, self._seat, self._site = dispute, seat, site
        self.enclosures = dispute.enclosures(seat)
        self._alone = {name: verify(each.data, dispute.keys) for name, each in self.enclosures.items() if each.data}
        self.file = self._choose_file() if dispute.proofs or dispute.broken_rule else None

    @property
    def data(self) -> bytes | None:
        return self.enclosures[self.file].data if self.file else None

    def to_dict(self) -> Json:
        link, is_enough = self._link()
        alone = {name: _result(report) for name, report in self._alone.items()}
        live = bool(self.file and self.enclosures[self.file].live)
        return {"file": self.file, "live": live, "link": link, "link_is_enough": is_enough, "alone": alone}

    def _choose_file(self) -> str | None:
        """It will be passed on, so it holds no live hand that the fault does not need."""
        for name, report in self._alone.items():
            if self._shows_fault(report) and not self.enclosures[name].live:
                return name
        for copy in (self._dispute.record, self._dispute.claim):
            for receipts in self._receipts_that_show_it(copy):
                data = sealed_with(copy.document, receipts)
                self.enclosures = {"proof": Enclosure(data, "whole", self._any_live(receipts))} | self.enclosures
                self._alone["proof"] = verify(data, self._dispute.keys)
                return "proof"
        return None

    def _link(self) -> tuple[str | None, bool]:
        """And whether the site's copy, if it is the record, needs no file beside it. No link carries a live hand."""
        dispute = self._dispute
        if not self._site:
            return None, False
        page, game = f"{self._site}/verify#", dispute.record.report.game
        if not (dispute.proofs or dispute.broken_rule):
            return (f"{page}game={game}", True) if dispute.outcome == "agree" else (None, False)
        for receipts in self._receipts_that_show_it(dispute.record):
            if not self._any_live(receipts):
                return f"{page}saw=fault&game={game}{''.join(map(_parameter, receipts))}", True
        return f"{page}saw=fault&game={self._alone[self.file].game if self.file else game}", False

    def _receipts_that_show_it(self, copy: DisputedFile) -> Iterator[list[Json]]:
        """None or one, which beside this history show a fault. Another seat's live hand is never among them."""
        if not copy.sealed or copy.is_fork:
            return
        dispute = self._dispute
        faults = [proof["finding"] for proof in dispute.proofs if proof["finding"]] + [dispute.broken_rule or {}]
        events = {fault.get("event") for fault in faults}
        named = {receipt["sig"]: receipt for receipt in dispute.authentic if receipt["n"] in events}
        allowed = [each for each in named.values() if each["seat"] == self._seat or not self._any_live([each])]
        for receipts in [[], *([receipt] for receipt in allowed)]:
            if self._shows_fault(verify(sealed_with(copy.document, receipts), dispute.keys)):
                yield receipts

    def _shows_fault(self, report: Report) -> bool:
        return _result(report) == ("violation" if self._dispute.proofs else "rule_broken")

    def _any_live(self, receipts: list[Json]) -> bool:
        return any(is_live(receipt, self._dispute.histories) for receipt in receipts)


def _result(report: Report) -> str:
    return "rule_broken" if report.verdict == "unconfirmed" and broken_rule(report) else report.verdict


def _parameter(receipt: Mapping[str, object]) -> str:
    return "&receipt=" + urlsafe_b64encode(json.dumps(receipt, separators=(",", ":")).encode()).decode().rstrip("=")
