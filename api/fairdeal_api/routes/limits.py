"""Rate limits: a bucket for each seat, and one for each address that has not shown who it is."""

import ipaddress
import time
from collections import OrderedDict

from fairdeal_api.errors import ProblemError

BURST_SECONDS = 20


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


def network(address: str) -> str:
    """One IPv6 customer has a whole /64."""
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return address
    if isinstance(parsed, ipaddress.IPv4Address):
        return address
    return str(parsed.ipv4_mapped or ipaddress.ip_network((int(parsed), 64), strict=False))
