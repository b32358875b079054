"""A trial is one test of one player or pair. This judges a lead's trials together, and names only who it must."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import sqrt
from typing import NamedTuple, TypeVar

import numpy as np
from scipy.special import bdtr, bdtrc, betaincinv

from fairdeal.core import Json
from fairdeal_audit import chance
from fairdeal_audit.scan.rows import PEOPLE_SIDE, Player, Roster, Rows

Figures = TypeVar("Figures", float, Rows)

BORDERLINE = 0.01
"""A corrected p from a lead's own bar up to this is reported, and is not a lead."""

_LEAST_SURE = 1e-10
"""Below this a p may be nothing but 0, so trials are ranked by their standard deviations instead."""


class Odds(NamedTuple):
    """`least_p` is what the most extreme result would have given, so it says whether there was enough to go on."""

    p: float
    least_p: float
    deviations: float


class Outcome(NamedTuple):
    """`shown` are the rows for a person to look at, the most telling first, with an event of each if they have none."""

    odds: Odds
    facts: Json
    shown: Rows
    events: Rows | None = None


Test = Callable[[Rows], Outcome | None]
"""Gives None if the rows hold nothing to test."""


class Trial(NamedTuple):
    """`weight` is its share of the lead's false alarms, and may not depend on what the test looks at."""

    players: Sequence[Player]
    reason: str
    rows: Rows
    test: Test
    weight: float = 1


class Lead(NamedTuple):
    """`false_alarms` is the most that it may be raised on an honest operation, over all its trials."""

    code: str
    false_alarms: float
    trials: Callable[[Roster], Iterator[Trial]]
    needs: str = "games"
    """What there must be enough of to tell."""
    is_of_tables: bool = False
    """What it counts befalls a whole table, and not one seat."""


class Finding(NamedTuple):
    """A trial that stands out, with its corrected p."""

    trial: Trial
    outcome: Outcome
    p: float


class Judgement(NamedTuple):
    """How many trials had enough to go on, whose they were, and those that are borderline or beyond."""

    tested: int
    players: set[Player]
    findings: list[Finding]


def judged(lead: Lead, rosters: Iterable[Roster]) -> Judgement:
    """The lead's false alarms are shared among the trials that could pass, by Bonferroni's rule."""
    able, suspect = [], []
    for trial in (trial for roster in rosters for trial in lead.trials(roster)):
        if (outcome := trial.test(trial.rows)) and outcome.odds.least_p <= lead.false_alarms:
            able.append((trial.weight, outcome.odds.least_p, trial.players))
            if outcome.odds.p <= BORDERLINE:
                suspect.append((trial, outcome))
    weights = sum(weight for weight, *_ in able)
    enough = [players for weight, least_p, players in able if least_p * weights / weight <= lead.false_alarms]
    return Judgement(len(enough), set().union(*enough), list(_unexplained(lead, suspect, weights)))


def _unexplained(lead: Lead, suspect: list[tuple[Trial, Outcome]], weights: float) -> Iterator[Finding]:
    """The strongest trial, and then those that still stand out without its rows.

    A cheat marks the figures of whoever sat with them, and stands out under both their name and their account.
    """
    found = [Finding(trial, outcome, outcome.odds.p * weights / trial.weight) for trial, outcome in suspect]
    while found := [finding for finding in found if finding.p <= BORDERLINE]:
        found.sort(key=lambda finding: (max(finding.p, _LEAST_SURE), -finding.outcome.odds.deviations))
        strongest, *others = found
        yield strongest
        explained, found = _places(lead, strongest.trial.rows), []
        for trial, _, p in others:
            rest = trial._replace(rows=trial.rows[~np.isin(_places(lead, trial.rows), explained)])
            if len(rest.rows) and (outcome := rest.test(rest.rows)):
                found.append(Finding(rest, outcome, max(p, outcome.odds.p * weights / rest.weight)))


def _places(lead: Lead, rows: Rows) -> Rows:
    places: Rows = rows["game"].astype(np.int64) * (PEOPLE_SIDE + 1) + (0 if lead.is_of_tables else rows["seat"])
    return places


def too_many(found: int, count: int, share: float) -> Odds:
    """Of `count` tries whose chances average `share`. The binomial has the heavier tail (Hoeffding, 1956)."""
    share = min(1.0, share)
    return Odds(float(bdtrc(found - 1, count, share)), share**count, _deviations(found, count, share))


def too_few(found: int, count: int, share: float) -> Odds:
    share = min(1.0, share)
    return Odds(float(bdtr(found, count, share)), (1 - share) ** count, -_deviations(found, count, share))


def _deviations(found: int, count: int, share: float) -> float:
    return (found - count * share) / sqrt(count * share * (1 - share) + 1)


def either_way(found: int, chances: chance.Distribution) -> Odds:
    """Of a count whose whole distribution is known."""
    least_p = min(chance.two_sided(chances, int(extreme)) for extreme in np.flatnonzero(chances)[[0, -1]])
    return Odds(chance.two_sided(chances, found), least_p, abs(chance.deviations(found, (chances, 1))))


def counts(found: float, count: int, expected: float) -> Json:
    """The figures that every lead gives."""
    return {"count": int(count), "found": round(found), "expected": float(expected)}


def share_at_most(found: Rows, count: Rows) -> Rows:
    """Clopper and Pearson's upper bound on each share, with 90% confidence."""
    return np.where(found < count, betaincinv(found + 1, np.maximum(count - found, 1), 0.9), 1)


def most_telling(rows: Rows, values: Rows, is_high: bool = True) -> Rows:
    """The rows by their values, with the highest first or else the lowest."""
    return rows[np.argsort(-values.astype(int) if is_high else values, kind="stable")]


def likely_share(found: Figures, count: Figures) -> Figures:
    """By Laplace's rule, so that few games allow much."""
    share: Figures = (found + 1) / (count + 2)
    return share


def as_often(share: Figures, times: float) -> Figures:
    """The share of games that something befalls, if it comes so many times as often as what befalls `share` of them."""
    more: Figures = 1 - (1 - share) ** times
    return more
