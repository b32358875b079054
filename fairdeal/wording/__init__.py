"""All of the library's English. A fault is a reason and its facts, and becomes a sentence only here. Private."""

from collections.abc import Mapping
from typing import Any

from fairdeal.wording import sentences
from fairdeal.wording.reasons import MEMBER_SHAPES, REASONS

Facts = Mapping[str, Any]


def reason(name: str, facts: Facts) -> str:
    """Which rule was broken, as a clause that a player could act on."""
    worded = {fact: _worded(fact, value) for fact, value in facts.items()}
    return REASONS[name].format(**worded, shape=MEMBER_SHAPES.get(facts.get("member", "")))


def finding(code: str, name: str, event: int | None, facts: Facts) -> str:
    """A report's finding: where it is, who did what, and what was expected."""
    where = "" if event is None else f"At event {event}"
    if "round" in facts:
        where = f"In round {facts['round']}, at event {event}"
    file = "The receipts file" if facts.get("file") else "This file"
    who = f"seat {facts['seat']}" if "seat" in facts else "a seat"
    return sentences.FINDINGS[code].format(where=where, who=who, file=file, why=reason(name, facts))


def note(code: str, facts: Facts) -> str:
    worded = {fact: _worded(fact, value) for fact, value in facts.items()}
    return sentences.NOTES[code].format(**worded, s="" if facts["count"] == 1 else "s")


def move(body: Facts) -> str:
    """A `draw` or a `play`, as what the seat is to do."""
    if body["type"] == "draw":
        return "draw from the stock"
    taking = ["take the discard"] if body["take"] else []
    return ", ".join([*taking, *map(_step, body["steps"]), f"discard {body['discard']}"])


def _step(step: Facts) -> str:
    if "cards" in step:
        return f"lay the {step['do']} {' '.join(step['cards'])}"
    if step["do"] == "swap":
        return f"swap {step['card']} for the joker in meld {step['meld']}"
    return f"add {step['card']} to {f'the {end} end of ' if (end := step.get('end')) else ''}meld {step['meld']}"


def _worded(fact: str, value: Any) -> str:
    if fact in ("member", "game", "format"):
        return ascii(value)  # a stranger's text, perhaps
    if fact in ("waited", "allowed", "by"):
        return f"{value / 1000:.3f}".rstrip("0").rstrip(".")
    if isinstance(value, dict):
        return move(value)
    if isinstance(value, list):
        are_cards = fact != "policies" and all(isinstance(item, str) for item in value)
        return (" " if are_cards else ", ").join(map(str, value)) or "no cards"
    return "none" if value is None else str(value)
