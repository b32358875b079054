"""The page that checks a game. It is served exactly as it is saved, so a player can compare the two."""

import gzip
import html
import re
from functools import cache
from importlib.resources import files
from urllib.parse import quote

from flask import Flask, Response, request
from werkzeug.routing import BaseConverter

from fairdeal_api.routes.bodies import Blueprint
from fairdeal_api.routes.callers import admit_anyone

routes = Blueprint("page", "For a player's browser")

_OWN_POLICY = re.compile(r'http-equiv="Content-Security-Policy"\s+content="([^"]+)"')


@routes.get("/verify")
@routes.answers("text/html")
def verify() -> Response:
    """The page that checks a game. After a game, link to /verify#game=ID."""
    admit_anyone()
    page, zipped, policy = _page()
    headers = {"Content-Security-Policy": policy, "Referrer-Policy": "no-referrer", "Vary": "Accept-Encoding"}
    if request.accept_encodings["gzip"]:
        page, headers["Content-Encoding"] = zipped, "gzip"
    return Response(page, mimetype="text/html", headers=headers)


class _Rest(BaseConverter):
    """What follows a page's name, unless it makes another word of it."""

    regex, part_isolating = "[^A-Za-z0-9].*", False


def add_forgiving_routes(app: Flask) -> None:
    """The other addresses that people open. They are no part of the API, so its document leaves them out."""
    app.url_map.converters["rest"] = _Rest
    app.add_url_rule("/", "near_page", _redirect, defaults={"page": "verify", "rest": ""})
    app.add_url_rule("/<any(verify,join):page><rest:rest>", "near_page", _redirect)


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


@cache
def _page() -> tuple[bytes, bytes, str]:
    """The file, compressed too, and its own policy with what only a header can say."""
    page = files("fairdeal_web").joinpath("verify.html").read_bytes()
    policy = html.unescape(_OWN_POLICY.findall(page.decode())[0]).rstrip("; ")
    return page, gzip.compress(page, mtime=0), f"{policy}; frame-ancestors 'none'"
