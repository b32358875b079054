"""Turns every error into an RFC 9457 problem document."""

import json
from http import HTTPStatus

from flask import Response, g, request
from werkzeug.exceptions import HTTPException, InternalServerError, MethodNotAllowed

from fairdeal import Fault
from fairdeal_api.errors import ProblemError, StoreAwayError
from fairdeal_api.logs import log_failure
from fairdeal_api.routes.bodies import PROBLEM_TYPE, RETRY
from fairdeal_api.routes.callers import admit_anyone

_SCHEMES = {"seat": "Seat", "dealer": "Dealer", "guest": "Guest"}


def respond(error: Exception) -> Response:
    problem = _problem(error)
    if problem.status < 500:
        try:
            admit_anyone()  # a request that fails before it shows who it is counts against its address
        except ProblemError as limited:
            problem = limited
    g.code = problem.code
    document = {
        "type": f"urn:fairdeal:problem:{problem.code}",
        "title": HTTPStatus(problem.status).phrase,
        "status": problem.status,
        "code": problem.code,
        "detail": problem.detail,
        **problem.members,
    }
    response = Response(json.dumps(document), problem.status, mimetype=PROBLEM_TYPE)
    if problem.status in RETRY:
        response.headers["Retry-After"] = "1"
    if problem.status == 401:
        response.headers["WWW-Authenticate"] = _SCHEMES.get(request.blueprint or "", "Bearer")
    if isinstance(error, MethodNotAllowed):
        response.allow.update(error.valid_methods or ())
    return response


def _problem(error: Exception) -> ProblemError:
    if isinstance(error, ProblemError):
        return error
    if isinstance(error, Fault):
        return ProblemError(error.code, str(error), reason=error.reason, facts=error.facts)
    if isinstance(error, HTTPException) and error.code in (404, 405):
        return ProblemError("no_such_route", "there is no such route: /openapi.json lists them", status=error.code)
    if isinstance(error, HTTPException) and not isinstance(error, InternalServerError):
        return ProblemError("malformed_event", "the request could not be read to its end", status=400)
    log_failure("a request failed", getattr(error, "original_exception", None) or error, route=request.endpoint)
    if isinstance(error, StoreAwayError):
        return ProblemError("store_away", "the server cannot reach its store: send the same request again")
    return ProblemError("server_fault", "the server failed, and its log says where")
