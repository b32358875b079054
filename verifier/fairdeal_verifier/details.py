"""What `--round` and `--derive` add to a report, for either kind of record."""

from typing import Any

from fairdeal.core import Json
from fairdeal.verification import Examination, HandExamination
from fairdeal_verifier import round_details


def details(case: Any, round: int | None, derive: int | None) -> Json:
    """A member for each of the two that was given: its figures, or `unavailable` and the reason."""
    kind: Any = round_details
    if isinstance(case, Examination) and not isinstance(case, HandExamination):
        from fairdeal_verifier import deal_details

        kind = deal_details
    asked = {}
    for member, number, work_out in (("round", round, kind.round_detail), ("derivation", derive, kind.derivation)):
        if number is None:
            continue
        if why := kind.why_unavailable(case, number):
            if case and case.fault and case.fault.code == "fork":
                why = 'this file holds two histories, so save each of its "records" as a file, and ask about that'
            asked[member] = {"round": number, "unavailable": f"Round {number} cannot be shown: {why}."}
        else:
            asked[member] = work_out(case, number)
    return asked
