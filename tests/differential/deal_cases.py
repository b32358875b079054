"""Seeded deals for two verifiers: honest ones, and ones whose events or notes are changed. Most are signed afresh."""

import json
from random import Random

from fairdeal.core import copied, event_hash, file_bytes
from tests.differential.cases import STRANGER, Case, splintered
from tests.differential.honest_deals import KEY, NAMES, honest_deal, honest_notes
from tests.support.forgery import resealed
from tests.support.mutation import changed, mutate, places

CASES_TO_A_DEAL = 20


def deal_case(number):
    random, base = Random(f"deal {number}"), honest_deal(number // CASES_TO_A_DEAL)
    events, luck = copied(base.events), random.random()
    if random.random() < 0.25:
        events = _stopped(events, base.seeds, random)
    if luck < 0.3:
        _foul(events, random)
    elif luck < 0.45:
        mutate(events, random.randrange)
    record = resealed(events, KEY)
    seen = None
    if random.random() < 0.75:
        seen = honest_notes(base, event_hash(record["events"][0]), random)
        if 0.45 <= luck < 0.75:
            _falsify(seen, random)
        elif 0.75 <= luck < 0.8:
            mutate([seen], random.randrange)
    match random.randrange(5) if seen else None:
        case 0:
            record, seen = record | {"seen": seen}, None
        case 1:
            record, seen = record | {"seen": "ignored", "receipts": 0}, record | {"seen": seen}
    if 0.94 <= luck < 0.98:
        record = changed(record, random.choice(list(places(record))))
    data = json.dumps(record, ensure_ascii=random.random() < 0.5, sort_keys=bool(number % 2)).encode()
    keys = random.choices([[KEY.public], [], [STRANGER]], [90, 8, 2])[0]
    return Case(splintered(data, random) if luck >= 0.98 else data, keys, seen and file_bytes(seen))


def _stopped(events, seeds, random):
    """A copy that was saved early, or an abort in place of some event."""
    events = events[: random.randrange(1, len(events))]
    closed = sum(event["type"] == "close" for event in events)
    abort = {"type": "abort", "at": events[-1]["at"], "reason": "Stopped", "seeds": seeds[closed:]}
    return events + random.choice(([], [abort]))


def _foul(events, random):
    """A change to one event that mostly keeps its shape, and is often at the edge of a limit. Some are legal."""
    kind = random.choice(sorted({event["type"] for event in events}))
    n = random.choice([n for n, event in enumerate(events) if event["type"] == kind])
    event, deck = events[n], events[0]["rules"]["deck"]
    match random.randrange(10):
        case 0:
            events.insert(random.randint(0, len(events)), copied(event))
        case 1:
            event["at"] -= random.choice((1, 60_001))
        case 2 if "round" in event:
            event["round"] += random.choice((-1, 1))
        case 3 if random.randrange(2):
            event[random.choice(("seat", "seed", "round", "__proto__"))] = 1
        case _ if kind == "open":
            _foul_opening(event, random)
        case _ if kind == "reveal":
            others = [*("😀" * size for size in (31, 32, 160, 161)), "0" * 32 + "\x85"]
            _disturb(event["secrets"], random.choice((others, [None])), random)
        case _ if kind == "reshuffle":
            event["cards"] = random.choice((event["cards"], list(deck)))
            _disturb(event["cards"], [*NAMES, *deck[:12]], random)
        case _ if kind == "close":
            event["seed"] = random.randbytes(96).hex()
        case _ if kind == "deal":
            events[n:] = [{"type": "end", "at": event["at"], "seeds": events[-1].get("seeds", [])}]
        case _:
            _disturb(event["seeds"], [random.randbytes(96).hex()], random)


def _foul_opening(event, random):
    rules, seats = event["rules"], event["seats"]
    match random.randrange(5):
        case 0:
            rules["hand"] = len(rules["deck"]) // len(seats) + random.randrange(2)
        case 1:
            rules["title"] = random.choice(("", "😀" * 64, "😀" * 65, "a\n", "\x7f"))
        case 2:
            _disturb(rules["deck"], ["", "123456789", "A\n", "٣", "a_", *NAMES[:3]], random)
        case 3:
            _disturb(event["commitments"], ["0" * 64], random)
        case _:
            _disturb(seats, [None, *seats], random)


def _falsify(seen, random):
    """Notes that keep their shape, and say something else."""
    noted = random.choice(seen["rounds"] or [None])
    match random.randrange(10):
        case 0:
            seen["seat"] = random.randrange(10)
        case 1:
            seen |= random.choice(({"secret": "0" * 32}, {"game": "0" * 64}))
        case 2 | 3 if noted:
            _disturb(noted["hand"], NAMES, random)
        case 4 if noted:
            _disturb(noted["stocks"], [[], [None]], random)
        case 5 | 6 | 7 if noted and noted["stocks"]:
            _disturb(random.choice(noted["stocks"]), [None, *NAMES[:2]], random)
        case _:
            _disturb(seen["rounds"], [None, noted or {"hand": [], "stocks": []}], random)


def _disturb(items, others, random):
    """Drop, add or replace an item, or reverse them all."""
    place = random.randrange(len(items) or 1)
    match random.randrange(5):
        case 0:
            del items[place : place + 1]
        case 1:
            items.insert(place, random.choice(others))
        case 2:
            items.append(random.choice(others))
        case 3:
            items[place : place + 1] = [random.choice(others)]
        case _:
            items.reverse()
