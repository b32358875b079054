"""The search for the best lay-down, memoised on the cards that are left."""

from collections.abc import Sequence

from fairdeal.hand.blind1.candidates import Candidate
from fairdeal.hand.blind1.packing import BORROWED, FIELD, JOKER_SHIFT, ONE
from fairdeal.hand.cards import JOKER

_SCORE_BITS = 24
_JOKERS = 7 << JOKER_SHIFT


def best_lay_down(
    hand: int, melds: Sequence[Candidate], scores: Sequence[int], taken: int, *, all_but_one: bool = False
) -> list[Candidate] | None:
    """The lay-down with the highest total score that keeps a card back and lays `taken`, unless that is 0.

    With `all_but_one` it keeps exactly one card. None means that there is no such lay-down.
    """
    # Below its score, a meld's value has a two-bit counter of its own, the first meld's on top. So a sum of
    # values breaks ties in meld order, and also says which melds went into it.
    counters = 2 * len(melds)
    impossible = -1 << counters + _SCORE_BITS
    values: dict[int, int] = {}
    for index, meld in enumerate(melds, 1):
        value = (scores[index - 1] << counters) + (1 << counters - 2 * index)
        if value > values.get(meld[0], impossible):
            values[meld[0]] = value

    by_lowest_card: dict[int, list[tuple[int, int]]] = {}
    in_melds = _JOKERS
    for cards, value in values.items():
        by_lowest_card.setdefault(cards & -cards, []).append((cards, value))
        in_melds |= cards
    in_melds |= in_melds << 1
    with_taken = [(cards, value) for cards, value in values.items() if cards & taken * 7] if taken else [(0, 0)]
    known = {jokers * ONE[JOKER]: impossible if jokers and all_but_one else 0 for jokers in range(5)}

    def best(left: int) -> int:
        """The lowest card is either in one of its melds or stays in the hand."""
        card = 1 << ((left & -left).bit_length() - 1) // FIELD * FIELD
        if all_but_one:
            most = impossible
        elif (most := known.get(left - card, -1)) == -1:
            most = best(left - card)
        for cards, value in by_lowest_card.get(card, ()):
            if not (rest := left - cards) & BORROWED:
                value += known[rest] if rest in known else best(rest)
                if value > most:
                    most = value
        known[left] = most
        return most

    def best_with_taken(left: int) -> int:
        most = impossible
        for cards, value in with_taken:
            if not (rest := left - cards) & BORROWED:
                most = max(most, value + (known[rest] if rest in known else best(rest)))
        return most

    def decode(total: int) -> list[Candidate] | None:
        if total < impossible // 2:
            return None
        chosen, counts = [], total & (1 << counters) - 1
        while counts:
            counter = (counts.bit_length() - 1) // 2
            counts -= 1 << 2 * counter
            chosen.append(melds[-1 - counter])
        return chosen

    if not all_but_one:
        chosen = decode(best_with_taken(hand & in_melds))
        if chosen is None or sum(meld[0] for meld in chosen) != hand:
            return chosen
    return decode(max(best_with_taken(hand - kept) for kept in ONE.values() if hand & kept * 7))
