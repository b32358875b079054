"""Routes for the lobbies of open tables. A guest is known by a secret that their own browser makes."""

import re

from flask import Response, request
from werkzeug.routing import BaseConverter

from fairdeal import Rules
from fairdeal.core import Json, shapes
from fairdeal_api.errors import ProblemError
from fairdeal_api.hosting import open_tables
from fairdeal_api.routes import request_schemas as schemas
from fairdeal_api.routes.bodies import Blueprint, answer
from fairdeal_api.routes.callers import address, admit_anyone, admit_player, host
from fairdeal_api.store.lobbies import no_such_lobby

routes = Blueprint("guest", "For the lobbies of a server with open tables", security="guest")

LOBBY = shapes.hex_bytes(open_tables.ID_BYTES)
_SECRET = re.compile(r"(?i:Guest) +([0-9a-f]{64})")
_OF_A_BODY = (400, 401, 404, 409, 413, 415, 422)


class LobbyConverter(BaseConverter):
    """Takes any text, and only tells the OpenAPI document that it is a lobby's id."""


@routes.before_request
def _require_open_tables() -> None:
    if not host().settings.open_tables and request.method != "OPTIONS":  # or a browser would not let a page read this
        raise ProblemError("tables_closed", "this server does not let players open tables")


@routes.post("/v1/lobbies")
@routes.arguments(schemas.NewLobbySchema())
@routes.answers("Lobby", *_OF_A_BODY, status=201)
def open_lobby(body: Json) -> Response:
    """Open a lobby, as its host. Sending it again gives the same lobby, until that has opened a game."""
    admit_anyone()
    return answer(open_tables.open_lobby(host(), _secret(), body.get("rules", Rules()), body["name"], address()), 201)


@routes.get("/v1/lobbies/<lobby:lobby>")
@routes.doc(security=[{"guest": []}, {}])
@routes.answers("Lobby", 401, 404)
def look(lobby: str) -> Response:
    """The lobby as it stands. With a guest's secret it shows that they are here, and gives their invite."""
    return _visit(lobby, _secret() if "Authorization" in request.headers else None)


@routes.post("/v1/lobbies/<lobby:lobby>/guests")
@routes.arguments(schemas.GuestSchema())
@routes.answers("Lobby", *_OF_A_BODY)
def sit(body: Json, lobby: str) -> Response:
    """Take a place or change your name, and be ready. After a game, the next opens once every guest has."""
    return _visit(lobby, _secret(), lambda found, mark, now: found.sit(mark, body["name"], now))


@routes.post("/v1/lobbies/<lobby:lobby>/remove")
@routes.arguments(schemas.LeavingSchema())
@routes.answers("Lobby", *_OF_A_BODY, 403)
def remove(body: Json, lobby: str) -> Response:
    """Leave or, as the host, remove a guest. Not while a game is on."""
    return _visit(lobby, _secret(), lambda found, mark, _: found.remove(mark, body["seat"]))


@routes.post("/v1/lobbies/<lobby:lobby>/start")
@routes.arguments(schemas.StartSchema())
@routes.answers("Lobby", *_OF_A_BODY, 403)
def start(body: Json, lobby: str) -> Response:
    """As the host, open the next game for the guests who are ready. Sending it again changes nothing."""
    return _visit(lobby, _secret(), lambda found, mark, _: found.start(mark, body["number"]))


def _secret() -> str:
    if not (parts := _SECRET.fullmatch(request.headers.get("Authorization", ""))):
        raise ProblemError("bad_pass", "send 32 random bytes in lower-case hex, as Authorization: Guest SECRET")
    return parts[1]


def _visit(lobby: str, secret: str | None, wish: open_tables.Wish | None = None) -> Response:
    """Only a guest's asking is spared the pacing of strangers: anyone can make a secret, and ask for a write."""
    if wish or not secret:
        admit_anyone()
    if not LOBBY.fits(lobby):
        raise no_such_lobby()
    shown = open_tables.visit(host(), lobby, secret, wish)
    seats = [guest["seat"] for guest in shown["guests"] if guest["you"]]
    if seats and not wish:
        admit_player(lobby, seats[0])
    else:
        admit_anyone()
    return answer(shown)
