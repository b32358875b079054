"""A deal's part of each pass, and its report (docs/deal.md section 4)."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from fairdeal.core import FORMAT, Fault, Json
from fairdeal.deal import GAME, SEEN, SEEN_FORMAT, DealLog, DealtRound, check_event, deck_name, secret_commitment
from fairdeal.verification.examination import Examination, Pass, Record, not_a_record, read_object
from fairdeal.verification.report import Finding, LedgerStatus, Note, Verdict, finding, note

DealVerdict = Literal["deal_verified", "unconfirmed", "mismatch", "violation", "tampered", "unreadable"]


@dataclass(frozen=True, slots=True, kw_only=True)
class DealReport:
    """The result of `verify_deal`. It is false unless the verdict is `deal_verified`, which covers no move or score.

    Show the `title`, `deck`, `hand` and `seats` with it, since nothing proves that they are right for the game. They
    are empty unless event 0 is sound. `title` is a stranger's text: escape it to show it.
    """

    verdict: DealVerdict
    game: str | None = None
    operator: str | None = None
    findings: tuple[Finding, ...] = ()
    notes: tuple[Note, ...] = ()
    title: str | None = None
    deck: tuple[str, ...] = field(default=(), repr=False)
    deck_name: str | None = None
    hand: int | None = None
    seats: tuple[str | None, ...] = ()
    """Each seat's commitment, or None if it gave no secret."""
    rounds: tuple[DealtRound, ...] = field(default=(), repr=False)
    ledger: LedgerStatus | None = None
    """As in `Report`."""

    def __bool__(self) -> bool:
        return self.verdict == "deal_verified"

    def to_dict(self) -> Json:
        """The report as `fairdeal-verify --json` prints it."""
        members = {"verdict": self.verdict, "kind": GAME, **asdict(self), "totals": [], "winners": []}
        plain: Json = json.loads(json.dumps(members))  # with lists for tuples
        return plain


def read_seen(data: bytes) -> Json:
    """Pass 1, for an app's notes: alone, or in a record."""
    try:
        document = read_object(data)
    except Fault as fault:
        raise Fault(fault.code, fault.reason, **fault.facts, file="seen") from None
    if document.get("format") == FORMAT and "seen" not in document:
        raise not_a_record("record_without_seen", file="seen")
    return _checked_seen(document["seen"] if document.get("format") == FORMAT else document)


def _checked_seen(seen: Any) -> Json:
    if not SEEN.fits(seen):
        is_named = type(seen) is dict and seen.get("format") == SEEN_FORMAT
        raise not_a_record("misshapen_seen" if is_named else "not_seen", file="seen")
    return dict(seen)


