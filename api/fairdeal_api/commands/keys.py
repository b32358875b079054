"""The `key`, `rotate` and `token` commands. A running server on the same folder follows them at once."""

import sys
from contextlib import closing
from pathlib import Path

from fairdeal.messages import safe
from fairdeal.operator_secrets import PUBLIC_FILE
from fairdeal_api.commands import locked
from fairdeal_api.errors import CommandError
from fairdeal_api.settings import Settings
from fairdeal_api.store import opening
from fairdeal_api.store.database import Database
from fairdeal_api.store.reencrypting import reencrypt
from fairdeal_api.vault import (
    RETIRED_FILE,
    STORE_KEY_FILE,
    SUPPORT_TOKEN_FILE,
    TOKEN_FILE,
    Keyring,
    StoreKeys,
    Vault,
    write_random_secret,
)


def key(settings: Settings) -> None:
    print(*Keyring(Path(settings.data)).public(), sep="\n")


def rotate(settings: Settings, step: str | None) -> None:
    """`step` is `stage` or `activate`. With neither it does both, and never adopts a key that is already there."""
    keys = Keyring(Path(settings.data))
    with locked(keys.folder):
        path = keys.staged_path()
        if not step and path.exists():
            raise CommandError(
                f"{path} is not listed in {PUBLIC_FILE}. If it is staged, rotate --activate starts using it. "
                "Or, if it never signed a game, move it away"
            )
        new = keys.activate() if step == "activate" else keys.stage()
        if not step:
            keys.activate()
    print(new.public)
    advice = {
        "stage": f"Not in use yet. Publish it, back up {path.name}, copy that to every node, then rotate --activate.",
        "activate": f"New games use this key. Copy {PUBLIC_FILE} to every other node, or run the same command there.",
        None: "New games use this key. Publish it, back it up, and copy it to every other node now.",
    }
    print(advice[step], file=sys.stderr)


def rotate_store_key(settings: Settings, step: str | None) -> None:
    """`step` is as for `rotate`, or `retire`."""
    vault = Vault(Path(settings.data))
    if step == "retire":
        _retire_store_keys(settings, vault)
        return
    with locked(vault.folder):
        if not step and StoreKeys(vault.folder).staged:
            raise CommandError(f"a key is staged in {STORE_KEY_FILE}: rotate --store-key --activate starts using it")
        if step != "activate":
            StoreKeys(vault.folder).stage()
        if step != "stage":
            StoreKeys(vault.folder).activate()
    if step == "stage":
        print(f"Not in use yet. Back up {STORE_KEY_FILE}, copy it to every node, then rotate --store-key --activate.")
    else:
        print(f"New games use the new key. Back up {STORE_KEY_FILE}, and copy it to every other node now.")
        print("Earlier keys still open earlier games and make invites, until rotate --store-key --retire.")


def _retire_store_keys(settings: Settings, vault: Vault) -> None:
    with closing(Database.of(settings)) as database:
        opening.require_store(database)
        opening.claim(database, vault)
        with locked(vault.folder):
            StoreKeys(vault.folder).retire()
            keys = StoreKeys(vault.folder)
        if not keys.retired:
            raise CommandError("there is no earlier key to retire: rotate --store-key makes a new one first")
        counts = reencrypt(database, keys)
    print(f"Secrets encrypted again, under the current key: {counts['changed']}.")
    if counts["unreadable"]:
        raise CommandError(
            f"no key here opens {counts['unreadable']} of the store's secrets: "
            f"keep every key, bring the newest {STORE_KEY_FILE} from the other nodes, and run this again"
        )
    print(f"Earlier keys are in {RETIRED_FILE}, and this node refuses their invites. Copy {STORE_KEY_FILE} to every")
    print(f"node, and run this again until it says 0. Then only earlier backups need {RETIRED_FILE}: move it away.")


def token(settings: Settings, *, support: bool) -> None:
    path = Keyring(Path(settings.data)).folder / (SUPPORT_TOKEN_FILE if support else TOKEN_FILE)
    write_random_secret(path)
    if support:
        print(f"Give {safe(str(path))} to support staff, and copy it to other nodes.")
        print("It reads listings, the feed and refusals. Any earlier support token no longer works here.")
    else:
        print(f"The old token no longer works here. Copy {safe(str(path))} to your backend and other nodes.")
