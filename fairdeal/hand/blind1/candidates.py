"""The melds that the policy considers, in meld order."""

from itertools import combinations, product

from fairdeal.hand.blind1.packing import ACE_TO_ACE, CARD_AT, FIELD, JOKER_SHIFT, LOW_ACES, ONE, PLACE, REAL, held
from fairdeal.hand.cards import HIGH_ACE, JOKER, PLACE_POINTS, SUITS
from fairdeal.hand.moves import Step

Layout = tuple[int | None, ...]
"""Each card of a meld as a number of fields above the meld's first field, or None for a joker."""

Candidate = tuple[int, int, str, int, Layout]
"""A meld's packed cards, points, kind, first field and layout. A plain tuple, since hundreds may be made."""

_JOKER_COUNTS = range(5)
_LONGEST_UNCUT_RUN = 7
_SPADES = sum(1 << PLACE * place for place in range(HIGH_ACE))
_RUN_STARTS = REAL >> 2 * PLACE
_SET_STARTS = _SPADES - 1


def _is_meld(layout: Layout) -> bool:
    return len(layout) >= 3 and layout.count(None) < len(layout)


def _shapes(layouts: list[Layout]) -> list[list[tuple[int, int, int, Layout]]]:
    """For each number of jokers held, the layouts within reach: packed real cards, packed jokers, size, layout."""
    shapes = [
        (
            sum(1 << FIELD * at for at in layout if at is not None),
            layout.count(None) << JOKER_SHIFT,
            len(layout),
            layout,
        )
        for layout in layouts
    ]
    return [[shape for shape in shapes if shape[1] >> JOKER_SHIFT <= jokers] for jokers in _JOKER_COUNTS]


_RUNS = _shapes(
    [
        layout
        for size in range(3, _LONGEST_UNCUT_RUN + 1)
        for layout in product(*[(index * len(SUITS), None) for index in range(size)])
        if _is_meld(layout) and not any(_is_meld(layout[:cut]) and _is_meld(layout[cut:]) for cut in range(3, size - 2))
    ]
)
_SETS = _shapes(
    sorted(
        [
            (*suits, *[None] * (size - real))
            for size in (3, 4)
            for real in range(1, size + 1)
            for suits in combinations(range(len(SUITS)), real)
        ],
        key=lambda layout: (len(layout), [len(SUITS) if at is None else at for at in layout]),
    )
)
_RUN_POINTS = [
    [sum(PLACE_POINTS[low : low + size]) for size in range(HIGH_ACE + 2 - low)] for low in range(1, HIGH_ACE + 1)
]


def _starts(cards: int, jokers: int) -> tuple[int, int]:
    """The first fields of the runs of three, and of the sets of three, that these cards and jokers make."""
    second, third = cards >> PLACE, cards >> 2 * PLACE
    suits = cards + (cards >> FIELD) + (cards >> 2 * FIELD) + (cards >> 3 * FIELD)
    if jokers == 0:
        runs, sets = cards & second & third, (suits + _SPADES) >> 2
    elif jokers == 1:
        runs, sets = cards & second | (cards | second) & third, suits >> 1 | suits >> 2
    else:
        runs, sets = cards | second | third, suits | suits >> 1 | suits >> 2
    return runs & _RUN_STARTS, sets & _SET_STARTS


def meldable(hand: int) -> int:
    """One bit for each different card of a packed hand that is in some candidate."""
    cards = held(hand)
    runs, sets = _starts(cards, hand >> JOKER_SHIFT)
    cards &= runs | runs << PLACE | runs << 2 * PLACE | sets * LOW_ACES
    joker = ONE[JOKER] if cards and hand >> JOKER_SHIFT else 0
    return cards & ~LOW_ACES | (cards & LOW_ACES) << ACE_TO_ACE | joker


def candidates(hand: int) -> list[Candidate]:
    """Every candidate that a packed hand holds, in meld order."""
    cards, jokers = held(hand), hand >> JOKER_SHIFT
    runs, sets = _starts(cards, jokers)
    for below in range(3, jokers + 1):  # a longer run may start with three jokers, or four
        runs |= cards >> below * PLACE
    found: list[Candidate] = []
    while runs:
        shift = (runs & -runs).bit_length() - 1
        runs &= runs - 1
        missing, points = ~cards >> shift, _RUN_POINTS[shift // PLACE]
        for real, wild, size, layout in _RUNS[jokers]:
            if not real & missing and size < len(points):
                packed = real << shift | wild
                if shift < PLACE and real & 1:
                    packed += (1 << shift + ACE_TO_ACE) - (1 << shift)
                found.append((packed, points[size], "run", shift // FIELD, layout))
    while sets:
        shift = (sets & -sets).bit_length() - 1
        sets &= sets - 1
        missing, each = ~cards >> shift, PLACE_POINTS[shift // PLACE + 1]
        for real, wild, size, layout in _SETS[jokers]:
            if not real & missing:
                found.append((real << shift | wild, each * size, "set", shift // FIELD, layout))
    return found


def as_step(meld: Candidate) -> Step:
    _, _, kind, first, layout = meld
    return {"do": kind, "cards": [JOKER if at is None else CARD_AT[first + at] for at in layout]}
