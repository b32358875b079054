"""The public ledger's routes, as tlog-tiles has them. They need no credentials."""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa
from flask import Response, request
from werkzeug.routing import BaseConverter, PathConverter

from fairdeal.ledger import read_tile_path, tile_in
from fairdeal_api.errors import ProblemError
from fairdeal_api.routes.bodies import Blueprint, answer
from fairdeal_api.routes.callers import admit_anyone, host
from fairdeal_api.routes.openapi import LEDGER_ID, STRING
from fairdeal_api.store import leaves, proving
from fairdeal_api.store.ledger_head import Head

routes = Blueprint("ledger", "The public ledger, for anyone")

BYTES = "application/octet-stream"
_FOR_GOOD = "public, max-age=31536000, immutable"


class _IdConverter(BaseConverter):
    schema = LEDGER_ID


class _TileConverter(PathConverter):
    schema = STRING | {"examples": ["0/000.p/7", "entries/x001/234"]}


CONVERTERS = {"ledger": _IdConverter, "tile": _TileConverter}


@routes.get("/v1/ledger")
@routes.answers("Ledger", 404)
def origin() -> Response:
    """The ledger's present id and origin."""
    with _ledger() as (_, head):
        return answer({"id": head.id, "origin": head.origin})


@routes.get("/v1/ledger/<ledger:ledger>/checkpoint")
@routes.answers("text/plain", 404)
def checkpoint(ledger: str) -> Response:
    """The newest checkpoint that has a cosignature while any witness answers, or else the newest."""
    with _ledger(ledger) as (connection, head):
        return Response(proving.published(connection, head, host().vault.keys).note, mimetype="text/plain")


@routes.get("/v1/ledger/<ledger:ledger>/tile/<tile:tile>")
@routes.answers(BYTES, 404)
def tile(ledger: str, tile: str) -> Response:
    """A tile of hashes or a bundle of entries, which may be cached for good."""
    with _ledger(ledger) as (connection, head):
        asked = read_tile_path(f"tile/{tile}")
        if not asked or asked.width > tile_in(head.size, asked.level, asked.n).width:
            raise ProblemError("no_such_tile", "that is no tile's path, or the ledger does not reach it yet")
        body = leaves.tile_bytes(connection, asked)
    headers = {"Cache-Control": _FOR_GOOD}
    if asked.level is None:
        headers["Vary"] = "Accept-Encoding"
        if request.accept_encodings["gzip"]:
            body, headers["Content-Encoding"] = gzip.compress(body, 1, mtime=0), "gzip"
    return Response(body, mimetype=BYTES, headers=headers)


@contextmanager
def _ledger(ledger_id: str | None = None) -> Iterator[tuple[sa.Connection, Head]]:
    admit_anyone()
    if not host().rollbacks.has_checked:
        host().check_store()
    with host().ledger.reading(mending=True) as (connection, head):
        if head and ledger_id in (None, head.id):
            yield connection, head
            return
    if head:
        raise ProblemError("no_ledger", "the ledger has no such id, or no longer: /v1/ledger gives the present one")
    raise ProblemError("no_ledger", "this operator keeps no ledger")
