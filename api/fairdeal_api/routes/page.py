"""The page that checks a game. It is served exactly as it is saved, so a player can compare the two."""

import gzip
import html
import re
from functools import cache
from importlib.resources import files

from flask import Response, request

from fairdeal_api.routes.bodies import Blueprint
from fairdeal_api.routes.callers import admit_anyone
from fairdeal_api.routes.problems import documented

routes = Blueprint("page", __name__, description="For a player's browser")

_OWN_POLICY = re.compile(r'http-equiv="Content-Security-Policy"\s+content="([^"]+)"')


@routes.get("/verify")
@documented(routes)
@routes.response(200, {"type": "string"}, content_type="text/html")
def verify() -> Response:
    """The page that checks a game. After a game, link to /verify#game=ID."""
    admit_anyone()
    page, zipped, policy = _page()
    headers = {"Content-Security-Policy": policy, "Referrer-Policy": "no-referrer", "Vary": "Accept-Encoding"}
    if request.accept_encodings["gzip"]:
        page, headers["Content-Encoding"] = zipped, "gzip"
    return Response(page, mimetype="text/html", headers=headers)


@cache
def _page() -> tuple[bytes, bytes, str]:
    """The file, compressed too, and its own policy with what only a header can say."""
    page = files("fairdeal_web").joinpath("verify.html").read_bytes()
    policy = html.unescape(_OWN_POLICY.findall(page.decode())[0]).rstrip("; ")
    return page, gzip.compress(page, mtime=0), f"{policy}; frame-ancestors 'none'"
