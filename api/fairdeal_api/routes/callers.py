"""Authenticates, rate-limits and paces callers: anyone, a seat or a dealer by its pass, or the operator."""

import hmac
import ipaddress
import re
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import lru_cache

from flask import current_app, g, request

from fairdeal.core.shapes import HASH
from fairdeal_api import pacing
from fairdeal_api.errors import ProblemError
from fairdeal_api.hosting.host import Host
from fairdeal_api.store.games import no_such_game

BURST_SECONDS = 20
ACCOUNTS_A_ROUTE = 8
MOST_KNOWN_PASSES = 20_000

_known_passes: OrderedDict[int, None] = OrderedDict()
"""Hashes of passes that were good when last shown, the oldest first. A long body with one waits behind no stranger."""


def host() -> Host:
    serving: Host = current_app.extensions["host"]
    return serving


def game_id(game: str) -> str:
    if not HASH.fits(game):
        raise no_such_game()
    return game


def wait_turn() -> None:
    """Before any route: say who pays for the request if it proves a stranger's, and wait until that payer may go on."""
    meter, credentials = pacing.meter(), _credentials()
    if hash(credentials) in _known_passes and _needs_a_pass():
        meter.account = hash(credentials)
    elif is_operator():
        meter.account, g.trusted = "operator", True
    elif credentials and (_needs_a_pass() or request.blueprint in ("operator", "guest")):
        meter.account = _account(), "with credentials"
        if (request.content_length or 0) > pacing.ORDINARY_BYTES:
            meter.wait_turn()
    else:
        meter.account = _account()
        meter.bill()
        meter.wait_turn()
        if _needs_a_pass():
            admit_anyone()  # it can only fail, so count it before its body is read


def settle(status: int) -> None:
    """After any route: a request is free if its pass, invite or token was good, and within its limit."""
    meter, shown = pacing.meter(), hash(_credentials())
    if _needs_a_pass() and (status < 400 or (g.get("trusted") and status != 429)):
        meter.waive()
        pacing.player_served()
        _known_passes[shown] = None
        if len(_known_passes) > MOST_KNOWN_PASSES:
            _known_passes.popitem(last=False)
    elif g.get("trusted") and status != 429:
        meter.waive()
    else:
        meter.bill()
        _known_passes.pop(shown, None)


def _account() -> Hashable:
    """An address has a few for each route, so that its honest callers seldom share one with a costly caller."""
    route = "preflight" if request.method == "OPTIONS" else request.endpoint
    return address(), route, hash((request.view_args or {}).get("game")) % ACCOUNTS_A_ROUTE


def _needs_a_pass() -> bool:
    return request.blueprint in ("seat", "dealer") and request.method != "OPTIONS"


def _credentials() -> str:
    credentials: str = request.environ.get("HTTP_AUTHORIZATION", "")
    return credentials


def admit_anyone() -> None:
    """Count the request against its address, unless it has been counted or is the operator's."""
    if "caller" not in g and not is_operator():
        _spend(address())


def address() -> str:
    """What the caller is counted as, if it has no credentials."""
    proxies = host().settings.proxies
    hops = request.environ.get("HTTP_X_FORWARDED_FOR", "").rsplit(",", proxies)
    forwarded = _network(hops[-proxies].strip()[:100]) if 0 < proxies <= len(hops) else None
    return forwarded or _network(request.remote_addr or "") or ""


def is_browser() -> bool:
    """Whether a person has opened this address."""
    return "text/html" in request.accept_mimetypes.values()


def is_operator() -> bool:
    return bears("bearer", host().vault.token)


def admit_operator(*, or_support: bool = False) -> None:
    if is_operator():
        return
    if not bears("bearer", host().vault.support_token):
        which = "the read-only token, from support-token, or the operator's" if or_support else "the operator's token"
        raise ProblemError("bad_token", f"send {which}, from api-token, as Authorization: Bearer TOKEN")
    _spend("support")
    g.trusted = True
    if not or_support:
        raise ProblemError("read_only_token", "the support token reads only listings, the feed and refusals")


def bears(scheme: str, token: Callable[[], str | None]) -> bool:
    shown, _, given = _credentials().partition(" ")
    return shown.lower() == scheme and (secret := token()) is not None and matches_secret(given.strip(), secret)


def admit_player(game: str, seat: int | str) -> None:
    """Count the request against a seat, a deal's dealer or a lobby's guest, whose pass or secret has been checked."""
    _spend(f"{game} {seat}")
    g.trusted = True
    pacing.meter().waive()


def matches_secret(given: str, secret: str) -> bool:
    return given.isascii() and hmac.compare_digest(given, secret)


def _spend(caller: str) -> None:
    limiter: Limiter = current_app.extensions["limiter"]
    g.caller = caller
    limiter.spend(caller)


class Limiter:
    """A caller may make `rate` requests a second, and save up `seconds` worth."""

    def __init__(self, rate: float, seconds: int = BURST_SECONDS) -> None:
        self._rate, self._seconds = rate, seconds
        self._full_at: OrderedDict[str, float] = OrderedDict()
        """When each bucket will be full again, the least recently used first. A full one is not kept."""

    def spend(self, caller: str) -> None:
        if not self._rate:
            return
        now = time.monotonic()
        while self._full_at and next(iter(self._full_at.values())) <= now:
            self._full_at.popitem(last=False)
        full_at = max(self._full_at.get(caller, now), now) + 1 / self._rate
        if full_at > now + self._seconds:
            raise ProblemError("too_fast", "too many requests: try again in a moment")
        self._full_at[caller] = full_at
        self._full_at.move_to_end(caller)


@lru_cache(4096)
def _network(hop: str) -> str | None:
    """The address in what a proxy wrote, less any quotes, brackets, zone or port. One IPv6 customer has a whole /64."""
    bare = re.sub(r'["[]|[]%].*', "", hop)
    for text in (bare, bare.rpartition(":")[0]):
        with suppress(ValueError):
            parsed = ipaddress.ip_address(text)
            if isinstance(parsed, ipaddress.IPv4Address):
                return text
            return str(parsed.ipv4_mapped or ipaddress.ip_network((int(parsed), 64), strict=False))
    return None
