"""Whether a view or a record is the operator's word. Anyone could have made one that fails here."""

from typing import Any, NamedTuple

from fairdeal.core import FORMAT, Fault, Json, Untrusted, chain_hashes, copied, is_signed, is_value, operator_bytes
from fairdeal.core.shapes import COUNT, SIGNATURE
from fairdeal.hand import GAME
from fairdeal.hand.events import RECEIPT, body, is_authentic
from fairdeal.verification.examination import MOST_EVENTS


class Answer(NamedTuple):
    """A view or a record whose signatures are the operator's. Its events may be of any shape, and of any game."""

    events: list[Json]
    hashes: list[str]
    start: int
    """The position of the first event."""
    seal: str
    receipts: list[Json]


class Trusted(NamedTuple):
    """What a player was told to trust."""

    game: str
    operator: str
    seat: int

    def authenticate(self, message: Any) -> Answer:
        """Raises `Untrusted` unless the operator has signed all of it."""
        events, seal, receipts = _parts(message)
        self.authenticate_receipts(receipts)
        if not events:
            return Answer([], [], 0, seal, receipts)
        first = events[0]
        start = first["n"] if COUNT.fits(first.get("n")) else 0
        try:
            hashes = chain_hashes(events, start, first.get("prev") if start else None)
        except Fault as fault:
            raise Untrusted.of(fault) from None
        if start == 0 and hashes[0] != self.game:
            raise Untrusted("wrong_game", "not_this_game")
        if start == 0 and first.get("operator") != self.operator:
            raise Untrusted("wrong_operator", "wrong_operator")
        if not is_signed(operator_bytes(self.operator) or b"", "seal", hashes[-1], seal):
            raise Untrusted("bad_seal", "bad_seal")
        return Answer(events, hashes, start, seal, receipts)

    def authenticate_receipts(self, receipts: list[Any]) -> None:
        """A receipt that went astray, from another game or seat, shows nothing against the operator."""
        for number, receipt in enumerate(receipts, 1):
            if not RECEIPT.fits(receipt):
                raise Untrusted("not_a_record", "not_a_view")
            if receipt["game"] != self.game:
                raise Untrusted("wrong_game", "wrong_game", number=number, game=receipt["game"])
            if not is_authentic(receipt, operator_bytes(self.operator) or b""):
                raise Untrusted("bad_receipt", "bad_receipt", number=number)
            if receipt["seat"] != self.seat:
                raise Untrusted("wrong_seat", "another_seats_view", found=receipt["seat"], expected=self.seat)


def is_logged(request: Json, event: Json) -> bool:
    """Whether an event that came after a request was signed is that request. Its signature may be another good one."""
    is_tied_to_head = event["type"] in ("draw", "play", "away")
    is_same = "sig" in event and body(event) == body(request["event"])
    return is_same and (event["prev"] == request["anchor"] or not is_tied_to_head)


def _parts(message: Any) -> tuple[list[Json], str, list[Any]]:
    match message:
        case {"format": str(name)} if name != FORMAT:
            raise Untrusted("unsupported_format", "other_format", format=name[:40])
        case {"events": [{"n": 0, "rules": {"game": str(kind)}}, *_]} if kind != GAME:
            raise Untrusted("unsupported_format", "not_hand_saudi", game=kind[:40])
        case {"events": list(events), "seal": seal} if SIGNATURE.fits(seal) and len(events) <= MOST_EVENTS:
            receipts = [message["receipt"]] if "receipt" in message else []
            is_readable = all(type(event) is dict for event in events) and is_value([events, receipts])
            if is_readable and (events or receipts):
                return copied(events), seal, copied(receipts)
    raise Untrusted("not_a_record", "not_a_view")
