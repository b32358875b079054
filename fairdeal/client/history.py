"""What one seat holds of a game, and when its operator is caught (protocol section 7, "When to accuse").

In here, `Untrusted` means that an answer proves nothing. Any other `Fault` is the operator's, who signed it.
"""

from copy import copy
from typing import Self

from fairdeal.client.answers import Answer, Trusted
from fairdeal.client.ledger_proofs import NO_PROOFS, proofs_in
from fairdeal.core import FORMAT, MOST_BYTES, Fault, Json, Untrusted, file_bytes, read_json
from fairdeal.core.json_parser import MOST_DEPTH
from fairdeal.hand import Game, Policies
from fairdeal.hand.events import check_event
from fairdeal.verification import HandExamination, Report, examine

MOST_STATE_BYTES = 2 * MOST_BYTES

_NEED_THE_VERIFIER = ("deal", "timeout", "score", "end", "abort")


class History:
    """The sealed events, the game that they make, and the seat's receipts. What is added makes a new one."""

    def __init__(self, trusted: Trusted, policies: Policies | None) -> None:
        self.trusted, self.policies = trusted, policies
        self.events: list[Json] = []
        self.hashes: list[str] = []
        self.seal = ""
        self.receipts: list[Json] = []
        """In order: the first for each hand, and the latest."""
        self.ledger = NO_PROOFS
        self.game = Game(policies=policies)
        self.caught: Fault | None = None
        self.proof: Json | None = None
        """Once the operator is caught, the evidence. All else stays as it last stood."""

    @property
    def last(self) -> int:
        return len(self.events) - 1

    @property
    def hand(self) -> list[str] | None:
        """The seat's cards now, if the operator has shown them."""
        return self.receipts[-1]["hand"] if self.receipts and self.receipts[-1]["n"] == self.last else None

    def evidence(self) -> Json:
        ledger = {"ledger": self.ledger.texts} if self.ledger.texts else {}
        return self.proof or _file(self.events, self.seal, self.receipts) | ledger

    def examine(self, file: Json) -> tuple[Report, HandExamination | None]:
        return examine(file_bytes(file), [self.trusted.operator], policies=self.policies)

    def with_answer(self, answer: Answer) -> Self:
        """This history with the answer in it or, if that convicts the operator, with the proof."""
        if self.proof:
            record = _file(answer.events, answer.seal, self.proof.get("receipts", []))
            return self._with_proof(self.caught, [self.proof, record])
        try:
            if self._is_fork(answer):
                raise Fault("receipt_conflict", "two_histories")
            case = self.examine(self._files_with(answer)[0])[1] if self._needs_verifier(answer) else None
            if case and (found := case.fault or case.visible_fault):
                raise found
            return self._extended(answer)
        except Untrusted:
            raise
        except Fault as fault:
            return self._with_proof(fault, self._files_with(answer))

    def with_ledger(self, ledger: object) -> Self:
        """This history with a record's proofs, if they are good and better than those that it has."""
        if not (found := proofs_in(ledger, self.events)).improve_on(self.ledger):
            return self
        history = copy(self)
        history.ledger = found
        return history

    def restored(self, evidence: Json, caught: Fault | None) -> Self:
        """The history whose evidence was saved. It passed these checks once, so a fault in it now is damage."""
        record = self.trusted.authenticate({name: evidence[name] for name in ("events", "seal")})
        receipts = evidence.get("receipts", [])
        if evidence["format"] != FORMAT or record.start or type(receipts) is not list:
            raise ValueError("its record is damaged")
        self.trusted.authenticate_receipts(receipts)
        if caught and caught.reason == "not_your_key" and self.examine(evidence)[0].verdict != "violation":
            return self._extended(record)  # release 1.0.0 took a lost race for the seat as proof
        if caught:
            return self._extended_while_sound(record)._with_proof(caught, [evidence])
        history = self._extended(record)
        history.receipts = receipts
        return history.with_ledger(evidence.get("ledger"))

    def _with_proof(self, caught: Fault | None, files: list[Json]) -> Self:
        """The proof is the first file that is a violation, or else the first that a verifier can read."""
        ranks, history = {"violation": 0, "unreadable": 2}, copy(self)
        history.caught, history.proof = caught, min(files, key=lambda file: ranks.get(self.examine(file)[0].verdict, 1))
        return history

    def _is_fork(self, answer: Answer) -> bool:
        """Whether the answer's events are another history of this game. If nothing tells, it is `Untrusted`."""
        if self._attaches(answer):
            return any(new != old for new, old in zip(answer.hashes, self.hashes[answer.start :], strict=False))
        if answer.start > len(self.events) and not self.game.log.is_closed:
            raise Untrusted("broken_chain", "events_missing")
        if not any(receipt["head"] in answer.hashes for receipt in answer.receipts):
            # A seal does not name its game, so these could be another table's honest events.
            raise Untrusted("broken_chain", "wrong_prev", event=answer.start)
        return True

    def _needs_verifier(self, answer: Answer) -> bool:
        """Whether the answer holds what `_extended` cannot check in full, such as a seed or a late receipt."""
        new = answer.events[len(self.events) - answer.start :]
        is_late = any(shown["n"] < self.last + len(new) and shown not in self.receipts for shown in answer.receipts)
        return is_late or any(event.get("type") in _NEED_THE_VERIFIER for event in new)

    def _files_with(self, answer: Answer) -> list[Json]:
        """The evidence files that this history and an answer can make, the one that goes on from here first."""
        receipts = self.receipts + answer.receipts
        ours = _file(self.events, self.seal, receipts)
        if not answer.events or not self._attaches(answer):
            return [ours]
        theirs = _file(self.events[: answer.start] + answer.events, answer.seal, receipts)
        goes_on = answer.start + len(answer.events) > len(self.events) and not self._is_fork(answer)
        return [theirs, ours] if goes_on else [ours, theirs]

    def _extended(self, answer: Answer) -> Self:
        """This history with an answer that is no fork. It may be a repeat, or older than what is held."""
        longer, known = copy(self), len(self.events) - answer.start
        if new := answer.events[known:]:
            longer.events, longer.hashes = self.events + new, self.hashes + answer.hashes[known:]
            longer.seal, longer.game = answer.seal, self.game.copy()
            longer._follow(new)
        for receipt in answer.receipts:
            longer._check(receipt)
        by_position = {receipt["n"]: receipt for receipt in answer.receipts + self.receipts}
        shown = [by_position[n] for n in sorted(by_position)]
        ends = (0, len(shown) - 1)
        longer.receipts = [kept for i, kept in enumerate(shown) if i in ends or kept["hand"] != shown[i - 1]["hand"]]
        return longer

    def _extended_while_sound(self, record: Answer) -> Self:
        """As far as a record goes before it breaks a rule."""
        try:
            return self._extended(record)
        except Fault as fault:
            sound = record._replace(events=record.events[: fault.event], hashes=record.hashes[: fault.event])
            return self._extended_while_sound(sound)

    def _attaches(self, answer: Answer) -> bool:
        if answer.start == 0:
            return True
        return answer.start <= len(self.events) and answer.events[0]["prev"] == self.hashes[answer.start - 1]

    def _follow(self, new: list[Json]) -> None:
        """Pass 3 and then, face up, pass 4, so that the first fault is the one that a verifier finds."""
        log, replay = self.game.log, self.game.replay
        try:
            for event in new:
                check_event(event)
                log.append(event, self.hashes[event["n"]])
            for event in new:
                replay.apply(event, log.entropy)
        except Fault as fault:
            raise fault.at(event["n"]) from None

    def _check(self, receipt: Json) -> None:
        """All that can be told of a receipt while the round's seed is secret."""
        n, seat, hand = receipt["n"], receipt["seat"], receipt["hand"]
        if n > self.last and not self.game.log.is_closed:
            raise Untrusted("broken_chain", "events_missing")
        if n > self.last or receipt["head"] != self.hashes[n]:
            raise Fault("receipt_conflict", "two_histories")
        joins = [event for event in self.events[: min(n, 4) + 1] if event["type"] == "join"]
        if not any((join["seat"], join["key"]) == (seat, receipt["key"]) for join in joins):
            raise Fault("receipt_conflict", "not_your_key", seat=seat)
        table = self.game.replay.table
        size = table.hand_sizes[seat] if table else 0
        if n == self.last and len(hand) != size:
            raise Fault("receipt_conflict", "hand_size", found=len(hand), expected=size)
        for kept in self.receipts:
            if kept["n"] == n and kept["hand"] != hand:
                raise Fault("receipt_conflict", "other_hand", found=hand, expected=kept["hand"])


def read_state(data: bytes, format: str) -> Json:
    """A saved state. It wraps evidence that may itself be as large and as deep as a record can be, so it gets more."""
    state = read_json(data, most_bytes=MOST_STATE_BYTES, most_depth=MOST_DEPTH + 2)
    if type(state) is not dict or state.get("format") != format:
        raise ValueError(f"this version reads {format}, and the file is something else or newer")
    return state


def _file(events: list[Json], seal: str, receipts: list[Json]) -> Json:
    record = {"format": FORMAT, "events": events, "seal": seal}
    return {**record, "receipts": receipts} if receipts else record
