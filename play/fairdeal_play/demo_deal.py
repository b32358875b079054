"""The demo's deal proof: a game that is not Hand, the notes of one app, and a studio that stacks that app's hand."""

import secrets

from fairdeal import Dealer, OperatorKey
from fairdeal.core import Json, copied, file_bytes
from fairdeal.deal import SEEN_FORMAT, secret_commitment

RECORD, SEEN, STACKED = "deal/record.json", "deal/seen.json", "deal/seen-stacked.json"
SEATS, ROUNDS = 4, 3
_WORST_FIRST = "789JQKTA"


def deal_files(key: OperatorKey) -> dict[str, bytes]:
    """The record is the same whether or not the studio cheats. Only what the app was sent differs."""
    apps = [secrets.token_hex(16) for _ in range(SEATS)]
    commitments = [secret_commitment(secret) for secret in apps]
    dealer = Dealer.open(key, title="Baloot", deck="baloot-32", hand=5, rounds=ROUNDS, seats=commitments)
    seen: Json = {"format": SEEN_FORMAT, "game": dealer.game, "seat": 0, "secret": apps[0], "rounds": []}
    dealer.reveal(apps)
    for round in range(1, ROUNDS + 1):
        hands, stock = dealer.deal(round)
        seen["rounds"].append({"hand": hands[0], "stocks": [stock[:1]]})  # the card that is turned face up
    dealer.end()

    stacked = copied(seen)
    hand = stacked["rounds"][-1]["hand"]
    hand[hand.index(max(hand, key=_worth))] = min(stock[1:], key=_worth)
    return {RECORD: dealer.record(), SEEN: file_bytes(seen), STACKED: file_bytes(stacked)}


def _worth(card: str) -> int:
    return _WORST_FIRST.index(card[0])
