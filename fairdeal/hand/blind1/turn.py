"""The policy's turn, from the view to the move."""

from fairdeal.hand.blind1.discard import choose_discard
from fairdeal.hand.blind1.draft import Draft
from fairdeal.hand.blind1.laydowns import opening, points, shedding, whole_hand
from fairdeal.hand.blind1.packing import ONE, pack
from fairdeal.hand.moves import Draw, Move, Play
from fairdeal.hand.table import HAND_SIZE
from fairdeal.hand.view import View


def blind_1(view: View) -> Move:
    """The move for the seat whose view this is, and whose turn it must be."""
    if not view.first_turn:
        taken = view.discards[-1] if view.discards and not view.drawn else None
        if (taken or view.drawn) and (draft := _plan(view, taken)):
            return Play(choose_discard(draft.hand, opened=True), tuple(draft.steps), take=taken is not None)
        if not view.drawn:
            return Draw()
    return Play(choose_discard(view.hand, opened=view.opened[view.seat]))


def _plan(view: View, taken: str | None) -> Draft | None:
    """The turn's steps, or None if the seat cannot open or cannot lay the card that it would take."""
    if view.opened[view.seat]:
        return _carry_on(Draft(view, taken))
    return _with_a_hand(view, taken) or _open(view, taken)


def _with_a_hand(view: View, taken: str | None) -> Draft | None:
    draft, bar = Draft(view, taken), view.bar
    if len(draft.hand) <= HAND_SIZE:
        return None
    if not view.rules.hand_needs_bar:
        draft.swap()
        bar = 0
    melds = whole_hand(pack(draft.hand), _packed(taken), bar)
    return draft.lay_down(melds) if melds else None


def _open(view: View, taken: str | None) -> Draft | None:
    cards = (*view.hand, taken) if taken else view.hand
    if not (richest := opening(cards, _packed(taken), view.bar)):
        return None
    melds = shedding(pack(cards), _packed(taken), view.melds)
    if points(melds) >= view.bar:
        draft = _carry_on(Draft(view, taken).lay_down(melds))
        if draft and len(draft.hand) == 1:
            return draft
    return _carry_on(Draft(view, taken).lay_down(richest))


def _carry_on(draft: Draft) -> Draft | None:
    draft.swap()
    draft.lay_down(shedding(pack(draft.hand), _packed(draft.owed), draft.table))
    if draft.owed:
        return None
    while draft.add():
        if draft.swap():
            draft.lay_down(shedding(pack(draft.hand), 0, draft.table))
    return draft


def _packed(card: str | None) -> int:
    return ONE[card] if card else 0
