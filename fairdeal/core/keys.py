"""Ed25519 keys and signatures, as libsodium makes and checks them (protocol section 3)."""

import re
from base64 import b64decode, b64encode
from hashlib import sha256

from nacl.bindings import crypto_sign, crypto_sign_open, crypto_sign_seed_keypair
from nacl.exceptions import BadSignatureError

from fairdeal.core.encoding import encode

_NAME = "[!-*,-~]{1,128}"
_VERIFIER_KEY = re.compile(f"({_NAME})[+][0-9a-f]{{8}}[+]([A-Za-z0-9+/]{{44}})")
_ED25519 = b"\x01"
_COSIGNATURE = b"\x04"


class Signer:
    """A secret key, made from 32 secret bytes."""

    def __init__(self, secret: bytes) -> None:
        if not isinstance(secret, bytes) or len(secret) != 32:
            raise ValueError("a key's secret is 32 bytes")
        self.secret = secret
        self.key, self._expanded = crypto_sign_seed_keypair(secret)

    def sign(self, tag: str, value: object) -> str:
        return self.sign_bytes(encode(tag, value)).hex()

    def sign_bytes(self, message: bytes) -> bytes:
        return crypto_sign(message, self._expanded)[:64]


class OperatorKey:
    """An operator's signing key, made from 32 secret bytes. `public` is the string to publish."""

    def __init__(self, name: str, secret: bytes) -> None:
        if not re.fullmatch(_NAME, name):
            raise ValueError("an operator's name is 1 to 128 ASCII characters, with no space and no +")
        self._signer = Signer(secret)
        self.name = name
        self.public = _verifier_key(name, _ED25519, self._signer.key)

    def __repr__(self) -> str:
        return f"<OperatorKey {self.public}>"


def signer_of(key: OperatorKey) -> Signer:
    """The secret half, which is kept off the public class."""
    return key._signer


def _verifier_key(name: str, kind: bytes, key: bytes) -> str:
    key_id = sha256(name.encode() + b"\n" + kind + key).hexdigest()[:8]
    return f"{name}+{key_id}+{b64encode(kind + key).decode()}"


def _key_inside(text: object, kind: bytes) -> bytes | None:
    if not isinstance(text, str) or not (parts := _VERIFIER_KEY.fullmatch(text)):
        return None
    key = b64decode(parts[2])[1:]
    return key if _verifier_key(parts[1], kind, key) == text else None


def operator_bytes(operator: object) -> bytes | None:
    """The key inside an operator's string, or None unless it has the right form and key id."""
    return _key_inside(operator, _ED25519)


def witness_bytes(witness: object) -> bytes | None:
    """The same for a witness's string, whose type is 0x04."""
    return _key_inside(witness, _COSIGNATURE)


def is_signed(key: bytes, tag: str, value: object, signature: str) -> bool:
    """Whether `signature`, 64 bytes in hex, is this 32-byte key's signature of the value."""
    return is_signature(key, encode(tag, value), bytes.fromhex(signature))


def is_signature(key: bytes, message: bytes, signature: bytes) -> bool:
    """Whether these bytes are this 32-byte key's signature of the message.

    libsodium itself refuses a large S, a key that is not canonical, and points of small order.
    Conformance cases hold it to that.
    """
    try:
        crypto_sign_open(signature + message, key)
    except BadSignatureError:
        return False
    return len(signature) == 64
