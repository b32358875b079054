"""What a seat concludes from its server's answers about the ledger. web/src/client/ledger-notes.js does the same."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from fairdeal.core.shapes import COUNT, NULL, Shape, any_of, exactly, integer, string
from fairdeal.messages import ENGLISH

ALL_ENTRIES = 2
GRACE_MILLISECONDS = 60 * 60 * 1000
"""For a ledger that was started after the game, and has all the older games to enter."""

_NAME = string("[!-*,-~]", 1, 128)
_ID = string("[0-9a-f]", 16, 16)
ORIGIN = Shape(lambda value: type(value) is str and _is_origin(*value.rpartition("/ledger/")), {"type": "string"})
_NOTES = exactly(
    origin=any_of(NULL, ORIGIN),
    earlier=any_of(NULL, ORIGIN),
    asked=integer(-1, ALL_ENTRIES),
    missing=integer(0, ALL_ENTRIES),
    grace=COUNT,
)


def _is_origin(name: str, _: str, ledger_id: str) -> object:
    return _NAME.fits(name) and _ID.fits(ledger_id)


@dataclass(frozen=True, slots=True, kw_only=True)
class LedgerCheck:
    """What is known of a game in its operator's ledger. `warnings` are English sentences, and never a verdict."""

    state: Literal["none", "waiting", "listed", "left_out"]
    origin: str | None
    earlier_origin: str | None
    warnings: tuple[str, ...]


class Sight(NamedTuple):
    """One look at the server."""

    named: str | None
    """The origin that it names."""
    signed: str | None
    """The origin in its good proofs."""
    game: Literal["there", "gone", "erased", "other_key"]
    """`gone` if it lacks the game or the events that are due. `other_key` if only a newer key signed the proofs."""


class Notes(NamedTuple):
    """What a seat stores. Entries are counted: 0 before the lock, 1 from then on, and 2 once the game is closed."""

    origin: str | None = None
    earlier: str | None = None
    asked: int = -1
    """The entries that were due when the server last answered."""
    missing: int = 0
    """The entry that had not come after a fair wait."""
    grace: int = 0
    """The Unix milliseconds before which no entry counts as missing."""

    @classmethod
    def read(cls, stored: object, otherwise: Self) -> Self:
        """Damage to them must not cost the seat, and the server can be asked again."""
        return cls(**stored) if type(stored) is dict and _NOTES.fits(stored) else otherwise

    def are_settled(self, due: int, proved: int) -> bool:
        """Whether there is nothing more to ask. A game in a ledger is followed until its closing is proved."""
        return self.asked >= due and (proved == ALL_ENTRIES or not (self.origin or self.earlier))

    def check(self, due: int, proved: int) -> LedgerCheck:
        state: Literal["none", "waiting", "listed", "left_out"] = "none"
        if self.missing > proved:
            state = "left_out"
        elif due and proved >= due:
            state = "listed"
        elif due and self.origin:
            state = "waiting"
        reasons = ["ledger_left_out"] if state == "left_out" else []
        if self.earlier:
            reasons.append("ledger_changed" if self.origin else "ledger_denied")
        warnings = tuple(ENGLISH.reason(reason, self._asdict()) for reason in reasons)
        return LedgerCheck(state=state, origin=self.origin, earlier_origin=self.earlier, warnings=warnings)

    def after(
        self, sight: Sight, *, remembered: str | None, due: int, proved: int, is_late: bool, now: int
    ) -> tuple[Self, bool]:
        """The notes after a look, and whether to wait and look again. It `is_late` once the wait has been fair."""
        before, origin = self.origin or self.earlier or remembered, sight.signed or sight.named
        if not origin:
            if before and not is_late and (self.origin or not self.earlier):
                return self, True
            return self._replace(origin=None, earlier=before, asked=due), False
        if sight.game == "gone" and not before:  # perhaps it was lost in a restore, before this origin began
            return (self._replace(asked=due), False) if is_late else (self, True)
        others = (before, sight.named, self.origin and self.earlier)
        earlier = next((other for other in others if other and other != origin), None)
        had_none = self.asked >= 0 and not (self.origin or self.earlier)
        grace = now + GRACE_MILLISECONDS if had_none else self.grace
        is_owed = proved < due and (sight.game == "there" or (sight.game == "gone" and not earlier))
        missing = 0 if sight.game == "other_key" else self.missing
        if is_owed and is_late and now >= grace:
            missing = proved + 1
        notes = self._replace(origin=origin, earlier=earlier, asked=due, missing=missing, grace=grace)
        return notes, is_owed and not is_late and missing <= proved