class DealExamination(Examination[DealReport]):
    """A deal. A second file's notes take the place of the record's own, which are not looked at."""

    def __init__(self, record: Record, keys: Collection[str], seen_file: bytes | None) -> None:
        super().__init__(record, keys)
        self.seen: Json | None = None
        if seen_file is not None:
            self.seen = read_seen(seen_file)
        elif "seen" in record.document:
            self.seen = _checked_seen(record.document["seen"])
        self.log = DealLog()
        self.rounds: list[DealtRound] = []

    def authenticate_evidence(self) -> None:
        """Pass 2: are the notes for this game? Nobody signs them."""
        if self.seen and self.seen["game"] != self.game:
            raise Fault("wrong_game", "seen_other_game", game=self.seen["game"])

    def take_event(self, event: Json, digest: str) -> None:
        """Pass 3: shapes, order, commitments and the cards of reshuffles."""
        check_event(event)
        self.log.append(event, digest)

    def check_replay(self) -> None:
        """Pass 4: there are no moves, so it only shuffles."""
        self.rounds = self.log.revealed_rounds()

    def compare_evidence(self) -> None:
        """Pass 5: are these the secret that the app gave, and the cards that it was sent?"""
        if not self.seen:
            return
        seat, secret, seats = self.seen["seat"], self.seen["secret"], self.log.opening["seats"]
        if seat >= len(seats):
            raise Fault("other_secret", "no_such_seat", seat=seat, seats=len(seats))
        if secret is not None and secret_commitment(secret) != seats[seat]:
            raise Fault("other_secret", "secret_left_out", seat=seat)
        for round, noted in self._noted_rounds():
            if round <= len(self.rounds):
                _compare_round(noted, self.rounds[round - 1], seat)
            elif self.log.is_closed:
                raise Fault("other_cards", "never_dealt", round=round, seat=seat)

    def doubts(self) -> Iterator[Fault]:
        if self.log.phase == "after_abort":
            yield Fault("aborted", "deal_aborted", shown=len(self.rounds))
        elif self.log.phase != "after_end":
            yield Fault("in_progress", "deal_in_progress", shown=len(self.rounds))
        if not any(self.log.opening["seats"]):
            yield Fault("no_player_secret", "no_player_secret")

    def report(self, verdict: Verdict, findings: list[Finding]) -> DealReport:
        """A deal is never `verified`. And notes are unsigned, so a fault that only they show proves no violation."""
        said: DealVerdict = "deal_verified" if verdict == "verified" else verdict
        if self.fault and Pass.REPLAY in self.passed:
            said, findings = "mismatch", findings[:1]
        opening, rules = self.log.opening, self.log.opening.get("rules", {})
        return DealReport(
            verdict=said,
            game=self.game,
            operator=self.record.operator,
            findings=tuple(findings),
            notes=tuple(self._notes()) if Pass.RECEIPTS in self.passed else (),
            title=rules.get("title"),
            deck=tuple(rules.get("deck", ())),
            deck_name=deck_name(rules.get("deck", ())),
            hand=rules.get("hand"),
            seats=tuple(opening.get("seats", ())),
            rounds=tuple(self.rounds),
            ledger=self.ledger,
        )

    # What follows words the report. None of it can raise a fault, or change the verdict.

    def round_in_play(self) -> int | None:
        return self.log.dealt if self.log.phase == "in_a_round" else None

    def placed(self, fault: Fault) -> Finding:
        round = self.round_in_play()
        return finding(fault, round=round) if round and fault.event is not None else finding(fault)

    def _noted_rounds(self) -> list[tuple[int, Json]]:
        return [(round, noted) for round, noted in enumerate(self.seen["rounds"] if self.seen else (), 1) if noted]

    def _notes(self) -> Iterator[Note]:
        if not self.seen:
            return
        noted = dict(self._noted_rounds())
        compared = [(dealt, noted[dealt.round]) for dealt in self.rounds if dealt.round in noted]
        drawn = sum(card is not None for _, kept in compared for draws in kept["stocks"] for card in draws)
        if compared:
            yield note("seen_checked", seat=self.seen["seat"], hands=len(compared), drawn=drawn)
        if self.seen["secret"] is None:
            yield note("seen_without_secret")
        if missed := [dealt.round for dealt in self.rounds if dealt.round not in noted]:
            yield note("rounds_not_seen", rounds=missed)
        for dealt, kept in compared:
            counted = {k for k, draws in enumerate(kept["stocks"]) if draws}
            if uncounted := [k for k, stock in enumerate(dealt.stocks) if stock and k not in counted]:
                yield note("stocks_not_seen", round=dealt.round, stocks=uncounted)
        if newer := [round for round in noted if round > len(self.rounds)]:
            yield note("seen_newer", rounds=newer)


def _compare_round(noted: Json, dealt: DealtRound, seat: int) -> None:
    where = {"round": dealt.round, "seat": seat}
    found, expected = sorted(noted["hand"]), sorted(dealt.hands[seat])
    if found != expected:
        raise Fault("other_cards", "other_hand_seen", found=found, expected=expected, **where)
    if len(noted["stocks"]) > len(dealt.stocks):
        raise Fault("other_cards", "extra_stock", found=len(noted["stocks"]), expected=len(dealt.stocks), **where)
    for k, draws in enumerate(noted["stocks"]):
        _compare_draws(draws, dealt.stocks[k], stock=k, **where)


def _compare_draws(draws: Sequence[str | None], cards: Sequence[str], **where: int) -> None:
    if len(draws) > len(cards):
        raise Fault("other_cards", "too_many_draws", found=len(draws), expected=len(cards), **where)
    for draw, (found, expected) in enumerate(zip(draws, cards, strict=False), 1):
        if found is not None and found != expected:
            raise Fault("other_cards", "other_card_drawn", draw=draw, found=found, expected=expected, **where)
