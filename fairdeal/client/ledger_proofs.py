"""The ledger's proofs that a seat keeps with its evidence."""

from collections.abc import Sequence
from typing import NamedTuple

from fairdeal.core import Json
from fairdeal.ledger import entries_of, listing_of, lock_position, read_proof

LONGEST_PROOF = 20_000
"""In characters. An operator must not be able to make the evidence too large to verify."""


class Proofs(NamedTuple):
    """Good proofs of a game's lock, or of its lock and its closing."""

    texts: dict[str, str]
    """A record's `ledger` member."""
    origin: str | None = None
    is_cosigned: bool = False
    """A seat knows no witness's key, so this is only what the lines claim."""

    def improve_on(self, kept: "Proofs") -> bool:
        """Whether these prove more entries, or the same ones in the same ledger with the first cosignatures."""
        if len(self.texts) != len(kept.texts):
            return len(self.texts) > len(kept.texts)
        return self.origin == kept.origin and self.is_cosigned and not kept.is_cosigned


NO_PROOFS = Proofs({})


def proofs_in(ledger: object, events: Sequence[Json], keys: Sequence[str] = ()) -> Proofs:
    """As much as `ledger`, which may be anything, proves of a seat's events under their own key or one of `keys`."""
    if type(ledger) is not dict or not events or (lock := lock_position(events)) is None:
        return NO_PROOFS
    short = {name: text for name, text in ledger.items() if type(text) is str and len(text) <= LONGEST_PROOF}
    for part in (events, events[: lock + 1]):
        if listing := listing_of(part, short, keys):
            texts = {name: short[name] for name in entries_of(part)}
            signers = [{line.name for line in read_proof(text).signed.signatures} for text in texts.values()]
            operator = events[0]["operator"].partition("+")[0]
            return Proofs(texts, listing.checkpoint.origin, all(names - {operator} for names in signers))
    return NO_PROOFS
