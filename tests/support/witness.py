"""A stand-in witness on loopback, written from C2SP's tlog-witness and tlog-cosignature. It uses none of fairdeal.

with Witness(keys=[server.key]) as witness:
    ...  # run --witness witness.argument
"""

import re
import time
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Lock, Thread
from typing import Literal, NamedTuple, Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

Mood = Literal["well", "hang", "fail", "cosign_wrongly"]

_NUMBER, _HASH = "0|[1-9][0-9]*", "[A-Za-z0-9+/]{43}="
_REQUEST = re.compile(
    f"old (?P<old>{_NUMBER})\n(?P<proof>(?:{_HASH}\n){{0,63}})\n"
    f"(?P<text>(?P<origin>.+)\n(?P<size>{_NUMBER})\n(?P<root>{_HASH})\n(?:.+\n)*)\n"
    "(?P<signatures>(?:— [^\\s+]+ [A-Za-z0-9+/]+=*\n)+)"
)
_EMPTY = (0, sha256().digest())


class Cosigner:
    """A witness's key, which follows from its name. It cosigns whatever it is given."""

    def __init__(self, name: str = "witness.example/w1") -> None:
        self.name = name
        self._secret = Ed25519PrivateKey.from_private_bytes(sha256(f"for tests only: {name}".encode()).digest())
        typed = b"\x04" + self._secret.public_key().public_bytes_raw()
        self._id = sha256(f"{name}\n".encode() + typed).digest()[:4]
        self.key = f"{name}+{self._id.hex()}+{b64encode(typed).decode()}"

    def cosign(self, text: str, at: int = 1_800_000_000) -> str:
        """The signature line for a checkpoint's text."""
        signature = self._secret.sign(f"cosignature/v1\ntime {at}\n{text}".encode())
        return f"— {self.name} {b64encode(self._id + at.to_bytes(8) + signature).decode()}\n"


class Answer(NamedTuple):
    status: int
    body: str = ""
    content_type: str = "text/plain; charset=utf-8"


class Witness(Cosigner):
    """Knows every origin that starts with the name of one of `keys`, which a test may add to later."""

    def __init__(self, keys: Iterable[str] = (), name: str = "witness.example/w1") -> None:
        super().__init__(name)
        self.keys = list(keys)
        self.mood: Mood = "well"
        """Set it at any time. A request that hangs is let go, with a 503, when the mood changes."""
        self.latest: dict[str, tuple[int, bytes]] = {}
        """The size and root last cosigned, by origin."""
        self.requests: list[bytes] = []
        self.statuses: list[int] = []
        self._lock, self._closed = Lock(), Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self))
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.argument = f"{self.key} {self.url}"

    def __enter__(self) -> Self:
        Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    def add_checkpoint(self, body: bytes) -> Answer:
        """What the route does, for a test that needs no HTTP."""
        self.requests.append(body)
        mood = self.mood
        while self.mood == "hang" and not self._closed.wait(0.05):
            pass
        answer = Answer(503) if mood in ("hang", "fail") else self._judge(body, mood)
        self.statuses.append(answer.status)
        return answer

    def _judge(self, body: bytes, mood: Mood) -> Answer:
        if not (request := _REQUEST.fullmatch(body.decode(errors="replace"))):
            return Answer(400)
        origin, text = request["origin"], request["text"]
        trusted = [key for key in self.keys if origin.startswith(key.split("+")[0] + "/")]
        if not trusted:
            return Answer(404)
        if not any(_signs(line, key, text) for line in request["signatures"].splitlines() for key in trusted):
            return Answer(403)
        old, new = int(request["old"]), (int(request["size"]), b64decode(request["root"]))
        if old > new[0]:
            return Answer(400)
        with self._lock:
            latest = self.latest.get(origin, _EMPTY)
            if old != latest[0] or (old == new[0] and new != latest):
                return Answer(409, f"{latest[0]}\n", "text/x.tlog.size")
            if not _extends(latest, new, [b64decode(line) for line in request["proof"].split()]):
                return Answer(422)
            self.latest[origin] = new
        return Answer(200, self.cosign(f"not {text}" if mood == "cosign_wrongly" else text, int(time.time())))


def _signs(line: str, key: str, text: str) -> bool:
    name, key_id, typed = key.split("+", 2)
    _, signer, encoded = line.split(" ")
    with suppress(InvalidSignature, ValueError):
        signature = b64decode(encoded)
        Ed25519PublicKey.from_public_bytes(b64decode(typed)[1:]).verify(signature[4:], text.encode())
        return (signer, signature[:4].hex()) == (name, key_id)
    return False


def _extends(old: tuple[int, bytes], new: tuple[int, bytes], proof: Sequence[bytes]) -> bool:
    """RFC 9162, section 2.1.4.2."""
    if old[0] in (0, new[0]):
        return not proof
    if not proof:
        return False
    first, *rest = [old[1], *proof] if old[0].bit_count() == 1 else proof
    old_node, new_node, old_root, new_root = old[0] - 1, new[0] - 1, first, first
    while old_node & 1:
        old_node, new_node = old_node >> 1, new_node >> 1
    for sibling in rest:
        if new_node == 0:
            return False
        if old_node & 1 or old_node == new_node:
            old_root, new_root = (sha256(b"\x01" + sibling + root).digest() for root in (old_root, new_root))
            while old_node and not old_node & 1:
                old_node, new_node = old_node >> 1, new_node >> 1
        else:
            new_root = sha256(b"\x01" + new_root + sibling).digest()
        old_node, new_node = old_node >> 1, new_node >> 1
    return (old_root, new_root, new_node) == (old[1], new[1], 0)


def _handler(witness: Witness) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            answer = witness.add_checkpoint(body) if self.path == "/add-checkpoint" else Answer(404)
            with suppress(ConnectionError):  # the log may have stopped waiting
                self.send_response(answer.status)
                self.send_header("Content-Type", answer.content_type)
                self.send_header("Content-Length", str(len(answer.body.encode())))
                self.end_headers()
                self.wfile.write(answer.body.encode())

        def log_message(self, *_: object) -> None:
            pass

    return Handler
