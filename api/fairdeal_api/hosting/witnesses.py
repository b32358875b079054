"""Sends the ledger's checkpoints to each `--witness`, as tlog-witness says. No address is ever logged."""

import re
from collections.abc import Iterator

from gevent.pool import Group
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from fairdeal.ledger import BadLedger, SignedCheckpoint, consistency_proof, witness_request
from fairdeal_api.hosting.host import Host
from fairdeal_api.hosting.posting import NoAnswerError, post
from fairdeal_api.hosting.witness_setup import witnesses_in
from fairdeal_api.logs import log
from fairdeal_api.store import cosignatures, leaves, proving
from fairdeal_api.store.cosignatures import Standing
from fairdeal_api.store.ledger_head import Head

ANSWER_SECONDS = 2
MOST_BYTES = 64 * 1024
_REFUSALS = {
    403: "it knows none of the keys that signed",
    404: "it does not know the origin",
    422: "it has cosigned a tree that this one does not follow from",
    429: "its quota is used up",
}


class Asker:
    """Every worker has one, and the store lets one at a time ask. It holds no lock while it waits for answers."""

    def __init__(self, host: Host) -> None:
        self._host, self._urls = host, witnesses_in(host.settings)

    def ask_if_due(self) -> None:
        """One request to each witness that has not cosigned the newest checkpoint, all at once."""
        host, seconds = self._host, self._host.settings.witness_seconds
        if not (head := host.ledger.look()) or not cosignatures.is_due(head, seconds) or not self._behind(head):
            return
        with host.ledger.reading() as (connection, head):
            if not head:
                return
            behind, size = self._behind(head), head.size
            paths = leaves.worked_out(
                connection, lambda subtrees: [consistency_proof(each.holds, size, subtrees) for each in behind.values()]
            )
        note = proving.signed(head.checkpoint, host.vault.keys)
        if turn := cosignatures.take_turn(host.database, head, seconds):
            asked = zip(behind, behind.values(), paths, strict=True)
            answers = Group().map(lambda each: self._ask(note, *each), asked)
            found = self._standings(head) | dict(zip(behind, answers, strict=True))
            cosignatures.end_turn(host.database, head, turn, seconds, found)

    def _standings(self, head: Head) -> dict[str, Standing]:
        stored = cosignatures.standings(head)
        return {key: stored.get(key, Standing()) for key in self._urls}

    def _behind(self, head: Head) -> dict[str, Standing]:
        return {key: standing for key, standing in self._standings(head).items() if standing.cosigned < head.size}

    def _ask(self, note: SignedCheckpoint, key: str, standing: Standing, path: list[bytes]) -> Standing:
        size, body = note.checkpoint.size, witness_request(standing.holds, path, note)
        try:
            status, _, answer = post(self._urls[key], body, {}, seconds=ANSWER_SECONDS, most_bytes=MOST_BYTES)
            if status == 200:
                line = note.cosigned(answer.decode(errors="surrogateescape"), key).signatures[-1].line
                return Standing(size, line, holds=size)
            cause = f"status {status}: {_REFUSALS[status]}" if status in _REFUSALS else f"status {status}"
            if status == 409 and re.fullmatch(rb"[0-9]{1,20}\n?", answer):
                cause, standing = _after_conflict(standing, int(answer), size)
        except NoAnswerError as error:
            cause = str(error)
        except BadLedger:
            cause = "its answer has no good cosignature"
        log("a witness did not cosign", witness=_label(key), cause=cause, size=size, failures=standing.failures + 1)
        return standing._replace(failures=standing.failures + 1)


def _after_conflict(standing: Standing, holds: int, size: int) -> tuple[str, Standing]:
    """Nobody signs the size that a witness gives, so a greater one is no reason to give up the ledger's id."""
    if holds > size:
        return f"it claims a larger tree, of {holds}: if the store went back, run fairdeal-server freeze", standing
    if holds == standing.holds:
        return "it has cosigned another tree of this size", standing
    return f"it has the tree of size {holds}, from which the next proof will start", standing._replace(holds=holds)


def _label(key: str) -> str:
    """Its name and id."""
    return "+".join(key.split("+")[:2])


class _Progress(Collector):
    def __init__(self, head: Head, witnesses: list[str]) -> None:
        self._head, self._witnesses = head, witnesses

    def collect(self) -> Iterator[GaugeMetricFamily]:
        head, stored = self._head, cosignatures.standings(self._head)
        backlog = head.placed - head.position
        yield GaugeMetricFamily("fairdeal_ledger_size", "Entries in the ledger", head.size)
        yield GaugeMetricFamily("fairdeal_ledger_backlog", "Locks and closings that it has yet to look at", backlog)
        lag = GaugeMetricFamily("fairdeal_witness_lag", "Entries that a witness has not cosigned", labels=["witness"])
        failures = GaugeMetricFamily("fairdeal_witness_failures", "Its failed submissions in a row", labels=["witness"])
        for key in self._witnesses:
            standing = stored.get(key, Standing())
            lag.add_metric([_label(key)], head.size - standing.cosigned)
            failures.add_metric([_label(key)], standing.failures)
        yield from (lag, failures)


def ledger_metrics(host: Host) -> bytes:
    """Prometheus text, if the ledger is on."""
    head = host.ledger.look()
    return generate_latest(_Progress(head, list(witnesses_in(host.settings)))) if head else b""
