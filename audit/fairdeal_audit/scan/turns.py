"""Plays a round again with its hidden cards, and counts what each seat did beside what chance would have given."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fairdeal import DECK, Play, View, blind_1
from fairdeal.core import Json
from fairdeal.hand import HAND_SIZE, JOKER, SEATS, Round, cards_laid
from fairdeal_audit.scan.useful_cards import (
    BITS,
    Pile,
    addable_to,
    bits_of,
    chance_of_use,
    is_of_use,
    related_to,
    useful_to,
)

RACE_STEP, RACE_STEPS = 4, 7
"""The race to go out is a side's cards in hand, less the fewest that another seat holds, in steps of four cards."""
GOING_OUT = 0.04
"""A round lasts about 25 turns, and one of them goes out."""
LATE = 4
"""A discard is late in the round once the next seat has opened, or has had this many turns."""
TALLIES = ("draws", "regrets", "first", "of_use", "of_use_late", "took", "took_late")
"""What is counted of each seat in each round.

`draws` that were jokers or of use, and `regrets`: draws that would have been of use but for the seat's last discard.
`first` discards that were of use to a next seat which had yet to move.
Then the later discards that were **untold**, being unlike any card that the next seat had shown no use for: those
`of_use` to it while it was not open, and those that it `took`. For `took`, a chance only weighs one against another.
"""
_DECK = Pile(DECK)


@dataclass(slots=True)
class Tally:
    """How often something could happen, how often it did, and how often it would by chance."""

    count: int = 0
    found: int = 0
    chance: float = 0
    event: int = 0
    """The one that tells most: the least likely hit or, where `hits_tell` is false, miss, if there is one."""
    _surprise: float = -2

    def add(self, event: int, found: bool, chance: float, *, hits_tell: bool = False) -> None:
        self.count += 1
        self.found += found
        self.chance += chance
        surprise = found - chance if hits_tell else chance - found
        if surprise > self._surprise:
            self.event, self._surprise = event, surprise

    def row(self) -> tuple[int, int, float, int]:
        return self.count, self.found, round(self.chance, 4), self.event


@dataclass(slots=True)
class SeatCounts:
    """One seat in one round. But for `took`, the tallies are only of moves that a player signed."""

    turns: int = 0
    timeouts: int = 0
    offered: int = 0
    """Discards that the next seat could answer, and how many of those it took."""
    taken: int = 0
    last_taken: int = 0
    """The event that took the last of them."""
    tallies: dict[str, Tally] = field(default_factory=lambda: {name: Tally() for name in TALLIES})

    def row(self) -> tuple[object, ...]:
        tallies = (tally.row() for tally in self.tallies.values())
        return self.turns, self.timeouts, self.offered, self.taken, self.last_taken, *tallies


class Timeout(NamedTuple):
    """The card that a timeout threw away. Each pair is whether it was such a card, and their share of the stock."""

    event: int
    seat: int
    was_seen: bool | None
    """The player had drawn it. None on the dealer's first turn."""
    joker: tuple[bool, float]
    useful: tuple[bool, float]
    feeds: tuple[bool, float]
    """Of use to the next seat."""
    discard: tuple[bool, float]
    """Of the top discard instead: whether the player could have used it."""
    goes_out: tuple[bool, float]
    """Whether `blind-1` would have gone out in this turn, and the usual share of such turns."""


