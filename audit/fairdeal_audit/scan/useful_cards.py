"""Which cards are of use to a hand, and the chance of that. A scan asks at every turn, so a set of cards is an integer.

A card is **of use** if it makes a meld with two real cards of the hand. Each suit has 16 bits, one for each place in
a run, so the ace has two. A joker has none.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations, product
from math import comb, prod

from fairdeal import Meld
from fairdeal.hand import HIGH_ACE, JOKER, LOW_ACE, RANK, SUITS, card_at

Pairs = tuple[tuple[int, int], ...]

_PLACES = range(LOW_ACE, HIGH_ACE + 1)
_SUIT_BITS = 16
BITS = {JOKER: 0} | {
    card: sum(1 << _SUIT_BITS * SUITS.index(card[1]) + place for place in _PLACES if card_at(place, card[1]) == card)
    for card in RANK
}
_HIGH_ACES = sum(1 << _SUIT_BITS * suit + HIGH_ACE for suit in range(len(SUITS)))
_LOWEST_BIT = {card: bits & -bits for card, bits in BITS.items()}


def bits_of(cards: Iterable[str]) -> int:
    return sum(map(BITS.__getitem__, set(cards)))


def useful_to(held: int) -> int:
    """The cards that are of use to a hand that holds these. Bits that are no card's may be set too."""
    in_runs = (held << 1 & held << 2) | (held << 1 & held >> 1) | (held >> 1 & held >> 2)
    twice = held | held << 4 * _SUIT_BITS
    second, third, fourth = twice >> _SUIT_BITS, twice >> 2 * _SUIT_BITS, twice >> 3 * _SUIT_BITS
    return in_runs | (second & third) | (second & fourth) | (third & fourth)


def is_of_use(card: str, hand: Iterable[str]) -> bool:
    return bool(BITS[card] & useful_to(bits_of(hand)))


class Pile:
    """Cards in no order, of which it is quick to ask how many are wanted."""

    def __init__(self, cards: Sequence[str]) -> None:
        self._size, self._jokers, self._once, self._twice = len(cards), cards.count(JOKER), 0, 0
        for card in cards:
            self._twice |= self._once & _LOWEST_BIT[card]
            self._once |= _LOWEST_BIT[card]

    def remove(self, card: str) -> None:
        self._size -= 1
        self._jokers -= card == JOKER
        self._once &= self._twice | ~_LOWEST_BIT[card]
        self._twice &= ~_LOWEST_BIT[card]

    def pick(self, card: str, wanted: int, *, or_joker: bool = True) -> tuple[bool, float]:
        """Whether this card of the pile is wanted, and the share of the pile that is."""
        wanted |= (wanted & _HIGH_ACES) >> HIGH_ACE - LOW_ACE
        hits = (wanted & self._once).bit_count() + (wanted & self._twice).bit_count() + or_joker * self._jokers
        return bool(BITS[card] & wanted) or (or_joker and card == JOKER), hits / self._size


def addable_to(melds: Iterable[Meld]) -> int:
    """The real cards that an open seat could add to these melds."""
    cards = []
    for meld in melds:
        if meld.kind == "run":
            ends = meld.rank - 1, meld.rank + len(meld.cards)
            cards += [card_at(place, meld.suit) for place in ends if place in _PLACES]
        elif len(meld.cards) < len(SUITS):
            cards += {card_at(meld.rank, suit) for suit in SUITS}.difference(meld.cards)
    return bits_of(cards)


@cache
def related_to(card: str) -> int:
    """The card itself, and every card that it could be in a meld of three with."""
    return 0 if card == JOKER else bits_of([card, *(other for partners, _ in _partners(card) for other in partners)])


def chance_of_use(card: str, unseen: Sequence[str], size: int) -> float:
    """Of all the hands of this size that can be dealt from these cards, the share that this card is of use to."""
    (in_sets, set_pairs), (in_runs, run_pairs) = _partners(card)
    sets, runs = tuple(sorted(map(unseen.count, in_sets))), tuple(map(unseen.count, in_runs))
    others = len(unseen) - sum(sets) - sum(runs)
    holdings = _useless_holdings(sets, set_pairs, runs, run_pairs)[: size + 1]
    return 1 - sum(ways * comb(others, size - held) for held, ways in enumerate(holdings)) / comb(len(unseen), size)


@cache
def _partners(card: str) -> list[tuple[list[str], Pairs]]:
    """For sets and then for runs: the card's partners, and which two of them complete a meld."""
    runs = [[card_at(low + step, card[1]) for step in range(3)] for low in range(LOW_ACE, HIGH_ACE - 1)]
    in_runs = [[other for other in run if other != card] for run in runs if card in run]
    neighbours = list(dict.fromkeys(other for pair in in_runs for other in pair))
    return [
        ([card[0] + suit for suit in SUITS if suit != card[1]], tuple(combinations(range(3), 2))),
        (neighbours, tuple((neighbours.index(one), neighbours.index(other)) for one, other in in_runs)),
    ]


@cache
def _useless_holdings(sets: tuple[int, ...], set_pairs: Pairs, runs: tuple[int, ...], run_pairs: Pairs) -> list[int]:
    """Given each partner's copies: by the number of them held, the ways of holding them with no pair complete."""
    ways: dict[int, int] = {}
    for (one, in_sets), (other, in_runs) in product(_unpaired(sets, set_pairs), _unpaired(runs, run_pairs)):
        ways[one + other] = ways.get(one + other, 0) + in_sets * in_runs
    return [ways[held] for held in range(len(ways))]


@cache
def _unpaired(copies: tuple[int, ...], pairs: Pairs) -> list[tuple[int, int]]:
    """Each way to hold partners with no pair complete: how many cards that is, and how many choices give it."""
    return [
        (sum(held), prod(map(comb, copies, held)))
        for held in product(*(range(count + 1) for count in copies))
        if not any(held[one] and held[other] for one, other in pairs)
    ]
