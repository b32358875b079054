"""Keeps every game's facts as rows of NumPy arrays, about a kilobyte a game, and groups the rows by player."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fairdeal.core import Json
from fairdeal.hand import JOKER, SEATS
from fairdeal_audit.scan.facts import Hands
from fairdeal_audit.scan.turns import RACE_STEPS, TALLIES, Timeout

Rows = NDArray[Any]

PEOPLE_SIDE = len(SEATS)
"""The `seat` of the rows for the people together, at a table with computers."""
MOST_ROUNDS = 7
SCORED, ABORTED, UNDEALT = range(3)
NOBODY = 0
"""The player's number of a computer's or an empty seat."""

_PART, _PARTS = 10_000, 8
_TALLY = [("count", "u1"), ("found", "u1"), ("chance", "f2"), ("event", "u2")]
"""Its chance has three digits, so add them up as `float`."""
_CARD = [("found", "?"), ("chance", "f4")]
_PLACE: list[Any] = [("game", "u4"), ("seat", "u1"), ("round", "u1")]

TABLE = np.dtype([("ending", "u1"), ("opening", "u1"), ("turn_seconds", "u4")])
"""A game, with the house rules that most change how it is played."""
SEAT = np.dtype(
    [
        *_PLACE,  # with the last round that was dealt
        *(("event", "u2"), ("ending", "u1"), ("absent", "?"), ("won", "?"), ("winners", "u1")),
        *(("timeouts", "u2"), ("first_timeout", [("round", "u1"), ("event", "u2")])),
        *(("scored", "u1"), ("behind", "i2", MOST_ROUNDS)),
        *(("race", "i1"), ("race_turns", "u2", RACE_STEPS)),  # `race` is -1 unless an abort came during one
    ]
)
"""A side in a game: a person, or the people together."""
DEAL = np.dtype([*_PLACE, *((name, "u1") for name in ("state", "cards", "jokers", "laps"))])
"""A side's cards in a round, or in a deck that an abort threw away."""
ROUND = np.dtype(
    [
        *_PLACE,
        *((name, "u1") for name in ("turns", "timeouts", "offered", "taken")),
        ("last_taken", "u2"),
        *((name, _TALLY) for name in TALLIES),
    ]
)
"""A seat's play in a round, as `SeatCounts` has it."""
TIMEOUT = np.dtype([*_PLACE, ("event", "u2"), ("was_seen", "?"), *((name, _CARD) for name in Timeout._fields[3:])])


class Player(NamedTuple):
    """An `account`, which is the operator's word, a signed `name`, which anyone can take, or a `group`."""

    known_by: str
    id: str


PEOPLE = Player("group", "people at tables with computers")
EVERYONE = Player("group", "the players")


