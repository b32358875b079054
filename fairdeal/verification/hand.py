"""Hand's part of each pass, and of the report (protocol section 8)."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import chain
from typing import Any

from fairdeal.core import FORMAT, Fault, Json
from fairdeal.hand import DECK, Log, Policies, Replay, Rules
from fairdeal.hand.events import RECEIPT, RECEIPTS_FORMAT, SEAT, check_event, is_authentic
from fairdeal.verification.examination import Examination, Pass, Record, not_a_record, read_object
from fairdeal.verification.report import Finding, Note, Report, Seat, Verdict, finding, note

MOST_RECEIPTS = 10_000
_DECK = Counter(DECK)


def read_receipts(data: bytes) -> list[Json]:
    """Pass 1, for a player's own file: their evidence, or receipts alone."""
    try:
        document = read_object(data)
        if document.get("format") not in (FORMAT, RECEIPTS_FORMAT):
            raise not_a_record("not_receipts")
        return _checked_receipts(document.get("receipts"))
    except Fault as fault:
        raise Fault(fault.code, fault.reason, **fault.facts, file="receipts") from None


def _checked_receipts(receipts: Any) -> list[Json]:
    if type(receipts) is not list or not receipts:
        raise not_a_record("no_receipts")
    if len(receipts) > MOST_RECEIPTS:
        raise Fault("too_large", "too_many_receipts")
    for number, receipt in enumerate(receipts, 1):
        if not RECEIPT.fits(receipt):
            raise not_a_record("not_a_receipt", number=number)
    return receipts


