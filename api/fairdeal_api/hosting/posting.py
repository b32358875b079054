"""Sends a request to an address that the operator gave. No message repeats the address, which may hold a secret."""

import ssl
from contextlib import closing
from functools import cache
from http.client import HTTPConnection, HTTPException, HTTPMessage, HTTPSConnection
from urllib.parse import SplitResult

import gevent

from fairdeal.inputs.addresses import web_address
from fairdeal_api.errors import CommandError

_tls = cache(ssl.create_default_context)


class NoAnswerError(Exception):
    """Its text is only the kind of failure."""


def post(
    url: SplitResult, body: bytes, headers: dict[str, str], *, seconds: float, most_bytes: int = 0
) -> tuple[int, HTTPMessage, bytes]:
    """The answer's status, its headers and up to `most_bytes` of its body. No redirect is followed."""
    target = f"{url.path or '/'}?{url.query}".removesuffix("?")
    connection = HTTPSConnection(url.netloc, context=_tls()) if url.scheme == "https" else HTTPConnection(url.netloc)
    try:
        with gevent.Timeout(seconds), closing(connection):  # for all of it, however slowly it drips
            connection.request("POST", target, body, {"User-Agent": "fairdeal", **headers})
            with connection.getresponse() as response:
                return response.status, response.headers, response.read(most_bytes) if most_bytes else b""
    except (gevent.Timeout, OSError, HTTPException, ValueError) as error:
        raise NoAnswerError(type(error).__name__) from None


def outgoing_address(flag: str, text: str) -> SplitResult:
    try:
        url = web_address(text.strip())
        if not url.geturl().isascii() or "#" in text:
            raise ValueError("write a # or a character beyond ASCII with percent signs, and a host in its xn-- form")
        (url.hostname or "").encode("idna")
    except UnicodeError:
        raise CommandError(f"{flag}: a part of the host's name is empty or too long") from None
    except ValueError as error:
        raise CommandError(f"{flag}: {error}") from None
    return url
