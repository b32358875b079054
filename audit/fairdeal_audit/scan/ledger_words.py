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
        "For {games}, the record stops before a lock or an ending that the ledger has. That is not proof, but it can "
        "hide how a game went.",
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
_ASK_ABOUT_LOST = "Ask the operator why its ledger was replaced. Once that is settled, --since leaves those games out."
_KEEP_THE_PROOF = "Keep the mirror and the export: they prove that the operator broke its ledger's rules."


def ledger_status(result: Json) -> int:
    """The exit status that the ledger alone gives."""
    ledger, details = result["ledger"], result["ledger_details"]
    if ledger["missing"] or ledger["unlisted"] or details["findings"]:
        return 1
    return 3 if ledger["erased"] or any(details["lost"].values()) else 0


def ledger_headline(result: Json) -> str:
    ledger, details = result["ledger"], result["ledger_details"]
    tables = counted(details["tables"]["locked"], "game")
    if ledger["missing"]:
        return f"The export lacks {ledger['missing']:,} of the ledger's {tables}."
    if ledger["unlisted"]:
        return f"The ledger lacks {counted(len(ledger['unlisted']), 'game')} of the export's."
    if details["findings"]:
        return "The ledger itself is proved false, so it cannot show that the export is whole."
    if lost := sum(details["lost"].values()):
        return f"The export lacks {counted(lost, 'game')} that only an earlier ledger has."
    if ledger["erased"]:
        return f"The operator says that it erased {ledger['erased']:,} of the ledger's {tables}. The rest have records."
    if not details["tables"]["locked"]:
        return "The ledger has no game to hold the export against."
    if details["cut_short"]:
        return f"Each of the ledger's {tables} has a record, but {len(details['cut_short']):,} of those stop short."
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
    for finding in details["findings"]:
        yield {"code": finding["code"], "games": [], "message": finding["message"], "next": _KEEP_THE_PROOF}
    if lost := sum(details["lost"].values()):
        message = (
            f"A replaced ledger had {counted(lost, 'game')} that the present one and the export both lack: "
            f"{endings_words(details['lost'])}. A restore can lose games, and can be a way to hide them."
        )
        yield {"code": "lost", "games": [], "message": message, "next": _ASK_ABOUT_LOST}
    if origins := details["other_origins"]:
        message = f"Some records are proved in a ledger that the mirror never had, such as {origins[0]}."
        step = "Ask the operator why it has had more than one ledger: a restore or a freeze starts a new one."
        yield {"code": "other_origins", "games": [], "message": message, "next": step}
    for code, (words, step) in _OF_RECORDS.items():
        if games := (details | ledger)[code]:
            message = words.format(games=counted(len(games), "game"))
            yield {"code": code, "games": games, "message": message, "next": step}


def ledger_scope(result: Json) -> str:
    details = result["ledger_details"]
    bounds = (("at or after", details["since"]), ("before", details["until"]))
    window = " and ".join(f"{word} {clock(at)}" for word, at in bounds if at is not None)
    counted_only = f" Only locks {window} count." if window else ""
    too_new = f" The mirror ends too early to vouch for {counted(details['too_new'], 'record')}, or for any game since."
    return (
        f"The ledger is {details['origin']}, with {details['size']:,} entries.{counted_only} "
        f"{tables_sentence(details['tables'])}{too_new if details['too_new'] else ''}"
    )
