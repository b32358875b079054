"""The hash chain that makes one seal cover every event."""

from collections.abc import Iterable

from fairdeal.faults import Fault
from fairdeal.protocol.encoding import Json, digest


def event_hash(event: Json) -> str:
    return digest("event", event)


def chain_hashes(events: Iterable[Json], start: int = 0, prev: str | None = None) -> list[str]:
    """The hashes of events that must stand from position `start`, after the event whose hash is `prev`."""
    hashes = []
    for n, event in enumerate(events, start):
        if type(event.get("n")) is not int or event["n"] != n:
            raise Fault("broken_chain", "wrong_position", event=n)
        if "prev" not in event or event["prev"] != prev:
            raise Fault("broken_chain", "wrong_prev", event=n)
        hashes.append(prev := event_hash(event))
    return hashes
