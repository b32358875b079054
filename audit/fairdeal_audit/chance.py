"""Exact distributions of counts, for `luck` and `scan`. A distribution is an array whose item k is the chance of k."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, reduce

import numpy as np
from numpy.typing import NDArray
from scipy import signal, stats

from fairdeal import DECK
from fairdeal.hand import JOKER

Distribution = NDArray[np.float64]

JOKERS = DECK.count(JOKER)
_MOST_PICKED_FROM = 200


@cache
def jokers_in(cards: int) -> Distribution:
    """Among so many cards of one deck."""
    return np.array(stats.hypergeom.pmf(range(JOKERS + 1), len(DECK), JOKERS, cards))


def jokers_over(deals: Mapping[int, int]) -> Distribution:
    """In all, given how many deals there were of each number of cards."""
    return total(repeated(jokers_in(cards), times) for cards, times in deals.items())


def total(parts: Iterable[Distribution]) -> Distribution:
    """Of the sum of independent counts."""
    return reduce(_added, parts, np.ones(1))


def repeated(one: Distribution, times: int) -> Distribution:
    if times < 2:
        return one if times else np.ones(1)
    half = repeated(one, times // 2)
    return total([half, half, one] if times % 2 else [half, half])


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


def deviations(distribution: Distribution, observed: int) -> float:
    """How many standard deviations a count is above the mean."""
    average = mean(distribution)
    variance = float(distribution @ (np.arange(len(distribution)) - average) ** 2)
    return float((observed - average) / variance**0.5) if variance > 0 else 0


def two_sided(distribution: Distribution, observed: int) -> float:
    """Twice the smaller tail, the observed value included."""
    return min(1.0, 2 * float(min(distribution[: observed + 1].sum(), distribution[observed:].sum())))


def _added(one: Distribution, other: Distribution) -> Distribution:
    """Long arrays go through an FFT, whose rounding hides chances below about 1e-13."""
    return np.array(signal.convolve(one, other)).clip(min=0)
