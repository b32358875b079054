"""Requests to one fairdeal server, repeated for as long as a failure looks temporary."""

import random
import re
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from fairdeal.client.transport import Reply, Request, ServiceError, Transport
from fairdeal.core import Fault, Json, Untrusted, file_bytes, read_json
from fairdeal.inputs.addresses import is_encrypted, is_loopback, server_address
from fairdeal.messages import quoted

PATIENCE = 60.0
ANSWER_SECONDS = 20.0
"""For one attempt, beyond the time for which the server was asked to hold it."""
LOSSES = {"frozen": "game_frozen", "no_such_game": "game_lost", "erased": "game_erased"}
"""The codes that say that a game will never go on, and the catalogue's words for each."""

_TEMPORARY = (429, 502, 503, 504, 520, 521, 522, 523, 524)  # from 520 on, Cloudflare's
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 5.0
_MOST_DETAIL = 300
_CLOCK_CORRECTIONS, _LATEST_TIME = 2, 2**52


class Service:
    """Every request that goes through here must be safe to repeat."""

    def __init__(self, url: str, *, allow_http: bool, patience: float) -> None:
        self.url = server_address(url)
        if not (allow_http or is_encrypted(self.url) or is_loopback(self.url)):
            raise ValueError("plain HTTP would show cards and secrets to the network: use https://, or allow HTTP")
        if not patience >= 0:
            raise ValueError("patience is a number of seconds, 0 or more")
        self._patience = patience
        self.transport = Transport()
        self._clock_ahead = time.time() - time.monotonic()

    def now(self) -> int:
        """The server's time in Unix milliseconds, carried forward by a clock that nobody sets. At first it is ours."""
        return round(1000 * (time.monotonic() + self._clock_ahead))

    def set_clock(self, now: object, age: float = 0) -> bool:
        """Take the server's `now`, which came `age` seconds ago, and say whether it was a time at all."""
        if type(now) is not int or not 0 <= now <= _LATEST_TIME:
            return False
        self._clock_ahead = now / 1000 + age - time.monotonic()
        return True

    def request(
        self,
        path: str,
        body: Json | None = None,
        *,
        headers: Callable[[], Mapping[str, str]] = dict,
        held: float = 0,
        retry: bool = True,
        again_after: Sequence[float] = (),
    ) -> bytes:
        """GET, or POST a body. `headers` is called for each attempt, and patience counts from the first failure."""
        method, data = ("GET", None) if body is None else ("POST", file_bytes(body))
        typed = {"Content-Type": "application/json"} if data else {}
        backoff, give_up, corrections = _FIRST_PAUSE, None, 0
        while True:
            reply = Reply(0, {}, b"")
            try:
                sent = {**typed, **headers()}
                attempt = Request(method, self.url + path, sent, data, held + ANSWER_SECONDS)
                reply = self.transport.send(attempt, [held + seconds for seconds in again_after])
                if 200 <= reply.status < 300:
                    return reply.body
                raise problem(reply)
            except ServiceError as error:
                is_clock_wrong = error.code == "bad_pass" and self.set_clock(_said(reply).get("now"))
                if is_clock_wrong and corrections < _CLOCK_CORRECTIONS:
                    corrections += 1
                    continue
                temporary = error.status in _TEMPORARY if error.status else error.code == "unreachable"
                give_up = give_up or time.monotonic() + self._patience
                left, asked = give_up - time.monotonic(), _retry_after(reply.headers.get("Retry-After", "0"))
                if not (retry and temporary) or left <= asked:
                    raise
            self.pause(min(left, asked + backoff * random.uniform(0.5, 1)))
            backoff = min(2 * backoff, _LONGEST_PAUSE)

    def record(self, game: str, *, retry: bool = True) -> bytes:
        return self.request(f"/v1/games/{game}", retry=retry)

    def pause(self, seconds: float) -> None:
        self.transport.closed.wait(seconds)

    def close(self) -> None:
        self.transport.close()


def answer(body: bytes) -> Json:
    """The JSON object in a successful answer. Anything else is `Untrusted`."""
    try:
        document = read_json(body)
    except Fault as fault:
        raise Untrusted(fault.code, "answer_too_large" if fault.code == "too_large" else "not_an_answer") from None
    if type(document) is not dict:
        raise Untrusted("not_a_record", "not_an_answer")
    return document


def _said(reply: Reply) -> Json:
    """A proxy may answer with anything at all."""
    with suppress(Untrusted):
        return answer(reply.body)
    return {}


def problem(reply: Reply) -> ServiceError:
    """An answer other than success, with what the server said as a stranger's text."""
    said = _said(reply)
    code, detail = said.get("code"), said.get("detail")
    if not isinstance(code, str) or not re.fullmatch("[a-z0-9_]{1,40}", code):
        code = "http_error"
    if 300 <= reply.status < 400:
        code, message = "redirect", "the server redirects elsewhere, and is not followed: use its final address"
    elif isinstance(detail, str) and detail:
        message = f"the server says {quoted(detail[:_MOST_DETAIL])} ({reply.status} {code})"
    else:
        message = f"the server answered with HTTP status {reply.status}"
    return ServiceError(message, reply.status, code)


def _retry_after(header: str) -> float:
    from urllib3 import Retry
    from urllib3.exceptions import InvalidHeader

    try:
        return Retry().parse_retry_after(header)
    except (InvalidHeader, OverflowError, ValueError):
        return 0
