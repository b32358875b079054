"""The secrets in the data folder: signing keys, the keys that encrypt the store, and the tokens."""

import hmac
import secrets
from contextlib import suppress
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from fairdeal import OperatorKey, new_operator_key, save_operator_key
from fairdeal.files import write_atomically
from fairdeal.inputs.files import keys_in_file, text_of
from fairdeal.operator_secrets import PUBLIC_FILE, SECRET_FILE, read_key_pair, read_secret_key, secret_pem
from fairdeal_api.errors import CommandError

STORE_KEY_FILE = "store.key"
RETIRED_FILE = "retired-store.key"
TOKEN_FILE = "api-token"
SUPPORT_TOKEN_FILE = "support-token"
SHORTEST_TOKEN = 16
STORE_PLACE = "store"
_NONCE_BYTES = 12
_KEY_BYTES = 32
_STAGED = "next"


def seeds_place(game: str) -> str:
    return f"seeds of game {game}"


def refusals_place(game: str) -> str:
    return f"refusals of game {game}"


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
        if public not in self._secrets:
            listed = self.public()
            # Another node may have activated the key that is only staged here.
            if key := self._listed(listed.index(public)) if public in listed else self.staged():
                self._secrets[key.public] = key
        return self._secrets.get(public)

    def at_hand(self) -> list[OperatorKey]:
        """Every key that is or was in use, and whose secret this node has. One damaged file does not stop the rest."""
        for public in self.public():
            with suppress(CommandError):
                self.find(public)
        return sorted(self._secrets.values(), key=lambda key: key.public)

    def staged(self) -> OperatorKey | None:
        """The key that comes next: its secret is in the folder, and it is not listed yet."""
        listed = self.public()
        path = self._secret_path(len(listed))
        try:
            return read_secret_key(path, listed[-1].partition("+")[0]) if path.exists() else None
        except ValueError as error:
            raise CommandError(str(error)) from None

    def staged_path(self) -> Path:
        return self._secret_path(len(self.public()))

    def stage(self) -> OperatorKey:
        """Make the next key, unless there is one."""
        if not (key := self.staged()):
            key = new_operator_key(self.current().name)
            write_atomically(self.staged_path(), secret_pem(key), mode=0o600)
        return key

    def activate(self) -> OperatorKey:
        """Make the staged key the current one."""
        if not (key := self.staged()):
            raise CommandError(f"no key is staged, since there is no {self.staged_path()}: rotate --stage makes it")
        if key.public in self.public():
            raise CommandError(f"{self.staged_path()} is a copy of an earlier key: move it away")
        lines = text_of((self.folder / PUBLIC_FILE).read_bytes()).splitlines()  # with the operator's comments
        write_atomically(self.folder / PUBLIC_FILE, "\n".join([*lines, key.public, ""]).encode(), mode=0o644)
        return key

    def _listed(self, index: int) -> OperatorKey | None:
        path = self._secret_path(index)
        try:
            return read_key_pair(path, self.folder / PUBLIC_FILE) if path.exists() else None
        except ValueError as error:
            raise CommandError(str(error)) from None

    def _secret_path(self, index: int) -> Path:
        return self.folder / (f"operator-{index + 1}.key" if index else SECRET_FILE)


