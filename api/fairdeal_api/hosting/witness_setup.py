"""Reads `--witness`."""

from urllib.parse import SplitResult

from fairdeal.core import witness_bytes
from fairdeal_api.errors import CommandError
from fairdeal_api.hosting.posting import outgoing_address
from fairdeal_api.settings import Settings

MOST_WITNESSES = 32
_FLAG = "--witness (FAIRDEAL_WITNESS)"


def witnesses_in(settings: Settings) -> dict[str, SplitResult]:
    """Each witness's key, and the address of its `add-checkpoint`."""
    words = settings.witness.split()
    if len(words) % 2:
        raise CommandError(f"{_FLAG} takes a witness's key, a space and its address, and so on for each witness")
    if len(words) > 2 * MOST_WITNESSES:
        raise CommandError(f"{_FLAG} names over {MOST_WITNESSES} witnesses")
    found = {}
    for number, (key, address) in enumerate(zip(words[::2], words[1::2], strict=True), 1):
        where = f"{_FLAG}, witness {number}"
        if witness_bytes(key) is None:
            raise CommandError(f"{where}: the key must be NAME+ID+KEY, for Ed25519 cosignatures (type 0x04)")
        if key in found:
            raise CommandError(f"{where}: that key is given twice")
        url = outgoing_address(where, address)
        found[key] = url._replace(path=f"{url.path.rstrip('/').removesuffix('/add-checkpoint')}/add-checkpoint")
    return found
