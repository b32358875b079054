"""One revealed round in detail: the hands dealt, the cards never drawn, and what each score is made of."""

from collections.abc import Sequence

from fairdeal import DECK, Rules, shuffle
from fairdeal.hand.round import deal
from fairdeal.hand.rules import SEATS
from fairdeal.hand.scoring import card_cost, is_doubled, round_points
from fairdeal.protocol.encoding import Json
from fairdeal.protocol.shuffling import first_dealer
from fairdeal.verification.passes import Examination


def deck_of(case: Examination, round: int) -> list[str]:
    return shuffle(DECK, seed=case.log.seeds[round - 1], entropy=case.log.entropy, round=round)


def dealer_of(case: Examination, round: int) -> int:
    return (first_dealer(case.log.seeds[0], case.log.entropy) + round - 1) % len(SEATS)


def round_detail(case: Examination, round: int) -> Json:
    """`ending` is None unless the replay reached the end of the round's play."""
    dealer = dealer_of(case, round)
    hands = deal(deck_of(case, round), dealer)
    return {"round": round, "dealer": dealer, "hands": hands, "ending": _ending(case, round)}


def _ending(case: Examination, round: int) -> Json | None:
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
