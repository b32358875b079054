"""Routes for the operator's backend. None shows a live hand or an unrevealed seed."""

import json
from collections.abc import Callable

from flask import Response, request
from gevent.lock import Semaphore
from marshmallow import RAISE
from prometheus_client import CONTENT_TYPE_LATEST

from fairdeal import Proposal, Rules
from fairdeal.core import Json
from fairdeal.deal.engine import DealProposal
from fairdeal.hand import SEATS
from fairdeal_api.errors import ProblemError
from fairdeal_api.hosting import webhooks, witnesses
from fairdeal_api.hosting.live_game import LiveGame
from fairdeal_api.hosting.opening import Labels, open_deal, open_game
from fairdeal_api.metrics import exposition
from fairdeal_api.routes import request_schemas as schemas
from fairdeal_api.routes.bodies import Blueprint, answer
from fairdeal_api.routes.callers import admit_operator, game_id, host
from fairdeal_api.store import feed as closings
from fairdeal_api.store import games, links, listing, lobbies, refusals
from fairdeal_api.store.erasing import clear_files

routes = Blueprint("operator", "For the operator's backend, with its token", security="token")
_FOR_SUPPORT = ("operator.list_games", "operator.feed", "operator.list_refusals")
routes.before_request(lambda: admit_operator(or_support=request.endpoint in _FOR_SUPPORT))
_ONE_CHECKPOINT = Semaphore()
"""Each holds a connection while a backup keeps it waiting, and players need the others."""
_OF_A_BODY = (400, 401, 403, 413, 415, 422)


@routes.post("/v1/games")
@routes.arguments(schemas.NewGameSchema(), required=False)
@routes.arguments(schemas.IdempotencySchema(), location="headers")
@routes.answers("Created", *_OF_A_BODY, 410, status=201)
def create_game(body: Json, headers: Json) -> Response:
    """Open a game, and get an invite for each seat that is not a computer's."""
    computers = body.get("computers", [])
    game = open_game(host(), body.get("rules", Rules()), computers, _labels(body, headers))
    invites = {str(seat): host().vault.invite(game, seat) for seat in SEATS if seat not in computers}
    return _created(game, {"invites": invites})


@routes.post("/v1/deals")
@routes.arguments(schemas.NewDealSchema())
@routes.arguments(schemas.IdempotencySchema(), location="headers")
@routes.answers("CreatedDeal", *_OF_A_BODY, 410, status=201)
def create_deal(body: Json, headers: Json) -> Response:
    """Open a deal for a game server of your own, and get its pass. A repeat gets it too, so use a random key."""
    game = open_deal(host(), body, _labels(body, headers))
    with host().game(game) as live:
        dealer_pass = live.dealer_pass()
    return _created(game, {"pass": dealer_pass})


@routes.get("/v1/games")
@routes.arguments(schemas.ListingSchema(), location="query", unknown=RAISE)
@routes.answers("Games", 401, 410, 422)
def list_games(query: Json) -> Response:
    """Games in the order opened, or the newest first, a page at a time."""
    cursor, limit, order = query.pop("cursor", "0"), query.pop("limit"), query.pop("order")
    # A cursor is a game's id after a zero. The first release's had no zero, and its pages went by id.
    mark, order = ("0", order) if cursor.startswith("0") or order == "newest" else ("", "stored")
    query["open_table"] = "open_table" in query
    found, last = listing.page(host().database, listing.Filters(**query), after=int(cursor), limit=limit, order=order)
    return answer({"games": found, "cursor": None if last is None else f"{mark}{last}"})


@routes.get("/v1/feed")
@routes.arguments(schemas.FeedSchema(), location="query", unknown=RAISE)
@routes.answers("Entries", 401, 410, 422)
def feed(query: Json) -> Response:
    """Games in the order in which they ended, were aborted or were frozen."""
    host().check_store()
    entries, cursor = closings.page(host().database, query.get("cursor"), query["limit"])
    return answer({"entries": entries, "cursor": cursor})


@routes.post("/v1/games/<game>/accounts")
@routes.arguments(schemas.SetAccountsSchema())
@routes.answers("Game", *_OF_A_BODY, 404, 410)
def set_accounts(body: Json, game: str) -> Response:
    """Set the accounts of some seats, at any time. Null removes one."""
    changes = {int(seat): account for seat, account in body["accounts"].items()}
    return answer(links.set_accounts(host().database, game_id(game), changes))


@routes.post("/v1/accounts/unlink")
@routes.arguments(schemas.UnlinkSchema())
@routes.answers("Unlinked", *_OF_A_BODY)
def unlink_account(body: Json) -> Response:
    """Take a deleted account off every game. It is named in the body, which no proxy logs or rewrites."""
    links.unlink(host().database, body["account"])
    with _ONE_CHECKPOINT:
        return answer({"wiped": clear_files(host().database)})


@routes.post("/v1/games/<game>/computers")
@routes.arguments(schemas.ComputerSchema())
@routes.answers("Record", *_OF_A_BODY, 404, 409, 410)
def seat_computer(body: Json, game: str) -> Response:
    """Give a computer a seat that nobody came for."""

    def propose(live: LiveGame) -> Proposal:
        if live.row.open_table:
            raise ProblemError("out_of_order", "at an open table, a guest's seat never goes to a computer")
        return live.engine.seat_computer(body["seat"], now=live.row.now)

    return _act(game, propose)


@routes.post("/v1/games/<game>/abort")
@routes.arguments(schemas.AbortSchema())
@routes.answers("EitherRecord", *_OF_A_BODY, 404, 409, 410)
def abort(body: Json, game: str) -> Response:
    """Stop a game for good, or a deal whose secrets are not yet revealed. The reason becomes public."""

    def propose(live: LiveGame) -> Proposal | DealProposal:
        if live.row.kind == "deal" and live.deal.log.entropy:  # it would show the live cards to the token's holder
            detail = "this deal's secrets are revealed, so only its own pass can abort it, at /v1/deals/ID/abort"
            raise ProblemError("out_of_order", detail)
        return live.either_engine.abort(body["reason"], now=live.row.now)

    return _act(game, propose)


@routes.get("/v1/games/<game>/refusals")
@routes.answers("Refusals", 401, 404, 410)
def list_refusals(game: str) -> Response:
    """Each seat's latest 100 refused moves, from rounds that are over."""
    row = games.find(host().database, game_id(game))
    rounds_over = games.seeds_revealed(host().database, row)
    return answer({"refusals": refusals.latest(host().database, host().vault, row, rounds_over=rounds_over)})


@routes.get("/metrics")
@routes.answers("text/plain", 401, 403)
def metrics() -> Response:
    """This node's metrics, as Prometheus text."""
    text = exposition(listing.live_counts(host().database), lobbies.count(host().database))
    text += webhooks.backlog_metrics(host()) + witnesses.ledger_metrics(host())
    return Response(text, content_type=CONTENT_TYPE_LATEST)


def _labels(body: Json, headers: Json) -> Labels:
    accounts = {int(seat): account for seat, account in body.get("accounts", {}).items()}
    return Labels(body.get("ref"), accounts, headers.get("key"))


def _created(game: str, credentials: Json) -> Response:
    response = answer({"game": game, "record": json.loads(host().record(game)), **credentials}, 201)
    response.headers["Location"] = f"games/{game}"
    return response


def _act(game: str, propose: Callable[[LiveGame], Proposal | DealProposal]) -> Response:
    with host().game(game_id(game)) as live:
        live.refuse_if_frozen()
        live.act(lambda: propose(live))
    return answer(host().record(game))
