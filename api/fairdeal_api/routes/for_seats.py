"""Routes for a seat: sending its events, and seeing its cards."""

from contextlib import suppress

from flask import Response
from marshmallow import Schema, fields, validate

from fairdeal import Refused
from fairdeal.core import Json
from fairdeal.hand.engine import check_request
from fairdeal_api.errors import ProblemError, StoreAwayError
from fairdeal_api.hosting import waiting
from fairdeal_api.hosting.live_game import LiveGame
from fairdeal_api.routes.bodies import Blueprint, answer
from fairdeal_api.routes.callers import game_id, host
from fairdeal_api.routes.openapi import HASH, ref
from fairdeal_api.routes.passes import admit_seat
from fairdeal_api.routes.request_schemas import whole
from fairdeal_api.routes.streams import AfterSchema, connection, event_stream
from fairdeal_api.store import refusals

routes = Blueprint("seat", "For a player, with a pass", security="pass")


class EventRequestSchema(Schema):
    event = fields.Raw(required=True, metadata={"allOf": [ref("SignedEvent")]})
    anchor = fields.String(required=True, metadata={"allOf": [HASH]})
    invite = fields.String(metadata={"description": "With a join"})
    after = whole("As in the query, in whose place it keeps the URL the same for every move", -1, strict=True)


class ViewQuerySchema(AfterSchema):
    wait = fields.Float(
        validate=validate.Range(0, waiting.LONGEST_HOLD),
        load_default=0,
        metadata={"description": "Seconds to hold the view for an event after `after`"},
    )


@routes.post("/v1/games/<game>/events")
@routes.arguments(EventRequestSchema())
@routes.arguments(AfterSchema(), location="query")
@routes.answers("View", 400, 401, 403, 404, 409, 410, 413, 415, 422)
def send_event(request: Json, query: Json, game: str) -> Response:
    """Send a signed event, and get the seat's view. Sending it again changes nothing."""
    event = check_request(request)
    with host().game(game_id(game)) as live:
        seat = admit_seat(live, event).seat
        if event["seat"] != seat:
            raise ProblemError("wrong_seat", f"this pass is for seat {seat}, and the event for seat {event['seat']}")
        if seat not in live.seat_keys() and not host().vault.is_invite(game, seat, request.get("invite", "")):
            raise ProblemError("bad_invite", f"this is not the invite for seat {seat} of this game")
        with host().giving_time_back(live):
            try:
                live.act(lambda: live.engine.submit(request, now=live.row.now))
            except Refused as refusal:
                live.refuse_if_frozen()
                _keep_refusal(live, request, refusal)
                raise
            return answer(live.view(seat, (query | request)["after"]))


@routes.get("/v1/games/<game>/view")
@routes.arguments(ViewQuerySchema(), location="query")
@routes.answers("View", 401, 404, 409, 410, 422)
def view(query: Json, game: str) -> Response:
    """The seat's view, held until there is a new event or the wait is over."""
    after, wait = query["after"], query["wait"]
    with host().game(game_id(game)) as live:
        seat = admit_seat(live).seat
        with host().giving_time_back(live):
            if not wait or not waiting.should_hold(host(), live, after):
                return answer(live.view(seat, after))
            live.state  # noqa: B018 (a node that cannot serve the game says so now, and not after the wait)
    return answer(waiting.hold_view(host(), live, seat, after, wait, connection()))


@routes.get("/v1/games/<game>/stream")
@routes.arguments(AfterSchema(), location="query")
@routes.answers("text/event-stream", 401, 404, 409, 410, 422)
def stream(query: Json, game: str) -> Response:
    """Server-sent events, whose data is the seat's View: one at once and one at each change, until the pass expires."""
    with host().game(game_id(game)) as live:
        seat, expires = admit_seat(live)
    with host().giving_time_back(live):
        return event_stream(waiting.stream_views(host(), live, seat, query["after"], expires, connection()))


def _keep_refusal(live: LiveGame, request: Json, refusal: Refused) -> None:
    log = live.state.log
    if log.phase != "playing":
        return
    kept = {"seat": request["event"]["seat"], "round": log.round, "at": live.row.now, "after": log.length - 1}
    kept |= {"event": request["event"], "anchor": request["anchor"]}
    kept |= {"code": refusal.code, "detail": str(refusal), "reason": refusal.reason, "facts": refusal.facts}
    with suppress(StoreAwayError):  # the player is still told why
        refusals.keep(host().database, host().vault, live.row, kept)
