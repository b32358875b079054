"""Picks the refused moves that a reply tells: one round's draws and plays."""

from collections.abc import Iterator

from fairdeal import OperatorClient
from fairdeal.core import Json
from fairdeal.hand.events import body
from fairdeal.messages import ENGLISH
from fairdeal_audit.refusals import NotRefusalsError, seats_refusals


def refused_moves(client: OperatorClient, game: str, round: int, seat: int) -> Iterator[Json]:
    """Each has its `at`, the `move`, and the `reason` with its `facts`. One that cannot be worded is a `ValueError`."""
    for refusal in seats_refusals(client, game, seat):
        if refusal["round"] != round:
            continue
        try:
            ENGLISH.reason(refusal["reason"], refusal["facts"])
        except (ArithmeticError, AttributeError, LookupError, TypeError):
            raise NotRefusalsError from None
        if refusal["event"]["type"] in ("draw", "play"):
            yield {"move": body(refusal["event"]), **{name: refusal[name] for name in ("at", "reason", "facts")}}
