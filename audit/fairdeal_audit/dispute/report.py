"""Words what a dispute found: in English for a terminal, and in either language as an HTML page for the player."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from fairdeal.core import Json
from fairdeal.messages import Formatter, catalogue, quoted
from fairdeal_audit.dispute.files import Enclosure
from fairdeal_audit.reports import HtmlFormatter, clock, render_html

_TONES = {"verified": "good", "violation": "bad"}


def text_lines(found: Json, broken_rule: Json | None) -> Iterator[str]:
    words = _Sentences(found, broken_rule, Formatter, "en")
    yield f"{found['verdict'].upper()}: {words.headline()}"
    yield from (f"  {line}" for line in words.summary())
    for heading, paragraphs in words.sections():
        yield from ["", heading, *(f"  {paragraph}" for paragraph in paragraphs)]
    yield ""
    if not found["report"]:
        yield "Add --out FILE.html for a report to send to the player."
        return
    yield f"The report is in {quoted(found['report'])}."
    yield from (words.enclosed(file) for file, state in found["enclosed"].items() if state != "whole" or file == "fork")
    if found["live_cards"]:
        yield f"Warning: {words.phrase('enclosed.live')}"


def html_page(found: Json, broken_rule: Json | None, enclosures: Mapping[str, Enclosure], language: str) -> str:
    words = _Sentences(found, broken_rule, HtmlFormatter, language)
    tone = "bad" if broken_rule else _TONES.get(found["verdict"], "calm")
    return render_html(
        "dispute.html", language, found=found, enclosures=enclosures, tone=tone, words=words, phrase=words.phrase
    )


class _Sentences:
    """What the terminal and the page both say, ready to show in the formatter's medium."""

    def __init__(self, found: Json, broken_rule: Json | None, formatter: type[Formatter], language: str) -> None:
        self._found, self._broken_rule = found, broken_rule
        names = {seat["seat"]: seat["name"] for seat in found["seats"]}
        self._words = formatter(language, names, key_named=found["key_named"])
        self._phrases = catalogue(language, Path(__file__).parent)

    def phrase(self, path: str, /, **ready: object) -> str:
        """The template `group.key` of the en.json or ar.json beside this file."""
        group, key = path.split(".")
        return self._words.fill(self._phrases[group][key], **ready)

    def headline(self) -> str:
        if proofs := self._found["proofs"]:
            return self.phrase(f"outcome.{proofs[0]['against']}")
        if self._broken_rule and self._found["outcome"] == "agree":
            return self.phrase("outcome.broken_rule")
        return self.phrase(f"outcome.{self._found['outcome']}")

    def summary(self) -> Iterator[str]:
        found = self._found
        if self._broken_rule:
            yield self._words.note("rule_broken", self._broken_rule)
        elif found["outcome"] == "agree":
            yield self.phrase(f"summary.{found['verdict']}")
        yield from map(self._finding, found["doubts"])
        if found["events"]["record"]:
            yield self.phrase("summary.game", game=self._words.code(found["game"]))
            yield self.phrase("summary.key", key=self._words.code(found["operator"]))
            if found["seat"] is not None:
                yield self.phrase("summary.player", who=self._words.seat(found["seat"]))

    def sections(self) -> Iterator[tuple[str, list[str]]]:
        """Each heading that has something under it, with its paragraphs."""
        found = self._found
        sections = {
            "compared": self._compared() if found["outcome"] == "agree" else (),
            "difference": self._difference(found["parting"]) if found["parting"] else (),
            "proofs": self._proofs(found["proofs"]) if found["proofs"] else (),
            "obstacles": self._obstacles(found["obstacles"]) if found["obstacles"] else (),
            "refusals": self._refusals(found["refusals"]) if found["refusals"] else (),
        }
        for heading, sentences in sections.items():
            if paragraphs := list(sentences):
                yield self.phrase(f"headings.{heading}"), paragraphs

    def enclosed(self, file: str) -> str:
        if file == "fork":
            return self.phrase("enclosed.fork")
        return self.phrase(f"enclosed.{self._found['enclosed'][file]}", file=self._file(file))

    def _compared(self) -> Iterator[str]:
        earlier, events, receipts = self._found["earlier"], self._found["events"], self._found["receipts"]
        if earlier:
            yield self.phrase("compared.earlier", file=self._file(earlier), count=events[earlier])
        elif events["claim"]:
            yield self.phrase("compared.same", count=events["claim"])
        key = "receipts" if receipts["held"] else "no_receipts"
        yield self.phrase(f"compared.{key}", count=receipts["compared"])
        if receipts["newer"]:
            yield self.phrase("compared.newer", count=receipts["newer"])

    def _difference(self, difference: Json) -> Iterator[str]:
        event, until = difference["event"], difference["agreed_until"]
        if not difference["record"]:
            yield self.phrase("difference.receipt_at", event=event)
            if until is not None:
                yield self.phrase("difference.receipt_until", until=until)
            return
        yield self.phrase("difference.fork", until=until, event=event)
        yield from (self._version(file, **difference[file]) for file in ("record", "claim"))
        if difference["same_move"]:
            yield self.phrase("difference.same_move")
        elif difference["record"]["signature"] == difference["claim"]["signature"] == "valid":
            yield self.phrase("difference.both_signed")

    def _version(self, file: str, event: Json | None, signature: str) -> str:
        if event is None:
            return self.phrase("difference.malformed", file=self._file(file))
        about = {"file": self._file(file), "time": self._words.code(clock(event["at"])), "what": self._event(event)}
        return self.phrase("difference.version", **about, signature=self.phrase(f"signature.{signature}"))

    def _proofs(self, proofs: list[Json]) -> Iterator[str]:
        for proof in proofs:
            claim = self.phrase(f"proof.{proof['kind']}", signer=self._words.term(proof["against"]))
            yield self._words.join([claim, self._finding(proof["finding"])], " ") if proof["finding"] else claim
        if not self._found["events"]["record"]:
            key, game = self._words.code(proofs[0]["key"]), self._words.code(proofs[0]["game"])
            yield self.phrase("proof.signed", key=key, game=game)
        yield self.phrase("proof.limit")

    def _obstacles(self, obstacles: list[Json]) -> Iterator[str]:
        for obstacle in obstacles:
            finding = obstacle["finding"]
            why = self._finding(finding) if finding else self.phrase(f"obstacle.{obstacle['kind']}")
            yield self.phrase("obstacle.line", file=self._file(obstacle["file"]), why=why)
        yield self.phrase("obstacle.next")

    def _refusals(self, refusals: Json) -> Iterator[str]:
        if refusals["problem"]:
            yield self.phrase("refusals.problem", why=self._words.code(refusals["problem"]))
            return
        yield self.phrase("refusals.note")
        for move in refusals["moves"]:
            when = {"round": move["round"], "after": move["after"], "time": self._words.code(clock(move["at"]))}
            yield self.phrase("refusals.line", **when, what=self._event(move["event"]), why=self._why_refused(move))
        if not refusals["moves"]:
            yield self.phrase("refusals.none")

    def _why_refused(self, move: Json) -> str:
        """Nothing has checked the server's reason and facts, and a later server may have new ones."""
        try:
            return self._words.reason(move["reason"], move["facts"])
        except (ArithmeticError, LookupError, TypeError, ValueError):
            return self._words.code(move["detail"])

    def _event(self, event: Json) -> str:
        """A well-formed event. One that fills a seat goes by its own name, which the record may not share."""
        words, seat = self._words, event.get("seat", event.get("dealer"))
        if event["type"] in ("draw", "play"):
            return self.phrase("event.move", who=words.seat(event["seat"]), move=words.move(event))
        ready = {name: words.code(str(value)) for name, value in event.items()}
        if "name" in event:
            ready["who"] = words.term("named_seat", seat=words.term("seat", seat=seat), name=words.name(event["name"]))
        elif seat is not None:
            ready["who"] = words.seat(seat)
        if "reason" in event:
            ready["reason"] = words.name(event["reason"])
        return self.phrase(f"event.{event['type']}", **ready)

    def _finding(self, finding: Json) -> str:
        return self._words.finding(finding["code"], finding["reason"], finding["event"], finding["facts"])

    def _file(self, file: str) -> str:
        return self.phrase(f"files.{file}")
