"""A stand-in for an operator's ledger routes on loopback, which signs and serves whatever a test tells it to."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Self

from fairdeal import OperatorKey
from fairdeal.core import file_bytes
from fairdeal.ledger import (
    TILE_WIDTH,
    Checkpoint,
    Edge,
    Entry,
    Tile,
    bundle_bytes,
    leaf_hash,
    origin_of,
    sign_checkpoint,
)
from tests.support.games import START
from tests.support.witness import Cosigner

KEY = OperatorKey("tables.example", sha256(b"for tests only: a ledger's operator").digest())
FIRST_ID = "0123456789abcdef"


def leaf(kind: str, game: object, at: int = START) -> bytes:
    """An entry of a made-up game."""
    digests = (sha256(text.encode()).hexdigest() for text in (f"{game}", f"{game} {kind}"))
    return Entry(kind, next(digests), next(digests), at).to_bytes()


def honest_leaves(count: int, every: int = 1000) -> list[bytes]:
    """Each game's lock and then its ending, `every` so many milliseconds. Every tenth game is aborted."""
    kinds = ("locked" if n % 2 == 0 else "aborted" if n % 20 == 19 else "ended" for n in range(count))
    return [leaf(kind, n // 2, START + n * every) for n, kind in enumerate(kinds)]


class LedgerOperator:
    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        """By their paths under /v1/ledger. Any other is a 404."""
        self.requests: list[str] = []
        self.before_answering: Callable[[str], object] = lambda path: None
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self))
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self) -> Self:
        Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def publish(
        self,
        leaves: Sequence[bytes],
        *,
        ledger_id: str = FIRST_ID,
        keys: Sequence[OperatorKey] = (KEY,),
        cosigners: Iterable[Cosigner] = (),
    ) -> None:
        """Serve this tree, and nothing of any earlier one."""
        edge, origin = Edge(), origin_of(keys[0].name, ledger_id)
        tiles = edge.add(list(map(leaf_hash, leaves)))
        for n, start in enumerate(range(0, len(leaves), TILE_WIDTH)):
            bundle = leaves[start : start + TILE_WIDTH]
            tiles[Tile(None, n, len(bundle))] = bundle_bytes(bundle)
        signed = sign_checkpoint(Checkpoint(origin, len(leaves), edge.root()), keys)
        note = signed.note + "".join(cosigner.cosign(signed.checkpoint.text) for cosigner in cosigners)
        self.files = {f"/{ledger_id}/{tile.path}": data for tile, data in tiles.items()}
        self.files |= {"": file_bytes({"id": ledger_id, "origin": origin}), f"/{ledger_id}/checkpoint": note.encode()}
        self.requests.clear()


def _handler(operator: LedgerOperator) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def handle(self) -> None:
            with suppress(ConnectionError):  # the auditor may have left
                super().handle()

        def do_GET(self) -> None:
            path = self.path.removeprefix("/v1/ledger")
            operator.requests.append(path)
            operator.before_answering(path)
            body = operator.files.get(path)
            self.send_response(404 if body is None else 200)
            self.send_header("Content-Length", str(len(body or b"")))
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, *_: object) -> None:
            pass

    return Handler
