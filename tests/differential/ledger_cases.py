"""Seeded records with a `ledger` for two verifiers: good proofs, and ones with a line or a character changed."""

import json
from random import Random

from fairdeal import OperatorKey
from tests.differential.honest import TEXTS, honest
from tests.differential.honest_deals import KEY, honest_deal
from tests.support.forgery import resealed
from tests.support.ledger_proofs import proofs_of, texts
from tests.support.witness import Cosigner

CASES_TO_A_RECORD = 200
WITNESSES = (Cosigner(), Cosigner("witness.example/w2"))
SPLINTERS = ("", *"\n\r\t \0\x7f\x85\xa0\u180e\u2028\u3000\ufeff\ud800😀٧0A=+/-_—", "==", "\n\n")
LINES = ("", "extra ", "extra AA==", "extra AB==", "index 0", "— a AAAAAAA=", "— a AAAAAA==", f"{'A' * 43}=")
NO_PROOFS = (None, True, 7, 0.5, "", [], {}, {"locked": None}, {"locked": ["a"]}, {"__proto__": {"locked": ""}})


def hand_ledger_case(number):
    random, base = Random(f"ledger {number}"), honest(number // CASES_TO_A_RECORD)
    events = base.events[: random.randint(3, 12)]
    if random.randrange(2):
        events.append({"type": "abort", "at": events[-1]["at"], "reason": "Stopped", "seeds": base.game.seeds})
    return _with_ledger(resealed(events, base.game.key), base.game.key, random)


def deal_ledger_case(number):
    random, events = Random(f"ledger {number}"), honest_deal(1 + number // CASES_TO_A_RECORD).events
    return _with_ledger(resealed(events[: random.choice((1, 3, None, None))], KEY), KEY, random)


def _with_ledger(record, key, random):
    """The record's bytes, the keys, no receipts, and the witnesses."""
    newer = OperatorKey(key.name, b"n" * 32)
    size = random.randint(2, 2 ** random.choice((2, 9, 33, 53)))
    signers = random.choice(([key], [key], [key, newer], [newer]))
    proofs = proofs_of(record, signers, _some(WITNESSES, random), size=size, positions=random.sample(range(size), 2))
    ledger = texts(proofs)
    for name in random.choices(list(ledger), k=random.choice((0, 1, 1, 2))) if ledger else ():
        ledger[name] = _changed(ledger[name], random)
    file = record | {"ledger": random.choice(NO_PROOFS) if random.random() < 0.05 else ledger}
    keys = random.choice(([], [key.public], [key.public, newer.public]))
    return json.dumps(file).encode(), keys, None, [witness.key for witness in _some(WITNESSES, random)]


def _some(choices, random):
    return random.sample(choices, random.randint(0, len(choices)))


def _changed(text, random):
    lines = text.split("\n")
    n = random.choice((1, len(lines) - 2, random.randrange(len(lines))))
    match random.randrange(5):
        case 0:
            del lines[n]
        case 1:
            lines.insert(n, random.choice((lines[n], random.choice(LINES))))
        case 2:
            lines.insert(-1, f"— {random.choice((*TEXTS, *SPLINTERS))} AAAAAAAA")
        case _:
            at = random.choice((len(lines[n]), random.randint(0, len(lines[n]))))
            lines[n] = lines[n][:at] + random.choice(SPLINTERS) + lines[n][at + random.randrange(2) :]
    return "\n".join(lines)
