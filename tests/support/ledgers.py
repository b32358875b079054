"""Fills a server's ledger quickly, and reads one back as an auditor would."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from random import Random
from urllib.request import ProxyHandler, build_opener

from fairdeal.core import Json, read_json
from fairdeal.ledger import (
    Entry,
    SignedCheckpoint,
    leaf_hash,
    read_bundle,
    read_checkpoint,
    read_entry,
    root_of,
    tile_in,
)
from fairdeal_api.commands.ledger import checked_ledger
from fairdeal_api.settings import Settings
from fairdeal_api.store.database import Database
from tests.support.server import Server
from tests.support.waiting import PATIENCE


def settings_of(server: Server) -> Settings:
    return Settings.read({flag[2:]: value for flag, value in zip(server.store[::2], server.store[1::2], strict=True)})


def made_up_entries(seed: object = 0) -> Iterator[Entry]:
    """Of games that have no record. Each locks and then closes, and one in ten is aborted."""
    random, at = Random(str(seed)), 1_700_000_000_000
    while True:
        game = random.randbytes(32).hex()
        for kind in ("locked", "aborted" if random.random() < 0.1 else "ended"):
            at += random.randrange(20_000)
            yield Entry(kind, game, random.randbytes(32).hex(), at)


def fill_ledger(server: Server, size: int) -> None:
    """Add made-up entries until a ledger that has been started has `size`. The server may be running."""
    settings = settings_of(server)
    with closing(Database.of(settings)) as database:
        database.sqlite_setup.append("cache_size=-100000")
        ledger = checked_ledger(database, settings)
        head = ledger.look()
        assert head, "run ledger start first"
        entries = islice(made_up_entries(head.size), size - head.size)
        while batch := list(islice(entries, 20_000)):
            database.write(partial(ledger.enter, new=batch))


def fetch(url: str) -> bytes:
    with build_opener(ProxyHandler({})).open(url, timeout=PATIENCE) as response:
        body: bytes = response.read()
    return body


def named(server: Server) -> Json:
    """The ledger's `id` and `origin`."""
    found: Json = read_json(fetch(f"{server.url}/v1/ledger"))
    return found


def checkpoint_of(server: Server) -> SignedCheckpoint:
    signed = read_checkpoint(fetch(f"{server.url}/v1/ledger/{named(server)['id']}/checkpoint"))
    signed.check((server.folder / "operator.pub").read_text().split())
    return signed


def whole_ledger(server: Server) -> list[Entry]:
    """Every entry under the served checkpoint. They must make up its root, with no double entry."""
    origin, size, root = checkpoint_of(server).checkpoint
    paths = (tile_in(size, None, n).path for n in range(-(-size // 256)))
    leaves = [leaf for path in paths for leaf in read_bundle(fetch(f"{server.url}/v1/ledger/{origin[-16:]}/{path}"))]
    assert (len(leaves), root_of(list(map(leaf_hash, leaves)))) == (size, root)
    entries, counts = [], dict[str, int]()
    for entry in map(read_entry, leaves):
        assert entry
        assert counts.get(entry.game, 0) == (entry.kind != "locked"), "a double entry, or a closing with no lock"
        counts[entry.game] = counts.get(entry.game, 0) + 1
        entries.append(entry)
    return entries
