"""A player's request, checked in the service's order: its shape, a retry, the anchor, the signature, the rules."""

from collections.abc import Mapping

from fairdeal.engine.proposal import Draft
from fairdeal.faults import Fault
from fairdeal.protocol.encoding import Json, copied
from fairdeal.protocol.log import body
from fairdeal.shapes import check_event, is_hash

_FROM_PLAYERS = ("join", "reveal", "draw", "play", "away", "back")


def check_request(request: object) -> Json:
    """The signed event in a request of the right shape."""
    if type(request) is not dict or type(request.get("event")) is not dict or not is_hash(request.get("anchor")):
        raise Fault("malformed_event", "not_a_request")
    signed: Json = request["event"]
    if signed.get("type") not in _FROM_PLAYERS:
        raise Fault("malformed_event", "not_a_players_event")
    if placed := signed.keys() & {"n", "prev", "at"}:
        raise Fault("malformed_event", "extra_member", type=signed["type"], member=min(placed))
    check_event({"n": 0, "prev": None, "at": 0, **signed})
    if "sig" not in signed:
        raise Fault("malformed_event", "missing_member", type=signed["type"], member="sig")
    return signed


def append_request(draft: Draft, request: Json, logged: Mapping[str, Json]) -> bool:
    """Append a request's event, unless it is among those `logged`, by signature. Returns whether it was new."""
    signed = copied(check_request(request))
    if signed["sig"] in logged and body(logged[signed["sig"]]) == body(signed):
        return False
    log = draft.base.log
    anchor = log.anchor(signed["type"], signed["seat"])
    if anchor and anchor != request["anchor"]:
        raise Fault("stale_anchor", "stale_anchor")
    try:
        draft.append(signed)
    except Fault as fault:
        # The log looks at the order first, but a stranger is told only that the signature is wrong.
        if fault.code == "out_of_order" and anchor and not log.is_signed_by_seat(signed):
            raise Fault("bad_signature", "wrong_signature") from None
        raise
    return True
