"""Checks a seat's pass, and a deal's."""

import re
from functools import lru_cache
from typing import NamedTuple

from flask import request

from fairdeal.core import Json, is_signed
from fairdeal_api.errors import ProblemError
from fairdeal_api.hosting.live_game import LiveGame, wrong_kind
from fairdeal_api.routes.callers import admit_anyone, admit_player, bears

LONGEST_PASS_MS = 3_600_000
_PASS = re.compile(r"(?i:Seat) +([0-3])\.([0-9]{1,15})\.([0-9a-f]{128})")


class Pass(NamedTuple):
    seat: int
    expires: int


def admit_seat(live: LiveGame, event: Json | None = None) -> Pass:
    """The request's pass. For an empty seat, the key is the one in its `join`. The game is not replayed for this."""
    if live.row.kind != "hand":
        raise wrong_kind()
    if not (parts := _PASS.fullmatch(request.headers.get("Authorization", ""))):
        raise ProblemError("bad_pass", "send a pass, as Authorization: Seat SEAT.EXPIRES.SIG")
    seat, expires, now, keys = int(parts[1]), int(parts[2]), live.row.now, live.seat_keys()
    key = keys[seat] if seat in keys else (event or {}).get("key")
    if not key and seat not in keys:
        live.refuse_if_frozen()  # its join may be among the events that were lost
    if not key or not _is_signed(key, live.game, seat, expires, parts[3]):
        raise ProblemError("bad_pass", f"this pass is not signed by the player in seat {seat}, which may be another's")
    if expires <= now or expires > now + LONGEST_PASS_MS:
        raise ProblemError("bad_pass", "this pass has expired, or is over an hour ahead: check the clock", now=now)
    if seat in keys:
        admit_player(live.game, seat)
    else:
        admit_anyone()  # anyone can make a key
    return Pass(seat, expires)


def admit_dealer(live: LiveGame) -> None:
    """The operator's token does not stand in for the pass. The deal is not replayed for this."""
    if not bears("dealer", live.dealer_pass):
        raise ProblemError("bad_pass", "send the pass that opening this deal gave, as Authorization: Dealer PASS")
    admit_player(live.game, "dealer")


@lru_cache(1024)
def _is_signed(key: str, game: str, seat: int, expires: int, signature: str) -> bool:
    """A client shows the same pass with every move for minutes."""
    return is_signed(bytes.fromhex(key), "view", [game, seat, expires], signature)
