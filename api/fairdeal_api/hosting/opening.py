"""Opens a game or a deal, once for each Idempotency-Key."""

import secrets
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fairdeal import Engine, Rules, new_seeds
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
    host.check_store()  # a game that opens in the middle of a restore could break it
    seeds, now = new_seeds(rules), games.now(host.database)
    engine = Engine(host.vault.keys.current(), seeds)
    proposals = [engine.open(rules, now=now)]
    engine.commit(proposals[-1])  # before it is stored, which is safe since this engine signs nothing
    for seat in computers:
        proposals.append(engine.seat_computer(seat, now=now))
        engine.commit(proposals[-1])
    events = [event for proposal in proposals for event in proposal.events]
    status = timers.status(state_of(engine), events, None, host.settings)
    return _store(host, "hand", events, status, seeds, [rules.to_dict(), sorted(computers)], labels)


def open_deal(host: Host, wanted: Json, labels: Labels) -> str:
    """Likewise for a deal. Its pass is kept with its seeds, so it outlives any rotation of keys."""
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
    game = event_hash(events[0])
    request_key = labels.idempotency_key and digest("idempotency-key", labels.idempotency_key)
    request_hash = request_key and digest("new-game", [*asked, labels.ref, sorted(labels.accounts.items())])
    if games.create(
        host.database,
        events,
        status,
        labels.accounts,
        game=game,
        kind=kind,
        operator=events[0]["operator"],
        ref=labels.ref,
        seeds=host.vault.encrypt(" ".join(kept).encode(), seeds_place(game)),
        request_key=request_key,
        request_hash=request_hash,
    ):
        metrics.EVENTS.inc(len(events))
        return game
    game, earlier_hash = games.requested(host.database, request_key or "")
    if earlier_hash != request_hash:
        raise ProblemError("idempotency_conflict", "this Idempotency-Key was used for a different request")
    return game
