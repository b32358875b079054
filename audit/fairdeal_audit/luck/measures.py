"""Sets one player's deals beside chance: jokers, the longest run without one, and hands that could open."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, groupby
from math import exp, log, sqrt
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.stats import betabinom

from fairdeal import DECK, Rules
from fairdeal.core import Json
from fairdeal.hand import HAND_SIZE, JOKER, richest_melds
from fairdeal_audit.chance import JOKERS, Distribution, jokers_in, jokers_over, mean, total, two_sided

MEASURES = ("jokers", "jokerless_run", "openings")
SIMULATED_HANDS = 10_000
ENOUGH_DEALS = 20
FALSE_ALARMS = 0.01
"""The largest share of fairly dealt players whose luck is called unusual, over all the measures together."""
BORDERLINE = 0.05
"""A measure with a `p` up to this is outside the usual range, and is never called ordinary in words."""
USUAL_BAR = Rules().opening
"""A deal proof holds no rules of play, so its hands are held to this bar."""
SIZES = range(1, len(DECK) - JOKERS + 1)
"""The hands that may or may not hold a joker."""
SIZES_THAT_OPEN = (HAND_SIZE, HAND_SIZE + 1)

_UNPLOTTED = 1e-4
"""The chance at each end of a distribution that is left out of its result."""


class Deal(NamedTuple):
    size: int
    jokers: int
    bar: int
    opens: bool
    as_dealer: bool = False

    @classmethod
    def of(cls, hand: Sequence[str], bar: int, *, as_dealer: bool = False) -> "Deal":
        opens = len(hand) in SIZES_THAT_OPEN and reaches_bar(hand, bar)
        return cls(len(hand), hand.count(JOKER), bar, opens, as_dealer)


def standing(observed: int, chances: Distribution) -> Json:
    """Where a count stands among the counts that chance gives, with the shares of players who get fewer or more."""
    fewer, same, more = (min(1.0, float(part.sum())) for part in np.split(chances, [observed, observed + 1]))
    lowest, low, high, highest = np.searchsorted(chances.cumsum(), [_UNPLOTTED, 0.025, 0.975, 1 - _UNPLOTTED]).tolist()
    first, last = min(observed, lowest), max(observed, highest)
    return {
        "observed": observed,
        "expected": mean(chances),
        "usual": [low, high],
        "percentile": 100 * (fewer + same / 2),
        "fewer": fewer,
        "same": same,
        "more": more,
        "p": two_sided(chances, observed),
        "distribution": {"first": first, "chances": chances[first : last + 1].tolist()},
    }


def luck(deals: Sequence[Deal]) -> Json:
    """The three measures of one or more deals, given in the order played, and what they add up to.

    `openings` is of the hands that have one of Hand's sizes, and is None if none has.
    """
    sizes = [deal.size for deal in deals]
    tables = Counter((deal.size, deal.bar) for deal in deals if deal.size in SIZES_THAT_OPEN)
    [(usual_size, _)] = Counter(deal.size - deal.as_dealer for deal in deals).most_common(1)
    longest = max((len(list(run)) for dry, run in groupby(deal.jokers == 0 for deal in deals) if dry), default=0)
    measures: dict[str, Json] = {
        "jokers": standing(sum(deal.jokers for deal in deals), jokers_over(Counter(sizes))),
        "jokerless_run": {
            "observed": longest,
            "p": run_chance(sizes, longest),
            "in_as_many_deals": run_chance([usual_size] * longest, longest),
            "cards": usual_size,
        },
    }
    if tables:
        measures["openings"] = standing(sum(deal.opens for deal in deals), opening_chances(tables)) | {
            "deals": tables.total(),
            "simulation": [_simulation(*table) | {"deals": count} for table, count in sorted(tables.items())],
        }
    unusual = [name for name, measure in measures.items() if measure["p"] * len(measures) <= FALSE_ALARMS]
    borderline = [name for name, measure in measures.items() if measure["p"] <= BORDERLINE and name not in unusual]
    too_few = len(deals) < ENOUGH_DEALS
    otherwise = "too_few" if too_few else "ordinary"
    return {
        "conclusion": "unusual" if unusual else otherwise,
        "unusual": unusual,
        "borderline": borderline,
        "too_few": too_few,
        "deals": len(deals),
        "as_dealer": sum(deal.as_dealer for deal in deals),
        **measures,
        "openings": measures.get("openings"),
    }


def run_chance(sizes: Sequence[int], length: int) -> float:
    """The exact chance that hands of these sizes, in this order, have `length` or more running with no joker.

    The first such run ends at a deal if that many deals up to it had no joker, the one before them had one, and
    there was no such run before that.
    """
    if length == 0:
        return 1.0
    dry = [float(jokers_in(size)[0]) for size in sizes]
    logs = [0.0, *accumulate(map(log, dry))]
    within = [0.0] * length
    for start in range(len(sizes) - length + 1):
        is_first = (1 - dry[start - 1]) * (1 - within[start - 1]) if start else 1.0
        within.append(within[-1] + is_first * exp(logs[start + length] - logs[start]))
    return min(1.0, within[-1])


def reaches_bar(hand: Sequence[str], bar: int) -> bool:
    """Whether the hand's best melds, with a card kept back, reach the bar."""
    return bool(richest_melds(hand, bar))


def opening_chances(tables: Counter[tuple[int, int]]) -> Distribution:
    """The distribution of the hands that could open, given the number of deals of each size and bar.

    Each count is beta-binomial, not binomial, so that the simulation's own error widens it.
    """
    parts = []
    for table, count in tables.items():
        opened = _simulated_openings(*table)
        parts.append(betabinom.pmf(np.arange(count + 1), count, opened + 0.5, SIMULATED_HANDS - opened + 0.5))
    return total(parts)


def _simulation(size: int, bar: int) -> Json:
    chance = _simulated_openings(size, bar) / SIMULATED_HANDS
    error = sqrt(chance * (1 - chance) / SIMULATED_HANDS)
    return {"cards": size, "bar": bar, "hands": SIMULATED_HANDS, "chance": chance, "standard_error": error}


@cache
def _simulated_openings(size: int, bar: int) -> int:
    random = Random(f"{size} cards against {bar}")
    return sum(reaches_bar(random.sample(DECK, size), bar) for _ in range(SIMULATED_HANDS))
