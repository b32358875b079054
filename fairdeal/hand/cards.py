"""The 108 cards. A card is its two-letter name."""

RANKS = "A23456789TJQK"
SUITS = "SHDC"
JOKER = "JK"

DECK = tuple(rank + suit for suit in SUITS for rank in RANKS) * 2 + (JOKER,) * 4
CARDS = frozenset(DECK)

LOW_ACE, HIGH_ACE = 1, 14
RANK = {rank + suit: number for number, rank in enumerate(RANKS, LOW_ACE) for suit in SUITS}
"""A real card's rank, from 1 for the ace to 13 for the king."""

PLACE_POINTS = (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 11)
"""What each place in a run counts, from the low ace at 1 to the high ace at 14."""

POINTS = {card: PLACE_POINTS[HIGH_ACE if rank == LOW_ACE else rank] for card, rank in RANK.items()}
"""What a real card counts in a set or left in a hand."""


def card_at(place: int, suit: str) -> str:
    """The real card for a place in a run."""
    return RANKS[(place - 1) % len(RANKS)] + suit
