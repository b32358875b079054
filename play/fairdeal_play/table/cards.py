"""Reads the cards that a player types, and writes cards for the screen."""

import re
from collections.abc import Iterable
from itertools import groupby

from fairdeal import DECK

JOKER = "JK"
RANKS = "23456789TJQKA"
SYMBOLS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}

_SUIT_ORDER = "SHCD"
"""Black and red in turn, so that suits stand apart."""
_LETTERS = str.maketrans("♠♤♥♡♦♢♣♧", "SSHHDDCC")
_JOKER_WORDS = {"JK", "JO", "JKR", "JOKER", "*", "🃏", "جوكر"}


def read_card(word: str) -> str | None:
    """The card that a word names: `10h`, `th`, `10♥`, `h10`, `1s` or `joker`."""
    word = word.upper().translate(_LETTERS)
    if word in _JOKER_WORDS:
        return JOKER
    word = word.replace("10", "T").replace("1", "A")
    return next((card for card in (word, word[::-1]) if card in DECK and card != JOKER), None)


def shown(card: str) -> str:
    return card if card == JOKER else card[0].replace("T", "10") + SYMBOLS[card[1]]


def typed(card: str) -> str:
    """A card as any keyboard can type it."""
    return card.replace("T", "10").lower()


def listed(cards: Iterable[str]) -> str:
    return " ".join(map(shown, cards))


def with_symbols(sentence: str) -> str:
    """One of the library's sentences, with its cards written as the table writes them."""
    return re.sub(r"\b[A2-9TJQK][SHDC]\b", lambda card: shown(card[0]), sentence)


def in_order(cards: Iterable[str], *, by_suit: bool = True) -> list[str]:
    """Aces high, and jokers last."""
    return sorted(cards, key=lambda card: _place(card, by_suit))


def sorted_hand(hand: Iterable[str], *, by_suit: bool) -> str:
    """A hand on one line, with a gap between groups."""
    groups = groupby(in_order(hand, by_suit=by_suit), key=lambda card: _place(card, by_suit)[0])
    return ("   " if by_suit else "  ").join(listed(cards) for _, cards in groups)


def _place(card: str, by_suit: bool) -> tuple[int, int]:
    if card == JOKER:
        return len(RANKS), 0
    rank, suit = RANKS.index(card[0]), _SUIT_ORDER.index(card[1])
    return (suit, rank) if by_suit else (rank, suit)
