"""What the operator's and guests' routes take. Each schema both checks a request and describes it for OpenAPI."""

from string import digits
from typing import Any

from marshmallow import Schema, ValidationError, fields, validate

from fairdeal import Rules
from fairdeal.core import LARGEST_INTEGER, shapes
from fairdeal.deal import events as deal
from fairdeal.hand.events import NAME
from fairdeal.inputs.times import read_time
from fairdeal.verification import KINDS
from fairdeal_api.routes.openapi import ref
from fairdeal_api.store import STATES
from fairdeal_api.store.feed import CURSOR

LONGEST_PAGE = 1000
LONGEST_NAME = NAME.schema["maxLength"]
_LOBBY_TURN = shapes.integer(10, 300)

_TIME = {
    "anyOf": [
        {"type": "integer", "minimum": 0, "maximum": 10**9 - 1},  # ten digits would be seconds
        {"type": "integer", "minimum": 10**10, "maximum": LARGEST_INTEGER},
        {"type": "string", "format": "date"},
        {"type": "string", "format": "date-time"},
    ]
}


class _HouseRules(fields.Raw):
    def _deserialize(self, value: Any, *_: Any, **__: Any) -> Rules:
        if not isinstance(value, dict):
            raise ValidationError("must be an object")
        try:
            return Rules.from_dict(value)
        except ValueError as error:
            raise ValidationError(str(error)) from None


class _Time(fields.Raw):
    def _deserialize(self, value: Any, *_: Any, **__: Any) -> int:
        try:
            return read_time(value)
        except ValueError as error:
            raise ValidationError(str(error)) from None


def _text(longest: int = 200, **options: Any) -> fields.String:
    def check(value: str) -> None:
        if not shapes.text(1, longest).fits(value):
            raise ValidationError(f"must be 1 to {longest} characters, with no control character")

    described = {name: value for name, value in shapes.text(1, longest).schema.items() if name != "type"}
    return fields.String(validate=check, metadata=described, **options)


def _seat(**options: Any) -> fields.Integer:
    return fields.Integer(strict=True, validate=validate.Range(0, 3), **options)


def whole(about: str, low: int = 0, high: int = LARGEST_INTEGER, **options: Any) -> fields.Integer:
    return fields.Integer(validate=validate.Range(low, high), metadata={"description": about}, **options)


def checked_later(shape: shapes.Shape) -> fields.Raw:
    """A member that a deal's engine checks, since its refusals name the seat and say what to do."""
    return fields.Raw(required=True, metadata={"allOf": [shape.schema]})


def _distinct(seats: list[int]) -> None:
    if len(set(seats)) < len(seats):
        raise ValidationError("names a seat twice")


def _keeps_moving(rules: Rules) -> None:
    if not _LOBBY_TURN.fits(rules.turn_seconds):
        raise ValidationError("turn_seconds must be from 10 to 300 at an open table")


Accounts = Schema.from_dict({seat: _text() for seat in "0123"}, name="Accounts")
DealAccounts = Schema.from_dict({seat: _text() for seat in digits}, name="DealAccounts")
AccountChanges = Schema.from_dict({seat: _text(allow_none=True) for seat in digits}, name="AccountChanges")


class NewGameSchema(Schema):
    rules = _HouseRules(metadata={"allOf": [ref("HouseRules")]})
    computers = fields.List(
        _seat(),
        validate=[validate.Length(max=3, error="at least one seat must be a player's"), _distinct],
        metadata={"uniqueItems": True},
    )
    ref = _text(allow_none=True)
    accounts = fields.Nested(Accounts)


class NewDealSchema(Schema):
    title = checked_later(deal.RULES["title"])
    deck = checked_later(shapes.any_of(shapes.one_of(*deal.DECKS), deal.RULES["deck"]))
    hand = checked_later(deal.RULES["hand"])
    rounds = checked_later(deal.ROUND)
    seats = checked_later(deal.EVENTS.members["open"]["seats"])
    ref = _text(allow_none=True)
    accounts = fields.Nested(DealAccounts)


class IdempotencySchema(Schema):
    key = _text(255, data_key="Idempotency-Key")


class ListingSchema(Schema):
    state = fields.String(validate=validate.OneOf(STATES))
    since = _Time(metadata={"description": "Opened at or after this time: Unix milliseconds, or ISO 8601", **_TIME})
    until = _Time(metadata={"description": "Opened before this time", **_TIME})
    ref = _text()
    account = _text()
    name = fields.String(validate=validate.Length(1, 200), metadata={"description": "A player's name, as typed"})
    kind = fields.String(validate=validate.OneOf((*KINDS, "all")), load_default="hand")
    open_table = fields.String(validate=validate.OneOf(["true"]), metadata={"description": "Only lobbies' games"})
    order = fields.String(validate=validate.OneOf(("oldest", "newest")), load_default="oldest")
    cursor = fields.String(validate=validate.Regexp("^[0-9]{1,15}$", error="must be the cursor of an earlier page"))
    limit = whole("Games on a page", 1, LONGEST_PAGE, load_default=100)


class FeedSchema(Schema):
    cursor = fields.String(validate=validate.Regexp(CURSOR, error="must be a cursor that the feed gave"))
    limit = whole("Entries on a page", 1, LONGEST_PAGE, load_default=100)


class SetAccountsSchema(Schema):
    accounts = fields.Nested(AccountChanges, required=True)


class UnlinkSchema(Schema):
    account = _text(required=True)


class ComputerSchema(Schema):
    seat = _seat(required=True)


class AbortSchema(Schema):
    reason = _text(required=True)


class GuestSchema(Schema):
    name = _text(LONGEST_NAME, required=True)


class NewLobbySchema(GuestSchema):
    rules = _HouseRules(
        validate=_keeps_moving,
        metadata={"allOf": [ref("HouseRules"), {"properties": {"turn_seconds": _LOBBY_TURN.schema}}]},
    )


class LeavingSchema(Schema):
    seat = _seat(required=True)


class StartSchema(Schema):
    number = whole("The lobby's `number`, as the host last saw it", strict=True, required=True)
