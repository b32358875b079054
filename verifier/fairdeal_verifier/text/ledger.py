"""What a file shows of the game's place in the operator's public ledger, and what that leaves unproved."""

from typing import Any

from fairdeal import DealReport, Report
from fairdeal.ledger import entries_of
from fairdeal.messages import safe
from fairdeal.verification import Examination
from fairdeal_verifier.text.layout import Page

_ENTERED = {"locked": "began", "ended": "began and ended", "aborted": "began and was stopped"}
_NEVER_LOCKED = "This table had not filled, and only full tables go into the ledger."
_NO_PROOF = "This file holds no proof that the game is in a public ledger. Not every operator keeps one."
_BAD_PROOF = (
    "This file's proof that the game is in the ledger is incomplete or does not hold. That blames nobody, since "
    "anyone can change that part of a file. A copy saved a little later may have a good one."
)
_ONE_OF_SEVERAL = "That the operator keeps only this ledger, or enters every table in it."
_LIMITS = {
    "unproved": "That this game is on public record, so that the operator could not leave it out of an audit.",
    "listed": "That everyone is shown this same ledger. For that, name a --witness who has signed it.",
}


def show_ledger(page: Page, report: Report | DealReport, case: Examination[Any]) -> None:
    """Nothing after a fault, nor for a file with no ledger unless a witness was named."""
    has_member = "ledger" in case.record.document
    if not report.ledger or not (has_member or any(found.code == "unwitnessed" for found in report.findings)):
        return
    page.heading("The public ledger" if case.keys else "The public ledger, going by the file alone")
    entries = entries_of(case.record.events)
    if not case.listing:
        page.say(_NEVER_LOCKED if not entries else _BAD_PROOF if has_member else _NO_PROOF)
        return
    what = _ENTERED[entries.get("closed", entries["locked"]).kind]
    signer = "The operator" if case.keys else "The key's holder"
    page.say(f"{report.ledger.capitalize()}. {signer} has signed a list of its games, which says that this one {what}.")
    if case.listing.witnessed:
        names = ", ".join(dict.fromkeys(safe(key.partition("+")[0]) for key in case.listing.witnesses))
        page.say(f"A witness that you named has signed the same list, and signs no copy that drops a game: {names}")
    page.whole(f"Ledger: {safe(case.listing.checkpoint.origin)}")


def limits(report: Report | DealReport) -> list[str]:
    """For a report with no fault."""
    own = [_LIMITS[report.ledger]] if report.ledger in _LIMITS else []
    return own if report.ledger == "unproved" else [*own, _ONE_OF_SEVERAL]
