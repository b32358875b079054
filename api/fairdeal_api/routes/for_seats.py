"""Routes for a seat: sending its events, and seeing its cards."""

from contextlib import suppress

from flask import Response
from marshmallow import Schema, fields, validate

from fairdeal import Refused
from fairdeal.core import Json
from fairdeal.hand.engine import check_request
from fairdeal_api.errors import ProblemError, StoreAwayError
from fairdeal_api.hosting.host import LONGEST_HOLD
from fairdeal_api.hosting.live_game import LiveGame
from fairdeal_api.routes.bodies import Blueprint, answer
from fairdeal_api.routes.callers import game_id, host, matches_secret
from fairdeal_api.routes.openapi import HASH, ref
from fairdeal_api.routes.passes import admit_seat
from fairdeal_api.routes.request_schemas import whole
from fairdeal_api.store import refusals

routes = Blueprint("seat", "For a player, with a pass", security="pass")


class EventRequestSchema(Schema):
    event = fields.Raw(required=True, metadata={"allOf": [ref("SignedEvent")]})
    anchor = fields.String(required=True, metadata={"allOf": [HASH]})
    invite = fields.String(metadata={"description": "With a join"})


class AfterSchema(Schema):
    after = whole("Leave out the events up to this position", -1, load_default=-1)


class ViewQuerySchema(AfterSchema):
    wait = fields.Float(
        validate=validate.Range(0, LONGEST_HOLD),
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
        seat = admit_seat(live, event)
        if event["seat"] != seat:
            raise ProblemError("wrong_seat", f"this pass is for seat {seat}, and the event for seat {event['seat']}")
        is_taken = seat in live.state.log.seats
        if not is_taken and not matches_secret(request.get("invite", ""), host().vault.invite(game, seat)):
            raise ProblemError("bad_invite", f"this is not the invite for seat {seat} of this game")
        try:
            live.act(lambda: live.engine.submit(request, now=live.row.now))
        except Refused as refusal:
            live.refuse_if_frozen()
            _keep_refusal(live, request, refusal)
            raise
        return answer(live.view(seat, query["after"]))


@routes.get("/v1/games/<game>/view")
@routes.arguments(ViewQuerySchema(), location="query")
@routes.answers("View", 401, 404, 410, 422)
def view(query: Json, game: str) -> Response:
    """The seat's view, held until there is a new event or the wait is over."""
    with host().game(game_id(game)) as live:
        seat = admit_seat(live)
        if not query["wait"] or not host().should_hold(live, query["after"]):
            return answer(live.view(seat, query["after"]))
    return answer(host().hold_view(live, seat, query["after"], query["wait"]))


def _keep_refusal(live: LiveGame, request: Json, refusal: Refused) -> None:
    log = live.state.log
    if log.phase != "playing":
        return
    kept = {"seat": request["event"]["seat"], "round": log.round, "at": live.row.now, "after": log.length - 1}
    kept |= {"event": request["event"], "anchor": request["anchor"]}
    kept |= {"code": refusal.code, "detail": str(refusal), "reason": refusal.reason, "facts": refusal.facts}
    with suppress(StoreAwayError):  # the player is still told why
        refusals.keep(host().database, host().vault, live.row, kept)
