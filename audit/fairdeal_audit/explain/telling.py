"""Verifies a record, and decides how much of it can be told. `explain` and `reply` both start here."""

from dataclasses import asdict
from typing import NamedTuple, Self

from fairdeal import Report
from fairdeal.core import Json
from fairdeal.inputs.files import Source
from fairdeal.inputs.records import check
from fairdeal.messages import Formatter
from fairdeal.verification import HandExamination
from fairdeal_audit.command import CommandError, deal_file
from fairdeal_audit.explain.findings import is_fork, shown_to
from fairdeal_audit.explain.story import Story
from fairdeal_audit.words import Phrases


class Telling(NamedTuple):
    report: Report
    told: Json
    """The report's members that the seat may see."""
    story: Story | None
    """None for a file that is unreadable, tampered or a fork."""

    @classmethod
    def of(cls, source: Source, keys: list[str], seat: int | None, error_language: str = "en") -> Self:
        _, report, case = check(source, keys, None, only="hand")
        assert isinstance(report, Report)
        if deal_file(report):
            what = Phrases(__file__, Formatter(error_language))(f"error.{report.findings[0].reason}")
            raise wrong_call(error_language, "deal", what=what, command="fairdeal-verify RECORD --key KEY --round N")
        told: Json = {
            "verdict": report.verdict,
            "game": report.game,
            "operator": report.operator,
            "key_named": bool(keys),
            "findings": [shown_to(seat, finding) for finding in report.findings],
            "seats": [asdict(occupant) for occupant in report.seats],
            "seat": seat,
        }
        if isinstance(case, HandExamination) and report.verdict != "tampered" and not is_fork(told["findings"]):
            return cls(report, told, Story(case, seat))
        return cls(report, told, None)


def wrong_call(language: str, error: str, /, **ready: object) -> CommandError:
    return CommandError(Phrases(__file__, Formatter(language))(f"error.{error}", **ready))