class HandExamination(Examination[Report]):
    """A game of Hand Saudi. A second file's receipts take the place of the record's own, which are not looked at."""

    def __init__(self, record: Record, keys: Collection[str], receipts_file: bytes | None, policies: Policies) -> None:
        super().__init__(record, keys)
        self.receipts: list[Json] = []
        if receipts_file is not None:
            self.receipts = read_receipts(receipts_file)
        elif "receipts" in record.document:
            self.receipts = _checked_receipts(record.document["receipts"])
        self.policies = policies
        self.log = Log()
        self.replay = Replay((), policies)
        self.replayed = 0
        """How many events pass 4 has played out."""
        self.visible_fault: Fault | None = None
        """A rule that is broken for all to see in a round whose seed is still secret. It changes no verdict."""
        self._hands: dict[tuple[int, int], list[str]] = {}
        """The true hand, for each event and seat that a receipt names."""

    def authenticate_evidence(self) -> None:
        """Pass 2: are the receipts for this game, and the operator's?"""
        for number, receipt in enumerate(self.receipts, 1):
            if receipt["game"] != self.game:
                raise Fault("wrong_game", "wrong_game", number=number, game=receipt["game"])
        for number, receipt in enumerate(self.receipts, 1):
            if not is_authentic(receipt, self.record.key):
                raise Fault("bad_receipt", "bad_receipt", number=number)

    def take_event(self, event: Json, digest: str) -> None:
        """Pass 3: shapes, order, players' signatures and commitments."""
        check_event(event)
        self.log.append(event, digest)

    def check_replay(self) -> None:
        """Pass 4: deal each round whose seed is revealed, and play it out."""
        self.replay = Replay(self.log.seeds, self.policies)
        shown_to = defaultdict(set)
        for receipt in self.receipts:
            shown_to[receipt["n"]].add(receipt["seat"])
        for n, event in enumerate(self.record.events):
            if event["type"] == "deal" and event["round"] > len(self.log.seeds):
                self.visible_fault = self._follow_face_up(n)
                return
            try:
                self.replay.apply(event, self.log.entropy)
            except Fault as fault:
                raise fault.at(n) from None
            self.replayed += 1
            for seat in shown_to.get(n, ()):
                self._hands[n, seat] = sorted(self.replay.hand(seat))

    def compare_evidence(self) -> None:
        """Pass 5: is this the game that the player was shown?"""
        joins = {event["seat"]: event for event in self.record.events if event["type"] == "join"}
        for receipt in self.receipts:
            n, seat = receipt["n"], receipt["seat"]
            if n >= len(self.hashes):
                if self.log.is_closed:
                    raise _conflict(receipt, "record_too_short", last=len(self.hashes) - 1)
                continue
            if receipt["head"] != self.hashes[n]:
                raise _conflict(receipt, "other_history")
            if seat not in joins or joins[seat]["n"] > n or joins[seat]["key"] != receipt["key"]:
                raise _conflict(receipt, "other_key")
            if n >= self.replayed:
                continue  # this round's cards are still secret
            hand = self._hands[n, seat]
            if receipt["hand"] and not hand:  # its cards may be those of a round in play, so they are not repeated
                raise _conflict(receipt, "hand_outside_round")
            if receipt["hand"] != hand:
                raise _conflict(receipt, "other_hand", found=receipt["hand"], expected=hand)

    def doubts(self) -> Iterator[Fault]:
        events, scored = self.record.events, len(self.replay.results)
        if self.log.phase == "aborted":
            yield Fault("aborted", "aborted", scored=scored)
        elif self.visible_fault:
            yield Fault("in_progress", "fault_in_open_round", scored=scored, round=scored + 1)
        elif self.log.phase != "ended":
            yield Fault("in_progress", "in_progress", scored=scored)
        used = {occupant.policy for occupant in self.log.seats.values() if occupant.policy}
        if any(event["type"] == "away" for event in events):
            used.add(events[0]["stand_in"])
        if unknown := sorted(used - self.policies.keys()):
            yield Fault("unknown_policy", "unknown_policy", policies=unknown)

    # What follows fills in the report. None of it can raise a fault, or change the verdict.

    def round_in_play(self) -> int | None:
        return len(self.log.seeds) + 1 if self.log.phase == "playing" else None

    def placed(self, fault: Fault) -> Finding:
        events, where = self.record.events, {}
        if fault.event is not None and fault.event < len(events):
            so_far = [event.get("type") for event in events[: fault.event + 1]]
            dealt, scored = so_far.count("deal"), so_far[:-1].count("score")
            if dealt > scored:
                where["round"] = scored + 1
            if SEAT.fits(events[fault.event].get("seat")):
                where["seat"] = events[fault.event]["seat"]
        return finding(fault, **where)

    def report(self, verdict: Verdict, findings: list[Finding]) -> Report:
        seats = sorted(self.log.seats.items())
        return Report(
            verdict=verdict,
            game=self.game,
            operator=self.record.operator,
            findings=tuple(findings),
            notes=tuple(self._notes()),
            rules=Rules.from_dict(self.record.events[0]["rules"]) if self.log.length else None,
            seats=tuple(Seat(seat=seat, name=occupant.name, policy=occupant.policy) for seat, occupant in seats),
            rounds=self.replay.results,
            totals=self.replay.totals,
            winners=self.replay.winners,
            ledger=self.ledger,
        )

    def _follow_face_up(self, deal: int) -> Fault | None:
        """The first fault that needs no hidden card to see, from the deal of the round in play."""
        replay, sizes_shown = self.replay.copy(), defaultdict(list)
        for receipt in self.receipts:
            sizes_shown[receipt["n"]].append((receipt["seat"], len(receipt["hand"])))
        for n, event in enumerate(self.record.events[deal:], deal):
            try:
                replay.apply(event, self.log.entropy)
            except Fault as fault:
                return fault.at(n)
            assert replay.table
            face_up = Counter(chain(replay.table.discards, *(meld.cards for meld in replay.table.melds)))
            if extra := face_up - _DECK:
                return Fault("illegal_move", "too_many_copies", card=min(extra)).at(n)
            for seat, size in sizes_shown.get(n, ()):
                held = replay.table.hand_sizes[seat]
                if size != held:
                    return Fault("receipt_conflict", "hand_size", seat=seat, found=size, expected=held).at(n)
        return None

    def _notes(self) -> Iterator[Note]:
        events = self.record.events
        if Pass.PROTOCOL in self.passed:
            timeouts = Counter(event["seat"] for event in events if event["type"] == "timeout")
            unsigned = Counter(event["seat"] for event in events if event["type"] == "play" and "sig" not in event)
            for seat in sorted(timeouts):
                yield note("timeouts", seat=seat, count=timeouts[seat])
            for seat in sorted(unsigned.keys() & self.log.players.keys()):
                yield note("stand_in_moves", seat=seat, count=unsigned[seat])
        if Pass.RECEIPTS in self.passed:
            checked = [receipt["seat"] for receipt in self.receipts if receipt["n"] < len(events)]
            if checked:
                yield note("receipts_checked", count=len(checked), seats=sorted(set(checked)))
            if len(checked) < len(self.receipts):
                yield note("receipts_newer", count=len(self.receipts) - len(checked))
            if self.visible_fault:
                seen = self.placed(self.visible_fault)
                yield note("rule_broken", code=seen.code, reason=seen.reason, event=seen.event, facts=seen.facts)


def _conflict(receipt: Json, reason: str, **facts: Any) -> Fault:
    return Fault("receipt_conflict", reason, seat=receipt["seat"], **facts).at(receipt["n"])
