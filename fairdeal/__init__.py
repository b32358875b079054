"""Deal, record and verify whole games of Hand Saudi, or the deal alone of any card game.

The names in `__all__` are the library. Every module beneath this one is private, and may change in any release.
"""

from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING

from fairdeal.core import Fault, OperatorKey, Refused, Untrusted, shuffle
from fairdeal.hand import DECK, Draw, Meld, Move, Play, Policy, RoundResult, Rules, Step, View, blind_1, register_policy
from fairdeal.inputs.keys import WITNESS, read_key
from fairdeal.verification import Finding, Note, Report, Seat, Verdict, examine, examine_deal

if TYPE_CHECKING:
    from fairdeal.client.client import Client
    from fairdeal.client.ledger_notes import LedgerCheck
    from fairdeal.client.operator import NewGame, OperatorClient
    from fairdeal.client.player import Player
    from fairdeal.client.remote_dealer import RemoteDealer
    from fairdeal.client.transport import ServiceError
    from fairdeal.deal import DealtRound
    from fairdeal.dealer import Deal, Dealer
    from fairdeal.hand.engine import Engine, Proposal
    from fairdeal.inputs.invite import Invite
    from fairdeal.operator_secrets import load_operator_key, new_operator_key, new_seeds, save_operator_key
    from fairdeal.verification.deal import DealReport, DealVerdict

__all__ = [
    "DECK",
    "Client",
    "Deal",
    "DealReport",
    "DealVerdict",
    "Dealer",
    "DealtRound",
    "Draw",
    "Engine",
    "Fault",
    "Finding",
    "Invite",
    "LedgerCheck",
    "Meld",
    "Move",
    "NewGame",
    "Note",
    "OperatorClient",
    "OperatorKey",
    "Play",
    "Player",
    "Policy",
    "Proposal",
    "Refused",
    "RemoteDealer",
    "Report",
    "RoundResult",
    "Rules",
    "Seat",
    "ServiceError",
    "Step",
    "Untrusted",
    "Verdict",
    "View",
    "blind_1",
    "load_operator_key",
    "new_operator_key",
    "new_seeds",
    "register_policy",
    "save_operator_key",
    "shuffle",
    "verify",
    "verify_deal",
]

_LOADED_ON_USE = {
    "client.client": ["Client"],
    "client.ledger_notes": ["LedgerCheck"],
    "client.transport": ["ServiceError"],
    "client.operator": ["NewGame", "OperatorClient"],
    "client.player": ["Player"],
    "client.remote_dealer": ["RemoteDealer"],
    "deal": ["DealtRound"],
    "dealer": ["Deal", "Dealer"],
    "hand.engine": ["Engine", "Proposal"],
    "inputs.invite": ["Invite"],
    "operator_secrets": ["load_operator_key", "new_operator_key", "new_seeds", "save_operator_key"],
    "verification.deal": ["DealReport", "DealVerdict"],
}
"""What a verdict on a game does not need, by its module."""


def verify(
    data: bytes,
    keys: Iterable[str] = (),
    receipts: bytes | None = None,
    *,
    policies: Mapping[str, Policy] | None = None,
    witnesses: Iterable[str] = (),
) -> Report:
    """Check a record file's bytes against the operator's `keys` and, if given, the bytes of a player's receipts.

    Bad data is a verdict, never an exception. A key that is not an operator's key is a `ValueError`.
    `policies`, by name, take the place of those that were registered. A deal is `unreadable`: see `verify_deal`.
    With `witnesses`, by their keys, a game is `unconfirmed` unless one of them cosigned a ledger that holds it.
    """
    return examine(data, _checked_call(data, keys, receipts), receipts, policies, _witness_keys(witnesses))[0]


def verify_deal(
    data: bytes, keys: Iterable[str] = (), seen: bytes | None = None, *, witnesses: Iterable[str] = ()
) -> "DealReport":
    """Check a deal's record against the operator's `keys` and, if given, the bytes of an app's notes.

    It says nothing of moves or scores. Bad data is a verdict, as for `verify`, and a whole game is `unreadable`.
    """
    return examine_deal(data, _checked_call(data, keys, seen), seen, _witness_keys(witnesses))[0]


def _checked_call(data: bytes, keys: Iterable[str], evidence: bytes | None) -> list[str]:
    """The keys, read."""
    if not isinstance(data, bytes | bytearray) or not isinstance(evidence, bytes | bytearray | None):
        raise TypeError("verify takes a file's bytes, such as Path(name).read_bytes() or json.dumps(record).encode()")
    if isinstance(keys, str):
        raise TypeError("keys is a list of keys: write keys=[key]")
    return [read_key(key) for key in keys]


def _witness_keys(witnesses: Iterable[str]) -> list[str]:
    if isinstance(witnesses, str):
        raise TypeError("witnesses is a list of keys: write witnesses=[key]")
    return [read_key(witness, WITNESS) for witness in witnesses]


if not TYPE_CHECKING:  # or a type checker would accept any name at all

    def __getattr__(name: str) -> object:
        for module, names in _LOADED_ON_USE.items():
            if name in names:
                return getattr(import_module(f"fairdeal.{module}"), name)
        raise AttributeError(f"module 'fairdeal' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
