"""Values, their canonical bytes and their hashes (protocol section 3)."""

import json
from collections.abc import Iterator
from hashlib import sha256
from typing import Any, TypeVar

import orjson

FORMAT = "fairdeal/1"
RECEIPTS_FORMAT = "fairdeal/1 receipts"
LARGEST_INTEGER = 2**53 - 1

Json = dict[str, Any]
"""A JSON object: an event, a receipt, a record."""

Value = TypeVar("Value")

# With ASCII member names and no fractions, sorted compact JSON is RFC 8785.
_CANONICAL = orjson.OPT_SORT_KEYS | orjson.OPT_STRICT_INTEGER
_SCALARS = {str, int, bool, type(None)}


def levels(document: object) -> Iterator[list[Any]]:
    """A document's arrays and objects, one level of nesting at a time, the outermost first."""
    level: list[Any] = [[document]]
    while level := [
        child
        for parent in level
        for child in (parent.values() if type(parent) is dict else parent)
        if type(child) is dict or type(child) is list
    ]:
        yield level


def is_value(document: object) -> bool:
    """Whether this is a value of the protocol, and so has canonical bytes."""
    try:
        orjson.dumps(document, option=_CANONICAL)  # refuses large integers, half surrogates and cycles
    except orjson.JSONEncodeError:
        return False
    containers = [container for level in levels([document]) for container in level]
    objects = [container for container in containers if type(container) is dict]
    kinds = {type(child) for parent in containers for child in (parent.values() if type(parent) is dict else parent)}
    return kinds - {dict, list} <= _SCALARS and "".join(set().union(*objects)).isascii()


def encode(tag: str, value: object) -> bytes:
    """The bytes that are hashed or signed. Anything from outside must have passed `is_value` or a shape check."""
    return b"fairdeal/1 %b\n%b" % (tag.encode(), orjson.dumps(value, option=_CANONICAL))


def digest(tag: str, value: object) -> str:
    return sha256(encode(tag, value)).hexdigest()


def copied(value: Value) -> Value:
    """A deep copy of a value, so that a caller's later edits cannot reach what has been hashed."""
    twin: Value = orjson.loads(orjson.dumps(value))
    return twin


def file_bytes(document: Json) -> bytes:
    """A record or receipts as a file. It is ASCII, so that no editor can change it by re-encoding."""
    return json.dumps(document, separators=(",", ":")).encode() + b"\n"
