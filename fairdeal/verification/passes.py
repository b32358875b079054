"""The five passes, in the order of protocol section 8. The first fault stops them."""

from collections import defaultdict
from collections.abc import Collection

from fairdeal.faults import Fault
from fairdeal.game.replay import Replay
from fairdeal.protocol.chain import chain_hashes, event_hash
from fairdeal.protocol.encoding import Json
from fairdeal.protocol.keys import is_signed
from fairdeal.protocol.log import Log
from fairdeal.protocol.receipts import is_authentic
from fairdeal.shapes import check_event
from fairdeal.verification.reading import Record
from fairdeal.verification.report import Verdict


class Examination:
    """Passes 2 to 5 over a record that pass 1 has read, and how far they got."""

    def __init__(self, record: Record, keys: Collection[str]) -> None:
        self.record = record
        self.keys = keys
        self.game = event_hash(record.events[0])
        self.hashes: list[str] = []
        self.log = Log()
        self.replay = Replay(())
        self.passed = 1
        """The last pass that found nothing wrong."""
        self.position: int | None = None
        """The event that is being checked, and so the one at fault."""
        self.fault: Fault | None = None
        self._hands: dict[tuple[int, int], list[str]] = {}
        try:
            for run in (self._authenticate, self._check_protocol, self._replay, self._check_receipts):
                run()
                self.passed += 1
        except Fault as fault:
            self.fault = fault

    @property
    def fault_verdict(self) -> Verdict:
        """A fault in what the operator has signed is the operator's. Any other blames nobody."""
        return "violation" if self.passed >= 2 else "tampered"

    def _authenticate(self) -> None:
        """Pass 2: is this what the operator signed, and the game that was asked about?"""
        record = self.record
        try:
            self.hashes = chain_hashes(record.events)
        except Fault as fault:
            self.position = fault.facts["event"]
            raise
        if not is_signed(record.key, "seal", self.hashes[-1], record.seal):
            raise Fault("bad_seal", "bad_seal")
        if self.keys and record.operator not in self.keys:
            raise Fault("wrong_operator", "wrong_operator")
        for number, receipt in enumerate(record.receipts, 1):
            if receipt["game"] != self.game:
                raise Fault("wrong_game", "wrong_game", number=number, game=receipt["game"])
        for number, receipt in enumerate(record.receipts, 1):
            if not is_authentic(receipt, record.key):
                raise Fault("bad_receipt", "bad_receipt", number=number)

    def _check_protocol(self) -> None:
        """Pass 3: shapes, order, players' signatures and commitments. It needs no cards."""
        for n, event in enumerate(self.record.events):
            self.position = n
            check_event(event)
            self.log.append(event, self.hashes[n])

    def _replay(self) -> None:
        """Pass 4: deal each round whose seed is revealed, and play it out, noting the hands that receipts name."""
        self.replay = replay = Replay(self.log.seeds)
        shown_to = defaultdict(set)
        for receipt in self.record.receipts:
            shown_to[receipt["n"]].add(receipt["seat"])
        for n, event in enumerate(self.record.events):
            self.position = n
            if event["type"] == "deal" and event["round"] > len(replay.seeds):
                return
            replay.apply(event, self.log.entropy)
            for seat in shown_to.get(n, ()):
                self._hands[n, seat] = sorted(replay.hand(seat))

    def _check_receipts(self) -> None:
        """Pass 5: is this the game that the player was shown?"""
        joins = {event["seat"]: event for event in self.record.events[:5] if event["type"] == "join"}
        for receipt in self.record.receipts:
            self.position = receipt["n"]
            if receipt["n"] < len(self.hashes):
                self._check_receipt(receipt, joins.get(receipt["seat"]))
            elif self.log.is_closed:
                raise Fault("receipt_conflict", "record_too_short", seat=receipt["seat"], last=len(self.hashes) - 1)

    def _check_receipt(self, receipt: Json, join: Json | None) -> None:
        n, seat = receipt["n"], receipt["seat"]
        if receipt["head"] != self.hashes[n]:
            raise Fault("receipt_conflict", "other_history", seat=seat)
        if not join or join["n"] > n or join["key"] != receipt["key"]:
            raise Fault("receipt_conflict", "other_key", seat=seat)
        hand = self._hands.get((n, seat))
        if hand is None or receipt["hand"] == hand:
            return
        if not hand:  # the receipt's cards may be those of a round still in play, so they are not repeated
            raise Fault("receipt_conflict", "hand_outside_round", seat=seat)
        raise Fault("receipt_conflict", "other_hand", seat=seat, found=receipt["hand"], expected=hand)
