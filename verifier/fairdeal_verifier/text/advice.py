"""What a verdict means for the player, what to do next, and what it does not prove."""

from fairdeal import DealReport, Report
from fairdeal.inputs.files import Source
from fairdeal.verification import HandExamination
from fairdeal_verifier.text import ledger

_HEADLINES = {
    "verified": "VERIFIED: this game was dealt, played and scored by the rules.",
    "deal_verified": "DEAL VERIFIED: the cards came from a fair shuffle. Moves and scores were not checked.",
    "mismatch": "MISMATCH: what the app noted is not what this record deals.",
    "unconfirmed": "UNCONFIRMED: nothing wrong was found, but not everything could be checked.",
    "violation": "VIOLATION: the operator signed something that breaks the rules.",
    "tampered": "TAMPERED: this is not what the operator signed, or not the game asked about. That blames nobody.",
    "unreadable": "UNREADABLE: nothing was checked, so this says nothing about the game.",
}
_UNKNOWN_SIGNER = "VIOLATION: whoever holds this record's key signed something that breaks the rules."
_DEAL_UNCONFIRMED = "UNCONFIRMED: nothing wrong was found in the deal, but not all of it could be checked."
_RULE_BROKEN = "UNCONFIRMED: a rule was visibly broken, in a round that cannot be replayed until its seed is revealed."

_FRESH_COPY = "Save a fresh copy straight from your client or the operator, without editing it, and check that."
_KEEP = "Keep this file and your receipts unchanged. "
_PROOF = (
    "They are proof that anyone can check: send copies to the operator, quoting the game and the event above, "
    "and to whoever settles disputes there."
)
_KEEP_FORK = (
    "Keep this file unchanged, and pass it on whole: either record alone, or the game's link, may well verify. "
    "It is proof against whoever holds the key above, for the operator and whoever settles disputes there."
)
_SAVE_IT = (
    "Save the record at the address above now, since the site can change it. To show someone, send that file with "
    "your receipts, or with the whole link that you were given: the address alone may not show the fault."
)
_NO_PROOF_YET = "They are proof only against whoever holds the key above, who may not be your operator."
_MISMATCH = (
    "If your own app kept these notes, you were not dealt what the record says, or the app noted it wrongly. "
    "Keep the record and the notes unchanged, and ask the operator to explain."
)
_FROZEN = (
    "The site says that this game is frozen, as after a restore from a backup, so it will never go on. "
    "Keep this record and your evidence file. If it happens often, ask the operator."
)
_NOTES_AGAIN = "Check again with the notes, or the whole link, exactly as your app gave them for this game."
_NEXT = {
    "cannot_open": "Check the file's name and the folder that it is in.",
    "unsupported_format": "Update fairdeal, and check again.",
    "wrong_operator": "Check that this is the right game and the right key. The operator may publish older keys too.",
    "wrong_game": "Check again with the receipts that your client kept for this game.",
    "bad_receipt": "Check again with the receipts exactly as your client saved them.",
    "aborted": "A game can be stopped for honest reasons. If it happens often, keep the records and ask the operator.",
    "in_progress": "Save the record again when the game is over, and check that copy.",
    "no_player_secret": "Ask the operator for an app that gives a secret of its own.",
    "other_secret": _MISMATCH,
    "other_cards": _MISMATCH,
    "unknown_policy": "Update fairdeal, or ask the operator where that policy is published.",
    "unpinned_key": "Get the operator's public key from a place that you trust, not from this file, "
    "and check again with --key.",
    "unwitnessed": "Witnesses sign only now and then. In a few minutes, check the game by its link, or by its id with "
    "--server, with your evidence file as --receipts. If nothing changes, ask the operator who its witnesses are.",
}
_NEXT_BY_REASON = {
    "fault_in_open_round": "Keep this file unchanged, and send a copy to the operator. Once the round is scored or the "
    "game stopped, check that record too. Until then, share it with no other player if it holds your receipts.",
    "receipts_for_record": "Name the game's record first, and this file after --receipts.",
    "saw_fault": "Ask the sender for their evidence file or fork file, and check that with the same key.",
    "one_history": 'Save the longer of the two "records" as a file, and check that.',
    "fork_of_two_games": 'Save each of the two "records" as a file, and check them apart.',
    "seen_for_record": "Name the deal's record first, and this file after --receipts.",
    "deal_for_game": "If a proof of the deal alone will do, check again without --only.",
    "game_for_deal": "Check again without --only.",
    "seen_other_game": _NOTES_AGAIN,
    "cannot_fetch": "Check the address and your connection, or check the evidence file that your client saved.",
    "not_this_game": "Ask the operator for this game's record, and check the evidence file that your client saved.",
}

LIMITS_OF_A_FAULT = {
    "tampered": "That anyone cheated, or that nobody did. A file can be changed by accident, and by anyone.",
    "violation": "That this was done on purpose, that any player had a part in it, or that it is the only fault.",
}
NOTHING_WITHOUT_KEY = "Anything about your operator, until you name its key."
_LIMITS = (
    "That the operator, who knows the cards during play, kept them from everyone at the table.",
    "That players did not work together, or that every player was a person.",
    "That the operator accepted every move in time, or that a player who timed out was really absent.",
    "That the operator finishes the games that it dislikes.",
    "That nobody chose the deck, unless at least one player kept a fresh seed secret until the table was full.",
)


def headline(report: Report | DealReport) -> str:
    if report.verdict == "violation" and _is_unpinned(report):
        return _UNKNOWN_SIGNER
    if any(note.code == "rule_broken" for note in report.notes):
        return _RULE_BROKEN
    if report.verdict == "unconfirmed" and isinstance(report, DealReport):
        return _DEAL_UNCONFIRMED
    return _HEADLINES[report.verdict]


def next_steps(report: Report | DealReport, source: Source) -> list[str]:
    if report.verdict == "violation":
        keep = _KEEP + (_NO_PROOF_YET if _is_unpinned(report) else _PROOF)
        return [
            *([_SAVE_IT] if source.remote else []),
            _KEEP_FORK if report.findings[0].code == "fork" else keep,
            *([_NEXT["unpinned_key"]] if _is_unpinned(report) else []),
        ]
    if report.findings and report.findings[0].facts.get("file") == "receipts" and source.seen and source.seen.receipts:
        return ["Ask for the whole link again, or for the sender's file."]
    if report.findings and report.findings[0].facts.get("file") == "seen":
        return [_NOTES_AGAIN]
    steps = [_NEXT_BY_REASON.get(found.reason) or _NEXT.get(found.code, _FRESH_COPY) for found in report.findings]
    is_frozen = getattr(source, "is_frozen", False)  # which only a link can say
    return [_FROZEN if is_frozen and step == _NEXT["in_progress"] else step for step in steps]


def limits(report: Report, case: HandExamination) -> list[str]:
    if report.verdict in LIMITS_OF_A_FAULT:
        return [LIMITS_OF_A_FAULT[report.verdict]]
    if case.receipts:
        yours = "That the seat is yours, if the receipts came from anyone else: an operator can invent those too."
    else:
        yours = "That you played in this game, or were shown these cards. For that, add your own --receipts."
    unpinned = [NOTHING_WITHOUT_KEY] if _is_unpinned(report) else []
    return [*unpinned, yours, *_LIMITS, *ledger.limits(report)]


def _is_unpinned(report: Report | DealReport) -> bool:
    return any(finding.code == "unpinned_key" for finding in report.findings)
