"""The search for the best lay-down, memoised on the cards that are left."""

from collections.abc import Sequence

from fairdeal.hand.blind1.candidates import Candidate
from fairdeal.hand.blind1.packing import BORROWED, FIELD, JOKER_SHIFT

_SCORE_BITS = 24
_JOKERS = 7 << JOKER_SHIFT


def best_lay_down(
    hand: int, melds: Sequence[Candidate], scores: Sequence[int], taken: int, *, all_but_one: bool = False
) -> list[Candidate]:
    """The lay-down with the highest total score that keeps a card back and lays `taken`, unless that is 0.

    With `all_but_one` it keeps exactly one card. It is empty if there is no such lay-down.
    """
    values = _values(melds, scores)
    impossible = -1 << 2 * len(melds) + _SCORE_BITS
    by_lowest_card: dict[int, list[tuple[int, int]]] = {}
    in_melds = _JOKERS
    for cards, value in sorted(values.items()):
        by_lowest_card.setdefault(cards & -cards, []).append((cards, value))
        in_melds |= cards * 3

    # The best value of the cards left, before and after a card has been kept back. Jokers alone make no meld.
    before, after = {0: impossible}, {0: 0}
    for jokers in range(1, (hand >> JOKER_SHIFT) + 1):
        before[jokers << JOKER_SHIFT] = impossible if all_but_one and jokers > 1 else 0
        after[jokers << JOKER_SHIFT] = impossible if all_but_one else 0
    if taken & _JOKERS:
        before[hand & _JOKERS] = after[hand & _JOKERS] = impossible

    def best(left: int, known: dict[int, int]) -> int:
        """The lowest card stays in the hand or is in one of its melds. `taken` may stay once a copy is laid."""
        card = 1 << ((left & -left).bit_length() - 1) // FIELD * FIELD
        may_stay = not (all_but_one and known is after) and (card != taken or (hand - left) & taken * 7)
        most = after.get(left - card) if may_stay else impossible
        if most is None:
            most = best(left - card, after)
        for cards, value in by_lowest_card.get(card, ()):
            if cards > left:  # Jokers are the top field, so this meld and all after it need too many.
                break
            if not (rest := left - cards) & BORROWED:
                more = known.get(rest)
                value += best(rest, known) if more is None else more
                if value > most:
                    most = value
        known[left] = most
        return most

    if taken & ~in_melds:
        return []
    start, known = (hand & in_melds, after) if hand & ~in_melds and not all_but_one else (hand, before)
    total = known[start] if start in known else best(start, known)
    return _chosen(melds, total) if total > impossible // 2 else []


def _values(melds: Sequence[Candidate], scores: Sequence[int]) -> dict[int, int]:
    """The value of the best meld of each group of cards.

    Below its score, a value has a two-bit counter for each meld, the first meld's on top. So a sum of values
    breaks ties in meld order, and also says which melds went into it.
    """
    values: dict[int, int] = {}
    counters = counter = 2 * len(melds)
    for meld, score in zip(melds, scores, strict=True):
        counter -= 2
        value = (score << counters) + (1 << counter)
        if value >= values.get(meld[0], value):
            values[meld[0]] = value
    return values


def _chosen(melds: Sequence[Candidate], total: int) -> list[Candidate]:
    chosen, counts = [], total & (1 << 2 * len(melds)) - 1
    while counts:
        counter = (counts.bit_length() - 1) // 2
        counts -= 1 << 2 * counter
        chosen.append(melds[-1 - counter])
    return chosen
