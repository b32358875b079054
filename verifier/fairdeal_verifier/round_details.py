"""Works out what `--round` and `--derive` show of a game. Both use revealed seeds alone, and never receipts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from fairdeal import DECK, Rules, shuffle
from fairdeal.core import Json, encode
from fairdeal.hand import SEATS, card_cost, deal, is_doubled, round_points
from fairdeal.hand.events import entropy_input, first_dealer
from fairdeal.verification import HandExamination, Pass
from fairdeal_verifier.derivation import first_swaps, hashed, keyed, stream

if TYPE_CHECKING:
    from fairdeal_verifier.retelling import Retelling

    Played = HandExamination | Retelling
    """JSON has what the passes worked out. Words also have the sound play before a fault that stopped them."""


def why_unavailable(case: "Played | None", round: int) -> str | None:
    if case is None or not case.log.length or (isinstance(case, HandExamination) and Pass.PROTOCOL not in case.passed):
        return "checking stopped before any cards were worked out"
    log, events = case.log, case.record.events
    is_cut = log.length < len(events)
    if round > len(log.commitments):
        return f"this game has only {len(log.commitments)} rounds"
    if round > sum(event["type"] == "deal" for event in events[: log.length]):
        if is_cut:
            return "checking stopped at the fault, before it was dealt"
        return "the game was stopped before it was dealt" if log.is_closed else "it is not yet dealt in this copy"
    if round > len(case.replay.seeds):
        if is_cut:
            return "this file does not reveal the seed that was promised for it"
        return "it is still being played in this copy, and its cards stay secret until it is scored"
    return None


def deck_of(case: "Played", round: int) -> list[str]:
    return shuffle(DECK, seed=case.replay.seeds[round - 1], entropy=case.log.entropy, round=round)


def dealer_of(case: "Played", round: int) -> int:
    return (first_dealer(case.replay.seeds[0], case.log.entropy) + round - 1) % len(SEATS)


def dealer_step(case: "Played") -> Json:
    """The bytes whose first picks round 1's dealer."""
    return keyed("dealer", case.replay.seeds[0], encode("dealer", case.log.entropy))


def round_detail(case: "Played", round: int) -> Json:
    """`ending` is None unless the replay reached the end of the round's play."""
    dealer = dealer_of(case, round)
    hands = deal(deck_of(case, round), dealer)
    return {"round": round, "dealer": dealer, "hands": hands, "ending": _ending(case, round)}


def _ending(case: "Played", round: int) -> Json | None:
    replay = case.replay
    if round <= len(replay.results):
        result = replay.results[round - 1]
        finish, winner, rebuilds = result.finish, result.winner, result.rebuilds
        undrawn, points = result.undrawn, result.points
        costs = list(map(_costs, result.left, result.opened, [replay.rules] * len(SEATS)))
    elif round == replay.round and (cards := replay.cards) and (table := cards.table).finish:
        # The fault is at this round's end, so these are the sums that its score should have had.
        finish, winner, rebuilds = table.finish, table.winner, table.rebuilds
        undrawn, points = tuple(cards.stock), round_points(table, cards.hands)
        costs = list(map(_costs, cards.hands, table.opened, [replay.rules] * len(SEATS)))
    else:
        return None
    doubled = is_doubled(finish, replay.rules)
    scores = [{**costs[seat], "doubled": doubled and seat != winner, "points": points[seat]} for seat in SEATS]
    return {"finish": finish, "winner": winner, "undrawn": undrawn, "rebuilds": rebuilds, "scores": scores}


def _costs(left: Sequence[str], opened: bool, rules: Rules) -> Json:
    return {"opened": opened, "left": left, "costs": [card_cost(card, rules) for card in left] if opened else []}


def derivation(case: "Played", round: int) -> Json:
    log, events, seed = case.log, case.record.events, case.replay.seeds[round - 1]
    reveals = [log.reveals[seat] for seat in sorted(log.reveals)]
    assert log.lock
    steps = [
        hashed("game", "event", events[0]),
        hashed("round_commitment", "round-seed", [round, seed]),
        *(
            hashed("player_commitment", "player-seed", [log.game, shown["seat"], shown["seed"], shown["phrase"]])
            | {"seat": shown["seat"], "phrase": shown["phrase"]}
            for shown in reveals
        ),
        hashed("lock", "event", events[4]),
        hashed("entropy", "entropy", entropy_input(log.lock, reveals)),
        stream(seed, log.entropy, round),
    ]
    return {
        "round": round,
        "seed": seed,
        "steps": steps,
        "swaps": first_swaps(seed, log.entropy, round, len(DECK)),
        "deck": deck_of(case, round),
        "dealer": dealer_of(case, round),
    }
