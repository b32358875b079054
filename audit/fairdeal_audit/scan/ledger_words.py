"""Words what a scan found by holding an export against a ledger, for all three of its reports."""

from collections.abc import Iterator

from fairdeal.core import Json
from fairdeal_audit.reports import clock, counted
from fairdeal_audit.tables import endings_words, tables_sentence

_OF_RECORDS = {
    "unlisted": (
        "The ledger has no entry for {games} that locked, though it has later ones.",
        "Update the mirror and scan again. If an entry is still lacking, ask the operator why: a restore can lose one.",
    ),
    "cut_short": (
        "For {games}, the ledger has an ending and the record stops before it. That is not proof, but it can hide how "
        "a game went.",
        "Ask for a newer export of the games that stop short.",
    ),
    "ending_unlisted": (
        "For {games}, the record has an ending and the ledger has none, though it has later entries.",
        "Update the mirror and scan again. If an ending is still lacking, ask the operator why.",
    ),
}
_ASK_FOR_MISSING = (
    "Check that the export was made after the mirror's update, with --kind all and no other filter, and that no file "
    "is bad. Then ask the operator for the missing games: its own signed ledger says that they locked."
)
_ASK_ABOUT_ERASED = "Ask the operator why those games were erased, above all if more were aborted than is usual."


def ledger_status(result: Json) -> int:
    """The exit status that the ledger alone gives."""
    ledger = result["ledger"]
    return 1 if ledger["missing"] or ledger["unlisted"] else 3 if ledger["erased"] else 0


def ledger_headline(result: Json) -> str:
    ledger, tables = result["ledger"], counted(result["ledger_details"]["tables"]["locked"], "game")
    if ledger["missing"]:
        return f"The export lacks {ledger['missing']:,} of the ledger's {tables}."
    if ledger["unlisted"]:
        return f"The ledger lacks {counted(len(ledger['unlisted']), 'game')} of the export's."
    if ledger["erased"]:
        return f"The operator says that it erased {ledger['erased']:,} of the ledger's {tables}. The rest have records."
    if not result["ledger_details"]["tables"]["locked"]:
        return "The ledger has no game to hold the export against."
    return f"No game is missing: the ledger has {tables}, and each has a record."


def ledger_gaps(result: Json) -> Iterator[Json]:
    """Each in the form of a warning, with what to do `next`."""
    ledger, details = result["ledger"], result["ledger_details"]
    if ledger["missing"]:
        message = (
            f"No record was found for {counted(ledger['missing'], 'game')}: {endings_words(details['missing'])}. "
            f"The first locked at {clock(details['first_missing'][0]['locked'])}."
        )
        yield {"code": "missing", "games": [], "message": message, "next": _ASK_FOR_MISSING}
    if ledger["erased"]:
        message = (
            f"erased.csv accounts for {counted(ledger['erased'], 'game')}: {endings_words(details['erased'])}. "
            "That is only the operator's word, and a way to hide games."
        )
        yield {"code": "erased", "games": [], "message": message, "next": _ASK_ABOUT_ERASED}
    for code, (words, step) in _OF_RECORDS.items():
        if games := (details | ledger)[code]:
            message = words.format(games=counted(len(games), "game"))
            yield {"code": code, "games": games, "message": message, "next": step}


def ledger_scope(result: Json) -> str:
    details = result["ledger_details"]
    bounds = (("at or after", details["since"]), ("before", details["until"]))
    window = " and ".join(f"{word} {clock(at)}" for word, at in bounds if at is not None)
    counted_only = f" Only locks {window} count." if window else ""
    return (
        f"The ledger is {details['origin']}, of size {details['size']:,}.{counted_only} "
        f"{tables_sentence(details['tables'])}"
    )
