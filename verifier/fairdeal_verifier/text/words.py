"""Seats and cards of a game, named as the terminal's table names them."""

import re
import sys
from collections.abc import Iterable

from fairdeal import Seat
from fairdeal.messages import Formatter, quoted

_SYMBOLS = "♠♥♦♣"
_CARDS = re.compile("(?:(?:[A2-9TJQK][SHDC]|JK)(?: |$))+")


class GameWords(Formatter):
    """Only a player's name is in quotation marks, so none can pass for a computer."""

    def __init__(self, seats: Iterable[Seat], *, key_named: bool) -> None:
        names = {seat.seat: f"Computer {seat.seat}" if seat.policy else quoted(seat.name) for seat in seats}
        super().__init__("en", names, key_named=key_named)
        has_symbols = _SYMBOLS.encode(getattr(sys.stdout, "encoding", None) or "ascii", "ignore") != b""
        self._spelling = str.maketrans({"T": "10", **(dict(zip("SHDC", _SYMBOLS, strict=True)) if has_symbols else {})})

    def name(self, text: str) -> str:
        return text

    def code(self, text: str) -> str:
        return text.translate(self._spelling) if _CARDS.fullmatch(text) else super().code(text)
