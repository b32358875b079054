"""The report that a verifier gives (protocol section 8, "The command")."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from fairdeal.core import Fault, Json
from fairdeal.hand import RoundResult, Rules
from fairdeal.messages import ENGLISH

Verdict = Literal["verified", "unconfirmed", "violation", "tampered", "unreadable"]
LedgerStatus = Literal["witnessed", "listed", "unproved"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """A fault, or a reason why a game is unconfirmed. `message` words `reason` and `facts` in English."""

    code: str
    event: int | None
    message: str
    reason: str
    facts: dict[str, Any]


@dataclass(frozen=True, slots=True, kw_only=True)
class Note:
    """Something worth knowing that never changes the verdict."""

    code: str
    message: str
    facts: dict[str, Any]


@dataclass(frozen=True, slots=True, kw_only=True)
class Seat:
    """Who sat in a seat. `policy` is None for a player. `name` is a stranger's text: escape it to show it."""

    seat: int
    name: str
    policy: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """The result of `verify`. It is false unless the verdict is `verified`."""

    verdict: Verdict
    game: str | None = None
    operator: str | None = None
    findings: tuple[Finding, ...] = ()
    notes: tuple[Note, ...] = ()
    rules: Rules | None = None
    seats: tuple[Seat, ...] = ()
    rounds: tuple[RoundResult, ...] = field(default=(), repr=False)
    totals: tuple[int, ...] = (0, 0, 0, 0)
    winners: tuple[int, ...] = ()
    ledger: LedgerStatus | None = None
    """What the file proves of the game's place in the operator's public ledger. None after a fault."""

    def __bool__(self) -> bool:
        return self.verdict == "verified"

    def to_dict(self) -> Json:
        """The report as `fairdeal-verify --json` prints it."""
        members = {**asdict(self), "rules": self.rules and self.rules.to_dict()}
        plain: Json = json.loads(json.dumps(members))  # with lists for tuples
        return plain


def finding(fault: Fault, **context: Any) -> Finding:
    """A fault as a finding. `context` adds facts, such as the round."""
    facts = {**context, **fault.facts}
    message = ENGLISH.finding(fault.code, fault.reason, fault.event, facts)
    return Finding(code=fault.code, event=fault.event, message=message, reason=fault.reason, facts=facts)


def note(code: str, /, **facts: Any) -> Note:
    return Note(code=code, message=ENGLISH.note(code, facts), facts=facts)
