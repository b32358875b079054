"""Authenticates and rate-limits callers: anyone, a seat with its pass, or the operator with its token."""

import hmac
import ipaddress
import time
from collections import OrderedDict
from collections.abc import Callable

from flask import current_app, g, request

from fairdeal.core.shapes import HASH
from fairdeal_api.errors import ProblemError
from fairdeal_api.hosting.host import Host
from fairdeal_api.store.games import no_such_game

BURST_SECONDS = 20


def host() -> Host:
    serving: Host = current_app.extensions["host"]
    return serving


def game_id(game: str) -> str:
    if not HASH.fits(game):
        raise no_such_game()
    return game


def admit_anyone() -> None:
    """Count the request against its address, unless it has been counted or is the operator's."""
    if "caller" not in g and not is_operator():
        _spend(address())


def address() -> str:
    """What the caller is counted as, if it has no credentials."""
    return _network(request.remote_addr or "")


def is_operator() -> bool:
    return _bears(host().vault.token)


def admit_operator(*, or_support: bool = False) -> None:
    if is_operator():
        return
    if not _bears(host().vault.support_token):
        raise ProblemError("bad_token", "send the operator's token, from api-token, as Authorization: Bearer TOKEN")
    _spend("support")
    if not or_support:
        raise ProblemError("read_only_token", "the support token reads only listings, the feed and refusals")


def _bears(token: Callable[[], str | None]) -> bool:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    return scheme.lower() == "bearer" and (secret := token()) is not None and matches_secret(given.strip(), secret)


def admit_player(game: str, seat: int) -> None:
    """Count the request against a seat whose pass has been checked."""
    _spend(f"{game} {seat}")


def matches_secret(given: str, secret: str) -> bool:
    return given.isascii() and hmac.compare_digest(given, secret)


def _spend(caller: str) -> None:
    limiter: Limiter = current_app.extensions["limiter"]
    g.caller = caller
    limiter.spend(caller)


class Limiter:
    """A caller may make `rate` requests a second, and save up to twenty seconds' worth."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._full_at: OrderedDict[str, float] = OrderedDict()
        """When each bucket will be full again, the least recently used first. A full one is not kept."""

    def spend(self, caller: str) -> None:
        if not self._rate:
            return
        now = time.monotonic()
        while self._full_at and next(iter(self._full_at.values())) <= now:
            self._full_at.popitem(last=False)
        full_at = max(self._full_at.get(caller, now), now) + 1 / self._rate
        if full_at > now + BURST_SECONDS:
            raise ProblemError("too_fast", "too many requests: try again in a moment")
        self._full_at[caller] = full_at
        self._full_at.move_to_end(caller)


def _network(address: str) -> str:
    """One IPv6 customer has a whole /64."""
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return address
    if isinstance(parsed, ipaddress.IPv4Address):
        return address
    return str(parsed.ipv4_mapped or ipaddress.ip_network((int(parsed), 64), strict=False))
