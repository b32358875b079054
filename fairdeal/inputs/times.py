"""Reads a moment, as `--since` and `?since=` take it."""

import re
from argparse import ArgumentTypeError
from contextlib import suppress
from datetime import UTC, datetime

from fairdeal.core import LARGEST_INTEGER
from fairdeal.inputs.text import BadInput, ascii_digits, visible

_OFFSET_IN_QUERY = re.compile(r"([T ][0-9:.]+) (?=[0-9:]+$)")
"""A query turns the + of an offset into a space."""


def read_time(text: str) -> int:
    """Unix milliseconds, from a number of them or from ISO 8601, in UTC unless it says otherwise. Else `BadInput`."""
    text = ascii_digits(visible(text)).strip()
    if re.fullmatch(r"[0-9]{10}(\.[0-9]*)?", text):
        raise BadInput("time_in_seconds")
    if not text.isdecimal() or len(text) == len("20260131"):
        with suppress(ValueError):
            moment = datetime.fromisoformat(_OFFSET_IN_QUERY.sub(r"\1+", text.upper()))
            return round(1000 * moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    if re.fullmatch("[0-9]{1,16}", text) and int(text) <= LARGEST_INTEGER:
        return int(text)
    raise BadInput("bad_time")


def time_argument(text: str) -> int:
    """`read_time` for a command's option, where a small number such as a year is not taken for a moment of 1970."""
    try:
        moment = read_time(text)
        if text.isdecimal() and 0 < moment < 10**11:
            raise BadInput("bad_time")
    except BadInput as error:
        raise ArgumentTypeError(str(error)) from None
    return moment
