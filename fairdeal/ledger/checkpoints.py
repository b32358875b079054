"""Checkpoints as signed notes, with the operator's signatures and witnesses' cosignatures."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from fairdeal.core import OperatorKey, is_signature, operator_bytes, signer_of, witness_bytes
from fairdeal.ledger.lines import BadLedger, base64_of, read_base64, read_hash, read_number

MOST_SIGNATURES = 100
MOST_CHARACTERS = 1_000_000
_NOT_IN_A_NOTE = re.compile("[\x00-\x09\x0b-\x1f\ud800-\udfff]")
_SPACES = " \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_SIGNATURE_LINE = re.compile(f"— ([^+{_SPACES}]+) ([^ ]+)")


def origin_of(operator: str, ledger_id: str) -> str:
    """`operator` is its key, or just its name."""
    return f"{operator.partition('+')[0]}/ledger/{ledger_id}"


def ledger_id_in(origin: str, operator: str) -> str | None:
    """The ledger's id, or None if this is no origin of that operator's."""
    ledger_id = origin[-16:]
    return ledger_id if re.fullmatch("[0-9a-f]{16}", ledger_id) and origin == origin_of(operator, ledger_id) else None


class Checkpoint(NamedTuple):
    """A tree's head. Two are equal just when their texts are."""

    origin: str
    size: int
    root: bytes

    @property
    def text(self) -> str:
        return f"{self.origin}\n{self.size}\n{base64_of(self.root)}\n"


class Signature(NamedTuple):
    """One line of a note. `key_id` is in hex."""

    name: str
    key_id: str
    data: bytes

    @property
    def line(self) -> str:
        return f"— {self.name} {base64_of(bytes.fromhex(self.key_id) + self.data)}\n"

    def claims(self, key: str) -> bool:
        """Whether the line has this key's name and id."""
        return key.startswith(f"{self.name}+{self.key_id}+")


class Signers(NamedTuple):
    """Which of the keys that were asked about have signed."""

    operators: list[str]
    witnesses: list[str]


class SignedCheckpoint(NamedTuple):
    """A checkpoint with its signature lines. Trust it only after `check`."""

    checkpoint: Checkpoint
    signatures: tuple[Signature, ...]

    @property
    def note(self) -> str:
        """The whole text, as it is served."""
        return f"{self.checkpoint.text}\n{''.join(signature.line for signature in self.signatures)}"

    def check(self, keys: Iterable[str], witnesses: Iterable[str] = ()) -> Signers:
        """Raise `BadLedger` unless one of `keys` signed, and every line of these keys and witnesses is good.

        The origin is the caller's to check, with `ledger_id_in`.
        """
        operators = self._signers(keys, _is_operators)
        if not operators:
            raise BadLedger("the checkpoint is not signed by a key that was named")
        return Signers(operators, self._signers(witnesses, _is_witnesses))

    def cosigned(self, answer: str, witness: str) -> "SignedCheckpoint":
        """This with one cosignature from a witness's answer, in place of any earlier one. Or raises `BadLedger`."""
        lines = tuple(line for line in _read_signatures(answer) if line.claims(witness))
        if not SignedCheckpoint(self.checkpoint, lines)._signers([witness], _is_witnesses):
            raise BadLedger("the answer has no cosignature by the witness's key")
        others = (line for line in self.signatures if not line.claims(witness))
        return SignedCheckpoint(self.checkpoint, (*others, lines[0]))

    def _signers(self, keys: Iterable[str], is_good: Callable[[str, str, bytes], bool]) -> list[str]:
        known, signers = dict.fromkeys(keys), []
        for signature in dict.fromkeys(self.signatures):
            claimed = [key for key in known if signature.claims(key)]
            good = [key for key in claimed if is_good(key, self.checkpoint.text, signature.data)]
            if claimed and not good:
                raise BadLedger(f"the checkpoint has a bad signature in the name of {signature.name}")
            signers += good
        return [key for key in known if key in signers]


def _is_operators(operator: str, text: str, signature: bytes) -> bool:
    key = operator_bytes(operator)
    return key is not None and is_signature(key, text.encode(), signature)


def _is_witnesses(witness: str, text: str, stamped: bytes) -> bool:
    key, time = witness_bytes(witness), int.from_bytes(stamped[:8])
    message = f"cosignature/v1\ntime {time}\n{text}".encode()
    return key is not None and time < 2**63 and is_signature(key, message, stamped[8:])


def sign_checkpoint(checkpoint: Checkpoint, keys: Iterable[OperatorKey]) -> SignedCheckpoint:
    text = checkpoint.text.encode()
    lines = (Signature(key.name, key.public.split("+")[1], signer_of(key).sign_bytes(text)) for key in keys)
    return SignedCheckpoint(checkpoint, tuple(lines))


def read_checkpoint(note: str | bytes) -> SignedCheckpoint:
    """Parse a note whose text is a checkpoint of three lines, or raise `BadLedger`. No signature is checked."""
    if isinstance(note, bytes):
        note = note.decode(errors="surrogateescape")
    _check_characters(note)
    *lines, signatures = note.split("\n", 4)
    if len(lines) != 4 or not lines[0] or lines[3]:
        raise BadLedger("a checkpoint is three lines, an empty line and its signatures")
    size, root = read_number(lines[1], "the checkpoint's size"), read_hash(lines[2], "the checkpoint's root")
    return SignedCheckpoint(Checkpoint(lines[0], size, root), _read_signatures(signatures))


def _check_characters(text: str) -> None:
    if len(text) > MOST_CHARACTERS:
        raise BadLedger(f"a note has at most {MOST_CHARACTERS:,} characters")
    if _NOT_IN_A_NOTE.search(text):
        raise BadLedger("a note is UTF-8 text with no control character but the newline")


def _read_signatures(text: str) -> tuple[Signature, ...]:
    _check_characters(text)
    *lines, rest = text.split("\n", MOST_SIGNATURES)
    if rest or not lines:
        raise BadLedger(f"a note has 1 to {MOST_SIGNATURES} signature lines, each ending in a newline")
    return tuple(map(_read_signature, lines))


def _read_signature(line: str) -> Signature:
    parts = _SIGNATURE_LINE.fullmatch(line)
    if not parts or len(data := read_base64(parts[2], "a signature")) <= 4:
        raise BadLedger("a signature line is a dash, a key's name, and its id and signature in base64")
    return Signature(parts[1], data[:4].hex(), data[4:])
