"""Passes 1 and 2 as they are for every kind of record, and the steps that each kind must add (protocol section 8)."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from enum import Enum
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from fairdeal.core import FORMAT, Fault, Json, chain_hashes, event_hash, is_signed, is_value, operator_bytes, read_json
from fairdeal.core.shapes import SIGNATURE
from fairdeal.verification.report import Finding, LedgerStatus, Verdict

if TYPE_CHECKING:
    from fairdeal.ledger import Listing

FORK_FORMAT = f"{FORMAT} fork"
MOST_EVENTS = 10_000
KINDS = {"hand": "hand-saudi", "deal": "deal"}
"""Each kind of record's `rules.game`, by the name that commands and listings give it."""

KindsReport = TypeVar("KindsReport", covariant=True)


class Pass(Enum):
    """The passes that follow reading."""

    AUTHENTICATE = 2
    PROTOCOL = 3
    REPLAY = 4
    RECEIPTS = 5


class Record(NamedTuple):
    """A record that can be authenticated. Nothing in it is trusted yet."""

    events: list[Json]
    seal: str
    operator: str
    key: bytes
    kind: str | None
    """Event 0's `rules.game`, if that is a string."""
    document: Json
    """The whole file, whose other members are unsigned."""

    def __repr__(self) -> str:
        return f"<Record of {len(self.events)} events>"


def read_record(data: bytes, only: str | None = None) -> Record:
    """Pass 1, for a record of any kind, or `only` of one."""
    return record_in(read_object(data), only)


def record_in(document: Json, only: str | None = None) -> Record:
    """The same, once the JSON is parsed."""
    _check_format(document.get("format"))
    events = document.get("events")
    if type(events) is not list or not events:
        raise not_a_record("no_events")
    if len(events) > MOST_EVENTS:
        raise Fault("too_large", "too_many_events")
    kind = _kind(events[0])
    if kind is not None and kind not in KINDS.values():
        raise Fault("unsupported_format", "other_game", game=kind[:40])
    if kind is not None and only and kind != KINDS[only]:
        raise Fault("unsupported_format", "deal_for_game" if only == "hand" else "game_for_deal")
    _check_values(events)
    if not SIGNATURE.fits(document.get("seal")):
        raise not_a_record("no_seal")
    operator = events[0].get("operator")
    key = operator_bytes(operator)
    if key is None:
        raise not_a_record("no_operator")
    return Record(events, document["seal"], operator, key, kind, document)


def read_object(data: bytes) -> Json:
    document = read_json(data)
    if type(document) is not dict:
        raise not_a_record("quoted_json" if type(document) is str and "{" in document else "not_an_object")
    return document


def not_a_record(reason: str, **facts: Any) -> Fault:
    return Fault("not_a_record", reason, **facts)


def _check_format(name: object) -> None:
    if name == FORMAT:
        return
    if type(name) is str and re.fullmatch("fairdeal/[0-9]+", name):
        raise Fault("unsupported_format", "other_format", format=name[:40])
    if name == FORK_FORMAT:
        raise not_a_record("fork_for_record")
    if name == f"{FORMAT} seen":
        raise not_a_record("seen_for_record")
    raise not_a_record("receipts_for_record" if name == f"{FORMAT} receipts" else "no_format")


def _kind(first_event: object) -> str | None:
    match first_event:
        case {"rules": {"game": str(game)}}:
            return game
    return None


def _check_values(events: list[Any]) -> None:
    for position, event in enumerate(events):
        if type(event) is not dict:
            raise not_a_record("event_not_an_object", position=position)
    if not is_value(events):
        raise not_a_record("not_a_value", position=next(n for n, event in enumerate(events) if not is_value(event)))


def authenticated_hashes(record: Record, keys: Collection[str]) -> list[str]:
    """Pass 2: is this what the operator signed, and is that the operator who was named?"""
    hashes = chain_hashes(record.events)
    if not is_signed(record.key, "seal", hashes[-1], record.seal):
        raise Fault("bad_seal", "bad_seal")
    if keys and record.operator not in keys:
        raise Fault("wrong_operator", "wrong_operator")
    return hashes


class Examination(ABC, Generic[KindsReport]):
    """What the passes have found out about one record. Each pass is a method that raises a `Fault` or returns.

    "Evidence" is what a player kept, and holds against the record: receipts for Hand, and an app's notes for a deal.
    """

    def __init__(self, record: Record, keys: Collection[str]) -> None:
        self.record = record
        self.keys = keys
        self.game = event_hash(record.events[0])
        self.hashes: list[str] = []
        self.passed: set[Pass] = set()
        self.fault: Fault | None = None
        self.listing: Listing | None = None

    @abstractmethod
    def authenticate_evidence(self) -> None:
        """The rest of pass 2."""

    def check_protocol(self, length: int | None = None) -> None:
        """Pass 3, for one event after another: all of them, or the first `length`."""
        for n, event in enumerate(self.record.events[:length]):
            try:
                self.take_event(event, self.hashes[n])
            except Fault as fault:
                raise fault.at(n) from None

    @abstractmethod
    def take_event(self, event: Json, digest: str) -> None:
        """Pass 3, for the next event and its hash."""

    @abstractmethod
    def check_replay(self) -> None:
        """Pass 4."""

    @abstractmethod
    def compare_evidence(self) -> None:
        """Pass 5."""

    def check_ledger(self, witnesses: Collection[str]) -> None:
        """After the passes. The member is outside the seal, so this raises no fault."""
        if "ledger" in self.record.document:
            from fairdeal.ledger import listing_of  # a record with none does not wait for this

            self.listing = listing_of(self.record.events, self.record.document["ledger"], self.keys, witnesses)

    @property
    def ledger(self) -> LedgerStatus | None:
        if self.fault:
            return None
        if not self.listing:
            return "unproved"
        return "witnessed" if self.listing.witnessed else "listed"

    @abstractmethod
    def doubts(self) -> Iterable[Fault]:
        """Why a record with no fault is still unconfirmed, the key aside."""

    @abstractmethod
    def round_in_play(self) -> int | None:
        """The round that is being played after the events that pass 3 has accepted."""

    @abstractmethod
    def placed(self, fault: Fault) -> Finding:
        """The finding for a fault in an authentic record, with where in the game it is."""

    @abstractmethod
    def report(self, verdict: Verdict, findings: list[Finding]) -> KindsReport:
        """The verdict, with the figures that the passes worked out."""
