"""The server's options. Each is a flag, and a `FAIRDEAL_…` variable."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from fairdeal_api.errors import CommandError

_YEAR = 365 * 86400
_SET_BY_A_LINK = {"port": r"(tcp|udp|sctp)://[][0-9a-fA-F.:]+:[0-9]+", "name": r"/[^/]+/(?i:fairdeal)"}
"""What Kubernetes puts in our variables for a Service called fairdeal, and Docker for a link of that name."""
_INVITE_URL = r'https?://[][A-Za-z0-9.:-]+([/?][!"$-~]*)?'
"""With no fragment of its own, which would take the place of the invite."""
_SWITCH = {"1": True, "true": True, "0": False, "false": False}


def _option(default: str | int, about: str, low: int = 1, high: int = _YEAR, *, metavar: str = "N") -> Any:
    return field(default=default, metadata={"about": about, "range": range(low, high + 1), "metavar": metavar})


@dataclass(frozen=True, repr=False)  # the database's address may hold a password
class Settings:
    data: str = _option("fairdeal-data", "the folder with the keys, the token and a SQLite store", metavar="DIR")
    database: str = _option("", "postgresql://…, in place of SQLite", metavar="URL")
    host: str = _option("127.0.0.1", "the address to listen on. Beyond loopback, stand behind TLS", metavar="ADDRESS")
    port: int = _option(8108, "the port to listen on", high=65535)
    workers: int = _option(1, "processes that serve requests", high=256)
    name: str = _option("", "the name in the operator's key, fixed on the first start", metavar="NAME")
    proxies: int = _option(0, "how many proxies of yours add to X-Forwarded-For", low=0, high=10)
    rate: int = _option(100, "requests a second for a seat or an address, per worker. 0 is no limit", low=0)
    held_views: int = _option(8000, "views and seats' streams that one worker holds at once")
    followers: int = _option(1000, "streams of public events that one worker sends at once", low=0)
    webhook: str = _option("", "where to send each game as it closes", metavar="URL")
    witness: str = _option("", "a witness of the ledger, and where to submit. It may repeat", metavar="'KEY URL'")
    witness_seconds: int = _option(60, "the least time between two submissions to a witness", low=0)
    invite_url: str = _option("", "where a browser that opens an invite goes, in place of /play", metavar="URL")
    open_tables: bool = _option(False, "let anyone open a table for their friends, at /play")
    most_tables: int = _option(1000, "open tables at once, each a lobby with at most one game on", high=100_000)
    tables_per_address: int = _option(20, "how many of those one address may have opened", high=100_000)
    sorting_seconds: int = _option(15, "extra time on each seat's first turn of a round", low=0)
    seating_seconds: int = _option(3600, "until a table that is not full is aborted")
    reveal_seconds: int = _option(300, "from the lock until a table that has not revealed is aborted")
    away_seconds: int = _option(600, "until a game whose players are all away is aborted")
    idle_seconds: int = _option(7 * 86400, "without an event until a game with no turn limit is aborted")

    @classmethod
    def read(cls, flags: Mapping[str, Any]) -> Self:
        """A flag wins over its variable, and a variable over the default."""
        given: dict[str, Any] = {}
        for option in fields(cls):
            flagged = flags.get(option.name)
            values = flagged if isinstance(flagged, list) else [] if flagged is None else [flagged]
            if "" in values:  # an unset shell variable must not quietly mean another store
                raise CommandError(f"{flag(option.name)} is empty: give it a value, or leave it out")
            text = " ".join(values) or _from_environment(option.name)
            if text and option.type is int:
                given[option.name] = _number(option.name, text, option.metadata["range"])
            elif text and option.type is bool:
                given[option.name] = _switch(option.name, text)
            elif text:
                given[option.name] = text
        if "invite_url" in given and not re.fullmatch(_INVITE_URL, given["invite_url"]):
            raise CommandError("--invite-url must be an http:// or https:// address in ASCII, with no space and no #")
        return cls(**given)

    @property
    def address(self) -> str:
        """The host and port as a URL has them, with an IPv6 address in brackets."""
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def variables(self) -> dict[str, str]:
        return {variable(option.name): str(getattr(self, option.name)) for option in fields(self)}


def variable(name: str) -> str:
    return f"FAIRDEAL_{name.upper()}"


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _from_environment(name: str) -> str:
    text = os.environ.get(variable(name), "")
    return "" if name in _SET_BY_A_LINK and re.fullmatch(_SET_BY_A_LINK[name], text) else text


def _number(name: str, text: str, allowed: range) -> int:
    if not (text.strip().isdecimal() and len(text) < 20 and int(text) in allowed):
        raise CommandError(f"{flag(name)} ({variable(name)}) must be a whole number from {allowed[0]} to {allowed[-1]}")
    return int(text)


def _switch(name: str, text: str) -> bool:
    if (is_on := _SWITCH.get(text.strip().lower())) is None:
        raise CommandError(f"{variable(name)} must be 1 or true, or else 0 or false")
    return is_on
