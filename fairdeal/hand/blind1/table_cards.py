"""The cards that the melds on the table can take, by an add or a swap."""

from collections.abc import Collection, Sequence

from fairdeal.hand.cards import HIGH_ACE, JOKER, LOW_ACE, SUITS, card_at
from fairdeal.hand.melds import LONGEST_RUN, LONGEST_SET, Meld
from fairdeal.hand.moves import Step

_RUN_CARD = {suit: [card_at(place, suit) for place in range(HIGH_ACE + 1)] for suit in SUITS}
_SET_CARDS = [[card_at(rank, suit) for suit in SUITS] for rank in range(HIGH_ACE)]


def _slots(table: Sequence[Meld], gap: int) -> list[tuple[str, int, str]]:
    """Each real card that could be added after `gap` jokers, with its meld and end, in table order."""
    slots = []
    for number, (kind, cards, low, suit) in enumerate(table):
        size = len(cards) + gap
        if kind == "set":
            if not gap and size < LONGEST_SET:
                slots += [(card, number, "") for card in _SET_CARDS[low] if card not in cards]
        elif size < LONGEST_RUN:
            if low - gap > LOW_ACE:
                slots.append((_RUN_CARD[suit][low - gap - 1], number, "low"))
            if low + size <= HIGH_ACE:
                slots.append((_RUN_CARD[suit][low + size], number, "high"))
    return slots


def _add(card: str, number: int, end: str) -> Step:
    step = {"do": "add", "meld": number, "card": card}
    return {**step, "end": end} if end else step


def fitting_cards(table: Sequence[Meld]) -> set[str]:
    """The real cards that could be added as the table stands."""
    return {slot[0] for slot in _slots(table, 0)}


def first_adds(hand: Sequence[str], table: Sequence[Meld]) -> list[Step]:
    """The steps that add one real card behind the fewest jokers, or else one joker, keeping a card back."""
    jokers = hand.count(JOKER)
    for gap in range(min(jokers + 1, len(hand) - 1)):
        slots = [slot for slot in _slots(table, gap) if slot[0] in hand]
        if slots:
            card, number, end = next((slot for slot in slots if slot[2]), slots[0])
            return [_add(each, number, end) for each in [JOKER] * gap + [card]]
    if jokers and len(hand) > 1 and (slots := _slots(table, 0)):
        return [_add(JOKER, *slots[0][1:])]
    return []


def first_swap(hand: Collection[str], table: Sequence[Meld]) -> Step | None:
    for number, (kind, cards, low, suit) in enumerate(table):
        if JOKER not in cards:
            continue
        if kind == "run":
            wanted = [_RUN_CARD[suit][place] for place, card in enumerate(cards, low) if card == JOKER]
        else:
            wanted = [card for card in _SET_CARDS[low] if card not in cards and len(cards) == LONGEST_SET]
        for card in wanted:
            if card in hand:
                return {"do": "swap", "meld": number, "card": card}
    return None
