"""Which card to throw away."""

from collections.abc import Sequence
from itertools import combinations

from fairdeal.hand.blind1.packing import LOW_ACES, ONE, held, pack
from fairdeal.hand.cards import HIGH_ACE, JOKER, LOW_ACE, POINTS, SUITS, card_at

_WORTH = (0, 0, 1, 8)
"""What a meld of three is worth to each of its cards, by how many of them are held."""

_SET_WORTH = [0] + [
    sum(_WORTH[1 + sum(suit < others for suit in pair)] for pair in combinations(range(3), 2)) for others in range(4)
]
"""What its three sets are worth to a card, by how many suits of its rank are held."""

_FEWEST_TO_MELD = 4


def _neighbours() -> dict[str, tuple[int, list[int]]]:
    """For each real card, the packed cards of its rank and of each of its runs of three."""
    around: dict[str, tuple[int, list[int]]] = {}
    for suit in SUITS:
        for low in range(LOW_ACE, HIGH_ACE - 1):
            run = [card_at(place, suit) for place in range(low, low + 3)]
            for card in run:
                around.setdefault(card, (ONE[card[0] + SUITS[0]] * LOW_ACES, []))[1].append(pack(run))
    return around


_NEIGHBOURS = _neighbours()


def choose_discard(hand: Sequence[str], *, opened: bool) -> str:
    """The real card that is least worth keeping, or a joker if there is nothing else."""
    packed = pack(hand)
    cards, can_meld = held(packed), len(hand) >= _FEWEST_TO_MELD
    ranked = []
    for card in hand:
        if card == JOKER:
            continue
        worth = 0
        if can_meld:
            same_rank, runs = _NEIGHBOURS[card]
            in_sets = _SET_WORTH[(cards & same_rank).bit_count()]
            for run in runs:
                worth += _WORTH[(cards & run).bit_count()]
            worth = worth + in_sets if packed & ONE[card] else min(worth, in_sets)
        ranked.append((worth, -POINTS[card], card) if opened else (worth * POINTS[card], POINTS[card], card))
    return min(ranked)[2] if ranked else JOKER
