"""The three lay-downs that the policy looks for. `hand` is packed, and so is the `taken` card, or else 0."""

from collections.abc import Sequence

from fairdeal.hand.blind1.candidates import Candidate, candidates, meldable
from fairdeal.hand.blind1.packing import CARD_AT, JOKER_SHIFT, ONE, REAL, pack
from fairdeal.hand.blind1.search import best_lay_down
from fairdeal.hand.blind1.table_cards import fitting_cards
from fairdeal.hand.cards import HIGH_ACE, PLACE_POINTS, POINTS
from fairdeal.hand.melds import Meld

_MISFIT = 100


def points(melds: Sequence[Candidate]) -> int:
    return sum(meld[1] for meld in melds)


def whole_hand(hand: int, taken: int, bar: int) -> list[Candidate] | None:
    """The lay-down of all cards but one with the most points, if it reaches the bar."""
    usable = meldable(hand)
    stranded = hand & (REAL & ~usable) * 3
    if taken & ~usable or stranded & stranded - 1 or stranded & ~REAL:
        return None
    melds = candidates(hand)
    chosen = best_lay_down(hand, melds, [meld[1] for meld in melds], taken, all_but_one=True)
    return chosen if chosen and points(chosen) >= bar else None


def opening(cards: Sequence[str], taken: int, bar: int) -> list[Candidate] | None:
    """The lay-down with the most points, if it reaches the bar."""
    hand = pack(cards)
    usable = meldable(hand)
    if taken & ~usable:
        return None
    at_most = (hand >> JOKER_SHIFT) * PLACE_POINTS[HIGH_ACE] + sum(
        [POINTS.get(card, 0) for card in cards if ONE[card] & usable]
    )
    if at_most < bar:
        return None
    melds = candidates(hand)
    chosen = best_lay_down(hand, melds, [meld[1] for meld in melds], taken)
    return chosen if chosen and points(chosen) >= bar else None


def shedding(hand: int, taken: int, table: Sequence[Meld]) -> list[Candidate] | None:
    """The lay-down that best gets rid of the cards that fit nowhere on the table."""
    usable = meldable(hand)
    if not usable or taken & ~usable:
        return None
    melds, fitting = candidates(hand), fitting_cards(table)

    def score(first: int, at: int | None) -> int:
        return -1 if at is None or (card := CARD_AT[first + at]) in fitting else _MISFIT + POINTS[card]

    return best_lay_down(hand, melds, [sum([score(meld[3], at) for at in meld[4]]) for meld in melds], taken)