class Turns:
    """Give it each `draw`, `play` and `timeout` of a round. `sides` are the groups of seats whose race is followed."""

    def __init__(self, cards: Round, sides: Sequence[Sequence[int]]) -> None:
        self.cards, self._table, self._sides = cards, cards.table, sides
        self.seats = [SeatCounts() for _ in SEATS]
        self.timeouts: list[Timeout] = []
        self.race: list[int] = []
        """By side, where it now stands in the race. It starts when the first seat opens."""
        self.race_turns = [[0] * RACE_STEPS for _ in sides]
        """By side, how many turns began with it at each step."""
        self._stock = Pile(cards.stock)
        self._told = [0 for _ in SEATS]
        """By seat, the cards that anyone could guess it has no use for."""
        self._offered = False
        self._untold: tuple[Tally, int, float] | None = None
        """The tally, the event and the chance of the top discard, if it is untold."""
        self._thrown = [JOKER for _ in SEATS]
        """By seat, its last discard. A joker stands for none."""

    def add(self, n: int, event: Json) -> None:
        seat, kind = event["seat"], event["type"]
        if kind == "draw":
            self._draw(seat)
            if "sig" in event:
                self._count_draw(n, seat)
            return
        if kind == "timeout":
            self._time_out(n, seat)
        else:
            self._answer(n, seat, event["take"])
        if self._table.drawn:
            self._stock.remove(self.cards.newest_card)
        self.cards.play(seat, Play(event["discard"], event.get("steps", ()), event.get("take", False)))
        self.seats[seat].turns += 1
        self._offered, self._untold = kind == "play", None
        if kind == "play":
            self._discard(n, seat, event["discard"], is_signed="sig" in event)
        if event.get("steps"):
            self.race = [self._race(side) for side in self._sides]
        for turns, step in zip(self.race_turns, self.race, strict=False):
            turns[step] += 1

    def _draw(self, seat: int) -> None:
        """The card stays in `_stock` until the turn ends, for its chance to be worked out."""
        is_rebuilt = not self._table.stock
        self.cards.draw(seat)
        if is_rebuilt:
            self._stock = Pile([self.cards.newest_card, *self.cards.stock])

    def _count_draw(self, n: int, seat: int) -> None:
        card, thrown, tallies = self.cards.newest_card, self._thrown[seat], self.seats[seat].tallies
        held = bits_of(self.cards.hands[seat][:-1])
        useful = useful_to(held)
        tallies["draws"].add(n, *self._stock.pick(card, useful), hits_tell=True)
        if lost := useful_to(held | BITS[thrown]) & ~useful & related_to(thrown):
            tallies["regrets"].add(n, *self._stock.pick(card, lost, or_joker=False))

    def _time_out(self, n: int, seat: int) -> None:
        table, hands = self._table, self.cards.hands
        self.seats[seat].timeouts += 1
        if table.first_turn:  # the card was dealt, and tells nothing
            self.timeouts.append(Timeout(n, seat, None, *[(False, 0.0)] * 5))
            return
        goes_out = would_go_out(self.cards.view(seat))
        if not (was_seen := table.drawn):
            self._draw(seat)
            goes_out = goes_out or would_go_out(self.cards.view(seat))
        in_melds = useful_to(bits_of(hands[seat][:-1]))
        useful = in_melds | (addable_to(table.melds) if table.opened[seat] else 0)
        to_next = useful_to(bits_of(hands[_next(seat)]))
        joker, of_use, feeds = (self._stock.pick(self.cards.newest_card, wanted) for wanted in (0, useful, to_next))
        discard = _DECK.pick(table.discards[-1], in_melds)
        self.timeouts.append(Timeout(n, seat, was_seen, joker, of_use, feeds, discard, (goes_out, GOING_OUT)))

    def _answer(self, n: int, seat: int, take: bool) -> None:
        giver = self.seats[seat - 1]
        giver.offered += self._offered
        if self._offered and take:
            giver.taken, giver.last_taken = giver.taken + 1, n
        if self._untold:
            tally, discard, chance = self._untold
            tally.add(discard, take, chance)
        if self._table.opened[seat] and not take:  # an open seat passes only what it has no use for
            self._told[seat] |= related_to(self._table.discards[-1])

    def _discard(self, n: int, seat: int, card: str, *, is_signed: bool) -> None:
        """Once the discards have become the stock, a player with a good memory knows too much to be tested."""
        taker, hands, tallies = _next(seat), self.cards.hands, self.seats[seat].tallies
        self._thrown[seat] = card
        self._told[seat] |= related_to(card)
        if card == JOKER or BITS[card] & self._told[taker] or self._table.rebuilds or self._table.finish:
            return
        is_first = not self.seats[taker].turns
        unseen = self.cards.stock
        for other in SEATS:
            if other != seat and not (is_first and self.seats[other].turns):
                unseen += hands[other]
        chance = chance_of_use(card, unseen, min(HAND_SIZE, len(unseen)))
        when = "_late" if self._table.opened[taker] or self.seats[taker].turns >= LATE else ""
        self._untold = None if is_first else (tallies[f"took{when}"], n, chance)
        if is_signed and not self._table.opened[taker]:
            tallies["first" if is_first else f"of_use{when}"].add(n, is_of_use(card, hands[taker]), chance)

    def _race(self, side: Sequence[int]) -> int:
        return min((gap(self._table.hand_sizes, side) + HAND_SIZE) // RACE_STEP, RACE_STEPS - 1)


def would_go_out(view: View) -> bool:
    """Whether `blind-1`'s next move from here leaves no card."""
    move = blind_1(view)
    return isinstance(move, Play) and cards_laid(move.steps) + 1 == len(view.hand) + move.take


def gap(by_seat: Sequence[int], side: Sequence[int]) -> int:
    """The lowest of a side's figures, less the lowest of the other seats'. Lower is better, in points and in cards."""
    return min([by_seat[seat] for seat in side]) - min([by_seat[seat] for seat in SEATS if seat not in side])


def _next(seat: int) -> int:
    return (seat + 1) % len(SEATS)
