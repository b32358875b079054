"""The OpenAPI document's schemas. Those of events come from the shapes that the verifier checks."""

from typing import Any

from fairdeal.core import FORMAT, Json, shapes
from fairdeal.core.shapes import integer
from fairdeal.deal import events as deal
from fairdeal.hand import events
from fairdeal.hand.engine import PLAYERS_EVENTS
from fairdeal_api.errors import STATUS
from fairdeal_api.store import LIVE, STATES


def ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def array(item: Json, shortest: int = 0, longest: int | None = None) -> Json:
    return {"type": "array", "items": item, "minItems": shortest} | ({"maxItems": longest} if longest else {})


def or_null(schema: Json) -> Json:
    return {"anyOf": [schema, {"type": "null"}]}


def open_object(members: Json, optional: tuple[str, ...] = ()) -> Json:
    """An object that may gain members in a later release."""
    return {"type": "object", "properties": members, "required": [name for name in members if name not in optional]}


def _linked(schema: Any) -> Any:
    """A copy of a schema in which cards and steps are references."""
    if isinstance(schema, list):
        return [_linked(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    names = [name for name, shape in (("Card", events.CARD), ("Step", events.STEP)) if schema is shape.schema]
    return ref(names[0]) if names else {key: _linked(part) for key, part in schema.items()}


def _event(kind: str, *, is_logged: bool, of: shapes.EventShapes = events.EVENTS) -> Json:
    """An event as the record holds it, or as a player sends it."""
    members = {"type": shapes.one_of(kind), **of.members[kind]}
    if is_logged:
        members |= {"n": shapes.COUNT, "prev": shapes.any_of(shapes.HASH, shapes.NULL)}
    else:
        del members["at"]
    schema: Json = _linked(shapes.exactly(**members).schema)
    if is_logged and kind in of.may_be_unsigned:
        schema["required"].remove("sig")
    return schema


SEAT, BY_SEAT, CARD = events.SEAT.schema, events.BY_SEAT.schema, ref("Card")
HASH, SIG, BOOLEAN, STRING = shapes.HASH.schema, shapes.SIGNATURE.schema, shapes.BOOLEAN.schema, {"type": "string"}
LEDGER_ID = STRING | {"pattern": "^[0-9a-f]{16}$"}

_STATE = {"enum": list(STATES)}
_TIME = integer().schema | {"description": "Unix milliseconds"}
_TEXT_BY_SEAT = {"type": "object", "propertyNames": {"enum": list("0123456789")}, "additionalProperties": STRING}
_INVITES = _TEXT_BY_SEAT | {"propertyNames": {"enum": list("0123")}}

_NOT_FOR_DEALS = {"description": "Four, by seat. A deal has none"}
_DEALT = array(deal.CARD.schema, 0, deal.MOST_CARDS)

_TABLE = {
    "phase": {"enum": ["seating", "revealing", "playing", "ended", "aborted"]},
    "round": integer(0, 7).schema,
    "dealer": or_null(SEAT),
    "turn": or_null(SEAT),
    "first_turn": BOOLEAN,
    "drawn": BOOLEAN,
    "deadline": or_null(_TIME),
    "bar": integer().schema,
    "open": array(BOOLEAN, 4, 4),
    "away": array(BOOLEAN, 4, 4),
    "melds": array(open_object({"kind": {"enum": ["set", "run"]}, "cards": array(CARD, 3, 13)})),
    "discard": or_null(CARD),
    "stock": integer(0, 51).schema,
    "hand_sizes": BY_SEAT,
    "totals": BY_SEAT,
}
_LISTED = {
    "game": HASH,
    "kind": STRING | {"examples": ["hand", "deal"]},
    "state": _STATE,
    "opened": _TIME,
    "closed": or_null(_TIME),
    "ref": or_null(STRING),
    "accounts": _TEXT_BY_SEAT,
    "names": array(or_null(STRING), 0, 4) | _NOT_FOR_DEALS,
    "totals": array(BY_SEAT["items"], 0, 4) | _NOT_FOR_DEALS,
    "winners": array(SEAT, 0, 4),
    "open_table": BOOLEAN | {"description": "Whether players opened it themselves, from a lobby"},
    "title": STRING | {"description": "Of a deal"},
    "seats": integer(1, deal.MOST_SEATS).schema | {"description": "How many a deal has"},
}
_ENTRY = {
    "id": STRING | {"description": "The same whenever this entry is read or sent"},
    "kind": _LISTED["kind"],
    "game": HASH,
    "state": {"enum": [state for state in STATES if state not in LIVE]},
    "closed": _TIME,
    "erased": BOOLEAN | {"description": "If true, the optional members are absent"},
}
_REFUSAL = {
    "seat": SEAT,
    "round": integer(1, 7).schema,
    "at": _TIME,
    "after": integer().schema | {"description": "The position of the game's last event at the time"},
    "event": ref("SignedEvent"),
    "anchor": HASH,
    "code": STRING,
    "detail": STRING,
    "reason": STRING,
    "facts": {"type": "object"},
}
_GUEST = {"seat": SEAT, "name": STRING, "host": BOOLEAN, "ready": BOOLEAN, "here": BOOLEAN, "you": BOOLEAN}
_CLOSED = {"game": HASH, "outcome": {"enum": ["ended", "no_show", "aborted"]}, "missing": array(STRING, 0, 4)}
_LOBBY = {
    "lobby": STRING,
    "rules": events.RULES.schema,
    "operator": STRING | {"description": "The key that signs its games. Trust the one in the link"},
    "state": {"enum": list(LIVE)},
    "number": integer().schema | {"description": "How many games it has opened"},
    "guests": array(open_object(_GUEST), 0, 4),
    "you": or_null(open_object({"game": HASH, "seat": SEAT, "invite": STRING})),
    "last": or_null(open_object(_CLOSED)),
}
_PROBLEM = {
    "type": STRING,
    "title": STRING,
    "status": integer(400, 599).schema,
    "code": {"type": "string", "examples": sorted(STATUS)},
    "detail": STRING,
    "reason": STRING | {"description": "The exact rule that was broken, for translating"},
    "facts": {"type": "object"},
    "now": _TIME,
}
_PROOFS = open_object(dict.fromkeys(("locked", "closed"), STRING), optional=("locked", "closed")) | {
    "description": "The game's entries in the ledger, as tlog-proof text. Each is absent until it exists"
}


def _record(event: str) -> Json:
    members = {"format": {"const": FORMAT}, "events": array(ref(event), 1), "seal": SIG, "ledger": _PROOFS}
    return open_object(members, optional=("ledger",))


SCHEMAS = {
    "Card": events.CARD.schema,
    "HouseRules": events.RULES.schema | {"required": []},
    "Step": {"oneOf": _linked(events.STEP.schema["anyOf"])},
    "SignedEvent": {"oneOf": [_event(kind, is_logged=False) for kind in PLAYERS_EVENTS]},
    "Event": {"oneOf": [_event(kind, is_logged=True) for kind in events.EVENTS.members]},
    "Record": _record("Event"),
    "DealEvent": {"oneOf": [_event(kind, is_logged=True, of=deal.EVENTS) for kind in deal.EVENTS.members]},
    "DealRecord": _record("DealEvent"),
    "EitherRecord": {"oneOf": [ref("Record"), ref("DealRecord")]},
    "CreatedDeal": open_object({"game": HASH, "pass": STRING, "record": ref("DealRecord")}),
    "DealSoFar": open_object({"record": ref("DealRecord")}),
    "DealtCards": open_object({"hands": array(_DEALT, 1, deal.MOST_SEATS), "stock": _DEALT}),
    "NewStock": open_object({"stock": _DEALT}),
    "Receipt": _linked(events.RECEIPT.schema),
    "Keys": open_object({"keys": array(open_object({"key": STRING, "current": BOOLEAN}), 1), "open_tables": BOOLEAN}),
    "Created": open_object({"game": HASH, "record": ref("Record"), "invites": _INVITES}),
    "Game": open_object(_LISTED, optional=("title", "seats")),
    "Games": open_object({"games": array(ref("Game")), "cursor": or_null(STRING)}),
    "Entry": open_object(_LISTED | _ENTRY, optional=tuple(_LISTED.keys() - _ENTRY)),
    "Entries": open_object({"entries": array(ref("Entry")), "cursor": STRING}),
    "Unlinked": open_object({"wiped": BOOLEAN | {"description": "False while SQLite's files still hold the account"}}),
    "View": open_object(
        {
            "events": array(ref("Event")),
            "seal": SIG,
            "receipt": ref("Receipt"),
            "table": open_object(_TABLE),
            "now": _TIME,
            "state": _STATE,
            "stream": {"const": True, "description": "This server has the stream, and takes `after` in a body"},
        }
    ),
    "Lobby": open_object(_LOBBY),
    "Refusals": open_object({"refusals": array(open_object(_REFUSAL))}),
    "Ledger": open_object({"id": LEDGER_ID, "origin": STRING}),
    "Health": open_object({"status": {"const": "ok"}}),
    "Problem": open_object(_PROBLEM, optional=("reason", "facts", "now")),
}
