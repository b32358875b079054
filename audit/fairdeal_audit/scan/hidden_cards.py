"""The leads about knowing hidden cards: discards that avoid the next hand or feed it, and draws that fit too well."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from fairdeal_audit.scan.rows import NOBODY, Baseline, Roster, Rows, grouped
from fairdeal_audit.scan.trials import Odds, Outcome, Trial, counts, most_telling, share_at_most, too_few, too_many

Tail = Callable[[int, int, float], Odds]

SKILL_OF_USE, SKILL_TAKEN = 0.8, 0.65
"""The least that skill is taken to leave of the untold discards that would be of use, and that would be taken."""
_LITTLE = 10
"""Is added to what a seat was offered by others, so that little is expected of one that few others have sat before."""

FEWEST_DISCARDS = 30
TIMES_FROM_OTHERS, FLOOR, CEILING = 1.4, 0.16, 0.25
"""An honest player may take so many times the share of untold discards that they take from others, between these two.
The others may be holding cards back, or may be few."""


def discards(roster: Roster) -> Iterator[Trial]:
    """No skill can read a hand that has yet to move. Later, little is told of cards unlike those that it threw."""
    rounds = roster.rows.rounds
    offers = {tally: Baseline(roster, rounds, 1, "opening", partial(_offers, tally)) for tally in ("took", "took_late")}
    tests = {
        "first_discards": partial(_exactly, "first", too_few),
        "later_discards": partial(_of_use, ["of_use", "of_use_late"]),
        "late_discards": partial(_of_use, ["of_use_late"]),
        "later_discards_taken": partial(_taken, ["took", "took_late"], offers),
        "late_discards_taken": partial(_taken, ["took_late"], offers),
    }
    for player, own in roster.each(rounds):
        yield from (Trial([player], reason, own, test) for reason, test in tests.items())


def _of_use(tallies: list[str], rounds: Rows) -> Outcome | None:
    return _tested(rounds, tallies, [rounds[tally]["chance"] for tally in tallies], too_few, SKILL_OF_USE)


def _offers(tally: str, rounds: Rows) -> list[Rows]:
    return [rounds[tally]["found"], rounds[tally]["chance"]]


def _taken(tallies: list[str], offers: dict[str, Baseline], rounds: Rows) -> Outcome | None:
    """People differ in what they take, so each next seat is held to what it takes from others, under the same bar."""
    chances = []
    for tally in tallies:
        taken, offered = offers[tally].apart_from(rounds)
        chances.append(taken / (offered + _LITTLE) * rounds[tally]["chance"])
    return _tested(rounds, tallies, chances, too_few, SKILL_TAKEN)


def draws(roster: Roster) -> Iterator[Trial]:
    """Each draw is from a stock in random order, so its chance is exact, whatever the player chose to hold."""
    for player, own in roster.each(roster.rows.rounds):
        yield Trial([player], "draws_that_fit", own, _fitting)
        yield Trial([player], "draws_never_regretted", own, partial(_exactly, "regrets", too_few))


def _fitting(rounds: Rows) -> Outcome | None:
    """No cheat makes every draw fit, so there must be enough for half as many again to show."""
    if not (outcome := _exactly("draws", too_many, rounds)):
        return None
    count, expected = outcome.facts["count"], outcome.facts["expected"]
    least_p = too_many(min(count, round(1.5 * expected)), count, expected / count).p
    return outcome._replace(odds=outcome.odds._replace(least_p=least_p))


def _exactly(tally: str, tail: Tail, rounds: Rows) -> Outcome | None:
    return _tested(rounds, [tally], [rounds[tally]["chance"]], tail, 1)


def _tested(rounds: Rows, names: list[str], chances: list[Rows], tail: Tail, skill: float) -> Outcome | None:
    """The sum of these tallies, against what skill leaves of their chances."""
    tallies, due = np.stack([rounds[name] for name in names]), np.array(chances, float)
    count, found, expected = int(tallies["count"].sum()), int(tallies["found"].sum()), float(due.sum())
    if not count:
        return None
    surprise = (due - tallies["found"]) * (1 if tail is too_few else -1)
    by_round, events = surprise.sum(axis=0), tallies["event"][surprise.argmax(axis=0), np.arange(len(rounds))]
    order = np.argsort(-by_round, kind="stable")[: np.count_nonzero(by_round > 0)]
    odds = tail(found, count, skill * expected / count)
    return Outcome(odds, counts(found, count, expected), rounds[order], events[order])


def feeding(roster: Roster) -> Iterator[Trial]:
    """Untold discards fare alike whoever throws them, so a pair is held against what the taker takes from others."""
    rounds = roster.rows.rounds
    givers, takers = roster.player_at(rounds), roster.player_at(rounds, 1)
    taken, offered = (roster.sums(takers, _untold(rounds, figure)) for figure in ("found", "count"))
    is_pair = (takers != NOBODY) & (givers != takers)
    for giver, taker, own in _pairs(roster, rounds, givers * is_pair):
        if not roster.is_tested[[giver, taker]].any():
            continue
        count = _untold(own, "count").sum()
        from_others = share_at_most(taken[taker] - _untold(own, "found").sum(), offered[taker] - count)
        test = partial(_fed, float(np.clip(TIMES_FROM_OTHERS * from_others, FLOOR, CEILING)))
        pair = [roster.players[giver], roster.players[taker]]
        yield Trial(pair, "discards_fed", own, test)
        yield Trial(pair, "first_discards_fed", own, partial(_exactly, "first", too_many))


def _pairs(roster: Roster, rounds: Rows, givers: Rows) -> Iterator[tuple[int, int, Rows]]:
    """Those with enough untold discards between them."""
    for giver, given in grouped(rounds, givers):
        takers = roster.player_at(given, 1)
        found, which = np.unique(takers, return_inverse=True)
        for taker in found[np.bincount(which, _untold(given, "count")) >= FEWEST_DISCARDS]:
            yield giver, int(taker), given[takers == taker]


def _fed(allowed: float, rounds: Rows) -> Outcome:
    taken, offered = _untold(rounds, "found"), int(_untold(rounds, "count").sum())
    shown = most_telling(rounds, taken)[: np.count_nonzero(taken)]
    facts = counts(taken.sum(), offered, offered * allowed)
    return Outcome(too_many(int(taken.sum()), offered, allowed), facts, shown, shown["last_taken"])


def _untold(rounds: Rows, figure: str) -> Rows:
    both: Rows = rounds["took"][figure].astype(np.int16) + rounds["took_late"][figure]
    return both
