"""What a scan keeps of a deal proof, and what it adds up over them. They have no part in the statistics of Hand."""

import json
from collections import Counter
from collections.abc import Iterable

from fairdeal import DealReport
from fairdeal.core import FORMAT, Json
from fairdeal.deal import DealLog
from fairdeal.verification import read_record

HAND_DECK = "hand-108"
DEAL_VERDICTS = ("deal_verified", "unconfirmed", "violation")
"""No notes are read, so there is no `mismatch`. A bad file is of no kind, since nothing in it can be believed."""
WATCHED = ("aborted_before_reveal", "aborted_after_reveal", "no_player_secret")

_MOST_GAMES = 20


def without_notes(data: bytes) -> bytes:
    """Only what the operator sealed. Anyone can write notes, so they must not change a verdict."""
    record = read_record(data)
    sealed = {"format": FORMAT, "events": record.events, "seal": record.seal}
    return json.dumps(sealed, separators=(",", ":"), ensure_ascii=False).encode()


def deal_setup(report: DealReport) -> Json | None:
    """What nothing proves to be right for the game. `deck` is its name, or else its cards, sorted."""
    if report.title is None:
        return None
    deck = report.deck_name or sorted(report.deck)
    return {"title": report.title, "deck": deck, "hand": report.hand, "seats": len(report.seats)}


def deal_facts(report: DealReport, log: DealLog) -> Json:
    """`hands` are by round and seat, and only for Hand's deck. `watched` has those of `WATCHED` that apply."""
    is_hand_deck = report.deck_name == HAND_DECK
    watched = [] if any(report.seats) else ["no_player_secret"]
    if log.phase == "after_abort":
        watched.append("aborted_after_reveal" if log.entropy else "aborted_before_reveal")
    return {
        "kind": "deal",
        "game": report.game,
        "deck_name": report.deck_name,
        "hand": report.hand,
        "seats": len(report.seats),
        "watched": watched,
        "hands": [[" ".join(hand) for hand in dealt.hands] for dealt in report.rounds if is_hand_deck],
    }


def watched_deals(sound: Iterable[Json]) -> Json:
    """For each of `WATCHED`, how many of these deals it applies to, and the first few."""
    counts: Counter[str] = Counter()
    games: dict[str, list[str]] = {code: [] for code in WATCHED}
    for facts in sound:
        for code in facts["watched"]:
            counts[code] += 1
            if counts[code] <= _MOST_GAMES:
                games[code].append(facts["game"])
    return {code: {"count": counts[code], "games": games[code]} for code in WATCHED}
