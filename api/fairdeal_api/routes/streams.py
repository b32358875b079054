"""What the routes that wait have in common."""

import socket

from flask import Response, request
from marshmallow import Schema

from fairdeal_api.hosting.waiting import Begun, Messages
from fairdeal_api.routes.request_schemas import whole


class AfterSchema(Schema):
    after = whole("Leave out the events up to this position", -1, load_default=-1)


def connection() -> socket.socket:
    """The caller's, to see them hang up."""
    caller: socket.socket = request.environ["gunicorn.socket"]
    return caller


def event_stream(messages: Messages) -> Response:
    """The header stops nginx from buffering it, whatever its settings."""
    return Response(Begun(messages), mimetype="text/event-stream", headers={"X-Accel-Buffering": "no"})
