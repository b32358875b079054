"""The operator's signed word of what it showed a seat (protocol section 6)."""

from collections.abc import Iterable

from fairdeal.protocol.encoding import Json
from fairdeal.protocol.keys import Signer, is_signed


def new_receipt(operator: Signer, *, game: str, seat: int, key: str, n: int, head: str, hand: Iterable[str]) -> Json:
    shown = {"game": game, "seat": seat, "key": key, "n": n, "head": head, "hand": sorted(hand)}
    return {**shown, "sig": operator.sign("receipt", shown)}


def is_authentic(receipt: Json, operator: bytes) -> bool:
    shown = {name: value for name, value in receipt.items() if name != "sig"}
    return is_signed(operator, "receipt", shown, receipt["sig"])
