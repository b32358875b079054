"""What routes take and answer. Bodies go through the protocol's parser, which takes nothing that a verifier refuses."""

import json
from collections.abc import Callable
from http import HTTPStatus
from typing import Any, NoReturn

import flask_smorest
import msgspec.json
from flask import Request, Response
from gunicorn.http.errors import ParseException
from marshmallow import ValidationError
from webargs.flaskparser import FlaskParser
from werkzeug.exceptions import BadRequest

from fairdeal import Fault
from fairdeal.core import Json, read_json
from fairdeal_api.errors import ProblemError
from fairdeal_api.routes.openapi import STRING, open_object, ref

MOST_BYTES = 64 * 1024
MOST_VALUES = 1000
"""Far more than any request has. Each takes time to read and to refuse."""
PROBLEM_TYPE = "application/problem+json"
RETRY = (429, 503)
_MESSAGE = open_object({"id": STRING, "data": STRING | {"contentMediaType": "application/json"}})

Decorator = Callable[[Callable[..., Response]], Callable[..., Response]]


class _Parser(FlaskParser):
    def load_json(self, req: Request, schema: object) -> Any:
        """No body at all is an empty object."""
        data = _read_body(req)
        if not data:
            return {}
        if (req.content_type or "").partition(";")[0].strip().lower() != "application/json":
            raise ProblemError("malformed_event", "send the body as application/json", status=415)
        if data.count(b",") > MOST_VALUES and _commas_outside_strings(data) > MOST_VALUES:
            raise ProblemError("malformed_event", f"the body holds over {MOST_VALUES} values")
        try:
            document = read_json(data)
        except Fault as fault:
            raise ProblemError("malformed_event", f"the body cannot be read: {fault}", status=400) from None
        if type(document) is not dict:
            raise ProblemError("malformed_event", "the body must be a JSON object")
        return document

    def handle_error(self, error: ValidationError, *_: object, **__: object) -> NoReturn:
        path: list[str] = []
        messages: Any = error.messages
        while isinstance(messages, dict):
            name, messages = next(iter(messages.items()))
            path += [] if name == "_schema" else [ascii(name).strip("'")[:40]]
        raise ProblemError("malformed_event", f"{'.'.join(path[1:]) or 'the request'}: {messages[0]}")


def _read_body(req: Request) -> bytes:
    """werkzeug's way would set aside 64 KiB for each body that stalls, and take one that is cut short for whole."""
    promised = req.content_length or 0
    try:
        data: bytes = req.input_stream.read(MOST_BYTES + 1) if promised <= MOST_BYTES else b""
    except (OSError, ParseException):  # of a chunk or a trailer
        raise BadRequest from None
    if max(promised, len(data)) > MOST_BYTES:
        raise ProblemError("malformed_event", "the body is over 64 KiB", status=413)
    if len(data) < promised:
        raise BadRequest
    return data


def _commas_outside_strings(data: bytes) -> int:
    text = data.decode(json.detect_encoding(data), "replace").replace("\\\\", "").replace('\\"', "")
    return "".join(text.split('"')[::2]).count(",")


class Blueprint(flask_smorest.Blueprint):  # type: ignore[misc]
    ARGUMENTS_PARSER = _Parser()

    # flask-smorest ships no types.
    get: Callable[..., Decorator]
    post: Callable[..., Decorator]
    doc: Callable[..., Decorator]
    response: Callable[..., Decorator]
    before_request: Callable[[Callable[[], None]], Callable[[], None]]

    def __init__(self, name: str, description: str, *, security: str | None = None) -> None:
        super().__init__(name, __name__, description=description)
        self._security: Json = {"security": [{security: []}]} if security else {}

    def arguments(self, schema: object, *, required: bool = True, **options: Any) -> Decorator:
        """Describe a part of the request, and hand it to the route once it is checked."""
        describe = super().arguments(schema, required=required, **options)
        parse: Decorator = self.ARGUMENTS_PARSER.use_args(schema, **options)  # type: ignore[arg-type]
        return lambda route: parse(_described(route, describe))

    def answers(self, schema: str, *problems: int, status: int = 200, headers: Json | None = None) -> Decorator:
        """Describe a route's answer, by a schema's name or a media type, and its problems beside any route's."""
        if schema.startswith("text/"):
            text = _MESSAGE if schema == "text/event-stream" else STRING
            success = self.response(status, text, content_type=schema)
        elif "/" in schema:
            success = self.response(status, STRING | {"contentMediaType": schema}, content_type=schema)
        else:
            success = self.response(status, ref(schema), headers=headers)
        failures = {str(code): _problem(code) for code in (*problems, 500, *RETRY)}
        return lambda route: _described(_described(route, success), self.doc(responses=failures, **self._security))


def _described(route: Any, decorator: Any) -> Any:
    """Keep what flask-smorest's decorator adds to the document, but not its wrapper: each held view would hold that."""
    route._apidoc = decorator(route)._apidoc
    return route


def _problem(status: int) -> Json:
    wait = {"Retry-After": {"description": "Seconds to wait", "required": True, "schema": {"type": "integer"}}}
    headers = {"headers": wait} if status in RETRY else {}
    return {"description": HTTPStatus(status).phrase, "content": {PROBLEM_TYPE: {"schema": ref("Problem")}}, **headers}


def answer(document: object, status: int = 200) -> Response:
    """Responses skip marshmallow, which would cost more than the move. Tests hold them to their schemas."""
    body = document if isinstance(document, str) else msgspec.json.encode(document)
    return Response(body, status, mimetype="application/json")
