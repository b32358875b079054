"""A verifier's findings for one seat's eyes, and the formatters that word them in either language."""

from dataclasses import asdict

from fairdeal import Finding
from fairdeal.core import Json
from fairdeal.messages import Facts, Formatter
from fairdeal_audit.reports import ChatFormatter
from fairdeal_audit.words import Phrases

UNCATALOGUED = ("cannot_open", "cannot_fetch", "not_this_game")
"""The reasons whose cause only the finding's English `message` gives."""

_NAME_HIDDEN_CARDS = ("bot_deviation", "timeout_discard", "other_hand", "card_not_held", "card_already_used")


class FindingFormatter(Formatter):
    """Knows one more reason, `withheld`, which stands for details that a seat may not see."""

    def reason(self, reason: str, facts: Facts) -> str:
        return Phrases(__file__, self)("finding.withheld") if reason == "withheld" else super().reason(reason, facts)

    def worded(self, finding: Json) -> str:
        if finding["reason"] in UNCATALOGUED:
            return Phrases(__file__, self)(f"finding.{finding['reason']}")
        return self.finding(finding["code"], finding["reason"], finding["event"], finding["facts"])


class PlainFormatter(FindingFormatter, ChatFormatter):
    """For a chat, or a terminal in Arabic, where marks keep a minus sign, a sum and a date in their order."""

    def code(self, text: str) -> str:
        return f"\u200e{super().code(text)}\u200e" if self.language == "ar" else super().code(text)


def shown_to(seat: int | None, finding: Finding) -> Json:
    """A finding as JSON. For one seat's eyes it loses the details that name cards in a hand."""
    if seat is None or finding.reason not in _NAME_HIDDEN_CARDS:
        return asdict(finding)
    facts: Json = {name: finding.facts[name] for name in ("round", "seat") if name in finding.facts}
    message = FindingFormatter().finding(finding.code, "withheld", finding.event, facts)
    return asdict(finding) | {"message": message, "reason": "withheld", "facts": facts}


def is_fork(findings: list[Json]) -> bool:
    return any(finding["code"] == "fork" for finding in findings)
