"""From a round's seed and the players' entropy to an order of cards (protocol section 5)."""

import hmac
import re
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import TypeVar

from fairdeal.protocol.encoding import LARGEST_INTEGER, encode

Card = TypeVar("Card")

MOST_CARDS = 256
PICKS = tuple((*range(n),) * (256 // n) + (None,) * (256 % n) for n in range(1, MOST_CARDS + 1))
"""`PICKS[i][b]` is `b mod (i + 1)`, or None for the high bytes, which would favour the low positions."""

_POSITIONS = tuple(enumerate(PICKS))
_is_seed = re.compile("[0-9a-f]{192}").fullmatch
_is_entropy = re.compile("[0-9a-f]{64}").fullmatch


def shuffle(cards: Iterable[Card], *, seed: str, entropy: str, round: int = 1, k: int = 0) -> list[Card]:
    """A new list of up to 256 `cards`, in the order of the round's shuffle `k`. 0 is the deal."""
    if not _is_seed(seed):
        raise ValueError("seed must be 96 bytes in lower-case hex")
    if not _is_entropy(entropy):
        raise ValueError("entropy must be 32 bytes in lower-case hex")
    if type(round) is not int or type(k) is not int or not (0 < round <= LARGEST_INTEGER >= k >= 0):
        raise ValueError("round must be a whole number from 1, and k one from 0")
    deck = list(cards)
    if len(deck) > MOST_CARDS:
        raise ValueError(f"one byte picks a position, so at most {MOST_CARDS} cards can be shuffled")
    return permute(deck, blocks(seed, entropy, round, k))


def blocks(seed: str, entropy: str, round: int, k: int) -> Iterator[bytes]:
    """A shuffle's own endless stream of bytes, 64 at a time."""
    key = bytes.fromhex(seed)
    for c in count():
        yield hmac.digest(key, encode("shuffle", [entropy, round, k, c]), "sha512")


def permute(deck: list[Card], stream: Iterator[bytes]) -> list[Card]:
    """Shuffle the deck in place, from its last position down, as the stream's bytes say."""
    unread = chain.from_iterable(stream)
    for i, picks in _POSITIONS[max(len(deck) - 1, 0) : 0 : -1]:
        for byte in unread:
            if (j := picks[byte]) is not None:
                deck[i], deck[j] = deck[j], deck[i]
                break
    return deck


def first_dealer(seed: str, entropy: str) -> int:
    """Who deals round 1, given its seed."""
    return hmac.digest(bytes.fromhex(seed), encode("dealer", entropy), "sha512")[0] % 4
