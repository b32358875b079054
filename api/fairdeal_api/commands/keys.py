"""The `key`, `rotate` and `token` commands. A running server on the same folder follows them at once."""

import sys
from pathlib import Path

from fairdeal.messages import safe
from fairdeal_api.errors import CommandError
from fairdeal_api.settings import Settings
from fairdeal_api.vault import SUPPORT_TOKEN_FILE, TOKEN_FILE, Keyring, write_random_secret


def key(settings: Settings) -> None:
    print(*Keyring(Path(settings.data)).public(), sep="\n")


def rotate(settings: Settings) -> None:
    keys = Keyring(Path(settings.data))
    if (path := keys.staged_path()).exists():
        raise CommandError(f"{path} is not listed in operator.pub. If it never signed a game, move it away")
    keys.stage()
    print(keys.activate().public)
    print("New games use this key. Publish it, back it up, and copy it to every other node now.", file=sys.stderr)


def token(settings: Settings, *, support: bool) -> None:
    path = Keyring(Path(settings.data)).folder / (SUPPORT_TOKEN_FILE if support else TOKEN_FILE)
    write_random_secret(path)
    print(f"The old token no longer works here. Copy {safe(str(path))} to your backend and other nodes.")
