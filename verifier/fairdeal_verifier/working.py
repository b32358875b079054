"""What `--round` and `--derive` add to a report. Both work from revealed seeds alone, and never from receipts."""

from fairdeal.protocol.encoding import Json
from fairdeal_verifier.derivation import derivation
from fairdeal_verifier.outcome import Outcome
from fairdeal_verifier.rounds import round_detail


def working(outcome: Outcome, round: int | None, derive: int | None) -> Json:
    """A member for each flag that was given: the round's figures, or `unavailable` and the reason."""
    asked = {}
    for member, number, work_out in (("round", round, round_detail), ("derivation", derive, derivation)):
        if number is None:
            continue
        if why := _why_unavailable(outcome, number):
            asked[member] = {"round": number, "unavailable": f"Round {number} cannot be shown: {why}."}
        else:
            assert outcome.case
            asked[member] = work_out(outcome.case, number)
    return asked


def _why_unavailable(outcome: Outcome, round: int) -> str | None:
    case = outcome.case
    if case is None or case.passed < 3:
        return "checking stopped before any cards were worked out"
    if round > len(case.log.commitments):
        return f"this game has only {len(case.log.commitments)} rounds"
    if round > sum(event["type"] == "deal" for event in case.record.events):
        return "the game was stopped before it was dealt" if case.log.is_closed else "it is not yet dealt in this copy"
    if round > len(case.log.seeds):
        return "it is still being played in this copy, and its cards stay secret until it is scored"
    return None
