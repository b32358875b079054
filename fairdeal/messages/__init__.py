"""Turns a fault's reason and facts into a sentence, from the catalogue in en.json or ar.json. Private.

A template's `{slot}` takes the fact of that name, and `{slot:kind}` says how to show it. The kinds are listed in
`Formatter._slot`, and the JavaScript fills in the same templates.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from string import Formatter as TemplateParser
from typing import Any

from fairdeal.messages.escaping import cell, quoted, safe

Facts = Mapping[str, Any]


@cache
def catalogue(language: str, folder: Path = Path(__file__).parent) -> dict[str, dict[str, str]]:
    """A language's templates, by group and then by key. A program may keep more of its own in another folder."""
    templates: dict[str, dict[str, str]] = json.loads((folder / f"{language}.json").read_bytes())
    return templates


class Formatter:
    """Words faults for a terminal. For another medium, override `join`, `code`, `cards` and `name`.

    `names` are those of the seats. Unless `key_named`, the signer is "the key's holder" and not "the operator".
    """

    def __init__(self, language: str = "en", names: Mapping[int, str] | None = None, *, key_named: bool = True) -> None:
        self.language = language
        self.names = names or {}
        self.key_named = key_named

    def reason(self, reason: str, facts: Facts) -> str:
        """Which rule was broken, as a clause."""
        return self.say("reasons", reason, facts)

    def finding(self, code: str, reason: str, event: int | None, facts: Facts) -> str:
        """A report's finding, as a sentence: where it is, who did what, and what was expected."""
        return self.fill(
            self.template("findings", code),
            where=self.term("in_round" if "round" in facts else "at_event", event=event, round=facts.get("round")),
            signer=self.term("operator" if self.key_named else "key_holder"),
            who=self.seat(facts["seat"]) if "seat" in facts else self.term("some_seat"),
            file=self.term(f"{facts['file']}_file" if facts.get("file") else "file"),
            why=self.reason(reason, facts),
        )

    def note(self, code: str, facts: Facts) -> str:
        """A report's note. One that tells of a fault has that fault's `code`, `reason`, `event` and `facts`."""
        if "reason" in facts:
            return self.fill(self.template("notes", code), finding=self.finding(**facts))
        return self.say("notes", code, facts)

    def seat(self, seat: int, term: str = "seat") -> str:
        """A seat by its number, and by its name if that is known. The term "Seat" starts a sentence."""
        number = self.term(term, seat=f"{seat:d}")
        return self.term("named_seat", seat=number, name=self.name(self.names[seat])) if seat in self.names else number

    def move(self, move: Facts) -> str:
        """A `draw` or a `play`, as what the seat is to do."""
        if move["type"] == "draw":
            return self.say("moves", "draw", move)
        take = [self.say("moves", "take", move)] if move["take"] else []
        actions = [*take, *map(self.step, move["steps"]), self.say("moves", "discard", move)]
        return self.join(actions, self.term("comma"))

    def step(self, step: Facts) -> str:
        return self.say("moves", "add_at_end" if "end" in step else step["do"], step)

    def template(self, group: str, key: str) -> str:
        return catalogue(self.language)[group][key]

    def say(self, group: str, key: str, facts: Facts) -> str:
        """A template of the catalogue, filled in from raw facts."""
        parts: list[str] = []
        for words, slot, kind in _parsed(self.template(group, key)):
            parts += [words, self._slot(facts[slot], kind)] if slot else [words]
        return self.join(parts)

    def term(self, key: str, **ready: object) -> str:
        return self.fill(self.template("terms", key), **ready)

    def fill(self, template: str, /, **ready: object) -> str:
        """Any template, filled in with numbers and with text that this formatter has already made."""
        parts: list[str] = []
        for words, slot, _ in _parsed(template):
            value = ready[slot] if slot else ""
            parts += [words, value if isinstance(value, str) else str(value)]
        return self.join(parts)

    def join(self, parts: Iterable[str], between: str = "") -> str:
        """Put the catalogue's words together with what the other methods return."""
        return between.join(parts)

    def code(self, text: str) -> str:
        """Figures and identifiers, which read from left to right in any language."""
        return safe(text)

    def cards(self, cards: Sequence[str]) -> str:
        return self.code(" ".join(cards))

    def name(self, text: str) -> str:
        """A stranger's text."""
        return quoted(text)

    def _slot(self, fact: Any, kind: str) -> str:
        match kind:
            case "seat" | "Seat":
                return self.seat(fact, kind)
            case "cards" if fact:
                return self.cards(fact if isinstance(fact, list) else [str(fact)])
            case "cards":
                return self.term("no_cards")
            case "seconds":
                return self.code(f"{fact / 1000:.3f}".rstrip("0").rstrip("."))
            case "quoted":
                return self.code(ascii(fact))
            case "move":
                return self.move(fact)
            case "term":
                return self.term(fact)
            case "shape" | "deal_shape":
                return self.say(f"{kind}s", fact, {})
            case "" if fact is None:
                return self.term("none")
            case "":
                return self.code(", ".join(map(str, fact)) if isinstance(fact, list) else str(fact))
        one, many = kind.split("|")
        return one if fact == 1 else many


def _parsed(template: str) -> Iterator[tuple[str, str | None, str]]:
    """Each run of words, with the slot that follows it and that slot's kind."""
    return ((words, slot, kind or "") for words, slot, kind, _ in TemplateParser().parse(template))


ENGLISH = Formatter()
