"""Routes for the game server that opened a deal. They give out live cards, so only that deal's pass will do."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from flask import Response
from marshmallow import Schema

from fairdeal.core import Json
from fairdeal.core.shapes import Shape
from fairdeal.deal.engine import DealEngine, DealProposal, K
from fairdeal.deal.events import EVENTS, ROUND
from fairdeal_api.routes.bodies import Blueprint, Decorator, answer
from fairdeal_api.routes.callers import game_id, host
from fairdeal_api.routes.passes import admit_dealer
from fairdeal_api.routes.request_schemas import checked_later

routes = Blueprint("dealer", "For a studio's game server, with the deal's pass", security="dealer")


def _call(name: str, answers: str, **members: Shape) -> Decorator:
    """The route of a call whose body has these members."""
    body = Schema.from_dict({key: checked_later(shape) for key, shape in members.items()}, name=f"{name.title()}Call")
    path, takes = routes.post(f"/v1/deals/<game>/{name}"), routes.arguments(body(), required=bool(members))
    gives = routes.answers(answers, 400, 401, 404, 409, 410, 413, 415, 422)
    return lambda route: path(takes(gives(route)))


@_call("reveal", "DealSoFar", secrets=EVENTS.members["reveal"]["secrets"])
def reveal(body: Json, game: str) -> Response:
    """Give each seat's secret, once every app has stored the id."""
    return _record_after(game, DealEngine.reveal, body["secrets"])


@_call("deal", "DealtCards", round=ROUND)
def deal(body: Json, game: str) -> Response:
    """A round's hands and stock. It first closes the round before, if that is open."""
    with _after(game, DealEngine.deal, body["round"]) as engine:
        hands, stock = engine.hands_and_stock(body["round"])
    return answer({"hands": hands, "stock": stock})


@_call("reshuffle", "NewStock", round=ROUND, k=K, cards=EVENTS.members["reshuffle"]["cards"])
def reshuffle(body: Json, game: str) -> Response:
    """The round's `k`th new stock. The list of cards becomes public at once."""
    with _after(game, DealEngine.reshuffle, body["round"], body["k"], body["cards"]) as engine:
        return answer({"stock": engine.new_stock(body["round"], body["k"])})


@_call("close", "DealSoFar", round=ROUND)
def close(body: Json, game: str) -> Response:
    """The round is over, and all its cards become public."""
    return _record_after(game, DealEngine.close, body["round"])


@_call("end", "DealSoFar")
def end(_: Json, game: str) -> Response:
    """The game is over. It first closes an open round."""
    return _record_after(game, DealEngine.end)


@_call("abort", "DealSoFar", reason=EVENTS.members["abort"]["reason"])
def abort(body: Json, game: str) -> Response:
    """Stop early. The reason and every seed become public."""
    return _record_after(game, DealEngine.abort, body["reason"])


@contextmanager
def _after(game: str, call: Callable[..., DealProposal], *arguments: Any) -> Iterator[DealEngine]:
    """The deal, once this call is in the store. A call that is there already changes nothing."""
    with host().game(game_id(game)) as live:
        admit_dealer(live)
        live.refuse_if_frozen()
        with host().giving_time_back(live):
            live.act(lambda: call(live.deal, *arguments, now=live.row.now))
        yield live.deal


def _record_after(game: str, call: Callable[..., DealProposal], *arguments: Any) -> Response:
    with _after(game, call, *arguments) as engine:
        return answer({"record": engine.record()})
