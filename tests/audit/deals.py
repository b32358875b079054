"""Deal proofs from a real `Dealer`, whose seeds, secrets and clock follow from a number."""

from hashlib import sha256
from random import Random
from unittest.mock import patch

from fairdeal import Dealer, OperatorKey

KEY = OperatorKey("tables.example", bytes(range(32)))


def made_up(label, count, size):
    random = Random(label)
    return [random.randbytes(size).hex() for _ in range(count)]


class SeededDeal:
    """It is open when made. `hands` are those that the studio was given, by round and seat."""

    def __init__(self, number, *, seats=4, rounds=3, seeds=None, secrets=None, key=KEY, **rules):
        self.seeds = seeds or made_up(f"seeds {number}", rounds, 96)
        self.secrets = secrets or made_up(f"secrets {number}", seats, 16)
        self.hands = []
        commitments = [secret and sha256(secret.encode()).hexdigest() for secret in self.secrets]
        rules = {"title": "Hand", "deck": "hand-108", "hand": 14} | rules
        with (
            patch("fairdeal.dealer.random_seeds", return_value=self.seeds),
            patch("fairdeal.dealer._now", return_value=number),
        ):
            self.dealer = Dealer.open(key, rounds=len(self.seeds), seats=commitments, **rules)
        self.game = self.dealer.game

    def dealt(self, rounds):
        """Up to this round, which stays open."""
        self.dealer.reveal(self.secrets)
        self.hands = [self.dealer.deal(round).hands for round in range(1, rounds + 1)]
        return self

    def ended(self, rounds=None):
        self.dealt(rounds or len(self.seeds)).dealer.end()
        return self

    def aborted(self):
        self.dealer.abort("closing")
        return self

    def file(self):
        return self.dealer.record()