class GameRows:
    """`add` every game, and only then read the arrays. Games are numbered in that order."""

    def __init__(self) -> None:
        self._ids, self._seating, self._tables, self._seats = (bytearray() for _ in range(4))
        self._deals, self._rounds, self._timeouts = (bytearray() for _ in range(3))
        self.signatures: dict[tuple[str, str | None], int] = {}
        """Each signed name with the account that it was listed under, numbered from 2."""

    def add(self, facts: Json, accounts: Mapping[int, str], dealt: list[Hands]) -> None:
        """`dealt` has the hands of each of its `rounds`, and then of its `unplayed` decks."""
        game, sides = self.games, facts["sides"]
        self._ids += bytes.fromhex(facts["game"])
        seating = [
            NOBODY if name is None else self.signatures.setdefault((name, accounts.get(seat)), len(self.signatures) + 2)
            for seat, name in enumerate(facts["names"])
        ]
        self._seating += np.array([*seating, len(sides) > PEOPLE_SIDE], np.int32).tobytes()
        self._tables += np.array((facts["ending"], facts["opening"], facts["turn_seconds"]), TABLE).tobytes()
        peopled = [side for side in range(len(sides)) if side == PEOPLE_SIDE or seating[side] != NOBODY]
        self._seats += np.array([_seat_row(game, side, facts) for side in peopled], SEAT).tobytes()
        deals, rounds, timeouts = [], [], []
        for number, (round, hands) in enumerate(zip(facts["rounds"] + facts["unplayed"], dealt, strict=True), 1):
            state = UNDEALT if "turns" not in round else ABORTED if round["aborted"] else SCORED
            laps = round.get("turns", 0) // len(SEATS)
            for side in peopled:
                cards = sum((hands[seat] for seat in sides[side]), ())
                deals.append((game, side, number, state, len(cards), cards.count(JOKER), laps))
            for seat, play in enumerate(round.get("seats", ())):
                rounds.append((game, seat, number, *play[:5], *map(tuple, play[5:])))
            for event, seat, was_seen, *cards_thrown in round.get("timeouts", ()):
                if was_seen is not None:
                    timeouts.append((game, seat, number, event, was_seen, *map(tuple, cards_thrown)))
        self._deals += np.array(deals, DEAL).tobytes()
        self._rounds += np.array(rounds, ROUND).tobytes()
        self._timeouts += np.array(timeouts, TIMEOUT).tobytes()

    @property
    def games(self) -> int:
        return len(self._ids) // 32

    def game_id(self, game: int) -> str:
        return self._ids[32 * game : 32 * game + 32].hex()

    @property
    def seats(self) -> Rows:
        return np.frombuffer(self._seats, SEAT)

    @property
    def deals(self) -> Rows:
        return np.frombuffer(self._deals, DEAL)

    @property
    def rounds(self) -> Rows:
        return np.frombuffer(self._rounds, ROUND)

    @property
    def timeouts(self) -> Rows:
        return np.frombuffer(self._timeouts, TIMEOUT)

    @property
    def tables(self) -> Rows:
        return np.frombuffer(self._tables, TABLE)

    @property
    def seating(self) -> Rows:
        """By game and side: the number of its signature, 1 for the people together, or `NOBODY`."""
        return np.frombuffer(self._seating, np.int32).reshape(-1, PEOPLE_SIDE + 1)

    def signed(self) -> Counter[tuple[str, str | None]]:
        """How many seats each name signed under each account."""
        counts = np.bincount(self.seating.ravel(), minlength=2).tolist()
        return Counter(dict(zip(self.signatures, counts[2:], strict=True)))


def _seat_row(game: int, side: int, facts: Json) -> tuple[object, ...]:
    rounds, behind = facts["rounds"], [after[side] for after in facts["behind"]]
    race = rounds[-1]["race"][side] if rounds and rounds[-1]["aborted"] and rounds[-1]["race"] else -1
    race_turns = list(map(sum, zip([0] * RACE_STEPS, *(round["race_turns"][side] for round in rounds), strict=True)))
    timeouts = [
        (number, event)
        for number, round in enumerate(rounds, 1)
        for event, seat, *_ in round["timeouts"]
        if seat == side
    ]
    is_absent = set(facts["sides"][side]) <= set(facts["absent"])
    return (
        *(game, side, len(rounds), facts["last_event"], facts["ending"], is_absent),
        *(side in facts["winners"], len(facts["winners"])),
        *(len(timeouts), min(timeouts, default=(0, 0))),
        *(len(behind), behind + [0] * (MOST_ROUNDS - len(behind)), race, race_turns),
    )


