"""Collects the checkpoints that nodes sign while things go wrong, and holds them against the final ledger."""

import json
from collections import Counter
from contextlib import suppress
from http.client import HTTPException

from fairdeal.ledger import Checkpoint, entries_of, leaf_hash, listing_of, read_checkpoint, root_of
from tests.support.ledgers import checkpoint_of, whole_ledger
from tests.support.waiting import until


class LedgerWatch:
    def __init__(self, server, other, witness):
        self._nodes, self._witness, self._seen = (server, other), witness, set()
        started = server.command("ledger", "start")
        assert started.returncode == 0, started.stderr
        self._origin = started.stdout.split()[-1]

    def look(self):
        for node in self._nodes:
            with suppress(OSError, HTTPException):  # it has not got over the last mishap
                self._seen.add(checkpoint_of(node).checkpoint)

    def finish(self, backend):
        """Once every game is over: each has its two entries, there are no others, and the witness has caught up."""
        server, witness = self._nodes[0], self._witness
        games = [row["game"] for row in backend.games()]

        def is_cosigned():
            signed = checkpoint_of(server)
            return signed.checkpoint.size >= 2 * len(games) and signed.check([server.key], [witness.key]).witnesses

        until(is_cosigned)
        entries, records = whole_ledger(server), [json.loads(backend.record(game)) for game in games]
        assert sorted(entries) == sorted(entry for record in records for entry in entries_of(record["events"]).values())
        assert all(
            listing_of(record["events"], record["ledger"], witnesses=[witness.key]).witnessed for record in records
        )
        self.look()
        self._seen |= {read_checkpoint(body.partition(b"\n\n")[2]).checkpoint for body in witness.requests if body}
        hashes = [leaf_hash(entry.to_bytes()) for entry in entries]
        assert self._seen == {Checkpoint(self._origin, seen.size, root_of(hashes[: seen.size])) for seen in self._seen}
        assert 422 not in witness.statuses
        return Counter({"ledger entries": len(entries), "checkpoints": len(self._seen)})
