"""What a cheating operator can do with its key, and with the players' if they help."""

from collections.abc import Iterable, Sequence

from fairdeal import OperatorKey
from fairdeal.core import FORMAT, Json, Signer, event_hash, signer_of
from fairdeal.hand.events import body
from fairdeal.verification import FORK_FORMAT


def forked(*records: object) -> Json:
    """A fork file, of anything at all."""
    return {"format": FORK_FORMAT, "records": list(records)}


def resealed(events: Iterable[Json], key: OperatorKey, signers: Sequence[Signer] = (), *, start: int = 0) -> Json:
    """A record of these events, numbered, chained and sealed afresh. With `signers`, so are moves from `start` on."""
    chained: list[Json] = []
    away: dict[int, str] = {}
    prev = None
    for n, original in enumerate(events):
        event = {**original, "n": n, "prev": prev}
        kind, seat = event.get("type"), event.get("seat")
        if (
            signers
            and n >= start
            and "sig" in event
            and kind in ("draw", "play", "away", "back")
            and seat in (0, 1, 2, 3)
        ):
            anchor = away.get(seat) if kind == "back" else prev
            event["sig"] = signers[seat].sign("player", [anchor, body(event)])
        chained.append(event)
        prev = event_hash(event)
        if kind == "away" and seat in (0, 1, 2, 3):
            away[seat] = prev
    return {"format": FORMAT, "events": chained, "seal": signer_of(key).sign("seal", prev)}
