"""Seeded cases for two verifiers: honest games, and changed ones that are signed afresh to reach the replay."""

import json
from random import Random
from typing import NamedTuple

from fairdeal import OperatorKey
from fairdeal.core import copied, event_hash, file_bytes, signer_of
from fairdeal.hand.events import RECEIPTS_FORMAT, new_receipt
from tests.differential.foul_play import fouled
from tests.differential.honest import honest
from tests.support.forgery import resealed
from tests.support.mutation import changed, mutate, places

CASES_TO_A_GAME = 100
STRANGER = OperatorKey("tables.example", bytes(32)).public
SPLINTERS = (b"", b" ", b",", b'"', b"\\", b"0", b"-", b".0", b"e0", b"E+400", b"\\ud800", b"\xff", b"\n", b"[", b"}")


class Case(NamedTuple):
    record: bytes
    keys: list
    receipts: bytes | None


def case(number):
    random, base = Random(number), honest(number // CASES_TO_A_GAME)
    game, luck = base.game, random.random()
    events, first_change = _events(base, number, luck, random)
    record = resealed(events, game.key, game.signers, start=first_change)
    receipts = _receipts(base, record, random) if random.random() < 0.25 else None
    if receipts and random.randrange(2):
        record, receipts = record | {"receipts": receipts}, None
    if 0.90 <= luck < 0.95:
        record = changed(record, random.choice(list(places(record))))
    data = json.dumps(record, ensure_ascii=luck < 0.5, sort_keys=bool(number % 2)).encode()
    if luck >= 0.95:
        data = splintered(data, random)
    keys = random.choices([[game.key.public], [], [STRANGER]], [90, 8, 2])[0]
    return Case(data, keys, receipts and file_bytes({"format": RECEIPTS_FORMAT, "receipts": receipts}))


def splintered(data, random):
    """A file with a small change to its bytes."""
    at = random.randrange(len(data))
    return data[:at] + random.choice(SPLINTERS) + data[at + random.randrange(2) :]


def _events(base, number, luck, random):
    """A game's first case is the whole of it. The others stop, mostly early, just after the event that is changed."""
    if number % CASES_TO_A_GAME == 0:
        return base.events, len(base.events)
    n = random.randrange(len(base.events) if random.random() < 0.05 else min(len(base.events), 70))
    events, rest = base.events[:n], copied(base.events[n : n + random.choice((1, 1, 2, 4))])
    if luck < 0.7:
        seat = rest[0].get("seat")
        rest[:1] = fouled(rest[0], base.hands[n - 1][seat] if n and seat is not None else [], random)
    elif luck < 0.85:
        mutate(rest, random.randrange)
    events = events + rest or base.events[:1]
    scored = sum(event.get("type") == "score" for event in events)
    if random.random() < 0.8 and scored < len(base.game.seeds):  # or else the round's seed is withheld
        at = max(event["at"] for event in [base.events[n], *events] if type(event.get("at")) is int)
        events.append({"type": "abort", "at": at, "reason": "Stopped", "seeds": base.game.seeds[scored:]})
    return events, n


def _receipts(base, record, random):
    """What a seat was really shown, or nearly."""
    events, receipts = record["events"], []
    for _ in range(random.randint(1, 3)):
        n, seat = random.randrange(len(events) + 1), random.choice([*base.game.state.log.players])
        hand = base.hands[min(n, len(base.hands) - 1)][seat]
        shown = {"game": event_hash(events[0]), "seat": seat, "key": base.game.signers[seat].key.hex(), "n": n}
        shown |= {"head": event_hash(events[min(n, len(events) - 1)]), "hand": hand}
        if random.random() < 0.2:
            false_hand = hand[1:] + random.choice(([], ["JK"]))
            other = {"hand": false_hand, "seat": (seat + 1) % 4, "n": n + 1, "game": shown["head"]}
            shown |= dict([random.choice(list(other.items()))])
        receipts.append(new_receipt(signer_of(base.game.key), **shown))
    return receipts
