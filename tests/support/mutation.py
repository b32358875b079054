"""Changes to a record's values, and forgeries that are signed well enough to reach the later passes."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from fairdeal import DECK, DealReport, Report, verify, verify_deal
from fairdeal.core import Json, copied, event_hash, file_bytes, signer_of
from tests.support.forgery import resealed
from tests.support.games import SeededGame

Place = tuple[str | int, ...]
Pick = Callable[[int], int]
"""Chooses a number from 0 to just below its argument."""

_ODD: tuple[Any, ...] = (None, True, False, -1, 0, 3, 4, 99, 2**53 - 1, "", "{x}", "\x1b[2J", "😀", [], {}, [[]], [0])
_WORDS = ("draw", "play", "timeout", "away", "back", "set", "run", "add", "swap", "low", "high", "hand", "blocked")


def places(value: Any, within: Place = ()) -> Iterator[Place]:
    """The path to every member and item, at any depth."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*within, key)
            yield from places(value[key], (*within, key))


def parent_of(document: Any, place: Place) -> Any:
    for key in place[:-1]:
        document = document[key]
    return document


def nudged(value: Any) -> Any:
    """Another value, of the same kind where there is one."""
    match value:
        case bool():
            return not value
        case int():
            return value ^ 1
        case str() if value in DECK:
            return "AS" if value != "AS" else "2S"
        case str():
            return value[:-1] + ("0" if value[-1:] != "0" else "1")
        case list():
            return value[:-1] if value else [0]
        case dict():
            return {**value, "more": 0}
    return 0


def changed(document: Json, place: Place) -> Json:
    twin = copied(document)
    parent = parent_of(twin, place)
    parent[place[-1]] = nudged(parent[place[-1]])
    return twin


def forged(game: SeededGame, pick: Pick) -> bytes:
    """The game's record after a few changes, signed afresh by the operator and the players, with a receipt."""
    events = game.events
    if pick(2):
        events = events[: 1 + pick(len(events))]
        scored = sum(event["type"] == "score" for event in events)
        events.append({"type": "abort", "at": events[-1]["at"], "reason": "Stopped", "seeds": game.seeds[scored:]})
    for _ in range(pick(3)):
        mutate(events, pick)
    record = resealed(events, game.key, game.signers)
    n, seat = pick(len(events) + 1), pick(4)
    shown = {
        "game": event_hash(record["events"][0]),
        "seat": seat,
        "key": game.signers[seat].key.hex(),
        "n": n,
        "head": event_hash(record["events"][min(n, len(events) - 1)]),
        "hand": sorted(_one(DECK, pick) for _ in range(pick(2) * pick(16))),
    }
    return file_bytes({**record, "receipts": [{**shown, "sig": signer_of(game.key).sign("receipt", shown)}]})


def sound_report(data: bytes, keys: Sequence[str] = (), receipts: bytes | None = None) -> Report:
    """Verify anything at all, and check what must hold of every report."""
    _check_sound(report := verify(data, keys, receipts))
    return report


def sound_deal_report(data: bytes, keys: Sequence[str] = (), seen: bytes | None = None) -> DealReport:
    _check_sound(report := verify_deal(data, keys, seen))
    return report


def _check_sound(report: Report | DealReport) -> None:
    assert json.loads(json.dumps(report.to_dict(), allow_nan=False))["verdict"] == report.verdict
    assert bool(report) == (not report.findings)
    assert (report.game is None) == (report.verdict == "unreadable")
    assert all(finding.message and finding.message.isprintable() for finding in report.findings)


def _one(choices: Sequence[Any], pick: Pick) -> Any:
    return choices[pick(len(choices))]


def mutate(events: list[Json], pick: Pick) -> None:
    n = pick(len(events))
    place = _one(list(places(events[n])), pick)
    parent, key = parent_of(events[n], place), place[-1]
    match pick(8):
        case 0 if len(events) > 1:
            del events[n]
        case 1:
            events.insert(n, copied(_one(events, pick)) | {"at": events[n].get("at", 0)})
        case 2:
            del parent[key]
        case 3:
            parent[key] = copied(_one(_ODD + _WORDS, pick))
        case 4 if "steps" in events[n]:
            events[n]["steps"] = copied(_one([event["steps"] for event in events if "steps" in event], pick))
        case 5 if parent[key] in DECK:
            parent[key] = _one(DECK, pick)
        case _:
            parent[key] = nudged(parent[key])
