"""The protocol's shapes as JSON Schema, for the OpenAPI document. `fairdeal.shapes` is what enforces them."""

from fairdeal.hand.cards import CARDS
from fairdeal.hand.rules import CHOICES, GAME, SWITCHES
from fairdeal.protocol.encoding import FORMAT, LARGEST_INTEGER, Json


def ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def hex_of(size: int) -> Json:
    return {"type": "string", "pattern": "^[0-9a-f]*$", "minLength": 2 * size, "maxLength": 2 * size}


def text(shortest: int, longest: int) -> Json:
    return {"type": "string", "pattern": r"^[^\x00-\x1f\x7f-\x9f]*$", "minLength": shortest, "maxLength": longest}


def integer(low: int = 0, high: int = LARGEST_INTEGER) -> Json:
    return {"type": "integer", "minimum": low, "maximum": high}


def array(item: Json, shortest: int = 0, longest: int | None = None) -> Json:
    return {"type": "array", "items": item, "minItems": shortest} | ({"maxItems": longest} if longest else {})


def or_null(schema: Json) -> Json:
    return {"anyOf": [schema, {"type": "null"}]}


def closed(members: Json, optional: tuple[str, ...] = ()) -> Json:
    return growing(members, optional) | {"additionalProperties": False}


def growing(members: Json, optional: tuple[str, ...] = ()) -> Json:
    """An object that may gain members in a later release."""
    return {"type": "object", "properties": members, "required": [name for name in members if name not in optional]}


SEAT, HASH, SIG, CARD = integer(0, 3), hex_of(32), hex_of(64), ref("Card")
STRING, BOOLEAN = {"type": "string"}, {"type": "boolean"}
BY_SEAT = array({"type": "integer"}, 4, 4)

_RULES = {
    "game": {"const": GAME},
    **{name: {"type": "integer", "enum": list(choices)} for name, choices in CHOICES.items()},
    **dict.fromkeys(SWITCHES, BOOLEAN),
    "turn_seconds": {"anyOf": [integer(0, 0), integer(10, 86400)]},
}
_POLICY = {"type": "string", "pattern": "^[a-z0-9-]{1,32}$"}
_ONE_CARD = {"meld": integer(0, 99), "card": CARD}
_SIGNED = {
    "join": {"name": text(1, 32), "key": HASH, "commitment": HASH},
    "reveal": {"seed": HASH, "phrase": text(0, 64)},
    "draw": {},
    "play": {"take": BOOLEAN, "steps": array(ref("Step"), 0, 32), "discard": CARD},
    "away": {},
    "back": {},
}
_PLAYERS = {kind: {"seat": SEAT, **members, "sig": SIG} for kind, members in _SIGNED.items()}
_OPERATORS = {
    "open": {"operator": STRING, "rules": closed(_RULES), "commitments": array(HASH, 3, 7), "stand_in": _POLICY},
    "bot": {"seat": SEAT, "name": text(1, 32), "policy": _POLICY},
    "deal": {"round": integer(1, 7), "dealer": SEAT},
    "timeout": {"seat": SEAT, "discard": CARD},
    "score": {
        "round": integer(1, 7),
        "seed": hex_of(96),
        "finish": {"enum": ["out", "hand", "blocked"]},
        "winner": or_null(SEAT),
        "points": BY_SEAT,
        "totals": BY_SEAT,
    },
    "end": {"totals": BY_SEAT, "winners": array(SEAT, 1, 4)},
    "abort": {"reason": text(1, 200), "seeds": array(hex_of(96), 0, 7)},
}
_PLACE = {"n": integer(), "prev": or_null(HASH), "at": integer()}

PROTOCOL = {
    "Card": {"type": "string", "enum": sorted(CARDS)},
    "HouseRules": closed(_RULES, optional=tuple(_RULES)),
    "Step": {
        "oneOf": [
            closed({"do": {"enum": ["set", "run"]}, "cards": array(CARD, 0, 15)}),
            closed({"do": {"const": "add"}, **_ONE_CARD, "end": {"enum": ["low", "high"]}}, optional=("end",)),
            closed({"do": {"const": "swap"}, **_ONE_CARD}),
        ]
    },
    "SignedEvent": {"oneOf": [closed({"type": {"const": kind}, **members}) for kind, members in _PLAYERS.items()]},
    "Event": {
        "oneOf": [
            closed({**_PLACE, "type": {"const": kind}, **members}, ("sig",) if kind in ("draw", "play", "away") else ())
            for kind, members in (_PLAYERS | _OPERATORS).items()
        ]
    },
    "Record": growing({"format": {"const": FORMAT}, "events": array(ref("Event"), 1), "seal": SIG}),
    "Receipt": closed(
        {"game": HASH, "seat": SEAT, "key": HASH, "n": integer(), "head": HASH, "hand": array(CARD, 0, 15), "sig": SIG}
    ),
}
