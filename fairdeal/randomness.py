"""New secrets from the system's random source. Nothing else on the operator's side draws on it."""

import secrets

from fairdeal.hand.rules import Rules
from fairdeal.protocol.commitments import ROUND_SEED_BYTES
from fairdeal.protocol.keys import OperatorKey


def new_operator_key(name: str) -> OperatorKey:
    """A new signing key. `name` becomes part of the public key."""
    return OperatorKey(name, secrets.token_bytes(32))


def new_seeds(rules: Rules) -> list[str]:
    """One game's secret seeds, one for each round. Never use them for a second game."""
    return [secrets.token_hex(ROUND_SEED_BYTES) for _ in range(rules.rounds)]
