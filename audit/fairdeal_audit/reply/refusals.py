"""The moves that a server says it refused a seat in one round. Nobody signed them."""

from collections.abc import Iterator

from fairdeal import OperatorClient
from fairdeal.core import Json
from fairdeal.hand.events import body, check_event
from fairdeal.messages import ENGLISH


def refused_moves(client: OperatorClient, game: str, round: int, seat: int) -> Iterator[Json]:
    """Each has its `at`, the `move`, and the `reason` with its `facts`. One that cannot be worded is a `ValueError`."""
    for refusal in client.refusals(game):
        if (refusal.get("round"), refusal.get("seat")) != (round, seat):
            continue
        try:
            check_event({**refusal["event"], "n": 0, "prev": None, "at": refusal["at"]})
            ENGLISH.reason(refusal["reason"], refusal["facts"])
        except (ArithmeticError, AttributeError, LookupError, TypeError):
            raise ValueError("the server's answer is not a list of refused moves") from None
        if refusal["event"]["type"] in ("draw", "play"):
            yield {"move": body(refusal["event"]), **{name: refusal[name] for name in ("at", "reason", "facts")}}
