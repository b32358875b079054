"""Writes the conformance cases named `fork-…`, for games and for deals: `python -m tests.support.fork_cases`.

What a verifier must say follows from how the case was made: none is asked.
"""

from collections.abc import Iterator
from random import Random
from typing import Any

from fairdeal import OperatorKey, Play, Rules
from fairdeal.core import Json, copied, event_hash, file_bytes
from fairdeal.deal import secret_commitment
from fairdeal.deal.engine import DealEngine
from tests.support.conformance import CONFORMANCE, publish
from tests.support.forgery import forked, resealed
from tests.support.games import START, SeededGame

PREFIX = "fork-"
KEY, STRANGER = (OperatorKey("tables.example", bytes([byte]) * 32) for byte in (1, 2))

Case = tuple[Json, dict[str, bytes]]


def small_game(seed: int = 0) -> SeededGame:
    game = SeededGame(seed, Rules(rounds=3), key=KEY)
    game.receipts[0] = []
    return game.start(computers=[1, 2, 3])


def small_deal(seed: int = 0, *, reshuffled: int = 3) -> list[Json]:
    """Its events: open, reveal, deal, reshuffle, close, deal, close and end."""
    random = Random(seed)
    engine, secret = DealEngine(KEY, [random.randbytes(96).hex() for _ in range(2)]), random.randbytes(16).hex()
    engine.commit(engine.open("Baloot", "baloot-32", 5, [secret_commitment(secret), None], now=START))
    engine.commit(engine.reveal([secret, None], now=START))
    engine.commit(engine.deal(1, now=START))
    engine.commit(engine.reshuffle(1, 1, engine.hands_and_stock(1)[1][:reshuffled], now=START))
    engine.commit(engine.deal(2, now=START))
    engine.commit(engine.end(now=START))
    events: list[Json] = engine.events
    return events


def _case(name: str, about: str, file: Json, verdict: str, *findings: tuple[str, int | None], **more: Any) -> Case:
    files = {f"files/{PREFIX}{name}.json": file_bytes(file)}
    if receipts := more.get("receipts"):
        files[f"files/{PREFIX}{name}.receipts.json"] = receipts
    first = None if verdict == "unreadable" else file["records"][0]["events"][0]
    expect = {"verdict": verdict, "findings": [{"code": code, "event": event} for code, event in findings]}
    expect |= {"rounds": [], "winners": [], "game": first and event_hash(first), "operator": first and KEY.public}
    record, receipts = [*files, None][:2]
    case = {"name": PREFIX + name, "about": about, "record": record, "keys": more.get("keys", [KEY.public])}
    return case | {"receipts": receipts, "expect": expect}, files


def _changed(events: list[Json], n: int, **members: Any) -> Json:
    """A sealed history that stops at event `n`, in which that event is another."""
    return resealed([*events[:n], events[n] | members], KEY)


