"""The computer player `blind-1`. docs/policy.md specifies its every move, and none of them may ever change."""

from fairdeal.hand.blind1.turn import blind_1

__all__ = ["blind_1"]
