"""Routes for the lobbies of open tables. A guest is known by a secret that their own browser makes."""

import ipaddress
import re

from flask import Response, current_app, request
from werkzeug.routing import BaseConverter

from fairdeal import Rules
from fairdeal.core import Json, shapes
from fairdeal_api.errors import ProblemError
from fairdeal_api.hosting import open_tables
from fairdeal_api.hosting.lobby import Lobby
from fairdeal_api.routes import request_schemas as schemas
from fairdeal_api.routes.bodies import Blueprint, answer
from fairdeal_api.routes.callers import Limiter, address, admit_anyone, admit_player, host
from fairdeal_api.settings import Settings
from fairdeal_api.store.lobbies import no_such_lobby

routes = Blueprint("guest", "For the lobbies of a server with open tables", security="guest")

LOBBY = shapes.hex_bytes(open_tables.ID_BYTES)
_SECRET = re.compile(r"(?i:Guest) +([0-9a-f]{64})")
GAMES_AN_HOUR = 6
"""For each lobby that an address may have. People take longer over a game, and a program could fill the disk."""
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
    return answer(open_tables.open_lobby(host(), _secret(), body.get("rules", Rules()), body["name"], _site()), 201)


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


def _site() -> str:
    """The caller's address or, since one IPv6 home can have hundreds of /64s, its /48."""
    caller = address()
    return str(ipaddress.ip_network(caller, strict=False).supernet(new_prefix=48)) if ":" in caller else caller


def games_limiter(settings: Settings) -> Limiter:
    """Of the games that each address opens. `--rate 0` lifts this too."""
    return Limiter(settings.rate and GAMES_AN_HOUR * settings.tables_per_address / 3600, 3600)


def _counted(wish: open_tables.Wish) -> open_tables.Wish:
    def within_the_limit(lobby: Lobby, mark: str, now: int) -> bool | None:
        if opens := wish(lobby, mark, now):
            current_app.extensions["games_limiter"].spend(_site())
        return opens

    return within_the_limit


def _visit(lobby: str, secret: str | None, wish: open_tables.Wish | None = None) -> Response:
    """Only a guest's asking is spared the pacing of strangers: anyone can make a secret, and ask for a write."""
    if wish or not secret:
        admit_anyone()
    if not LOBBY.fits(lobby):
        raise no_such_lobby()
    shown = open_tables.visit(host(), lobby, secret, wish and _counted(wish))
    seats = [guest["seat"] for guest in shown["guests"] if guest["you"]]
    if seats and not wish:
        admit_player(lobby, seats[0])
    else:
        admit_anyone()
    return answer(shown)
