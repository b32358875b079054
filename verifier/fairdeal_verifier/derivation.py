"""The steps of `--derive` for either kind of record. Each has a shell `command`, and the `result` that it prints."""

import hmac
from hashlib import sha256
from itertools import chain, islice
from string import ascii_letters, digits

from fairdeal.core import Json, blocks, encode

BYTES_SHOWN = 6

_PLAIN = frozenset((ascii_letters + digits + ' "+,-./:[]{}_').encode())
"""Bytes that mean nothing to a shell inside single quotes, nor to printf."""


def hashed(step: str, tag: str, value: object) -> Json:
    return hashed_bytes(step, encode(tag, value))


def hashed_bytes(step: str, data: bytes) -> Json:
    return {"step": step, "command": f"{_printf(data)} | sha256sum", "result": sha256(data).hexdigest()}


def stream(seed: str, entropy: str, round: int, k: int = 0) -> Json:
    """The first block of a shuffle's bytes."""
    return keyed("stream", seed, encode("shuffle", [entropy, round, k, 0]))


def keyed(step: str, seed: str, data: bytes) -> Json:
    command = f"{_printf(data)} | openssl dgst -sha512 -mac HMAC -macopt hexkey:{seed}"
    return {"step": step, "command": command, "result": hmac.digest(bytes.fromhex(seed), data, "sha512").hex()}


def first_swaps(seed: str, entropy: str, round: int, cards: int, k: int = 0) -> list[Json]:
    """What the stream's first bytes do to so many cards. `other` is None for a byte that is thrown away."""
    swaps, position = [], cards - 1
    for byte in islice(chain.from_iterable(blocks(seed, entropy, round, k)), BYTES_SHOWN):
        if position:
            kept = byte < 256 - 256 % (position + 1)
            swaps.append({"byte": byte, "position": position, "other": byte % (position + 1) if kept else None})
            position -= kept
    return swaps


def _printf(data: bytes) -> str:
    """A command in plain ASCII that prints exactly these bytes, whatever a name or a phrase put among them."""
    spelled = "".join(chr(byte) if byte in _PLAIN else "\\n" if byte == 10 else f"\\{byte:03o}" for byte in data)
    return f"printf '\\055{spelled[1:]}'" if spelled.startswith("-") else f"printf '{spelled}'"  # or it is an option