def _of_either_kind(whole: list[Json], one: Json, other: Json, n: int, other_game: Json) -> Iterator[Case]:
    """`one` and `other` are sound histories that part at event `n`, in a round. `whole` is a game to its end."""
    events, fork, last = one["events"], forked(one, other), len(whole) - 1
    proof, unreadable = ("violation", ("fork", n)), ("unreadable", ("not_a_record", None))
    yield _case("mid-round", "Two sound histories part in a round", fork, *proof)
    yield _case("other-order", "The same two, the other way round", forked(other, one), *proof)
    early = forked(resealed(events[:2], KEY), _changed(events, 1, at=events[1]["at"] + 1))
    yield _case("early", "Event 1 was sealed at two times", early, "violation", ("fork", 1))
    late = forked(resealed(whole, KEY), _changed(whole, last, at=whole[last]["at"] + 1))
    yield _case("at-the-end", "Each would verify alone, and only the end differs", late, "violation", ("fork", last))
    yield _case("no-key", "A fork under no named key", fork, *proof, ("unpinned_key", None), keys=[])
    yield _case(
        "two-keys", "The operator's key is one of those named", fork, *proof, keys=[STRANGER.public, KEY.public]
    )
    spoiled = {"receipts": "spoiled", "seen": "spoiled"}
    with_extras = forked(one | spoiled, other | spoiled) | spoiled
    yield _case("spoiled-evidence", "Receipts and notes inside are not looked at", with_extras, *proof)
    yield _case("second-file", "Nor is a second file, which here is not JSON", fork, *proof, receipts=b"spoiled\n")
    malformed = forked(one, _changed(events, n, type="cheat"))
    yield _case("malformed-side", "One side's event is malformed, and the fork comes first", malformed, *proof)
    unsound = [events[0], events[1] | {"extra": 0}, *events[2:]]
    after_fault = forked(resealed(unsound, KEY), _changed(unsound, n, at=events[n]["at"] + 1))
    yield _case("malformed-start", "So it does where a shared event is malformed", after_fault, *proof)
    by_type = forked(_changed(events, n, at=1), _changed(events, n, at=True))
    yield _case("true-is-not-1", "The events differ only as 1 and true do", by_type, *proof)

    start = resealed(events[:n], KEY)
    yield _case("same", "One record twice", forked(one, one), *unreadable)
    yield _case("start-first", "The first is the start of the second", forked(start, one), *unreadable)
    yield _case("start-second", "The second is the start of the first", forked(one, start), *unreadable)
    yield _case("other-seal", "Only the seals differ", forked(one, one | {"seal": other["seal"]}), *unreadable)
    yield _case("one-record", "A fork file with one record", forked(one), *unreadable)
    yield _case("three-records", "A fork file with three records", forked(one, other, one), *unreadable)
    yield _case("no-list", "Its records are in an object", forked() | {"records": {"0": one, "1": other}}, *unreadable)
    yield _case("no-object", "A record is a string", forked(one, file_bytes(other).decode()), *unreadable)
    yield _case("nested", "A record is itself a fork file", forked(one, fork), *unreadable)
    yield _case("no-seal", "A record has no seal", forked(one, other | {"seal": None}), *unreadable)
    later = forked(one, other | {"format": "fairdeal/2"})
    yield _case("later-format", "A record is of a later format", later, "unreadable", ("unsupported_format", None))

    edited, unsealed = copied(one), ("tampered", ("bad_seal", None))
    edited["events"][-1]["at"] += 1
    yield _case("edited-first", "Anyone can edit an honest record", forked(edited, one), *unsealed)
    yield _case("edited-second", "The same, as the second record", forked(one, edited), *unsealed)
    yield _case("strangers-seal", "A stranger sealed one", forked(one, resealed(other["events"], STRANGER)), *unsealed)
    edited["events"][1]["at"] += 1
    broken = forked(one, edited | {"seal": one["seal"]})
    yield _case("broken-chain", "The second record is no chain", broken, "tampered", ("broken_chain", 2))
    yield _case("two-games", "Two honest games", forked(one, other_game), "tampered", ("wrong_game", None))
    yield _case("wrong-key", "Another key is named", fork, "tampered", ("wrong_operator", None), keys=[STRANGER.public])


def game_cases() -> Iterator[Case]:
    games = small_game(), small_game()
    for game in games:
        while not game.view().drawn:
            game.play(moves=1)
    n = len(games[0].events)
    for game, choose in zip(games, (min, max), strict=True):
        game.move(Play(choose(game.view().hand)))
    one, other = (game.engine.record() for game in games)
    yield from _of_either_kind(small_game().play().events, one, other, n, small_game(1).engine.record())
    with_receipts = forked(*(game.engine.record() | {"receipts": game.receipts[0]} for game in games))
    yield _case("evidence", "Two evidence files, as they were saved", with_receipts, "violation", ("fork", n))


def deal_cases() -> Iterator[Case]:
    one, other = (resealed(small_deal(reshuffled=cards)[:4], KEY) for cards in (3, 4))
    yield from _of_either_kind(small_deal(), one, other, 3, resealed(small_deal(1)[:4], KEY))


if __name__ == "__main__":
    publish(CONFORMANCE, PREFIX, game_cases())
    publish(CONFORMANCE / "deal", PREFIX, deal_cases())
