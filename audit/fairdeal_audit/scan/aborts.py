"""The leads about aborts: whether they follow the cards, the standings or a player.

People leave games that they are losing, and tables are aborted for that. So in the tests of what players can see, an
abort with someone absent counts only against that player's own good hands and standings.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from fairdeal.hand import HAND_SIZE
from fairdeal_audit import chance
from fairdeal_audit.scan.facts import Ending
from fairdeal_audit.scan.rows import ABORTED, NOBODY, PEOPLE_SIDE, UNDEALT, Roster, Rows
from fairdeal_audit.scan.trials import (
    Odds,
    Outcome,
    Test,
    Trial,
    as_often,
    counts,
    either_way,
    likely_share,
    most_telling,
    too_many,
)
from fairdeal_audit.scan.turns import RACE_STEP

LAPS = 8
"""Rounds are told apart by how many times play went round the table, up to this."""
POINTS_STEP, MOST_AHEAD, MOST_BEHIND = 40, 4, 7
"""A standing is counted in steps of so many points, up to so many steps."""
WEIGHT_IF_ABSENT = 0.2
"""Few cheats would time a player out before each abort, so those trials have less of the false alarms."""
FEWEST_LOST, MOST_WEIGHED = 3, 8
"""Of a player's tables that were aborted for want of a reveal. Each can about double what the kept decks show."""
ALWAYS_ALLOWED, TIMES_THE_OTHERS = 0.1, 5
"""A player's tables may be aborted in this share of games, or so many times as often as the other tables."""


def following_the_deal(roster: Roster) -> Iterator[Trial]:
    endings, seats = roster.rows.tables["ending"], roster.rows.seats
    left = dict(roster.each(seats[seats["absent"]], once_a_game=True))
    for player, rounds in roster.each(roster.rows.deals, once_a_game=True):
        stopped = rounds["game"][endings[rounds["game"]] == Ending.ABORTED]
        yield Trial([player], "aborted_rounds", rounds, partial(_aborted_rounds, stopped))
        if player in left:
            yield Trial(
                [player],
                "aborted_rounds",
                rounds,
                _only(1, partial(_aborted_rounds, left[player]["game"])),
                WEIGHT_IF_ABSENT,
            )
        yield Trial([player], "undealt_decks", rounds, _undealt_decks)
        yield Trial([player], "exported_decks", rounds, partial(_kept_decks, endings))


def before_the_deal(roster: Roster) -> Iterator[Trial]:
    """The decks that such an abort hides can never be seen, but those that were let through can."""
    rows = roster.rows
    lost = dict(roster.each(rows.seats[rows.seats["ending"] == Ending.NO_REVEAL], once_a_game=True))
    for player, rounds in roster.each(rows.deals, once_a_game=True):
        if (tables := lost.get(player)) is not None and len(tables) >= FEWEST_LOST:
            test = partial(_kept_decks, rows.tables["ending"], lost=tables)
            yield Trial([player], "kept_decks", rounds, test, 2 ** min(len(tables), MOST_WEIGHED))


def following_the_standings(roster: Roster) -> Iterator[Trial]:
    for player, seats in roster.each(roster.rows.seats, once_a_game=True):
        for reason, test in (("behind_at_aborts", _standings), ("race_at_aborts", _race)):
            yield Trial([player], reason, seats, partial(test, False))
            yield Trial([player], reason, seats, _only(-1, partial(test, True)), WEIGHT_IF_ABSENT)


def _only(sign: int, test: Test) -> Test:
    """The test for one direction alone: more than is expected, or with -1 less."""

    def one_way(rows: Rows) -> Outcome | None:
        outcome = test(rows)
        if outcome and sign * (outcome.facts["found"] - outcome.facts["expected"]) <= 0:
            return outcome._replace(odds=outcome.odds._replace(p=1.0))
        return outcome

    return one_way


def _was_stopped(seats: Rows, when_absent: bool) -> Rows:
    was_stopped: Rows = seats["absent"] if when_absent else seats["ending"] == Ending.ABORTED
    return was_stopped


def following_a_player(roster: Roster) -> Iterator[Trial]:
    seats, endings = roster.rows.seats, roster.rows.tables["ending"]
    absent = np.zeros(len(endings), np.int32)
    missing = seats[seats["absent"] & (seats["seat"] != PEOPLE_SIDE)]
    absent[missing["game"]] = roster.player_at(missing)
    totals = np.bincount(endings, minlength=len(Ending))
    for player, own in roster.each(seats[seats["seat"] != PEOPLE_SIDE], once_a_game=True):
        others = totals - np.bincount(own["ending"], minlength=len(Ending))
        locked = others.sum() - others[Ending.NEVER_FILLED]
        for reason, ending in (("aborts_before_the_deal", Ending.NO_REVEAL), ("aborts_in_play", Ending.ABORTED)):
            share = likely_share(others[ending], locked)
            yield Trial([player], reason, own, partial(_abort_rate, ending, share, absent))


def _aborted_rounds(games: Rows, rounds: Rows) -> Outcome | None:
    """A good hand ends a round sooner, so an aborted round is held against the player's rounds that lasted as long."""
    dealt = rounds[rounds["state"] != UNDEALT]
    stopped = dealt[(dealt["state"] == ABORTED) & np.isin(dealt["game"], games)]
    if not len(stopped):
        return None
    laps = Counter(np.minimum(stopped["laps"], LAPS - 1).tolist())
    jokers = chance.total(_like(np.bincount(dealt["jokers"][dealt["laps"] >= lap]), laps[lap]) for lap in laps)
    return _jokers(stopped, jokers)


