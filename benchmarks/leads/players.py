"""Simulated honest players. Each is `blind-1` with habits, and sees only its own seat's view and the public moves."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple, Self

from fairdeal import DECK, Draw, Move, Play, View, blind_1
from fairdeal.hand import JOKER, POINTS, hand_after
from fairdeal_audit.scan.useful_cards import BITS, chance_of_use, is_of_use, related_to

STYLES = ("plain", "plain", "wary", "reader", "counter", "low", "high")
"""How a discard is chosen: as `blind-1` does; a rank already on the pile; by the next seat's discards and passes; the
card with the fewest partners left unseen; or the lowest or highest card that is in no meld."""


class Habits(NamedTuple):
    """Each float is a chance, but for `ponders`."""

    name: str
    account: str
    style: str
    careless: float
    """Of a discard at random."""
    overlooks: float
    """Of drawing without a look at the discard."""
    hoards: float
    """Of putting off an opening, in the hope of a HAND."""
    drops: float
    """In a turn, of losing the connection for a few."""
    slow: float
    """In a turn, of thinking too long. It is `ponders` times as much over a card that is of use."""
    ponders: float
    no_show: float
    """In a game, of being gone when the table locks."""
    quits: float
    """In a turn, of leaving for good when far behind."""
    opening: int
    turn_seconds: int

    @classmethod
    def draw(cls, random: Random, number: int, spread: float) -> Self:
        """`spread` is the standard deviation of the logarithm of each trouble's rate, among an operation's players."""

        def rate(median: float, most: float) -> float:
            return min(most, median * random.lognormvariate(0, spread))

        return cls(
            name="Ahmed" if random.random() < 0.1 else f"Player {number}",
            account=f"account-{number}",
            style=random.choice(STYLES),
            careless=random.choice((0, 0, 0, 0.1, 0.3, 0.6, 0.9)),
            overlooks=random.choice((0, 0, 0, 0.3, 0.7, 1)),
            hoards=random.choice((0, 0, 0, 0.5, 0.8)),
            drops=rate(0.002, 0.1),
            slow=rate(0.001, 0.05),
            ponders=random.choice((1, 2, 4, 8)),
            no_show=rate(0.01, 0.6),
            quits=random.choice((0, 0, 0, 0.01, 0.1)),
            opening=random.choice((51, 51, 71, 91)),
            turn_seconds=random.choice((10, 60, 60)),
        )

    def move(self, view: View, refused: Sequence[str], random: Random) -> Move:
        """`refused` are the cards that the next seat has thrown or passed in this round."""
        if not (view.drawn or view.first_turn) and random.random() < self.overlooks:
            return Draw()
        move = blind_1(view)
        if not isinstance(move, Play):
            return move
        if move.steps and not view.opened[view.seat] and random.random() < self.hoards and not any(view.opened):
            return Draw() if move.take else Play(move.discard)
        choices = discards_after(view, move)
        if len(choices) < 2:
            return move
        if random.random() < self.careless:
            return replace(move, discard=random.choice(choices))
        return replace(move, discard=self._discard(view, choices, refused))

    def _discard(self, view: View, choices: list[str], refused: Sequence[str]) -> str:
        if self.style == "plain":
            return choices[0]
        spare = [card for card in choices if not is_of_use(card, choices)] or choices
        if self.style in ("low", "high"):
            return (min if self.style == "low" else max)(spare, key=POINTS.__getitem__)
        if self.style == "wary":
            thrown = {card[0] for card in view.discards}
            return min(spare, key=lambda card: card[0] not in thrown)
        seen = [*view.hand, *view.discards, *(card for meld in view.melds for card in meld.cards)]
        unseen = list((Counter(DECK) - Counter(seen)).elements())

        def danger(card: str) -> float:
            told = sum(3 if other == card else bool(BITS[card] & related_to(other)) for other in refused)
            chance = chance_of_use(card, unseen, min(14, len(unseen)))
            return chance * (POINTS[card] + 5) * 0.5**told if self.style == "reader" else chance

        return min(spare, key=danger)


def discards_after(view: View, move: Play) -> list[str]:
    """The real cards that could end this play, with its own discard first."""
    kept = hand_after(view.hand + view.discards[-1:] if move.take else view.hand, move.steps, move.discard)
    return [card for card in (move.discard, *kept) if card != JOKER]
