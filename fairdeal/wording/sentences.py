"""The sentence for each code of a report. `why` is one of the clauses in `reasons`."""

_UNREADABLE = "{file} cannot be read: {why}."
_TAMPERED = "This file is not what the operator signed: {why}."

FINDINGS = {
    "too_large": _UNREADABLE,
    "not_json": _UNREADABLE,
    "duplicate_key": _UNREADABLE,
    "unsupported_format": _UNREADABLE,
    "not_a_record": _UNREADABLE,
    "broken_chain": _TAMPERED,
    "bad_seal": _TAMPERED,
    "wrong_operator": "This record is not from the operator that you named: {why}.",
    "wrong_game": "The receipts and the record do not belong together: {why}.",
    "bad_receipt": "A receipt is not what the operator signed: {why}.",
    "malformed_event": "{where}, the operator signed an event that is not well formed: {why}.",
    "out_of_order": "{where}, the operator signed an event that cannot come there: {why}.",
    "bad_signature": "{where}, the operator recorded an action for {who} without the right signature: {why}.",
    "bad_commitment": "{where}, the operator signed for a seed that was changed after it was promised: {why}.",
    "wrong_dealer": "{where}, the operator gave the deal to the wrong seat: {why}.",
    "illegal_move": "{where}, the operator signed a move for {who} that breaks the rules: {why}.",
    "early_timeout": "{where}, the operator ended the turn of {who} too soon: {why}.",
    "bot_deviation": "{where}, the operator's computer in {who} left its public policy, "
    "so it may have used hidden cards: {why}.",
    "wrong_score": "{where}, the operator signed a wrong result: {why}.",
    "receipt_conflict": "{where}, the operator signed a receipt for {who} that its own record contradicts: {why}.",
    "aborted": "The game was stopped before its end. {why}.",
    "in_progress": "This copy was saved before the game ended. {why}.",
    "unknown_policy": "A computer's choices could not be checked: {why}.",
    "unpinned_key": "No operator's key was named, so who signed this record is not known: {why}.",
}

NOTES = {
    "timeouts": "Seat {seat} ran out of time on {count} turn{s}.",
    "stand_in_moves": "A computer stood in for seat {seat} on {count} turn{s}.",
    "receipts_checked": "{count} receipt{s} checked, for seat {seats}.",
    "receipts_newer": "{count} receipt{s} not checked, being newer than this copy of the record.",
}
