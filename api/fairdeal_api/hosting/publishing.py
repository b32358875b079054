"""A worker's jobs that bring results to the operator's backend, the ledger and its witnesses."""

import time
from collections.abc import Callable
from functools import partial

from fairdeal_api.hosting import webhooks, witnesses
from fairdeal_api.hosting.host import Host
from fairdeal_api.store import feed, results
from fairdeal_api.store.database import Database

POLL_SECONDS = 1


def jobs(host: Host) -> list[tuple[Callable[[], None], float]]:
    """Each job, with the seconds between two runs of it."""

    def place_and_enter(database: Database) -> bool:
        return feed.place_entries(database) | host.ledger.enter_placed(as_worker=True)

    found: list[Callable[[], None]] = [partial(_drain, host, step) for step in (results.catch_up, place_and_enter)]
    if host.settings.witness:
        found.append(witnesses.Asker(host).ask_if_due)
    if host.settings.webhook:
        found.append(webhooks.Sender(host).send_what_waits)
    return [(job, POLL_SECONDS) for job in found]


def _drain(host: Host, step: Callable[[Database], bool]) -> None:
    """Rests as long as each step took, which leaves the store to the players half the time."""
    began = time.monotonic()
    while not host.stopping and step(host.database):
        time.sleep(time.monotonic() - began)
        began = time.monotonic()
