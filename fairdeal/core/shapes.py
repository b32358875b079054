"""The pieces from which each kind of record spells out its events' members (protocol section 4)."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from fairdeal.core.encoding import LARGEST_INTEGER, Json
from fairdeal.core.faults import Fault
from fairdeal.core.keys import operator_bytes
from fairdeal.core.shuffling import ROUND_SEED_BYTES


class Shape(NamedTuple):
    """What a member may hold."""

    fits: Callable[[Any], object]
    """The check. It takes anything at all, and never raises."""
    schema: Json
    """The same as JSON Schema, for the server's OpenAPI document. No verdict depends on it."""


def integer(low: int = 0, high: int = LARGEST_INTEGER) -> Shape:
    return Shape(
        lambda value: type(value) is int and low <= value <= high, {"type": "integer", "minimum": low, "maximum": high}
    )


def string(characters: str, shortest: int, longest: int) -> Shape:
    """A string of code points from one class of a regular expression, such as `[a-z]`."""
    matches = re.compile(f"{characters}{{{shortest},{longest}}}").fullmatch
    return Shape(
        lambda value: type(value) is str and matches(value),
        {"type": "string", "pattern": f"^{characters}*$", "minLength": shortest, "maxLength": longest},
    )


def hex_bytes(size: int) -> Shape:
    return string("[0-9a-f]", 2 * size, 2 * size)


def text(shortest: int, longest: int) -> Shape:
    """People's text: no control character, and no half of a surrogate pair."""
    plain = string(r"[^\x00-\x1f\x7f-\x9f]", shortest, longest)
    return Shape(lambda value: plain.fits(value) and not re.search("[\ud800-\udfff]", value), plain.schema)


def one_of(*choices: str | int) -> Shape:
    """One of these strings, or of these integers."""
    kind, allowed = type(choices[0]), frozenset(choices)
    return Shape(
        lambda value: type(value) is kind and value in allowed,
        {"type": "string" if kind is str else "integer", "enum": list(choices)},
    )


def any_of(*shapes: Shape) -> Shape:
    return Shape(lambda value: any(shape.fits(value) for shape in shapes), {"anyOf": [s.schema for s in shapes]})


def array(item: Shape, shortest: int, longest: int) -> Shape:
    return Shape(
        lambda value: type(value) is list and shortest <= len(value) <= longest and all(map(item.fits, value)),
        {"type": "array", "items": item.schema, "minItems": shortest, "maxItems": longest},
    )


def exactly(**members: Shape) -> Shape:
    """An object with these members and no others."""

    def fits(value: Any) -> bool:
        if type(value) is not dict or value.keys() != members.keys():
            return False
        return all(shape.fits(value[name]) for name, shape in members.items())

    schemas = {name: shape.schema for name, shape in members.items()}
    return Shape(fits, {"type": "object", "properties": schemas, "required": [*members], "additionalProperties": False})


BOOLEAN = Shape(lambda value: type(value) is bool, {"type": "boolean"})
NULL = Shape(lambda value: value is None, {"type": "null"})
OPERATOR = Shape(operator_bytes, {"type": "string"})
COUNT = integer(0)
HASH = hex_bytes(32)
SIGNATURE = hex_bytes(64)
ROUND_SEED = hex_bytes(ROUND_SEED_BYTES)
REASON = text(1, 200)


class EventShapes:
    """One kind of record's closed set of events: each type's own members, and the types whose `sig` is optional."""

    def __init__(self, members: Mapping[str, Mapping[str, Shape]], *, may_be_unsigned: Collection[str] = ()) -> None:
        self.members = {kind: {"at": COUNT, **own} for kind, own in members.items()}
        self.may_be_unsigned = may_be_unsigned
        self._names = {kind: {"n", "prev", "type", *own} for kind, own in self.members.items()}

    def check(self, event: Json) -> None:
        """Raise unless the event has its type's members, and no others. The chain checks `n` and `prev`."""
        kind = event.get("type")
        if type(kind) is not str or kind not in self.members:
            raise Fault("malformed_event", "unknown_type")
        if event.keys() != self._names[kind]:
            optional = {"sig"} if kind in self.may_be_unsigned else set()
            if extra := event.keys() - self._names[kind]:
                raise Fault("malformed_event", "extra_member", type=kind, member=min(map(str, extra))[:40])
            if missing := self._names[kind] - event.keys() - optional:
                raise Fault("malformed_event", "missing_member", type=kind, member=min(missing))
        for name, shape in self.members[kind].items():
            if name in event and not shape.fits(event[name]):
                raise bad_member(name)


def bad_member(name: str) -> Fault:
    return Fault("malformed_event", "bad_member", member=name)
