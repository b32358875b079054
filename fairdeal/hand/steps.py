"""Carrying out a play's steps on the melds, and on the seat's hand where that is known."""

from collections.abc import Sequence
from itertools import takewhile

from fairdeal.hand.cards import JOKER
from fairdeal.hand.melds import Meld, added, meld_points, new_meld, swapped
from fairdeal.hand.moves import Step, illegal


def lay(steps: Sequence[Step], melds: Sequence[Meld], *, joker_swap: bool) -> list[Meld]:
    """The table's melds after these steps."""
    after = list(melds)
    for step in steps:
        if "cards" in step:
            after.append(new_meld(step["do"], step["cards"]))
        elif step["do"] == "swap" and not joker_swap:
            raise illegal("swaps_are_off")
        elif (number := step["meld"]) >= len(after):
            raise illegal("no_such_meld", meld=number)
        elif step["do"] == "add":
            after[number] = added(after[number], step["card"], step.get("end"))
        else:
            after[number] = swapped(after[number], step["card"])
    return after


def cards_laid(steps: Sequence[Step]) -> int:
    """How many cards fewer the steps leave in the hand."""
    return sum(len(step["cards"]) if "cards" in step else step["do"] == "add" for step in steps)


def opening_points(steps: Sequence[Step]) -> int:
    """What the leading melds count: those laid before any other step."""
    leading = takewhile(lambda step: "cards" in step, steps)
    return sum(meld_points(new_meld(step["do"], step["cards"])) for step in leading)


def hand_after(hand: Sequence[str], steps: Sequence[Step], discard: str) -> list[str]:
    """What is left of a hand after these steps and this discard."""
    left = list(hand)
    try:
        for step in steps:
            for card in step["cards"] if "cards" in step else (step["card"],):
                left.remove(card)
            if step["do"] == "swap":
                left.append(JOKER)
        left.remove(card := discard)
    except ValueError:
        raise illegal("card_already_used" if card in hand else "card_not_held", card=card) from None
    return left
