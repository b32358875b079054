"""Routes for the operator's backend. None shows a live hand or an unrevealed seed."""

import json
from collections.abc import Callable

from flask import Response, request
from marshmallow import RAISE
from prometheus_client import CONTENT_TYPE_LATEST

from fairdeal import Engine, Proposal, Rules
from fairdeal.core import Json
from fairdeal.hand import SEATS
from fairdeal_api.hosting.host import NewGame, open_game
from fairdeal_api.metrics import exposition
from fairdeal_api.routes import request_schemas as schemas
from fairdeal_api.routes.bodies import Blueprint, answer
from fairdeal_api.routes.callers import admit_operator, game_id, host
from fairdeal_api.store import games, listing, refusals

routes = Blueprint("operator", "For the operator's backend, with its token", security="token")
_FOR_SUPPORT = ("operator.list_games", "operator.list_refusals")
routes.before_request(lambda: admit_operator(or_support=request.endpoint in _FOR_SUPPORT))
_OF_A_BODY = (400, 401, 413, 415, 422)


@routes.post("/v1/games")
@routes.arguments(schemas.NewGameSchema(), required=False)
@routes.arguments(schemas.IdempotencySchema(), location="headers")
@routes.answers("Created", *_OF_A_BODY, 410, status=201)
def create_game(body: Json, headers: Json) -> Response:
    """Open a game, and get an invite for each seat that is not a computer's."""
    accounts = {int(seat): account for seat, account in body.get("accounts", {}).items()}
    wanted = NewGame(body.get("rules", Rules()), body.get("computers", []), body.get("ref"), accounts)
    game = open_game(host(), wanted, headers.get("key"))
    invites = {str(seat): host().vault.invite(game, seat) for seat in SEATS if seat not in wanted.computers}
    record = json.loads(host().record(game))
    response = answer({"game": game, "record": record, "invites": invites}, 201)
    response.headers["Location"] = f"games/{game}"
    return response


@routes.get("/v1/games")
@routes.arguments(schemas.ListingSchema(), location="query", unknown=RAISE)
@routes.answers("Games", 401, 422)
def list_games(query: Json) -> Response:
    """Games in the order opened, a page at a time."""
    after, limit = int(query.pop("cursor", 0)), query.pop("limit")
    found, last = listing.page(host().database, listing.Filters(**query), after=after, limit=limit)
    return answer({"games": found, "cursor": None if last is None else str(last)})


@routes.post("/v1/games/<game>/computers")
@routes.arguments(schemas.ComputerSchema())
@routes.answers("Record", *_OF_A_BODY, 404, 409, 410)
def seat_computer(body: Json, game: str) -> Response:
    """Give a computer a seat that nobody came for."""
    return _act(game, lambda engine, now: engine.seat_computer(body["seat"], now=now))


@routes.post("/v1/games/<game>/abort")
@routes.arguments(schemas.AbortSchema())
@routes.answers("Record", *_OF_A_BODY, 404, 409, 410)
def abort(body: Json, game: str) -> Response:
    """Stop a game for good. The reason becomes public."""
    return _act(game, lambda engine, now: engine.abort(body["reason"], now=now))


@routes.get("/v1/games/<game>/refusals")
@routes.answers("Refusals", 401, 404, 410)
def list_refusals(game: str) -> Response:
    """Each seat's latest 100 refused moves, from rounds that are over."""
    row = games.find(host().database, game_id(game))
    rounds_over = games.seeds_revealed(host().database, row)
    return answer({"refusals": refusals.latest(host().database, host().vault, row, rounds_over=rounds_over)})


@routes.get("/metrics")
@routes.answers("text/plain", 401)
def metrics() -> Response:
    """This node's metrics, as Prometheus text."""
    return Response(exposition(listing.live_counts(host().database)), content_type=CONTENT_TYPE_LATEST)


def _act(game: str, propose: Callable[[Engine, int], Proposal]) -> Response:
    with host().game(game_id(game)) as live:
        live.refuse_if_frozen()
        live.act(lambda: propose(live.engine, live.row.now))
    return answer(host().record(game))
