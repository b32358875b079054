"""Routes that need no credentials."""

from contextlib import suppress

from flask import Response
from marshmallow import Schema

from fairdeal.core import Json
from fairdeal.core.shapes import HASH
from fairdeal.inputs.games import read_game
from fairdeal.inputs.text import BadInput
from fairdeal_api.hosting.waiting import stream_public
from fairdeal_api.routes.bodies import Blueprint, answer
from fairdeal_api.routes.callers import address, admit_anyone, game_id, host, is_browser
from fairdeal_api.routes.request_schemas import whole
from fairdeal_api.routes.streams import AfterSchema, connection, event_stream
from fairdeal_api.store import LIVE, proving

routes = Blueprint("anyone", "No credentials are needed")

FROZEN_HEADER = "Fairdeal-Frozen"
_FROZEN = {
    FROZEN_HEADER: {
        "description": "Only for a frozen game, which will never go on. Nobody signs it",
        "schema": {"type": "string", "enum": ["true"]},
    }
}


class ResumingSchema(Schema):
    after = whole("In place of `after`, as an EventSource sends it when it reconnects", -1, data_key="Last-Event-ID")


@routes.get("/v1/operator")
@routes.answers("Keys")
def keys() -> Response:
    """The operator's public keys, of which new games use the current one, and whether anyone may open a table."""
    admit_anyone()
    listed = host().vault.keys.public()
    described = [{"key": key, "current": key == listed[-1]} for key in listed]
    return answer({"keys": described, "open_tables": host().settings.open_tables})


@routes.get("/v1/games/<game>")
@routes.answers("EitherRecord", 404, 410, headers=_FROZEN)
def record(game: str) -> Response:
    """A game's or a deal's record so far, sealed, and with its proofs if there is a ledger."""
    admit_anyone()
    if not HASH.fits(game) and is_browser():  # at a pasted link
        with suppress(BadInput):
            return Response(status=302, headers={"Location": read_game(game)})
    text, state = host().record_and_state(game_id(game))
    response = answer(proving.with_proofs(text, proving.proofs(host().ledger, host().vault.keys, game, state)))
    if state == "frozen":
        response.headers[FROZEN_HEADER] = "true"
    return response


@routes.get("/v1/games/<game>/follow")
@routes.arguments(AfterSchema(), location="query")
@routes.arguments(ResumingSchema(), location="headers")
@routes.doc(responses={"204": {"description": "With Last-Event-ID: the game cannot go on, and has nothing more"}})
@routes.answers("text/event-stream", 404, 410, 422)
def follow(query: Json, resuming: Json, game: str) -> Response:
    """Server-sent events, whose data has the game's new `events`, its `seal` and its `state`."""
    admit_anyone()
    after = (query | resuming)["after"]
    with host().game(game_id(game)) as live:
        if resuming and after >= live.length - 1 and live.row.state not in LIVE:
            return Response(status=204)  # which is what stops an EventSource from reconnecting
    return event_stream(stream_public(host(), live, after, address(), connection()))


@routes.get("/healthz")
@routes.answers("Health")
def health() -> Response:
    """Whether this node can serve: its store takes writes, and it has every key that is in use."""
    host().health.check()
    return answer({"status": "ok"})


@routes.get("/join")
@routes.doc(responses={"302": {"description": "For a browser: to the table, or to the operator's own app"}})
@routes.answers("text/plain")
def invitation() -> Response:
    """Where an invite link leads. A browser takes the link's fragment along."""
    if is_browser():
        return Response(status=302, headers={"Location": host().settings.invite_url or "play"})
    words = "This link is an invite to a game of Hand Saudi. Keep it to yourself, and take your seat with:"
    return Response(f"{words}\n\n    fairdeal join LINK\n", mimetype="text/plain")
