"""What each witness has cosigned, and which process may ask them next. All are asked together, about one checkpoint."""

import json
from typing import NamedTuple

import sqlalchemy as sa

from fairdeal_api.store.database import Database
from fairdeal_api.store.ledger_head import Head
from fairdeal_api.store.schema import NOW, ledger

TURN_MS = 10_000
"""After this long, a process that was asking the witnesses is taken to be dead, or one that was due to is."""


class Standing(NamedTuple):
    """A witness's, under the present id. `line` is its cosignature on the tree of size `cosigned`."""

    cosigned: int = 0
    line: str = ""
    holds: int = 0
    """The size that it is thought to have, from which the next proof starts."""
    failures: int = 0
    """In a row."""


def standings(head: Head) -> dict[str, Standing]:
    """By the witness's key."""
    return {key: Standing(**members) for key, members in json.loads(head.witnesses).items()}


def newest(head: Head) -> tuple[int, dict[str, str]]:
    """The size of the newest tree that has a cosignature, or 0, and its cosignatures by key."""
    found = standings(head)
    size = max((standing.cosigned for standing in found.values()), default=0)
    return size, {key: standing.line for key, standing in found.items() if size and standing.cosigned == size}


def is_any_answering(head: Head) -> bool:
    """False also once no server asks them any more."""
    is_overdue = newest(head)[0] < head.size and head.now > head.expected + TURN_MS
    return not is_overdue and any(each.cosigned and not each.failures for each in standings(head).values())


def is_due(head: Head, seconds: int) -> bool:
    """Whether no turn is on, and the last one ended at least `seconds` ago."""
    return not -TURN_MS <= head.now - head.asked < 1000 * seconds  # below that, the clock stepped back


def take_turn(database: Database, head: Head, seconds: int) -> int | None:
    """None unless one is due, and no other process was first."""
    if not is_due(head, seconds):
        return None
    turn = head.now + TURN_MS
    update = sa.update(ledger).filter_by(origin=head.origin, asked=head.asked)
    update = update.values(asked=turn, expected=turn + 1000 * seconds)
    return turn if database.write(lambda connection: connection.execute(update).rowcount) else None


def end_turn(database: Database, head: Head, turn: int, seconds: int, found: dict[str, Standing]) -> None:
    """Publish what the witnesses said of `head`, unless the ledger has had a new id since."""
    text = json.dumps({key: standing._asdict() for key, standing in found.items()})
    update = (
        sa.update(ledger)
        .filter_by(asked=turn)
        .values(
            witnesses=sa.case((ledger.c.origin == head.origin, text), else_=ledger.c.witnesses),
            asked=NOW,
            expected=NOW + 1000 * seconds,
        )
    )
    database.write(lambda connection: connection.execute(update))
