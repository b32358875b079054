"""The numbers and base64 in the ledger's texts. Each value has one spelling, so that all verifiers read alike."""

import re
from base64 import b64decode, b64encode

from fairdeal.core import LARGEST_INTEGER


class BadLedger(ValueError):
    """A checkpoint, proof or tile is malformed, or is not signed as it must be. That blames nobody."""


def base64_of(data: bytes) -> str:
    return b64encode(data).decode()


def read_base64(text: str, what: str) -> bytes:
    try:
        data = b64decode(text, validate=True)
    except ValueError:
        data = None
    if data is None or base64_of(data) != text:
        raise BadLedger(f"{what} is not base64")
    return data


def read_hash(text: str, what: str) -> bytes:
    data = read_base64(text, what)
    if len(data) != 32:
        raise BadLedger(f"{what} is not 32 bytes")
    return data


def read_number(text: str, what: str) -> int:
    if not re.fullmatch("0|[1-9][0-9]{0,15}", text) or int(text) > LARGEST_INTEGER:
        raise BadLedger(f"{what} is not a decimal number below 2^53")
    return int(text)