class Roster:
    """One way to tell who is who. `known_as` has the player for each of the signatures, in their order.

    Only the `tested` players have trials, and the others are what those are compared with.
    """

    def __init__(self, rows: GameRows, known_as: list[Player], tested: set[Player]) -> None:
        self.rows = rows
        self.players = [EVERYONE, PEOPLE, *dict.fromkeys(known_as)]
        self.numbers = numbers = {player: number for number, player in enumerate(self.players)}
        self.seating = np.array([NOBODY, numbers[PEOPLE], *map(numbers.get, known_as)], np.int32)[rows.seating]
        self.is_tested = np.array([player in tested and number != NOBODY for player, number in numbers.items()])
        self.tests_everyone = EVERYONE in tested
        at_mixed_tables = self.seating[self.seating[:, PEOPLE_SIDE] != NOBODY, :PEOPLE_SIDE]
        if len(np.unique(at_mixed_tables)) <= 2:  # the computers and one person, whose own trials say it all
            self.is_tested[numbers[PEOPLE]] = False

    def player_at(self, rows: Rows, step: int = 0) -> Rows:
        """The number of each row's player, or of the one who sits so many seats after."""
        return _in_parts(rows, lambda part: self.seating[part["game"], _seat_after(part["seat"], step)])

    def each(
        self, rows: Rows, numbers: Rows | None = None, *, once_a_game: bool = False
    ) -> Iterator[tuple[Player, Rows]]:
        """Each tested player, with their rows in order. `numbers` says whose each row is, if it is not the seat's.

        `once_a_game` leaves out any further seat that a player has at the same table.
        """
        if numbers is None:
            numbers = self._first_seats()[rows["game"], rows["seat"]] if once_a_game else self.player_at(rows)
        for number, group in grouped(rows, numbers):
            if self.is_tested[number]:
                yield self.players[number], group

    def _first_seats(self) -> Rows:
        seating: Rows = self.seating.copy()
        for seat in SEATS[1:]:
            seating[(self.seating[:, :seat] == self.seating[:, seat, None]).any(axis=1), seat] = NOBODY
        return seating

    def sums(self, numbers: Rows, values: Rows | None = None) -> Rows:
        """By player's number, the sum of their values, or else their count."""
        return _sums(numbers, values, len(self.players))


class Baseline:
    """What people do when they are not with one player: figures summed by person and by a house rule.

    The person of a row is the one who sits `step` seats after its own.
    """

    def __init__(self, roster: Roster, rows: Rows, step: int, rule: str, figures: Callable[[Rows], list[Rows]]) -> None:
        self._roster, self._step, self._rule, self._figures = roster, step, roster.rows.tables[rule], figures
        self._keys = np.unique(_in_parts(rows, lambda part: np.unique(self._keys_of(part))))
        which = _in_parts(rows, lambda part: self._keys.searchsorted(self._keys_of(part)).astype(np.int32))
        self._totals = [_sums(which, figure, len(self._keys)) for figure in figures(rows)]

    def apart_from(self, rows: Rows) -> list[Rows]:
        """Each figure, for each of these rows: its person's sum under the same rule, over all the other rows."""
        keys, which = np.unique(self._keys_of(rows), return_inverse=True)
        places, own = self._keys.searchsorted(keys), self._figures(rows)
        return [
            (total[places] - np.bincount(which, part))[which] for total, part in zip(self._totals, own, strict=True)
        ]

    def _keys_of(self, rows: Rows) -> Rows:
        keys: Rows = self._roster.player_at(rows, self._step).astype(np.int64) << 32 | self._rule[rows["game"]]
        return keys


def _seat_after(seats: Rows, step: int) -> Rows:
    return (seats + step) % len(SEATS) if step else seats


def _in_parts(rows: Rows, function: Callable[[Rows], Rows]) -> Rows:
    """NumPy widens indexes and weights to eight bytes each, so a long array is taken a part at a time."""
    return np.concatenate(list(map(function, np.array_split(rows, 1 + len(rows) // _PART))))


def _sums(numbers: Rows, values: Rows | None, size: int) -> Rows:
    sums = np.zeros(size)
    for start in range(0, len(numbers), _PART):
        part = slice(start, start + _PART)
        sums += np.bincount(numbers[part], None if values is None else values[part], size)
    return sums


def grouped(rows: Rows, keys: Rows) -> Iterator[tuple[int, Rows]]:
    """Each key but 0, with its rows in their order. They are sorted in parts, to save memory."""
    for low, high in pairwise(np.linspace(0, int(keys.max(initial=0)), _PARTS + 1).round().astype(keys.dtype)):
        [order] = np.nonzero((keys > low) & (keys <= high))
        order = order[np.argsort(keys[order], kind="stable")]
        found, starts, sizes = np.unique(keys[order], return_index=True, return_counts=True)
        for key, start, size in zip(found, starts, sizes, strict=True):
            yield int(key), rows[order[start : start + size]]
