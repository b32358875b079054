"""A broken rule, as data that any language can word."""

from typing import Any, Self

from fairdeal import wording


class Fault(Exception):
    """`code` is the protocol's name for what is wrong, `reason` the exact rule, and `facts` its figures."""

    def __init__(self, code: str, reason: str, /, **facts: Any) -> None:
        super().__init__(code, reason)
        self.code = code
        self.reason = reason
        self.facts = facts

    @classmethod
    def of(cls, fault: "Fault") -> Self:
        """The same fault, as this class."""
        return cls(fault.code, fault.reason, **fault.facts)

    def __str__(self) -> str:
        return wording.reason(self.reason, self.facts)


class Refused(Fault):
    """A move or another request was not accepted, and nothing changed."""


class Untrusted(Fault):
    """What the operator sent a player failed the player's checks."""
