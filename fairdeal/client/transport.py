"""One HTTP exchange, bounded in size and time, with the system's proxy and certificates."""

import os
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event, Thread
from typing import TYPE_CHECKING
from urllib.parse import unquote

from fairdeal.core import MOST_BYTES
from fairdeal.inputs.addresses import is_loopback

if TYPE_CHECKING:
    from urllib3 import BaseHTTPResponse, PoolManager

CONNECT_SECONDS = 10

_HEADERS = {"Accept": "application/json", "Accept-Encoding": "gzip", "User-Agent": "fairdeal"}


class ServiceError(Exception):
    """The server could not be reached (`status` is None), or did not do as asked. `str()` is safe to show."""

    def __init__(self, message: str, status: int | None = None, code: str = "unreachable") -> None:
        super().__init__(message)
        self.status = status
        self.code = code


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    body: bytes = field(repr=False)
    """Decompressed, and cut off one byte past the limit, so that the reader refuses it as too large."""


@dataclass(frozen=True)
class Request:
    method: str
    url: str
    headers: Mapping[str, str] = field(repr=False)
    body: bytes | None = field(repr=False)
    seconds: float
    """The longest wait for the server."""


class Exchange:
    """A request that is under way in its own thread. `ended` is called when it is over, perhaps more than once."""

    def __init__(self, ended: Callable[[], None]) -> None:
        self._ended = ended
        self.is_over = False
        self.response: BaseHTTPResponse | None = None
        self.outcome: Reply | Exception | None = None

    def end(self, outcome: Reply | Exception | None) -> None:
        if not self.is_over:
            self.outcome, self.is_over = outcome, True
        self._ended()

    def abandon(self) -> None:
        was_over = self.is_over
        self.end(None)
        if self.response and not was_over:
            with suppress(OSError, RuntimeError, ValueError):  # it ended by itself just now
                self.response.shutdown()


Reader = Callable[["BaseHTTPResponse", Exchange], Reply | None]


class Transport:
    """Keeps connections open, and may be shared by threads. It neither retries a failure nor follows a redirect."""

    def __init__(self) -> None:
        self._pools: dict[str | None, PoolManager] = {}
        """By the proxy that they go through."""
        self._running: set[Exchange] = set()
        self.closed = Event()

    def send(self, request: Request, again_after: Sequence[float] = ()) -> Reply:
        """Raises `ServiceError` unless a whole answer comes in time.

        While no answer has begun, a copy goes out on a new connection at each of the seconds `again_after`, and the
        first to end counts. So a node that hangs is left behind, and a slow network still has all of its time.
        """
        # urllib3 times each read, so a server that drips, even in its headers, could hold the caller for ever.
        began, settled = time.monotonic(), Event()
        copies = [self.start(request, _whole_reply, settled.set)]
        try:
            for seconds in again_after:
                if seconds >= request.seconds or settled.wait(began + seconds - time.monotonic()):
                    break
                if not any(copy.response for copy in copies):
                    self.forget_connections()
                    copies.append(self.start(request, _whole_reply, settled.set))
            settled.wait(began + request.seconds - time.monotonic())
        finally:
            outcome = next((copy.outcome for copy in copies if copy.outcome), None)
            for copy in copies:
                copy.abandon()
        if isinstance(outcome, Reply):
            return outcome
        if self.closed.is_set():
            raise ServiceError("this client is closed", code="closed")
        raise _explained(outcome, request.seconds)

    def start(self, request: Request, read: Reader, ended: Callable[[], None]) -> Exchange:
        """Send a request, and `read` its response, in the background."""
        exchange = Exchange(ended)
        self._running.add(exchange)
        if self.closed.is_set():
            self._running.discard(exchange)
            exchange.abandon()
        else:
            Thread(target=self._run, args=(exchange, request, read), daemon=True).start()
        return exchange

    def forget_connections(self) -> None:
        """Later requests make new ones. Those under way go on."""
        for pool in self._pools.copy().values():
            pool.clear()

    def close(self) -> None:
        """Calls that are waiting in other threads end at once."""
        self.closed.set()
        for exchange in self._running.copy():
            exchange.abandon()
        self.forget_connections()

    def _run(self, exchange: Exchange, request: Request, read: Reader) -> None:
        from urllib3 import Timeout

        outcome: Reply | Exception | None = None
        try:
            proxy = _proxy_for(request.url)
            pool = self._pools.get(proxy) or self._pools.setdefault(proxy, _new_pool(proxy))
            response = exchange.response = pool.urlopen(
                request.method,
                request.url,
                body=request.body,
                headers={**_HEADERS, **request.headers},
                retries=False,
                redirect=False,
                preload_content=False,
                timeout=Timeout(connect=min(request.seconds, CONNECT_SECONDS), read=request.seconds),
            )
            try:
                outcome = read(response, exchange)
            finally:
                response.close()  # a connection that was read to its end is back in the pool already
                response.release_conn()
        except Exception as error:
            outcome = error
        finally:
            self._running.discard(exchange)
            exchange.end(outcome)


