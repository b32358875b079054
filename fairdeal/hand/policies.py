"""The policies that this process knows: public functions from a seat's view to its move."""

import re
from collections.abc import Callable

from fairdeal.hand.blind1 import blind_1
from fairdeal.hand.moves import Move
from fairdeal.hand.view import View

Policy = Callable[[View], Move]

DEFAULT_POLICY = "blind-1"
POLICY_NAME = re.compile("[a-z0-9-]{1,32}")

_policies: dict[str, Policy] = {DEFAULT_POLICY: blind_1}


def register_policy(name: str, policy: Policy) -> None:
    """Make a policy known to the engine, the player and `verify` in this process.

    It must be a pure function that gives a legal move from any position, and never change under its name.
    """
    if not POLICY_NAME.fullmatch(name):
        raise ValueError("a policy's name is 1 to 32 of a-z, 0-9 and -")
    if name.startswith("blind-"):
        raise ValueError("names that start with blind- belong to fairdeal: start yours with a name of your own")
    if _policies.setdefault(name, policy) is not policy:
        raise ValueError(f"another policy is already registered as {name}")


def find_policy(name: str) -> Policy | None:
    return _policies.get(name)
