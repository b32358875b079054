"""A fork file: two sealed histories of one game, which no honest operator signs (protocol section 8)."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any, NamedTuple, NoReturn

from fairdeal.core import Fault, Json, event_hash
from fairdeal.verification.examination import Examination, Pass, Record, authenticated_hashes, not_a_record, record_in


class Fork(NamedTuple):
    first: Record
    second: Record
    event: int
    """The first position where they differ."""


def read_fork(document: Json, only: str | None) -> Fork:
    """Pass 1."""
    match document.get("records"):
        case [dict(one), dict(other)]:
            first, second = _read_branch(one, 1, only), _read_branch(other, 2, only)
        case _:
            raise not_a_record("not_two_records")
    for n, (one, other) in enumerate(zip(first.events, second.events, strict=False)):
        if event_hash(one) != event_hash(other):
            return Fork(first, second, n)
    raise not_a_record("one_history")


def _read_branch(document: Json, number: int, only: str | None) -> Record:
    """One of the two records, without the receipts or notes that it may hold."""
    try:
        return record_in(document, only)._replace(document={})
    except Fault as fault:
        reason, facts = ("branch_not_a_record", {}) if fault.code == "not_a_record" else (fault.reason, fault.facts)
        raise Fault(fault.code, reason, **facts, record=number) from None


def examine_fork(examination: Examination[Any], fork: Fork) -> NoReturn:
    """Pass 2 for each record. After it, the fork itself is the fault. The examination is of the first record."""
    examination.hashes = _authenticated(fork.first, 1, examination.keys)
    other_game = _authenticated(fork.second, 2, examination.keys)[0]
    if other_game != examination.game:
        raise Fault("wrong_game", "fork_of_two_games", game=other_game)
    examination.passed.add(Pass.AUTHENTICATE)

    # Pass 3 decides nothing here. It only finds the table and the round, from the events that both records share.
    where = {}
    with suppress(Fault):
        examination.check_protocol(fork.event)
        if round := examination.round_in_play():
            where["round"] = round
    raise Fault("fork", "fork", last=fork.event - 1, **where).at(fork.event)


def _authenticated(record: Record, number: int, keys: Collection[str]) -> list[str]:
    try:
        return authenticated_hashes(record, keys)
    except Fault as fault:
        fault.facts["record"] = number
        raise
