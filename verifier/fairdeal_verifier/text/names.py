"""Seats by the names of those who sat in them."""

import re

from fairdeal import Report
from fairdeal.wording.safe import quoted


def with_names(sentence: str, report: Report) -> str:
    """One of our own sentences, with a name after its first mention of each seat."""
    names = {str(seat.seat): f" ({quoted(seat.name)})" for seat in report.seats}
    return re.sub(r"\b[Ss]eat ([0-3])\b", lambda mention: mention[0] + names.pop(mention[1], ""), sentence)


def seats(numbers: list[int] | tuple[int, ...]) -> str:
    return " and ".join(f"seat {number}" for number in numbers)
