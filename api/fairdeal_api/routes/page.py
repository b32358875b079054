"""The pages for browsers. Each is served exactly as it is saved, so a player can compare the two."""

import base64
import gzip
import hashlib
import html
import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple
from urllib.parse import quote

from flask import Flask, Response, request
from werkzeug.routing import BaseConverter

from fairdeal_api.routes.bodies import Blueprint
from fairdeal_api.routes.callers import admit_anyone, host, is_browser

routes = Blueprint("page", "For a player's browser")

_TABLE_FILES = {
    "play-sw.js": "text/javascript",
    "play.webmanifest": "application/manifest+json",
    "play-192.png": "image/png",
    "play-512.png": "image/png",
}
_OWN_POLICY = re.compile(r'http-equiv="Content-Security-Policy"\s+content="([^"]+)"')
_CHOOSING = 'location.replace((/^(#table=.*)?$/.test(location.hash) ? "play" : "verify") + location.hash)'
"""Only a browser sees a fragment, and /#game=ID must still lead to that game's verdict."""


@routes.get("/verify")
@routes.answers("text/html")
def verify() -> Response:
    """The page that checks a game. After a game, link to /verify#game=ID."""
    return _serve("verify.html", "text/html")


@routes.get("/play")
@routes.doc(responses={"304": {"description": "With If-None-Match: the page has not changed"}})
@routes.answers("text/html")
def play() -> Response:
    """The table: Hand Saudi against computers, at an invite's seat, or with friends if tables are open."""
    return _revalidated("play.html", "text/html")


class _Rest(BaseConverter):
    """What follows a page's name, unless it makes another word of it."""

    regex, part_isolating = "[^A-Za-z0-9].*", False


def add_other_addresses(app: Flask) -> None:
    """The table's files, and near addresses that people open. They are no part of the API, or of its document."""
    for name, mimetype in _TABLE_FILES.items():
        app.add_url_rule(f"/{name}", "table_file", _revalidated, defaults={"name": name, "mimetype": mimetype})
    app.url_map.converters["rest"] = _Rest
    app.add_url_rule("/", "front_page", _front_page)
    app.add_url_rule("/<any(verify,join,play):page><rest:rest>", "near_page", _redirect)


def _front_page() -> Response:
    if not (host().settings.open_tables and is_browser()) or b"game" in request.query_string:
        return _redirect("verify", "")
    admit_anyone()
    allowed = base64.b64encode(hashlib.sha256(_CHOOSING.encode()).digest()).decode()
    policy = f"default-src 'none'; script-src 'sha256-{allowed}'; frame-ancestors 'none'"
    page = f'<!doctype html><title>fairdeal</title><script>{_CHOOSING}</script><a href="play">Hand Saudi</a>\n'
    return Response(page, mimetype="text/html", headers={"Content-Security-Policy": policy})


def _redirect(page: str, rest: str) -> Response:
    """To the page, from an address that gained a slash, some punctuation, or an encoded `#`.

    The new address is relative, so that a proxy's path prefix survives. A browser keeps its own fragment.
    """
    admit_anyone()
    target = "../" * rest.count("/") + page
    if request.query_string:
        target += f"?{quote(request.query_string, safe='%&=+')}"
    if re.search("[0-9a-fA-F]{8}", rest):
        target += f"#{quote(rest.lstrip('/#?'), safe='=&')}"
    return Response(status=302, headers={"Location": target})


def _revalidated(name: str, mimetype: str) -> Response:
    """A browser may keep it, but must ask before each use, so that it learns of an upgrade at the next visit."""
    response = _serve(name, mimetype)
    response.cache_control.no_cache = True
    response.set_etag(_file(name).tag, weak=True)  # the same whether or not it is compressed
    response.make_conditional(request)
    return response


def _serve(name: str, mimetype: str) -> Response:
    admit_anyone()
    body, zipped, _, policy = _file(name)
    headers = {"Content-Security-Policy": policy, "Referrer-Policy": "no-referrer", "Vary": "Accept-Encoding"}
    if request.accept_encodings["gzip"]:
        body, headers["Content-Encoding"] = zipped, "gzip"
    return Response(body, mimetype=mimetype, headers=headers)


class _File(NamedTuple):
    body: bytes
    zipped: bytes
    tag: str
    policy: str
    """A page's own, with what only a header can say."""


@cache
def _file(name: str) -> _File:
    body = files("fairdeal_web").joinpath(name).read_bytes()
    own = html.unescape(_OWN_POLICY.findall(body.decode())[0]) if name.endswith(".html") else "default-src 'self'"
    policy = f"{own.rstrip('; ')}; frame-ancestors 'none'"
    return _File(body, gzip.compress(body, mtime=0), hashlib.sha256(body).hexdigest()[:32], policy)
