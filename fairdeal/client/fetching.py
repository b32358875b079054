"""Fetches a record that is named by a link or an id. Nothing else is ever fetched, least of all a key."""

import re
import time
from contextlib import closing
from functools import cached_property
from hashlib import sha256
from urllib.parse import urljoin

from fairdeal.client.http import problem
from fairdeal.client.transport import Reply, Request, ServiceError, Transport
from fairdeal.inputs.addresses import is_encrypted, is_loopback, unwrapped, web_address
from fairdeal.inputs.files import Source, Unavailable, is_file
from fairdeal.inputs.games import (
    has_route,
    is_other_address,
    linked_server,
    named_server,
    read_game,
    without_secrets,
)
from fairdeal.inputs.links import read_link
from fairdeal.inputs.text import BadInput

SECONDS = 30.0
MOST_REDIRECTS = 5

_REDIRECTS = (301, 302, 303, 307, 308)
_MISSING = {404: "the server has no game at this address (404)", 410: "the server has erased this game (410)"}
_ID = re.compile("(?<![0-9a-f])[0-9a-f]{64}(?![0-9a-f])", re.IGNORECASE)
"""A whole id in an address."""
_FOR_THE_PAGE = re.compile(r"#|%(?:25)*23|game[=%&\\]", re.IGNORECASE)
"""A fragment or the page's parameter, escaped or not. In any other link, `seen` belongs to a mirror's address."""
_OTHER_PARAMETER = re.compile(r"[?&#](?![a-z_]*(?:game|id)=)[^=&#]*=[^&#]*", re.IGNORECASE)
"""Such as a download's signature, which may look like an id."""


def record_source(text: str, *, server: str | None = None, allow_http: bool = False) -> Source:
    """What a command's RECORD argument names: a file, or else a link or an id as it was pasted.

    `server` is where to ask for an id that comes without a link. This never raises: if the text names no one
    record, the source's `data` raises `Unavailable` with the cause. Its `name` holds no secret.
    """
    if is_file(text):
        return Source(text)
    text, seen = read_link(text) if _FOR_THE_PAGE.search(text) else (text, None)
    source = _linked_source(text, server, allow_http)
    source.seen = seen
    return source


def _linked_source(text: str, server: str | None, allow_http: bool) -> Source:
    try:
        if is_other_address(url := unwrapped(text)):
            named = _ID.findall(_OTHER_PARAMETER.sub("", url))  # a mirror's address, too, can ask for one game
            return Link(url, read_game(" ".join(named)) if named else None, allow_http=allow_http)
        game = read_game(text)
        if not (server := linked_server(text) or (server and named_server(server))):
            raise BadInput("broken_link" if has_route(text) else "no_server")
        route = f"{server}/v1/games/{game}"
        keeps_query = url.startswith(f"{route}?") and len(url.split()) == 1  # a mirror may need it
        return Link(url if keeps_query else route, game, allow_http=allow_http)
    except BadInput as error:
        return _Unclear(text, error)


class _Unclear(Source):
    def __init__(self, text: str, error: BadInput) -> None:
        super().__init__(without_secrets(text))
        self._text, self._error, self.remote = text, error, "://" in text

    @cached_property
    def data(self) -> bytes:
        if self.remote:
            raise Unavailable(str(self._error))
        try:
            return Source(self._text).data
        except Unavailable as why:
            is_file_name = self._error.reason == "no_game" or self._text.endswith(".json")
            raise Unavailable(why if is_file_name else f"{why}, and {self._error}") from None


class Link(Source):
    """A record's address, and the game that it must give. Its `name` leaves out a password and a fragment."""

    remote = True
    is_frozen = False
    """Once fetched, whether the site said that the game will never go on."""

    def __init__(self, url: str, game: str | None = None, *, allow_http: bool) -> None:
        self._url, self.game, self._allow_http = url.partition("#")[0], game, allow_http
        super().__init__(without_secrets(self._url))

    @cached_property
    def data(self) -> bytes:
        try:
            reply = self._fetch()
        except (ServiceError, ValueError) as error:
            raise Unavailable(str(error)) from None
        if reply.status != 200:
            raise Unavailable(_MISSING.get(reply.status) or str(problem(reply)))
        self.is_frozen = reply.headers.get("Fairdeal-Frozen") == "true"
        if sha256(reply.body).hexdigest() == self.game:
            self.game = None  # the address named the file by its hash, and no game
        return reply.body

    def _fetch(self) -> Reply:
        url, until = self._url, time.monotonic() + SECONDS
        with closing(Transport()) as transport:
            for _ in range(MOST_REDIRECTS + 1):
                self._check(url)
                reply = transport.send(Request("GET", url, {}, None, max(0.001, until - time.monotonic())))
                if reply.status not in _REDIRECTS or "Location" not in reply.headers:
                    return reply
                url = _redirected(url, reply.headers["Location"])
        raise Unavailable(f"it redirects more than {MOST_REDIRECTS} times")

    def _check(self, url: str) -> None:
        if is_loopback(url) and not is_loopback(self._url):
            raise Unavailable("it redirects to this computer")
        if not (self._allow_http or is_encrypted(url) or is_loopback(url)):
            verb = "uses" if url == self._url else "redirects to"
            raise Unavailable(
                f"it {verb} plain HTTP, which anyone on the way can change: use https://, or --allow-http"
            )


def _redirected(url: str, location: str) -> str:
    try:
        return web_address(urljoin(url, location)).geturl()
    except ValueError:
        raise Unavailable("it redirects to something that is not a web address") from None
