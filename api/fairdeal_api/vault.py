"""The secrets in the data folder: signing keys, the key that encrypts the store, and the operator's token."""

import hmac
import secrets
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from fairdeal import OperatorKey, new_operator_key, save_operator_key
from fairdeal.files import write_atomically, write_new
from fairdeal.inputs.files import keys_in_file, text_of
from fairdeal.operator_secrets import PUBLIC_FILE, SECRET_FILE, read_key_pair, secret_pem
from fairdeal_api.errors import CommandError

STORE_KEY_FILE = "store.key"
TOKEN_FILE = "api-token"
SUPPORT_TOKEN_FILE = "support-token"
SHORTEST_TOKEN = 16
_NONCE_BYTES = 12


class Keyring:
    """`operator.pub` lists every key that was ever used, the current one last. A running server sees it change."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._secrets: dict[str, OperatorKey] = {}
        if not (folder / PUBLIC_FILE).exists():
            raise CommandError(f"there is no {folder / PUBLIC_FILE}: check --data, or start with fairdeal-server run")

    def public(self) -> list[str]:
        path = self.folder / PUBLIC_FILE
        try:
            return keys_in_file(path.read_bytes())
        except ValueError as error:
            raise CommandError(f"{path} must hold the operator's public keys, one to a line: {error}") from None

    def current(self) -> OperatorKey:
        public = self.public()[-1]
        if not (key := self.find(public)):
            raise CommandError(f"{self.folder} has no secret key for {public}, the last line of {PUBLIC_FILE}")
        return key

    def find(self, public: str) -> OperatorKey | None:
        """The secret half of a key, unless it was retired or has not been copied to this node."""
        if public not in self._secrets and public in (listed := self.public()):
            path = self._secret_path(listed.index(public))
            if path.exists():
                try:
                    key = read_key_pair(path, self.folder / PUBLIC_FILE)
                except ValueError as error:
                    raise CommandError(str(error)) from None
                self._secrets[key.public] = key
        return self._secrets.get(public)

    def rotate(self) -> OperatorKey:
        """The secret is in place before it is listed, so that a crash leaves the old key current."""
        listed, key = self.public(), new_operator_key(self.current().name)
        path = self._secret_path(len(listed))
        if path.exists():
            raise CommandError(f"{path} is not listed in {PUBLIC_FILE}. If it never signed a game, move it away")
        write_new(path, secret_pem(key), mode=0o600)
        lines = text_of((self.folder / PUBLIC_FILE).read_bytes()).splitlines()  # with the operator's comments
        write_atomically(self.folder / PUBLIC_FILE, "\n".join([*lines, key.public, ""]).encode(), mode=0o644)
        return key

    def _secret_path(self, index: int) -> Path:
        return self.folder / (f"operator-{index + 1}.key" if index else SECRET_FILE)


class Vault:
    """All the secrets of one operator. Nodes that share a store each have a copy of the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.keys = Keyring(folder)
        try:
            master = bytes.fromhex((folder / STORE_KEY_FILE).read_text("utf-8-sig"))
        except ValueError:
            master = b""
        if len(master) != 32:
            raise CommandError(f"{folder / STORE_KEY_FILE} is damaged: it should hold 64 hex digits, in UTF-8")
        self._cipher = AESGCM(hmac.digest(master, b"fairdeal encryption", "sha256"))
        self._invite_key = hmac.digest(master, b"fairdeal invites", "sha256")

    def encrypt(self, secret: bytes, place: str) -> bytes:
        """`place` says where the result belongs, and it decrypts nowhere else."""
        nonce = secrets.token_bytes(_NONCE_BYTES)
        return nonce + self._cipher.encrypt(nonce, secret, place.encode())

    def decrypt(self, stored: bytes, place: str) -> bytes:
        try:
            return self._cipher.decrypt(stored[:_NONCE_BYTES], stored[_NONCE_BYTES:], place.encode())
        except InvalidTag:
            raise CommandError(
                f"{self.folder / STORE_KEY_FILE} does not open the {place}: use the data folder that made this store"
            ) from None

    def invite(self, game: str, seat: int) -> str:
        return hmac.digest(self._invite_key, f"{game} {seat}".encode(), "sha256")[:16].hex()

    def token(self, file: str = TOKEN_FILE) -> str:
        """Read afresh each time, so that a replaced token stops working at once."""
        token = (self.folder / file).read_text("utf-8-sig", errors="replace").strip()
        if len(token) < SHORTEST_TOKEN or not all("!" <= char <= "~" for char in token):
            raise CommandError(
                f"{self.folder / file} must hold at least {SHORTEST_TOKEN} ASCII characters and no space, "
                "in UTF-8: fairdeal-server token writes a new one"
            )
        return token

    def support_token(self) -> str | None:
        """There is none until `token --support` makes it."""
        return self.token(SUPPORT_TOKEN_FILE) if (self.folder / SUPPORT_TOKEN_FILE).exists() else None


def make_missing_secrets(folder: Path, name: str) -> None:
    """A pair that `fairdeal keygen` left there is used as it is."""
    if not (folder / SECRET_FILE).exists() and not (folder / PUBLIC_FILE).exists():
        try:
            save_operator_key(new_operator_key(name or f"tables-{secrets.token_hex(4)}"), folder)
        except ValueError as error:
            raise CommandError(f"--name: {error}") from None
    for path in (folder / STORE_KEY_FILE, folder / TOKEN_FILE):
        if not path.exists():
            write_random_secret(path)


def write_random_secret(path: Path) -> None:
    write_atomically(path, f"{secrets.token_hex(32)}\n".encode(), mode=0o600)
