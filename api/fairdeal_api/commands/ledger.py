"""The `ledger start` command, and what other commands do for the ledger."""

from contextlib import closing
from pathlib import Path

from fairdeal.messages import safe
from fairdeal_api.errors import CommandError
from fairdeal_api.settings import Settings
from fairdeal_api.store import feed, opening, results
from fairdeal_api.store.batches import then_resting
from fairdeal_api.store.database import Database
from fairdeal_api.store.ledger import Ledger
from fairdeal_api.store.ledger_head import Head
from fairdeal_api.store.rollbacks import RollbackDetector
from fairdeal_api.vault import Vault


def start(settings: Settings) -> None:
    """It may run beside a server, and again if it was cut short. A server would also enter the rest."""
    vault = Vault(Path(settings.data))
    with closing(Database.of(settings)) as database:
        opening.require_store(database)
        opening.claim(database, vault)
        ledger = ledger_for(database, settings)
        ledger.start(vault.keys.public()[-1])
        if not (head := catch_up(ledger)):
            raise CommandError("the store was replaced meanwhile: run this again")
    print(f"The ledger is on, for good. Entries: {head.size}. Its origin is {safe(head.origin)}")


def ledger_for(database: Database, settings: Settings) -> Ledger:
    folder = Path(settings.data)
    detector = RollbackDetector(database, folder, is_elsewhere=bool(settings.database))
    return Ledger(database, folder, detector, detector.check)


def checked_ledger(database: Database, settings: Settings) -> Ledger:
    """For a command that adds to it."""
    ledger = ledger_for(database, settings)
    if opening.owner(database):  # or else no server has used the store
        ledger.check()
    return ledger


def catch_up(ledger: Ledger) -> Head | None:
    """Enter every lock and closing so far, if the ledger is on, and return its head."""
    is_behind = bool(ledger.look())
    while is_behind:
        with then_resting():
            database = ledger.database
            is_behind = results.catch_up(database) | feed.place_entries(database) | ledger.enter_placed()
    return ledger.look()


def tell_new_origin(head: Head) -> None:
    print(f"The ledger has a new id. Tell its witnesses and auditors that its origin is now {safe(head.origin)}")