def _undealt_decks(rounds: Rows) -> Outcome | None:
    undealt = rounds[rounds["state"] == UNDEALT]
    return _jokers(undealt, chance.jokers_over(Counter(undealt["cards"].tolist()))) if len(undealt) else None


def _jokers(rounds: Rows, chances: chance.Distribution) -> Outcome:
    found, expected = int(rounds["jokers"].sum()), chance.mean(chances)
    shown = most_telling(rounds, rounds["jokers"], found > expected)
    return Outcome(either_way(found, chances), counts(found, len(rounds), expected), shown)


def _kept_decks(endings: Rows, rounds: Rows, lost: Rows | None = None) -> Outcome | None:
    """Whether the games with most jokers for the player, or with fewest, are missing from those that were dealt."""
    rounds = rounds[endings[rounds["game"]] != Ending.UNFINISHED]
    if not len(rounds):
        return None
    _, starts, decks = np.unique(rounds["game"], return_index=True, return_counts=True)
    cards, jokers = (np.add.reduceat(rounds[name].astype(int), starts) for name in ("cards", "jokers"))
    kinds = {kind: jokers[(decks == kind[0]) & (cards == kind[1])] for kind in set(zip(decks, cards, strict=True))}
    sides = []
    for is_rich in (True, False):
        marks = {kind: _marks(*kind, is_rich) for kind in kinds}
        parts = [(marks[kind][1], len(games)) for kind, games in kinds.items()]
        found = sum(int(marks[kind][0][games].sum()) for kind, games in kinds.items())
        at_most = chance.total((chance.repeated(*part, found + 1) for part in parts), found + 1)
        sides.append(Odds(min(1.0, 2 * float(at_most.sum())), 2 * float(at_most[0]), -chance.deviations(found, *parts)))
    facts = counts(jokers.sum(), len(starts), cards.sum() * chance.mean(chance.jokers_in(1)))
    odds = min(sides)._replace(least_p=min(side.least_p for side in sides))
    facts |= {"lacking": "most" if sides[0].p <= sides[1].p else "fewest"}
    if lost is None:
        return Outcome(odds, facts, rounds[:0])
    return Outcome(odds, facts | {"lost": len(lost), "own_reveal_missing": int(lost["absent"].sum())}, lost)


@cache
def _marks(decks: int, cards: int, is_rich: bool) -> tuple[Rows, chance.Distribution]:
    """A game's mark for each number of jokers, and the marks' distribution.

    Marks run 0, 1, 3, 6 and so on from the mean, upwards or else downwards: a cheat throws away the extremes.
    """
    size, larger = divmod(cards, decks)
    jokers = chance.jokers_over({size: decks - larger, size + 1: larger})
    steps, whole = np.arange(len(jokers)), int(chance.mean(jokers))
    steps = (steps - whole if is_rich else whole + 1 - steps).clip(min=0)
    marks = steps * (steps + 1) // 2
    return marks, np.bincount(marks, jokers).astype(np.float64)


def _standings(when_absent: bool, seats: Rows) -> Outcome | None:
    """A weak player is often behind, so an abort is held against the player's own games after as many rounds."""
    stopped = seats[_was_stopped(seats, when_absent) & (seats["scored"] > 0)]
    if not len(stopped):
        return None
    behind, times = stopped["behind"][range(len(stopped)), stopped["scored"] - 1], Counter(stopped["scored"].tolist())
    usual = {scored: seats["behind"][seats["scored"] >= scored, scored - 1] for scored in times}
    chances = chance.total(chance.picked(_steps(usual[scored]).tolist(), times[scored]) for scored in times)
    expected = sum(usual[scored].mean() * times[scored] for scored in times) / len(stopped)
    odds, shown = either_way(_steps(behind).sum(), chances), most_telling(stopped, behind, behind.mean() > expected)
    return Outcome(odds, counts(behind.mean(), len(stopped), expected), shown)


def _steps(behind: Rows) -> Rows:
    steps: Rows = (behind // POINTS_STEP).clip(-MOST_AHEAD, MOST_BEHIND) + MOST_AHEAD
    return steps


def _race(when_absent: bool, seats: Rows) -> Outcome | None:
    """An abort in a round where someone had opened, against all such turns of the player's games."""
    stopped = seats[_was_stopped(seats, when_absent) & (seats["race"] >= 0)]
    if not len(stopped):
        return None
    chances, found = _like(seats["race_turns"].sum(axis=0), len(stopped)), int(stopped["race"].sum())
    found_cards, usual_cards = (
        (steps / len(stopped) + 0.5) * RACE_STEP - HAND_SIZE for steps in (found, chance.mean(chances))
    )
    shown = most_telling(stopped, stopped["race"], found_cards > usual_cards)
    return Outcome(either_way(found, chances), counts(found_cards, len(stopped), usual_cards), shown)


def _abort_rate(ending: Ending, others: float, absent: Rows, seats: Rows) -> Outcome | None:
    """A bad connection stops tables. So those that the player missed do not count, nor those of one other player."""
    seats = seats[(seats["ending"] != Ending.NEVER_FILLED) & ~seats["absent"]]
    missed = Counter(absent[seats["game"][seats["ending"] == ending]].tolist())
    del missed[NOBODY]
    for companion, _ in missed.most_common(1):
        seats = seats[absent[seats["game"]] != companion]
    stopped, allowed = seats[seats["ending"] == ending], max(ALWAYS_ALLOWED, as_often(others, TIMES_THE_OTHERS))
    facts = counts(len(stopped), len(seats), len(seats) * others)
    return Outcome(too_many(len(stopped), len(seats), allowed), facts, stopped) if len(seats) else None


def _like(usual: Rows, times: int) -> chance.Distribution:
    """The sum of so many picks among values, where item k of `usual` is how often k was seen."""
    return chance.repeated(usual / usual.sum(), times)
