"""Makes an operator's key and seeds from the system's random source, and keeps the key pair on disk."""

import errno
import os
import secrets
from pathlib import Path

from fairdeal.core import ROUND_SEED_BYTES, OperatorKey, operator_bytes, signer_of
from fairdeal.files import write_new
from fairdeal.hand import Rules
from fairdeal.inputs.files import keys_in_file
from fairdeal.inputs.text import BadInput

SECRET_FILE = "operator.key"
PUBLIC_FILE = "operator.pub"


def new_operator_key(name: str) -> OperatorKey:
    """A new signing key. `name` becomes part of the public key."""
    return OperatorKey(name, secrets.token_bytes(32))


def new_seeds(rules: Rules) -> list[str]:
    """One game's secret seeds, one for each round. Never use them for a second game."""
    return random_seeds(rules.rounds)


def random_seeds(count: int) -> list[str]:
    return [secrets.token_hex(ROUND_SEED_BYTES) for _ in range(count)]


def save_operator_key(key: OperatorKey, folder: str | os.PathLike[str]) -> None:
    """Write the pair, making the folder if need be. If either file is there, raises `FileExistsError`."""
    secret, public = Path(folder, SECRET_FILE), Path(folder, PUBLIC_FILE)
    secret.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    for path in (secret, public):
        if os.path.lexists(path):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(path))
    write_new(secret, secret_pem(key), mode=0o600)
    try:
        write_new(public, f"{key.public}\n".encode(), mode=0o644)
    except OSError:
        secret.unlink()
        raise


def load_operator_key(folder: str | os.PathLike[str]) -> OperatorKey:
    """Read the pair. A file that is missing is an `OSError`, and one that is wrong a `ValueError`."""
    return read_key_pair(Path(folder, SECRET_FILE), Path(folder, PUBLIC_FILE))


def secret_pem(key: OperatorKey) -> bytes:
    """The secret key as unencrypted PKCS#8."""
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    secret = Ed25519PrivateKey.from_private_bytes(signer_of(key).secret)
    return secret.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())


def read_secret_key(secret_path: Path, name: str) -> OperatorKey:
    """The key in a file that `secret_pem` wrote, which holds no name."""
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
    from cryptography.hazmat.primitives.serialization import load_pem_private_key

    try:
        secret = load_pem_private_key(secret_path.read_bytes(), password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        secret = None
    if not isinstance(secret, Ed25519PrivateKey):
        raise ValueError(f"{secret_path} is not an unencrypted Ed25519 key in PEM form")
    return OperatorKey(name, secret.private_bytes_raw())


def read_key_pair(secret_path: Path, public_path: Path) -> OperatorKey:
    """A secret key, under the name that its line in the file of public keys gives it."""
    unnamed = read_secret_key(secret_path, "unnamed")
    missing = f"{public_path} does not hold the public half of {secret_path}"
    try:
        listed = keys_in_file(public_path.read_bytes())
    except BadInput as error:
        raise ValueError(f"{missing}: {error}") from None
    for key in listed:
        if operator_bytes(key) == operator_bytes(unnamed.public):
            return OperatorKey(key.partition("+")[0], signer_of(unnamed).secret)
    raise ValueError(missing)
