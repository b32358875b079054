"""Which game a verdict is on, and under which key."""

from datetime import UTC, datetime
from typing import Any

from fairdeal import DealReport, Report
from fairdeal.client.saved_seats import LOCAL_OPERATOR
from fairdeal.inputs.addresses import is_link
from fairdeal.inputs.files import STANDARD_INPUT
from fairdeal.inputs.records import Outcome
from fairdeal.messages import quoted, safe
from fairdeal.verification import Examination
from fairdeal_verifier.text.layout import Page


def show_identity(page: Page, outcome: Outcome) -> None:
    """The lines under the headline. A tampered file's names and date are nobody's word, so they are left out."""
    report, case = outcome.report, outcome.case
    if case and report.verdict == "tampered":
        page.say(f"The file claims to be game {case.game[:8]}.")
        page.whole(f"The file claims the key: {safe(case.record.operator)}")
    elif case:
        _signed(page, report, case)
    label = "Address" if is_link(outcome.file) else "File"
    page.whole(f"{label}: {'standard input' if outcome.file == STANDARD_INPUT else safe(outcome.file)}")


def show_seats(page: Page, report: Report) -> None:
    for seat in report.seats:
        name = quoted(seat.name)
        if seat.policy:
            name = f"Computer {seat.seat} ({seat.policy})" + ("" if seat.name == "Computer" else f", named {name}")
        page.whole(f"Seat {seat.seat}: {name}")


def _signed(page: Page, report: Report | DealReport, case: Examination[Any]) -> None:
    operator = case.record.operator
    if operator.startswith(f"{LOCAL_OPERATOR}+"):
        page.say(
            "This is a local game: the player's own device was the operator, with a key of its own. "
            "So the file proves nothing to anyone else.",
            "bold yellow",
        )
    who = ", ".join(page.words.names.values()) if isinstance(report, Report) else report.title and quoted(report.title)
    page.say(f"Game {case.game[:8]}{_opened(case.record.events[0].get('at'))}{f': {who}' if who else ''}")
    page.whole(f"{'Operator' if case.keys else 'Signed with a key that you did not name'}: {safe(operator)}")


def _opened(at: Any) -> str:
    try:
        return f", opened {datetime.fromtimestamp(at / 1000, UTC):%Y-%m-%d %H:%M} UTC" if type(at) is int else ""
    except (OSError, OverflowError, ValueError):  # the operator's clock, which can say anything
        return ""
