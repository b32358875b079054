"""Pass 1: from the bytes of a record, and perhaps of a player's receipts, to what the other passes need."""

import re
from typing import Any, NamedTuple

from fairdeal.faults import Fault
from fairdeal.hand.rules import GAME
from fairdeal.protocol.encoding import FORMAT, RECEIPTS_FORMAT, Json, is_value
from fairdeal.protocol.keys import operator_bytes
from fairdeal.protocol.reader import read_json
from fairdeal.shapes import is_receipt, is_signature

MOST_EVENTS = 10_000
MOST_RECEIPTS = 10_000


class Record(NamedTuple):
    """A record that can be authenticated. Nothing in it is trusted yet."""

    events: list[Json]
    seal: str
    operator: str
    key: bytes
    receipts: list[Json]

    def __repr__(self) -> str:
        return f"<Record of {len(self.events)} events>"


def read_record(data: bytes, receipts: bytes | None = None) -> Record:
    """Read a record. A second file's receipts take the place of the record's own, which are then not looked at."""
    document = _object(read_json(data))
    _check_format(document)
    events = _events(document)
    if not is_signature(document.get("seal")):
        raise _not_a_record("no_seal")
    operator = events[0].get("operator", "")
    if (key := operator_bytes(operator)) is None:
        raise _not_a_record("no_operator")
    if receipts is not None:
        held = read_receipts(receipts)
    else:
        held = _receipts(document["receipts"]) if "receipts" in document else []
    return Record(events, document["seal"], operator, key, held)


def read_receipts(data: bytes) -> list[Json]:
    """The receipts in a player's file: their evidence, or receipts alone."""
    try:
        document = _object(read_json(data))
        if document.get("format") not in (FORMAT, RECEIPTS_FORMAT):
            raise _not_a_record("not_receipts")
        return _receipts(document.get("receipts"))
    except Fault as fault:
        raise Fault(fault.code, fault.reason, **fault.facts, file="receipts") from None


def _object(document: Any) -> Json:
    if type(document) is not dict:
        raise _not_a_record("quoted_json" if type(document) is str and "{" in document else "not_an_object")
    return document


def _check_format(document: Json) -> None:
    name = document.get("format")
    if name == RECEIPTS_FORMAT:
        raise _not_a_record("receipts_for_record")
    if name != FORMAT:
        if type(name) is str and re.fullmatch("fairdeal/[0-9]+", name):
            raise Fault("unsupported_format", "other_format", format=name[:40])
        raise _not_a_record("no_format")


def _events(document: Json) -> list[Json]:
    events = document.get("events")
    if type(events) is not list or not events:
        raise _not_a_record("no_events")
    if len(events) > MOST_EVENTS:
        raise Fault("too_large", "too_many_events")
    match events[0]:
        case {"rules": {"game": str(game)}} if game != GAME:
            raise Fault("unsupported_format", "other_game", game=game[:40])
    for position, event in enumerate(events):
        if type(event) is not dict:
            raise _not_a_record("event_not_an_object", position=position)
    if not is_value(events):
        raise _not_a_record("not_a_value", position=next(n for n, event in enumerate(events) if not is_value(event)))
    return events


def _receipts(receipts: Any) -> list[Json]:
    if type(receipts) is not list or not receipts:
        raise _not_a_record("no_receipts")
    if len(receipts) > MOST_RECEIPTS:
        raise Fault("too_large", "too_many_receipts")
    for number, receipt in enumerate(receipts, 1):
        if not is_receipt(receipt):
            raise _not_a_record("not_a_receipt", number=number)
    return receipts


def _not_a_record(reason: str, **facts: Any) -> Fault:
    return Fault("not_a_record", reason, **facts)
