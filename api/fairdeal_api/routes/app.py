"""The Flask application: the routes, their OpenAPI document, and what happens around every request."""

import time
from functools import cache
from importlib.metadata import version
from typing import Any

from flask import Flask, Response, g, request
from flask_smorest import Api
from werkzeug.exceptions import HTTPException
from werkzeug.routing import UnicodeConverter

from fairdeal.core.shapes import HASH
from fairdeal_api import metrics
from fairdeal_api.hosting.host import Host
from fairdeal_api.logs import log
from fairdeal_api.routes import (
    callers,
    for_anyone,
    for_auditors,
    for_dealers,
    for_guests,
    for_operator,
    for_seats,
    page,
    problems,
)
from fairdeal_api.routes.openapi import SCHEMAS

_DOCUMENT = "api-docs.openapi_json"
_LONGEST_ACCEPT = 512
_SECURITY = {
    "token": {"type": "http", "scheme": "bearer", "description": "The contents of the server's api-token"},
    "pass": {
        "type": "apiKey",
        "in": "header",
        "name": "Authorization",
        "description": 'Seat SEAT.EXPIRES.SIG, where SIG is the seat\'s sign("view", [game id, seat, expires])',
    },
    "dealer": {
        "type": "apiKey",
        "in": "header",
        "name": "Authorization",
        "description": "Dealer PASS, with the pass that opening the deal gave",
    },
    "guest": {
        "type": "apiKey",
        "in": "header",
        "name": "Authorization",
        "description": "Guest SECRET, with 32 random bytes of the guest's own in lower-case hex",
    },
}
_EVERY_ORIGIN = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Expose-Headers": f"Retry-After, {for_anyone.FROZEN_HEADER}",
}
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, Last-Event-ID",
    "Access-Control-Max-Age": "7200",
}


def create_app(host: Host) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.url_map.merge_slashes = False
    app.url_map.converters["lobby"] = for_guests.LobbyConverter
    app.url_map.converters.update(for_auditors.CONVERTERS)
    app.config.update(
        API_TITLE="fairdeal",
        API_VERSION=version("fairdeal"),
        OPENAPI_VERSION="3.1.0",
        OPENAPI_URL_PREFIX="/",
    )
    app.extensions.update(host=host, limiter=callers.Limiter(host.settings.rate))
    app.extensions.update(games_limiter=for_guests.games_limiter(host.settings))
    app.before_request(_begin)
    app.after_request(_finish)
    _add_routes(Api(app))
    _write_document_once(app)
    page.add_other_addresses(app)
    for kind in (Exception, HTTPException):
        app.register_error_handler(kind, problems.respond)
    return app


def _add_routes(api: Api) -> None:
    for name, schema in SCHEMAS.items():
        api.spec.components.schema(name, schema)
    for name, scheme in _SECURITY.items():
        api.spec.components.security_scheme(name, scheme)
    api.register_converter(UnicodeConverter, lambda _: HASH.schema)  # a game's id
    api.register_converter(for_guests.LobbyConverter, lambda _: for_guests.LOBBY.schema)
    for converter in for_auditors.CONVERTERS.values():
        api.register_converter(converter, lambda given: given.schema)
    for module in (for_anyone, for_auditors, for_seats, for_guests, for_dealers, for_operator, page):
        api.register_blueprint(module.routes)


def _write_document_once(app: Flask) -> None:
    """flask-smorest would write /openapi.json anew for each request."""
    write: Any = app.view_functions[_DOCUMENT]
    document = cache(lambda: write().get_data())
    app.view_functions[_DOCUMENT] = lambda: Response(document(), mimetype="application/json")


def _begin() -> None:
    g.began = time.perf_counter()
    environ = request.environ
    for name in ("HTTP_ACCEPT", "HTTP_ACCEPT_ENCODING"):  # werkzeug takes long over each choice
        if name in environ:
            environ[name] = environ[name][:_LONGEST_ACCEPT]
    callers.wait_turn()


def _finish(response: Response) -> Response:
    callers.settle(response.status_code)
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers["X-Content-Type-Options"] = "nosniff"
    if request.blueprint not in ("operator", "dealer"):
        response.headers.update(_EVERY_ORIGIN)
        if request.method == "OPTIONS":
            response.headers.update(_PREFLIGHT)

    route, seconds = request.endpoint or "none", time.perf_counter() - g.began
    metrics.REQUESTS.labels(route, response.status_code).inc()
    metrics.SECONDS.labels(route).observe(seconds)
    game = (request.view_args or {}).get("game")
    facts = {"route": route, "status": response.status_code, "ms": round(1000 * seconds, 1)}
    log("request", **facts, code=g.get("code"), game=game if HASH.fits(game) else None)
    return response
