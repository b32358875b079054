"""Fetches a ledger from its server. No tile is handed on until its hashes lead to the signed checkpoint."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from fairdeal import ServiceError, Untrusted
from fairdeal.client.http import Service, answer
from fairdeal.inputs.games import named_server
from fairdeal.ledger import (
    TILE_WIDTH,
    BadLedger,
    Checkpoint,
    Edge,
    SignedCheckpoint,
    Signers,
    Tile,
    leaf_hash,
    ledger_id_in,
    read_bundle,
    read_checkpoint,
    root_of,
    split_hashes,
    tile_in,
    tiled_subtrees,
)
from fairdeal.messages import quoted
from fairdeal_audit.command import CommandError

_PATIENCE = 15.0
_FETCHES_AT_ONCE = 4
_ANY_TYPE = {"Accept": "*/*"}


class ServedLedger:
    """The ledger's routes. Call `checkpoint` first."""

    def __init__(self, url: str, *, allow_http: bool) -> None:
        try:
            server = named_server(url.partition("/v1/ledger")[0])
            self._service = Service(server, allow_http=allow_http, patience=_PATIENCE)
        except ValueError as error:
            raise CommandError(str(error)) from None
        self._prefix = ""

    def close(self) -> None:
        self._service.close()

    def checkpoint(self, keys: list[str], witnesses: list[str]) -> tuple[SignedCheckpoint, Signers]:
        """The checkpoint, once it is known to be a named key's, and of the ledger that the server announces."""
        ledger_id = self._ledger_id(keys)
        self._prefix = f"/v1/ledger/{ledger_id}/"
        signed = read_checkpoint(self._get("checkpoint"))
        signers = signed.check(keys, witnesses)
        origin, size, root = signed.checkpoint
        if ledger_id not in (ledger_id_in(origin, key) for key in signers.operators):
            raise BadLedger(f"the checkpoint is of {quoted(origin[:200])}, and not of the ledger that was asked for")
        if not size and root != root_of([]):
            raise BadLedger("the checkpoint has no entries, but not the root of an empty tree")
        return signed, signers

    def tile(self, tile: Tile) -> list[bytes]:
        """Its hashes or leaves, unchecked. A server may drop a partial tile once it has the full one."""
        served = tile
        try:
            data = self._get(served.path)
        except ServiceError as error:
            if error.status != 404 or tile.width == TILE_WIDTH:
                raise
            served = tile._replace(width=TILE_WIDTH)
            data = self._get(served.path)
        if tile.level is None:
            parts = read_bundle(data)
        else:
            parts = split_hashes(data) if len(data) == 32 * served.width else []
        if len(parts) != served.width:
            raise BadLedger(f"the server's {served.path} is of the wrong size")
        return parts[: tile.width]

    def _get(self, path: str) -> bytes:
        return self._service.request(self._prefix + path, headers=_ANY_TYPE.copy)

    def _ledger_id(self, keys: list[str]) -> str:
        try:
            body = self._service.request("/v1/ledger", retry=False)
        except ServiceError as error:
            if error.status == 404:
                raise CommandError(
                    "there is no ledger at this address. Check it, or ask the operator to run "
                    "fairdeal-server ledger start"
                ) from None
            raise
        with suppress(Untrusted):
            if type(origin := answer(body).get("origin")) is str:
                for key in keys:
                    if ledger_id := ledger_id_in(origin, key):
                        return ledger_id
                raise BadLedger(f"the server's ledger is {quoted(origin[:200])}, which is not that of a named key")
        raise BadLedger("the server does not describe its ledger as a fairdeal server does")


class ServedTree:
    """The tree behind one checkpoint. The partial tiles give its root, and each full tile gives a hash above it."""

    def __init__(self, served: ServedLedger, checkpoint: Checkpoint) -> None:
        self._served, self.size = served, checkpoint.size
        self._checked: dict[Tile, list[bytes]] = {}

        def read_partial(tile: Tile) -> bytes:
            self._checked[tile] = served.tile(tile)
            return b"".join(self._checked[tile])

        if Edge(self.size, read_partial).root() != checkpoint.root:
            raise BadLedger("the server's tiles do not match its checkpoint")
        self.subtrees = tiled_subtrees(self.size, lambda tile: b"".join(self._hashes(tile)))

    def root_above(self, tile: Tile) -> bytes:
        """What the hashes of a full tile must lead to."""
        assert tile.level is not None
        place: int = tile.n % TILE_WIDTH
        return self._hashes(tile_in(self.size, tile.level + 1, tile.n // TILE_WIDTH))[place]

    def bundles(self, numbers: range) -> Iterator[list[bytes]]:
        """The leaves of these bundles, in order, fetched a few ahead."""
        threads = ThreadPoolExecutor(_FETCHES_AT_ONCE)
        ahead: deque[Future[tuple[Tile, list[bytes], list[bytes]]]] = deque()
        try:
            for n in numbers:
                ahead.append(threads.submit(self._fetch, tile_in(self.size, 0, n)))
                if len(ahead) > 2 * _FETCHES_AT_ONCE:
                    yield self._leaves(*ahead.popleft().result())
            while ahead:
                yield self._leaves(*ahead.popleft().result())
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _fetch(self, tile: Tile) -> tuple[Tile, list[bytes], list[bytes]]:
        return tile, self._checked.get(tile) or self._served.tile(tile), self._served.tile(tile._replace(level=None))

    def _leaves(self, tile: Tile, hashes: list[bytes], leaves: list[bytes]) -> list[bytes]:
        if tile not in self._checked:
            self._check(tile, hashes)
        if list(map(leaf_hash, leaves)) != hashes:
            raise BadLedger(f"the server's {tile._replace(level=None).path} does not match its checkpoint")
        return leaves

    def _hashes(self, tile: Tile) -> list[bytes]:
        if tile not in self._checked:
            hashes = self._served.tile(tile)
            self._check(tile, hashes)
            self._checked[tile] = hashes
        return self._checked[tile]

    def _check(self, tile: Tile, hashes: list[bytes]) -> None:
        if root_of(hashes) != self.root_above(tile):
            raise BadLedger(f"the server's {tile.path} does not match its checkpoint")
