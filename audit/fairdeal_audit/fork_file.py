"""Makes the one file that proves a fork to any verifier."""

import json
from collections.abc import Iterable

from fairdeal.core import Json
from fairdeal.verification import FORK_FORMAT

SEALED = ("format", "events", "seal")
"""The members of a record that are signed, and show no hidden card."""


def fork_file(records: Iterable[Json]) -> bytes:
    """From two records, without the receipts or anything else that came with them."""
    sealed = [{name: record[name] for name in SEALED} for record in records]
    return json.dumps({"format": FORK_FORMAT, "records": sealed}, separators=(",", ":")).encode()
