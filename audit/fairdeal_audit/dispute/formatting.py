"""Words a dispute's findings and events: in full for a terminal, and for a player with cards drawn and no jargon."""

import re
from collections import Counter
from collections.abc import Sequence

from markupsafe import Markup

from fairdeal.core import Json
from fairdeal.messages import Facts, Formatter
from fairdeal_audit.cards import arranged, card_row, cards_html
from fairdeal_audit.reports import HtmlFormatter
from fairdeal_audit.words import Phrases

_JARGON = re.compile(r"[A-Za-z](?![^{]*})|:quoted}|{word}")
"""In an Arabic template: Latin letters outside a slot, or a slot for a piece of the file itself."""


class DisputeFormatter(Formatter):
    def sentence(self, finding: Json, round: int | None = None) -> str:
        """`round` is for a finding that names only its event."""
        facts = ({"round": round} if round else {}) | finding["facts"]
        return self.finding(finding["code"], finding["reason"], finding["event"], facts)

    def event(self, event: Json, other: Json | None = None) -> str:
        """A well-formed event, perhaps one of two versions. One that fills a seat goes by its own name."""
        phrase, seat = Phrases(__file__, self), event.get("seat", event.get("dealer"))
        if event["type"] in ("draw", "play"):
            return phrase("event.move", who=self.seat(event["seat"]), move=self.move(event))
        ready = {name: self.code(str(value)) for name, value in event.items()}
        if "name" in event:
            ready["who"] = self.term("named_seat", seat=self.term("seat", seat=seat), name=self.name(event["name"]))
        elif seat is not None:
            ready["who"] = self.seat(seat)
        if "reason" in event:
            ready["reason"] = self.name(event["reason"])
        if "discard" in event:
            ready["discard"] = self.cards([event["discard"]])
        return phrase(f"event.{event['type']}", **ready)

    def hands(self, shown: list[str], true: list[str]) -> list[str]:
        """What follows a finding that a receipt shows another hand."""
        extra, missing = (self._slot(_lacking(*pair), "cards") for pair in ((shown, true), (true, shown)))
        return [Phrases(__file__, self)("hands.differ", extra=extra, missing=missing)]

    def unworded(self, detail: str) -> str:
        """A server's own English."""
        return self.code(detail)


class PageFormatter(DisputeFormatter, HtmlFormatter):
    """Where two hands or two moves are set side by side, the cards that differ are marked."""

    _marked: Sequence[str] = ()

    def cards(self, cards: Sequence[str]) -> Markup:
        return cards_html(cards, self.language, self._marked)

    def name(self, text: str) -> Markup:
        """A computer that was given no name has an English one."""
        return super().name(Phrases(__file__, self)("event.computer") if text == "Computer" else text)

    def reason(self, reason: str, facts: Facts) -> str:
        phrase = Phrases(__file__, self)
        if reason == "other_hand":
            return phrase("plain.other_hand")
        if self.language == "ar" and _JARGON.search(self.template("reasons", reason)):
            return phrase(f"plain.{reason if phrase.has(f'plain.{reason}') else 'other'}")
        if reason.startswith("not_while_") and phrase.has(f"types.{facts['type']}"):
            return self.fill(self.template("reasons", reason), type=phrase(f"types.{facts['type']}"))
        if reason == "timeout_discard":
            return self._marking([facts["found"], facts["expected"]]).say("reasons", reason, facts)
        if reason == "bot_deviation":
            found, expected = facts["found"], facts["expected"]
            return phrase(
                "plain.bot_deviation", found=self._move(found, expected), expected=self._move(expected, found)
            )
        return super().reason(reason, facts)

    def event(self, event: Json, other: Json | None = None) -> str:
        return DisputeFormatter.event(self._marking(_differing(event, other) if other else []), event)

    def hands(self, shown: list[str], true: list[str]) -> list[str]:
        phrase = Phrases(__file__, self)
        rows = [
            self.join([phrase(f"hands.{name}"), card_row(arranged(cards), self.language, _lacking(cards, others))])
            for name, cards, others in (("shown", shown, true), ("true", true, shown))
        ]
        return [*rows, *super().hands(shown, true)]

    def unworded(self, detail: str) -> str:
        return Phrases(__file__, self)("plain.unworded") if self.language == "ar" else self.code(detail)

    def _move(self, move: Json, other: Json) -> str:
        return self._marking(_differing(move, other)).move(move)

    def _marking(self, cards: Sequence[str]) -> "PageFormatter":
        marking = PageFormatter(self.language, self.names, key_named=self.key_named)
        marking._marked = cards
        return marking


def _lacking(cards: Sequence[str], others: Sequence[str]) -> list[str]:
    """Those of these cards that the others lack."""
    return arranged(list((Counter(cards) - Counter(others)).elements()))


def _differing(event: Json, other: Json) -> list[str]:
    """The cards that an event lays or discards, and its other version does not."""

    def laid(move: Json) -> list[str]:
        return [card for step in move.get("steps", ()) for card in step.get("cards") or [step["card"]]]

    is_same = "discard" not in event or event["discard"] == other.get("discard")
    return _lacking(laid(event), laid(other)) + ([] if is_same else [event["discard"]])
