"""The leads about timeouts: whether they follow the cards, fall on one player, or follow a player about."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from fairdeal.hand import SEATS
from fairdeal_audit.scan.rows import EVERYONE, NOBODY, PEOPLE_SIDE, Baseline, Player, Roster, Rows
from fairdeal_audit.scan.trials import (
    Outcome,
    Trial,
    as_often,
    counts,
    likely_share,
    most_telling,
    share_at_most,
    too_many,
)

PONDERING = 6
"""A player may run out of time so many times as often over a good card that they can see, as over another."""
ALWAYS_ALLOWED, TIMES_THE_OTHERS, TIMES_THE_NEXT_WORST = 0.5, 3, 8
"""Connections differ, so a player may time out in this share of games, or in so many times the others' share, or so
many times as often as whoever else does so most."""
TIMES_AS_ELSEWHERE = 3
"""A player's opponents may time out so many times as often as they do at other tables."""
_FEW_GAMES = 5
"""Are added to each player's before the next worst is picked, so that one bad evening does not make them that."""

_BEFORE, _AFTER = False, True
_CARDS = {
    "next_card_joker": ("joker", [_BEFORE], 1),
    "next_card_useful": ("useful", [_BEFORE], 1),
    "drawn_card_joker": ("joker", [_AFTER], PONDERING),
    "drawn_card_useful": ("useful", [_AFTER], PONDERING),
    "top_discard_useful": ("discard", [_BEFORE], PONDERING),
    "going_out": ("goes_out", [_BEFORE, _AFTER], PONDERING),
}
"""By reason: what is asked of each timeout, whether of those before the draw or after it, and what is allowed."""


def following_the_cards(roster: Roster) -> Iterator[Trial]:
    """For each player's own timeouts, for their opponents', for the seat before theirs, and for everyone's."""
    timeouts = roster.rows.timeouts
    groups = [
        ("of", roster.each(timeouts)),
        ("against", _opponents(roster, timeouts)),
        ("of", [(EVERYONE, timeouts)] if roster.tests_everyone else []),
    ]
    for whose, players in groups:
        for player, rows in players:
            for reason, asked in _CARDS.items():
                yield Trial([player], f"{reason}.{whose}", rows, partial(_cards_thrown, *asked))
    for player, rows in roster.each(timeouts, roster.player_at(timeouts, 1)):
        yield Trial([player], "next_card_feeds", rows, partial(_cards_thrown, "feeds", [_BEFORE], 1))


def _opponents(roster: Roster, rows: Rows) -> Iterator[tuple[Player, Rows]]:
    """Each player with their opponents' rows. A name that holds two seats has each row once, and none of its own."""
    seats = np.array([roster.player_at(rows, step) for step in SEATS])
    for step in SEATS[:0:-1]:
        seats[step][(seats[:step] == seats[step]).any(axis=0)] = NOBODY
    for player, places in roster.each(np.tile(np.arange(len(rows), dtype=np.int32), 3), seats[1:].ravel()):
        yield player, rows[np.sort(places)]


def _cards_thrown(card: str, when: list[bool], times: int, timeouts: Rows) -> Outcome | None:
    """Nobody at the table can know the next card, so its chances are exact. A card in sight is allowed for."""
    timeouts = timeouts[np.isin(timeouts["was_seen"], when)]
    if not len(timeouts):
        return None
    hits, chances = timeouts[timeouts[card]["found"]], timeouts[card]["chance"].astype(float)
    allowed = times * chances / (1 + (times - 1) * chances)
    odds = too_many(len(hits), len(timeouts), allowed.mean())
    return Outcome(odds, counts(len(hits), len(timeouts), chances.sum()), hits, hits["event"])


def on_one_player(roster: Roster) -> Iterator[Trial]:
    """A game counts once, since one lost connection causes several timeouts."""
    seats = _seats_dealt(roster)
    played, hit = (roster.sums(roster.player_at(seats), values) for values in (None, seats["timeouts"] > 0))
    shares, all_hit = hit / (played + _FEW_GAMES), hit.sum()
    next_worst, worst = np.argsort(shares)[-2:]
    for player, own in roster.each(seats):
        number = roster.numbers[player]
        others = likely_share(all_hit - hit[number], len(seats) - played[number])
        like_the_worst = as_often(shares[next_worst if number == worst else worst], TIMES_THE_NEXT_WORST)
        allowed = max(ALWAYS_ALLOWED, TIMES_THE_OTHERS * others, like_the_worst)
        yield Trial([player], "timeouts_on_one_player", own, partial(_games_hit, others, allowed))


def following_a_player(roster: Roster) -> Iterator[Trial]:
    """A player's opponents, against the same people at other tables with the same clock."""
    seats = _seats_dealt(roster)
    usual = Baseline(roster, seats, 0, "turn_seconds", lambda rows: [rows["timeouts"] > 0, np.ones(len(rows))])
    for player, opponents in _opponents(roster, seats):
        found, count = usual.apart_from(opponents)
        elsewhere = likely_share(found, count).mean()
        allowed = as_often(share_at_most(found, count), TIMES_AS_ELSEWHERE).mean()
        yield Trial([player], "opponents_time_out", opponents, partial(_games_hit, elsewhere, float(allowed)))


def _seats_dealt(roster: Roster) -> Rows:
    """People's seats, in games that were dealt and had a clock."""
    seats = roster.rows.seats
    is_timed = (seats["round"] > 0) & (roster.rows.tables["turn_seconds"][seats["game"]] > 0)
    dealt: Rows = seats[is_timed & (seats["seat"] != PEOPLE_SIDE)]
    return dealt


def _games_hit(others: float, allowed: float, seats: Rows) -> Outcome:
    hit = seats[seats["timeouts"] > 0]
    shown = most_telling(hit, hit["timeouts"])
    shown["round"] = shown["first_timeout"]["round"]
    facts = counts(len(hit), len(seats), len(seats) * others)
    return Outcome(too_many(len(hit), len(seats), allowed), facts, shown, shown["first_timeout"]["event"])
