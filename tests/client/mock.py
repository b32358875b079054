"""Small HTTP servers on loopback: one that says whatever a test likes, a proxy, and an operator that can cheat."""

import json
import threading
import time
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from fairdeal import Engine, Invite, Refused, Rules, new_operator_key, new_seeds

DROP = object()
"""In place of an answer: the connection closes."""
EVENT_STREAM = (("Content-Type", "text/event-stream"),)


class Request(NamedTuple):
    method: str
    path: str
    headers: dict
    body: bytes
    socket: object = None

    @property
    def event(self):
        return json.loads(self.body or "{}").get("event", {})

    @property
    def route(self):
        """The last part of the path, such as `view` or `stream`."""
        return urlsplit(self.path).path.rpartition("/")[2]

    @property
    def after(self):
        return int(parse_qs(urlsplit(self.path).query)["after"][0])


class Answer(NamedTuple):
    body: object
    """JSON, bytes, or an iterator of chunks."""
    status: int = 200
    headers: tuple = ()


NO_LEDGER = Answer({"code": "no_ledger", "detail": "none"}, 404)


class Raw(NamedTuple):
    """In place of an answer: these bytes go to the socket."""

    chunks: object


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):
            super().handle()

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, dict(self.headers), body, self.connection)
        if self.path == "/v1/ledger" and self.server.mock.skips_ledger:
            answer = NO_LEDGER
        else:
            self.server.mock.requests.append(request)
            answer = self.server.mock.respond(request)
        if answer is DROP or isinstance(answer, Raw):
            self.close_connection = True
            for chunk in () if answer is DROP else answer.chunks:
                self.wfile.write(chunk)
            return
        data = json.dumps(answer.body).encode() if isinstance(answer.body, dict | list) else answer.body
        self.send_response(answer.status)
        whole = isinstance(data, bytes)
        for header in (*answer.headers, ("Content-Length", len(data)) if whole else ("Connection", "close")):
            self.send_header(*header)
        self.end_headers()
        for chunk in [data] if whole else data:
            self.wfile.write(chunk)

    do_POST = do_CONNECT = do_GET

    def log_message(self, *_):
        pass


class Mock:
    """Answers each request with `respond(request)`, which a test may replace at any time."""

    skips_ledger = False
    """Whether it has no ledger, and leaves the question out of `requests`."""

    def __init__(self, respond, tls=None):
        self.respond, self.requests = respond, []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.mock = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def sent(self, kind):
        return [request for request in self.requests if request.event.get("type") == kind]


def forward(url, request):
    """What the server at `url` answers to the same request. A stream's body is an iterator of its messages."""
    with ExitStack() as stack:
        connection = stack.enter_context(closing(HTTPConnection(urlsplit(url).netloc, timeout=60)))
        headers = {name: value for name, value in request.headers.items() if name != "Accept-Encoding"}
        connection.request(request.method, request.path, request.body or None, headers)
        response = stack.enter_context(connection.getresponse())
        if not response.getheader("Content-Type", "").startswith("text/event-stream"):
            return Answer(response.read(), response.status)
        messages = _messages(response, stack.pop_all())
        next(messages)
        return Answer(messages, response.status, EVENT_STREAM)


def _messages(response, stack):
    """Each message or comment, with its blank line. They end when the stream does, or breaks."""
    with stack, suppress(OSError, HTTPException):
        yield b""  # from here on, dropping the iterator closes the connection
        message = b""
        for line in response:
            message += line
            if line == b"\n":
                yield message
                message = b""


def as_message(view):
    """A view, as a stream carries it."""
    return f"id: {view['receipt']['n']}\ndata: {json.dumps(view)}\n\n".encode()


def now():
    return time.time_ns() // 1_000_000


class Operator(Mock):
    """One game, honestly served until a test replaces `respond` or `engine`. It checks no pass and holds no view."""

    def __init__(self, computers=(1, 2, 3)):
        super().__init__(self.honestly)
        self.rules, self.key = Rules(rounds=3), new_operator_key("mock.example")
        self.seeds = new_seeds(self.rules)
        self.engine = Engine(self.key, self.seeds)
        self.extra = {}
        """Members added to every view."""
        self.engine.commit(self.engine.open(self.rules, now=now()))
        self.seat_computers(*computers)

    def seat_computers(self, *seats, name="Computer"):
        for seat in seats:
            self.engine.commit(self.engine.seat_computer(seat, now=now(), name=name))

    def invite(self, seat=0):
        return Invite(self.url, self.engine.game, seat, "ab" * 16, self.key.public)

    def events(self):
        return self.engine.record()["events"]

    def rewind(self, length):
        """Forget all but the first events, so that a second history can follow."""
        self.engine = Engine(self.key, self.seeds, self.events()[:length])

    def honestly(self, request):
        if "?" not in request.path:
            return Answer(self.engine.record())
        if request.method == "POST":
            try:
                self.engine.commit(self.engine.submit(json.loads(request.body), now=now()))
            except Refused as refusal:
                return Answer({"code": refusal.code, "detail": str(refusal)}, 409)
        seat = int(request.headers["Authorization"].removeprefix("Seat ")[0])
        return Answer({**self.engine.view(seat, after=request.after), "now": now(), **self.extra})


def drip(chunk):
    while True:
        yield chunk
        time.sleep(0.01)
