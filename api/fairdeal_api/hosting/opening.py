"""Opens a game or a deal, once for each Idempotency-Key or start of a lobby."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from fairdeal import Engine, OperatorKey, Rules, new_seeds
from fairdeal.core import Json, digest, event_hash
from fairdeal.deal.engine import DealEngine, check_rounds
from fairdeal.hand.engine import state_of
from fairdeal.operator_secrets import random_seeds
from fairdeal_api import metrics
from fairdeal_api.errors import ProblemError
from fairdeal_api.hosting import timers
from fairdeal_api.hosting.host import Host
from fairdeal_api.store import games
from fairdeal_api.store.links import check_seats
from fairdeal_api.vault import seeds_place


class Labels(NamedTuple):
    """What the operator says of a table, which stays out of its record."""

    ref: str | None
    accounts: Mapping[int, str]
    idempotency_key: str | None


def open_game(host: Host, rules: Rules, computers: Sequence[int], labels: Labels) -> str:
    """The id of the new game, or of the one that the same request made before."""
    events, status, seeds = _new_game(host, host.vault.keys.current(), rules, computers, open_table=False)
    return _store(host, "hand", events, status, seeds, [rules.to_dict(), sorted(computers)], labels)


def open_lobby_game(
    host: Host, key: OperatorKey, rules: Rules, computers: Sequence[int], claim: Callable[[str], games.Claim]
) -> bool:
    """Whether it was stored. `claim` is given the game's id."""
    events, status, seeds = _new_game(host, key, rules, computers, open_table=True)
    return _create(host, events, status, seeds, {}, claim=claim(event_hash(events[0])), kind="hand", open_table=True)


def _new_game(
    host: Host, key: OperatorKey, rules: Rules, computers: Sequence[int], *, open_table: bool
) -> tuple[list[Json], games.Status, list[str]]:
    """Its first events, its status and its seeds."""
    host.check_store()  # a game that opens in the middle of a restore could break it
    seeds, now = new_seeds(rules), games.now(host.database)
    engine = Engine(key, seeds)
    proposals = [engine.open(rules, now=now)]
    engine.commit(proposals[-1])  # before it is stored, which is safe since this engine signs nothing
    for seat in computers:
        proposals.append(engine.seat_computer(seat, now=now))
        engine.commit(proposals[-1])
    events = [event for proposal in proposals for event in proposal.events]
    return events, timers.status(state_of(engine), events, None, host.settings, open_table=open_table), seeds


def open_deal(host: Host, wanted: Json, labels: Labels) -> str:
    """As `open_game`, for a deal. Its pass is kept with its seeds, so it outlives any rotation of keys."""
    if labels.idempotency_key and labels.idempotency_key in (labels.ref, *labels.accounts.values()):
        detail = "a repeat with this Idempotency-Key gets the deal's pass, so make it random: listings show this one"
        raise ProblemError("malformed_event", detail)
    host.check_store()
    engine = DealEngine(host.vault.keys.current(), random_seeds(check_rounds(wanted["rounds"])))
    asked = [wanted[name] for name in ("title", "deck", "hand", "seats")]
    proposal = engine.open(*asked, now=games.now(host.database))
    check_seats(labels.accounts, len(wanted["seats"]))
    status, kept = timers.deal_status(proposal.log, host.settings), [secrets.token_hex(32), *engine.seeds]
    return _store(host, "deal", proposal.events, status, kept, [*asked, wanted["rounds"]], labels)


def _store(
    host: Host,
    kind: str,
    events: list[Json],
    status: games.Status,
    kept: list[str],
    asked: list[object],
    labels: Labels,
) -> str:
    """`kept` are its secrets, and `asked` is what a repeat of the request must also ask for."""
    request_key = labels.idempotency_key and digest("idempotency-key", labels.idempotency_key)
    request_hash = request_key and digest("new-game", [*asked, labels.ref, sorted(labels.accounts.items())])
    row = {"kind": kind, "ref": labels.ref, "request_key": request_key, "request_hash": request_hash}
    if _create(host, events, status, kept, labels.accounts, **row):
        return event_hash(events[0])
    game, earlier_hash = games.requested(host.database, request_key or "")
    if earlier_hash != request_hash:
        raise ProblemError("idempotency_conflict", "this Idempotency-Key was used for a different request")
    return game


def _create(
    host: Host, events: list[Json], status: games.Status, kept: list[str], accounts: Mapping[int, str], **row: Any
) -> bool:
    game = event_hash(events[0])
    row |= {"game": game, "operator": events[0]["operator"]}
    row |= {"seeds": host.vault.encrypt(" ".join(kept).encode(), seeds_place(game))}
    if is_stored := games.create(host.database, events, status, accounts, **row):
        metrics.EVENTS.inc(len(events))
    return is_stored
