"""Cards packed into one integer, so that a meld is taken from a hand by one subtraction.

Each card has a three-bit count: four suits to a place, from the low ace up to the high ace, then the jokers.
Aces are counted at the high place. Taking away a card that is not there sets a bit of `BORROWED`.
"""

from collections.abc import Iterable

from fairdeal.hand.cards import HIGH_ACE, JOKER, LOW_ACE, SUITS, card_at

FIELD = 3
PLACE = FIELD * len(SUITS)
ACE_TO_ACE = PLACE * (HIGH_ACE - LOW_ACE)

CARD_AT = [card_at(place, suit) for place in range(LOW_ACE, HIGH_ACE + 1) for suit in SUITS]
"""The real card of each field."""

JOKER_SHIFT = FIELD * len(CARD_AT)
ONE = {card: 1 << FIELD * field for field, card in enumerate([*CARD_AT, JOKER])}
REAL = sum(1 << FIELD * field for field in range(len(CARD_AT)))
LOW_ACES = REAL & (1 << PLACE) - 1
BORROWED = REAL << 2 | ONE[JOKER] << FIELD


def pack(cards: Iterable[str]) -> int:
    return sum(map(ONE.__getitem__, cards))


def held(hand: int) -> int:
    """One bit for each different real card of a packed hand, with an ace at both of its places."""
    cards = (hand | hand >> 1) & REAL
    return cards | cards >> ACE_TO_ACE
