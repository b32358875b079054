"""The policy's turn, from the view to the move."""

from fairdeal.hand.blind1.discard import choose_discard
from fairdeal.hand.blind1.draft import Draft
from fairdeal.hand.blind1.laydowns import opening, shedding, whole_hand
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
    draft = Draft(view, taken)
    if not view.opened[view.seat]:
        if whole := _plan_hand(view, taken):
            return whole
        if not (melds := opening(draft.hand, _owed(draft), view.bar)):
            return None
        draft.lay_down(melds)
    draft.swap()
    draft.lay_down(shedding(pack(draft.hand), _owed(draft), draft.table) or ())
    if draft.owed:
        return None
    draft.add()
    return draft


def _plan_hand(view: View, taken: str | None) -> Draft | None:
    draft, bar = Draft(view, taken), view.bar
    if len(draft.hand) <= HAND_SIZE:
        return None
    if not view.rules.hand_needs_bar:
        draft.swap()
        bar = 0
    if not (melds := whole_hand(pack(draft.hand), _owed(draft), bar)):
        return None
    draft.lay_down(melds)
    return draft


def _owed(draft: Draft) -> int:
    return ONE[draft.owed] if draft.owed else 0
