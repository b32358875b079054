"""The three lay-downs that the policy looks for.

`hand` is packed, and so is the `taken` card, or else 0. Each is empty if there is no such lay-down.
"""

from collections.abc import Sequence

from fairdeal.hand.blind1.candidates import Candidate, candidates, meldable
from fairdeal.hand.blind1.packing import CARD_AT, JOKER_SHIFT, ONE, REAL, pack
from fairdeal.hand.blind1.search import best_lay_down
from fairdeal.hand.blind1.table_cards import fitting_cards
from fairdeal.hand.cards import POINTS
from fairdeal.hand.melds import Meld

_MISFIT = 100
_REAL_CARDS = (1 << JOKER_SHIFT) - 1
_MOST_JOINED = 4
"""The most cards that one joker brings into melds, of those that are in none without it: `4S 5S JK 7S 8S`."""


def points(melds: Sequence[Candidate]) -> int:
    return sum(meld[1] for meld in melds)


def whole_hand(hand: int, taken: int, bar: int) -> list[Candidate]:
    """The lay-down of all cards but one with the most points, if it reaches the bar."""
    loose = _count(hand, REAL & ~meldable(hand & _REAL_CARDS))
    if loose > 1 + _MOST_JOINED * (hand >> JOKER_SHIFT):
        return []
    usable = meldable(hand)
    if taken & ~usable or _count(hand, REAL & ~usable) > 1:
        return []
    melds = candidates(hand)
    chosen = best_lay_down(hand, melds, [meld[1] for meld in melds], taken, all_but_one=True)
    return chosen if points(chosen) >= bar else []


def opening(cards: Sequence[str], taken: int, bar: int) -> list[Candidate]:
    """The lay-down with the most points, if it reaches the bar."""
    hand = pack(cards)
    if taken & ~meldable(hand):
        return []
    natural, jokers = meldable(hand & _REAL_CARDS), hand >> JOKER_SHIFT
    without_jokers = sum([POINTS[card] for card in cards if ONE[card] & natural]) if natural else 0
    if not jokers and without_jokers < bar:
        return []
    melds = candidates(hand)
    scores = [meld[1] for meld in melds]
    if without_jokers + jokers * max(scores, default=0) < bar:
        return []
    chosen = best_lay_down(hand, melds, scores, taken)
    return chosen if points(chosen) >= bar else []


def shedding(hand: int, taken: int, table: Sequence[Meld]) -> list[Candidate]:
    """The lay-down that best gets rid of the cards that fit nowhere on the table."""
    usable = meldable(hand)
    if not usable or taken & ~usable:
        return []
    melds, fitting = candidates(hand), fitting_cards(table)

    def score(first: int, at: int | None) -> int:
        return -1 if at is None or (card := CARD_AT[first + at]) in fitting else _MISFIT + POINTS[card]

    return best_lay_down(hand, melds, [sum([score(meld[3], at) for at in meld[4]]) for meld in melds], taken)


def _count(hand: int, cards: int) -> int:
    """How many copies of these cards the hand holds."""
    return (hand & cards).bit_count() + 2 * (hand >> 1 & cards).bit_count()