def _whole_reply(response: "BaseHTTPResponse", exchange: Exchange) -> Reply:
    data = bytearray()
    while not exchange.is_over and len(data) <= MOST_BYTES and (part := response.read(1 << 16)):
        data += part
    return Reply(response.status, response.headers, bytes(data[: MOST_BYTES + 1]))


def _proxy_for(url: str) -> str | None:
    """The proxy that the environment or the system names. This computer's own servers never go through one."""
    from urllib.request import getproxies, proxy_bypass

    from urllib3.util import parse_url

    address = parse_url(url)
    proxy = getproxies().get(address.scheme or "")
    if not proxy or is_loopback(url) or proxy_bypass(address.netloc or ""):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _new_pool(proxy: str | None) -> "PoolManager":
    from urllib3 import PoolManager, ProxyManager, make_headers
    from urllib3.util import parse_url

    context = None
    # Only on Linux is OpenSSL's store the system's. The two variables are OpenSSL's, wherever it runs.
    if sys.platform != "linux" and not os.environ.keys() & {"SSL_CERT_FILE", "SSL_CERT_DIR"}:
        from ssl import PROTOCOL_TLS_CLIENT

        from truststore import SSLContext

        context = SSLContext(PROTOCOL_TLS_CLIENT)
    if not proxy:
        return PoolManager(maxsize=4, ssl_context=context)
    try:
        login = make_headers(proxy_basic_auth=unquote(parse_url(proxy).auth or "", "latin-1") or None)
        return ProxyManager(proxy, maxsize=4, ssl_context=context, proxy_headers=login)
    except ValueError:
        message = "the proxy in HTTPS_PROXY or HTTP_PROXY must be an http:// or https:// address"
        raise ServiceError(message, code="bad_proxy") from None


def _explained(error: Exception | None, seconds: float) -> ServiceError:
    """In our own words, since urllib3's repeat what the server sent."""
    from ssl import SSLCertVerificationError

    from urllib3 import exceptions

    match error:
        case ServiceError():
            return error
        case exceptions.SSLError(args=(SSLCertVerificationError() as cause, *_)):
            return ServiceError(
                f"the server's certificate is not trusted: {cause.verify_message}", code="bad_certificate"
            )
        case exceptions.ProxyError():
            why = "the proxy did not answer, or would not connect to it: check HTTPS_PROXY or HTTP_PROXY"
        case exceptions.SSLError():
            why = "no TLS connection could be made"
        case exceptions.NameResolutionError() | exceptions.LocationValueError():
            why = "its name was not found"
        case exceptions.NewConnectionError():
            why = "nothing answers at its address"
        case exceptions.ConnectTimeoutError():
            why = "it did not accept a connection in time"
        case None | exceptions.TimeoutError():
            why = f"it gave no whole answer in {seconds:.3g} seconds"
        case exceptions.DecodeError():
            why = "its answer could not be decompressed"
        case _:
            why = "the connection broke before its answer was whole"
    return ServiceError(f"the server could not be reached: {why}")
