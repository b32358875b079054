"""The table by player: what each had, beside what is expected."""

from collections.abc import Iterator

import numpy as np

from fairdeal.core import Json
from fairdeal.hand import SEATS
from fairdeal_audit import chance
from fairdeal_audit.scan.facts import Ending
from fairdeal_audit.scan.identities import Identities
from fairdeal_audit.scan.player_words import COLUMNS
from fairdeal_audit.scan.rows import NOBODY, PEOPLE_SIDE, UNDEALT, Roster, Rows


def player_table(roster: Roster, identities: Identities) -> list[Json]:
    """Those with most games first. Each of `COLUMNS` has `found` and `expected`."""
    seats = roster.rows.seats
    seats = seats[seats["seat"] != PEOPLE_SIDE]
    games = roster.sums(roster.player_at(seats))
    columns = dict(zip(COLUMNS, _columns(roster, seats, games), strict=True))
    table = []
    for number in np.argsort(-games, kind="stable"):
        if (player := roster.players[number]).known_by != "group":
            row = {"player": player.id, "known_by": player.known_by, **identities.of(player)}
            figures = {
                name: {"found": int(found[number]), "expected": round(float(expected[number]), 2)}
                for name, (found, expected) in columns.items()
            }
            table.append(row | {"games": int(games[number])} | figures)
    return table


def _columns(roster: Roster, seats: Rows, games: Rows) -> Iterator[tuple[Rows, Rows]]:
    rounds, in_games = roster.rows.rounds, roster.player_at(seats)
    own, takers, deals = roster.player_at(rounds), roster.player_at(rounds, 1), roster.rows.deals
    dealt_to = np.where((deals["state"] != UNDEALT) & (deals["seat"] != PEOPLE_SIDE), roster.player_at(deals), NOBODY)

    def like_everyone(found: Rows, chances: Rows) -> tuple[Rows, Rows]:
        return found, chances * found[NOBODY + 1 :].sum() / max(1, chances[NOBODY + 1 :].sum())

    yield roster.sums(in_games, seats["won"]), roster.sums(in_games, seats["winners"]) / len(SEATS)
    is_aborted = ~np.isin(seats["ending"], (Ending.UNFINISHED, Ending.ENDED))
    yield like_everyone(roster.sums(in_games, is_aborted & (seats["round"] == 0)), games)
    was_dealt = seats["round"] > 0
    yield like_everyone(roster.sums(in_games, is_aborted & was_dealt), roster.sums(in_games, was_dealt))
    yield like_everyone(roster.sums(own, rounds["timeouts"]), roster.sums(own, rounds["turns"]))
    cards = roster.sums(dealt_to, deals["cards"])
    yield roster.sums(dealt_to, deals["jokers"]), cards * chance.mean(chance.jokers_in(1))
    for side in (own, takers):
        yield like_everyone(roster.sums(side, rounds["taken"]), roster.sums(side, rounds["offered"]))
