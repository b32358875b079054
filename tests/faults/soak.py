"""Kill and pause two nodes again and again under games in play: `python -m tests.faults.soak --kills 200`."""

import argparse
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.faults import mishaps
from tests.faults.crowd import Crowd
from tests.faults.ledger_watch import LedgerWatch
from tests.support.postgres import Postgres, find_postgres
from tests.support.server import Server
from tests.support.waiting import until
from tests.support.witness import Witness

STORES = ("sqlite", "postgresql")
PAUSE_SECONDS = 12
"""At most. By then a node has lost its locks and been missed, and clients have given up on it."""
_ROTA = ("worker", "writes", "server", "database", "pause", "worker", "worker", "worker", "worker", "worker", "worker")


def soak(folder, postgres, *, kills, seconds, tables, seed, pause=PAUSE_SECONDS):
    """Raises if any player was wronged. Returns what was done and what was checked."""
    random, tally, end = Random(seed), Counter(), time.monotonic() + seconds
    database = postgres and postgres.new_database()
    witness = Witness()
    options = ["--rate", "0", "--witness", witness.argument, "--witness-seconds", "1"]
    with (
        witness,
        Server(folder / "data", database, [*options, "--workers", "2"]) as server,
        Server(folder / "data", database, options) as other,
        mishaps.lossy_proxy([server, other], random, tally) as proxy,
        Crowd(proxy.url, server.token, folder / "players", tables=tables) as crowd,
    ):
        witness.keys.append(server.key)
        watch = LedgerWatch(server, other, witness)
        until(lambda: len(server.workers()) == 2)
        step = 0
        while tally["kills"] < kills and time.monotonic() < end:
            for _ in range(random.randint(1, 4)):
                crowd.await_progress()
            watch.look()
            mishap, step = _ROTA[step % len(_ROTA)], step + 1
            if mishap == "worker":
                mishaps.kill_worker(random.choice([server, other]), random)
                tally.update(["kills", "of a worker"])
            elif mishap == "server":
                with mishaps.server_killed(server):
                    tally.update(["kills", "of a whole node"])
            elif mishap == "pause":
                with mishaps.paused(random.choice([server, other])):
                    tally["pauses of a node"] += 1
                    time.sleep(random.uniform(pause / 4, pause))
            elif mishap == "writes":
                with mishaps.database_read_only(database) if postgres else mishaps.files_full(server, other):
                    tally["spells of failing writes"] += 1
                    refused = tally["writes refused"]
                    until(lambda refused=refused: tally["writes refused"] >= refused + tables)
            elif postgres:
                with mishaps.database_crashed(postgres):
                    tally["PostgreSQL crashes"] += 1
        totals = crowd.finish() + watch.finish(crowd.backend)
        assert not any('"status": 500' in node.log.read_text(errors="replace") for node in (server, other))
        assert tally["streams"]
    return tally + totals


def _soak_store(store, bounds):
    with (
        TemporaryDirectory(prefix="fairdeal-soak-") as folder,
        Postgres(find_postgres()) if store == "postgresql" else nullcontext() as postgres,
    ):
        return soak(Path(folder), postgres, **bounds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200, help="in all, shared among the stores")
    parser.add_argument("--seconds", type=int, default=900, help="after which no more faults are made")
    parser.add_argument("--tables", type=int, default=3, help="games in play at once on each store")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--store", choices=STORES, help="only this one")
    bounds = vars(parser.parse_args())
    stores = [only] if (only := bounds.pop("store")) else STORES
    if "postgresql" in stores and not find_postgres():
        parser.error("PostgreSQL is not installed: use --store sqlite")
    bounds["kills"] = -(-bounds["kills"] // len(stores))
    began, short = time.monotonic(), False
    with ProcessPoolExecutor(len(stores)) as pool:
        for store, run in [(store, pool.submit(_soak_store, store, bounds)) for store in stores]:
            tally = run.result()
            short |= tally["kills"] < bounds["kills"]
            print(f"{store}:", ", ".join(f"{count} {what}" for what, count in tally.items()), flush=True)
    print(f"Every game verified, with no event lost and no turn timed out, in {time.monotonic() - began:.0f} s.")
    print("The ledger kept its id, and has no gap, double entry or fork.")
    sys.exit("The time ran out before all the kills were made." if short else 0)


if __name__ == "__main__":
    main()
