"""Checks the webhook's address, and makes and reads its secret. No message repeats either."""

import hmac
from base64 import b64decode, b64encode
from pathlib import Path
from urllib.parse import SplitResult

from fairdeal.files import write_atomically
from fairdeal.inputs.files import text_of
from fairdeal_api.errors import CommandError
from fairdeal_api.hosting.posting import outgoing_address
from fairdeal_api.settings import Settings
from fairdeal_api.vault import StoreKeys

SECRET_FILE = "webhook-secret"
_PREFIX = "whsec_"


def prepare(settings: Settings) -> SplitResult:
    """Call it once the data folder has its secrets, if there is a `--webhook`. Returns the address's parts.

    A missing secret is derived from the store's key, so that nodes which each make their own make the same.
    """
    url, folder = outgoing_address("--webhook", settings.webhook), Path(settings.data)
    if not (folder / SECRET_FILE).exists():
        key = hmac.digest(StoreKeys(folder).used[-1], b"fairdeal webhooks", "sha256")
        write_atomically(folder / SECRET_FILE, f"{_PREFIX}{b64encode(key).decode()}\n".encode(), mode=0o600)
    signing_keys(folder)
    return url


def signing_keys(folder: Path) -> list[bytes]:
    """Each signs every webhook, so that a new secret can stand beside the old one until the receiver has it."""
    path = folder / SECRET_FILE
    try:
        lines = text_of(path.read_bytes()).split()
        keys = [b64decode(line.removeprefix(_PREFIX), validate=True) for line in lines]
    except ValueError:
        keys = []
    if not keys or not all(24 <= len(key) <= 64 for key in keys):
        raise CommandError(f"{path} must hold secrets, one to a line: each is {_PREFIX} and 24 to 64 bytes in base64")
    return keys
