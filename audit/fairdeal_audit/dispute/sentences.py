"""What the terminal and the page both say of a dispute: what was found, how sure that is, and the details."""

from collections.abc import Iterator

from fairdeal.core import Json
from fairdeal_audit.dispute.formatting import DisputeFormatter
from fairdeal_audit.words import Phrases, moment


class Sentences:
    """Each is ready to show in the formatter's medium."""

    def __init__(self, found: Json, broken_rule: Json | None, formatter: type[DisputeFormatter], language: str) -> None:
        self._found, self._broken_rule = found, broken_rule
        names = {seat["seat"]: seat["name"] for seat in found["seats"]}
        self._words = formatter(language, names, key_named=found["key_named"])
        self.phrase = Phrases(__file__, self._words)

    @property
    def has_fault(self) -> bool:
        return bool(self._found["proofs"] or self._broken_rule)

    def headline(self) -> str:
        found = self._found
        if found["proofs"]:
            return self.phrase(f"outcome.{found['proofs'][0]['against']}")
        if self._broken_rule:
            return self.phrase("outcome.broken_rule")
        if found["outcome"] == "agree" and self.is_uncompared:
            return self.phrase("outcome.nothing_sent" if found["nothing_sent"] else "outcome.too_new")
        return self.phrase(f"outcome.{found['outcome']}")

    @property
    def is_uncompared(self) -> bool:
        """Nothing of the player's was held against the record."""
        found = self._found
        return bool(found["nothing_sent"] or not (found["events"]["claim"] or found["receipts"]["compared"]))

    def summary(self) -> Iterator[str]:
        """What was found, and how sure that is."""
        found, words = self._found, self._words
        if found["proofs"]:
            yield from dict.fromkeys(map(self._in_short, found["proofs"]))
            yield self.phrase(f"sure.{found['proofs'][0]['against']}")
        elif self._broken_rule:
            finding = words.sentence(self._broken_rule)
            yield words.fill(words.template("notes", "rule_broken"), finding=finding)
            yield self.phrase("sure.broken_rule")
        elif found["outcome"] == "agree":
            yield self.phrase(f"summary.{found['verdict']}")
        yield from map(words.sentence, found["doubts"])
        if found["nothing_sent"]:
            yield self.phrase("sure.nothing_sent")
        elif found["outcome"] == "agree" and not self.has_fault and not self.is_uncompared:
            yield self.phrase("sure.same_file" if found["same_file"] else "sure.agree")
        for obstacle in found["obstacles"]:
            finding = obstacle["finding"]
            why = words.sentence(finding) if finding else self.phrase(f"obstacle.{obstacle['kind']}")
            yield self.phrase("obstacle.line", file=self.file(obstacle["file"]), why=why)

    def sections(self) -> Iterator[tuple[str, list[str]]]:
        """Each heading that has something under it, with its paragraphs."""
        found = self._found
        sections = {
            "compared": self._compared() if found["outcome"] == "agree" else (),
            "proofs": self._proofs(found["proofs"]) if found["proofs"] else (),
            "difference": self._difference(found["parting"]) if found["parting"] else (),
            "refusals": self._refusals(found["refusals"]) if found["refusals"] else (),
            "game": self._game() if found["events"]["record"] else (),
        }
        for heading, sentences in sections.items():
            if paragraphs := list(sentences):
                yield self.phrase(f"headings.{heading}"), paragraphs

    def enclosed(self, file: str) -> str:
        """What a file of the report is, with a warning if by itself it hides the fault."""
        confirm = self._found["confirm"]
        if file in ("fork", "proof"):
            return self.phrase(f"enclosed.{file}")
        about = self.phrase(f"enclosed.{self._found['enclosed'][file]}", file=self.file(file))
        if not self.has_fault or confirm["alone"].get(file) not in ("verified", "unconfirmed"):
            return about
        return self._words.join([about, self.phrase(f"alone.{confirm['alone'][file]}")], " ")

    def file(self, file: str) -> str:
        return self.phrase(f"files.{file}")

    def _in_short(self, proof: Json) -> str:
        is_hand = proof["finding"] and proof["finding"]["reason"] == "other_hand"
        claim = self.phrase(
            f"proof.{'other_hand' if is_hand else proof['kind']}", signer=self._words.term(proof["against"])
        )
        return self.phrase("proof.in_round", round=proof["round"], claim=claim) if proof["round"] else claim

    def _game(self) -> Iterator[str]:
        found = self._found
        yield self.phrase("summary.game", game=self._words.code(found["game"]))
        yield self.phrase("summary.key", key=self._words.code(found["operator"]))
        if found["seat"] is not None:
            yield self.phrase("summary.player", who=self._words.seat(found["seat"]))

    def _compared(self) -> Iterator[str]:
        earlier, events, receipts = self._found["earlier"], self._found["events"], self._found["receipts"]
        if earlier:
            yield self.phrase("compared.earlier", file=self.file(earlier), count=events[earlier])
        elif events["claim"]:
            yield self.phrase("compared.same", count=events["claim"])
        if receipts["held"]:
            yield self.phrase("compared.receipts", count=receipts["compared"])
        if receipts["newer"]:
            yield self.phrase("compared.newer", count=receipts["newer"])

    def _difference(self, difference: Json) -> Iterator[str]:
        until, round = difference["agreed_until"], difference["round"]
        where = self._words.term("in_round" if round else "at_event", round=round, event=difference["event"])
        if not difference["record"]:
            yield self.phrase("difference.receipt_at", where=where)
            if until is not None:
                yield self.phrase("difference.receipt_until", until=until)
            return
        yield self.phrase("difference.fork", where=where)
        yield self._version("record", difference["claim"]["event"], **difference["record"])
        yield self._version("claim", difference["record"]["event"], **difference["claim"])
        if difference["same_move"]:
            yield self.phrase("difference.same_move")
        elif difference["record"]["signature"] == difference["claim"]["signature"] == "valid":
            yield self.phrase("difference.both_signed")

    def _version(self, file: str, other: Json | None, event: Json | None, signature: str) -> str:
        if event is None:
            return self.phrase("difference.malformed", file=self.file(file))
        about = {"time": moment(event["at"], self._words), "what": self._words.event(event, other)}
        signed = self.phrase(f"signature.{signature}")
        return self.phrase("difference.version", file=self.file(file), **about, signature=signed)

    def _proofs(self, proofs: list[Json]) -> Iterator[str]:
        for proof in proofs:
            if finding := proof["finding"]:
                yield self._words.sentence(finding, proof["round"])
                if finding["reason"] == "other_hand":
                    yield from self._words.hands(finding["facts"]["found"], finding["facts"]["expected"])
        if not self._found["events"]["record"]:
            key, game = self._words.code(proofs[0]["key"]), self._words.code(proofs[0]["game"])
            yield self.phrase("proof.signed", key=key, game=game)

    def _refusals(self, refusals: Json) -> Iterator[str]:
        if refusals["problem"]:
            yield self.phrase("refusals.problem", why=self._words.unworded(refusals["problem"]))
            return
        yield self.phrase("refusals.note")
        for move in refusals["moves"]:
            when = {"round": move["round"], "after": move["after"], "time": moment(move["at"], self._words)}
            what = self._words.event(move["event"])
            yield self.phrase("refusals.line", **when, what=what, why=self._why_refused(move))
        if not refusals["moves"]:
            yield self.phrase("refusals.none")

    def _why_refused(self, move: Json) -> str:
        """Nothing has checked the server's reason and facts, and a later server may have new ones."""
        try:
            return self._words.reason(move["reason"], move["facts"])
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            return self._words.unworded(move["detail"])
