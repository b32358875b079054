"""Exact distributions of counts, for `luck` and `scan`. A distribution is an array whose item k is the chance of k."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, reduce

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from fairdeal import DECK
from fairdeal.hand import JOKER

Distribution = NDArray[np.float64]

JOKERS = DECK.count(JOKER)
NEGLIGIBLE = 1e-40
_MOST_PICKED_FROM = 200


@cache
def jokers_in(cards: int) -> Distribution:
    """Among so many cards of one deck."""
    return np.array(stats.hypergeom.pmf(range(JOKERS + 1), len(DECK), JOKERS, cards))


def jokers_over(deals: Mapping[int, int]) -> Distribution:
    """In all, given how many deals there were of each number of cards."""
    return total(repeated(jokers_in(cards), times) for cards, times in deals.items())


def total(parts: Iterable[Distribution], length: int | None = None) -> Distribution:
    """Of the sum of independent counts. With `length`, only its first items are worked out."""
    return reduce(lambda one, other: _added(one, other)[:length], parts, np.ones(1))


def repeated(one: Distribution, times: int, length: int | None = None) -> Distribution:
    if times < 2:
        return one if times else np.ones(1)
    half = repeated(one, times // 2, length)
    return total([half, half, one] if times % 2 else [half, half], length)


def picked(values: Sequence[int], count: int) -> Distribution:
    """Of the sum of so many of these values, picked at random. Among many, each is put back, which widens it."""
    if len(values) > _MOST_PICKED_FROM:
        return repeated(np.bincount(values) / len(values), count)
    ways = np.zeros((count + 1, count * max(values) + 1))
    ways[0, 0] = 1
    for value in values:
        ways[1:, value:] += ways[:-1, : ways.shape[1] - value]
    return np.array(ways[count] / ways[count].sum())


def mean(distribution: Distribution) -> float:
    return float(distribution @ np.arange(len(distribution)))


def deviations(observed: int, *parts: tuple[Distribution, int]) -> float:
    """How many standard deviations a sum is above its mean. It has so many counts of each distribution."""
    average = sum(times * mean(one) for one, times in parts)
    variance = sum(times * float(one @ (np.arange(len(one)) - mean(one)) ** 2) for one, times in parts)
    return float((observed - average) / variance**0.5) if variance > 0 else 0


def two_sided(distribution: Distribution, observed: int) -> float:
    """Twice the smaller tail, the observed value included."""
    return min(1.0, 2 * float(min(distribution[: observed + 1].sum(), distribution[observed:].sum())))


def _added(one: Distribution, other: Distribution) -> Distribution:
    """A long distribution is nearly all negligible ends, so only what lies between those is worked on."""
    added = np.zeros(len(one) + len(other) - 1)
    first, second = np.flatnonzero(one > NEGLIGIBLE), np.flatnonzero(other > NEGLIGIBLE)
    if len(first) and len(second):
        middle = np.convolve(one[first[0] : first[-1] + 1], other[second[0] : second[-1] + 1])
        added[first[0] + second[0] :][: len(middle)] = middle
    return added
