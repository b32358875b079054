"""The moves that a server says it refused a seat. Nobody signed them."""

from fairdeal import Fault, OperatorClient
from fairdeal.core import Json
from fairdeal.hand.events import check_event

_MEMBERS = {"seat": int, "round": int, "at": int, "after": int, "event": dict}
_MEMBERS |= {"code": str, "detail": str, "reason": str, "facts": dict}


class NotRefusalsError(ValueError):
    def __init__(self) -> None:
        super().__init__("the server's answer is not a list of refused moves")


def seats_refusals(client: OperatorClient, game: str, seat: int) -> list[Json]:
    """Each has a well-formed `event`. Nothing has checked its `reason` and `facts`."""
    own = [refusal for refusal in client.refusals(game) if refusal.get("seat") == seat]
    if not all(map(_is_refusal, own)):
        raise NotRefusalsError
    return [{name: refusal[name] for name in _MEMBERS} for refusal in own]


def _is_refusal(refusal: Json) -> bool:
    if any(type(refusal.get(name)) is not kind for name, kind in _MEMBERS.items()):
        return False
    try:
        check_event({**refusal["event"], "n": 0, "prev": None, "at": refusal["at"]})
    except Fault:
        return False
    return True