class StoreKeys:
    """The store's keys as the folder has them now.

    `store.key` has one to a line, the current one last, and then perhaps a staged one after the word `next`.
    Those in `retired-store.key` still decrypt, and their invites are refused.
    """

    def __init__(self, folder: Path) -> None:
        self._path, self._retired_path = folder / STORE_KEY_FILE, folder / RETIRED_FILE
        self.used, self.staged = _read_store_keys(self._path)
        self.retired: list[bytes] = []
        with suppress(FileNotFoundError):  # read second, since `retire` writes it first
            self.retired = _read_store_keys(self._retired_path)[0]
        current, *earlier = reversed(self.used)
        self._ciphers = [
            AESGCM(hmac.digest(key, b"fairdeal encryption", "sha256"))
            for key in (current, *earlier, *self.staged, *self.retired)
        ]

    def encrypt(self, secret: bytes, place: str) -> bytes:
        nonce = secrets.token_bytes(_NONCE_BYTES)
        return nonce + self._ciphers[0].encrypt(nonce, secret, place.encode())

    def decrypt(self, stored: bytes, place: str) -> bytes:
        return self._open(stored, place)[1]

    def reencrypt(self, stored: bytes, place: str) -> bytes:
        """The same secret under the current key: `stored` itself, if it is under that already."""
        cipher, secret = self._open(stored, place)
        return stored if cipher is self._ciphers[0] else self.encrypt(secret, place)

    def stage(self) -> None:
        """Make the next key, unless there is one."""
        if not self.staged:
            _write_store_keys(self._path, self.used, [secrets.token_bytes(_KEY_BYTES)])

    def activate(self) -> None:
        """Make the staged key the current one."""
        if not self.staged:
            raise CommandError(f"no key is staged in {self._path}: rotate --store-key --stage makes one")
        _write_store_keys(self._path, self.used + self.staged, [])

    def retire(self) -> None:
        """Move out the keys before the current one. A crash leaves them in both files, and never in neither."""
        if earlier := self.used[:-1]:
            _write_store_keys(self._retired_path, list(dict.fromkeys(self.retired + earlier)), [])
            _write_store_keys(self._path, self.used[-1:], self.staged)

    def _open(self, stored: bytes, place: str) -> tuple[AESGCM, bytes]:
        for cipher in self._ciphers:
            with suppress(InvalidTag, ValueError):  # the second, if it is too short to hold a nonce
                return cipher, cipher.decrypt(stored[:_NONCE_BYTES], stored[_NONCE_BYTES:], place.encode())
        raise CommandError(
            f"{self._path} does not open the {place}: use the data folder that made this store, "
            f"with its newest {STORE_KEY_FILE} and any {RETIRED_FILE}"
        )


def _read_store_keys(path: Path) -> tuple[list[bytes], list[bytes]]:
    """The keys that have been used, of which there is at least one, and any that is staged."""
    try:
        used, staged = map(bytes.fromhex, path.read_text("utf-8-sig").partition(_STAGED)[::2])
    except ValueError:
        used = staged = b""
    if not used or len(used) % _KEY_BYTES or len(staged) not in (0, _KEY_BYTES):
        raise CommandError(f"{path} is damaged: it should hold 64 hex digits for each key, in UTF-8")
    return [used[at : at + _KEY_BYTES] for at in range(0, len(used), _KEY_BYTES)], [staged] if staged else []


def _write_store_keys(path: Path, used: list[bytes], staged: list[bytes]) -> None:
    lines = [f"{key.hex()}\n" for key in used] + [f"{_STAGED} {key.hex()}\n" for key in staged]
    write_atomically(path, "".join(lines).encode(), mode=0o600)


def _invite(key: bytes, game: str, seat: int) -> str:
    invite_key = hmac.digest(key, b"fairdeal invites", "sha256")
    return hmac.digest(invite_key, f"{game} {seat}".encode(), "sha256")[:16].hex()


class Vault:
    """All the secrets of one operator. Nodes that share a store each have a copy of the folder.

    The store's keys and the tokens are read at each use, so that a running server follows their files.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.keys = Keyring(folder)
        StoreKeys(folder)  # a damaged file is refused at the start

    def encrypt(self, secret: bytes, place: str) -> bytes:
        """`place` says where the result belongs, and it decrypts nowhere else."""
        return StoreKeys(self.folder).encrypt(secret, place)

    def decrypt(self, stored: bytes, place: str) -> bytes:
        """Raises `CommandError` if no key fits."""
        return StoreKeys(self.folder).decrypt(stored, place)

    def invite(self, game: str, seat: int) -> str:
        return _invite(StoreKeys(self.folder).used[-1], game, seat)

    def is_invite(self, game: str, seat: int, given: str) -> bool:
        """Whether any key that is not retired makes this invite. The time taken does not depend on how near it is."""
        keys = StoreKeys(self.folder)
        invites = [_invite(key, game, seat) for key in keys.used + keys.staged]
        return given.isascii() and sum(hmac.compare_digest(given, invite) for invite in invites) > 0

    def disguise(self, address: str) -> str:
        """Stands for a caller's address in the store, until the store's key changes. A plain hash could be reversed."""
        key = hmac.digest(StoreKeys(self.folder).used[-1], b"fairdeal addresses", "sha256")
        return hmac.digest(key, address.encode(), "sha256")[:16].hex()

    def token(self, file: str = TOKEN_FILE) -> str:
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
