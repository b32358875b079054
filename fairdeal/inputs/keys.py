"""Finds operators' and witnesses' keys in pasted text and key files. No message repeats the text: it may be secret."""

import re
from collections.abc import Callable
from typing import NamedTuple

from fairdeal.core import operator_bytes, witness_bytes
from fairdeal.inputs.text import BadInput, ascii_digits, cleaned, unspaced

_GAP = r"(?:-\n)?\s*"
"""White space, or the hyphen with which a PDF ends a line."""
_AFTER_NAME = re.compile(rf"\+(?:{_GAP}[0-9a-f]){{8}}{_GAP}\+(?:{_GAP}[A-Za-z0-9+/]){{44}}(?![A-Za-z0-9+/])")
"""A key's id and bytes, perhaps broken by such gaps."""
_LINK_ON_NAME = re.compile(r"\]? ?[<(]https?://[^\s|>)]{1,140}(?:\|([^\s>]{1,140}))?[>)](?=\+)")
"""The link that mail, Markdown or Slack makes of a key's name. Slack's holds the name."""
_LOST_PLUSES = re.compile(r"(?<=[^\s+]) [0-9a-f]{8} (?:A[Q-Za-f]|B[A-P])[A-Za-z0-9/ ]{42}(?![A-Za-z0-9+/])")
"""A key's id and bytes, after a form has turned each + into a space."""
_IN_RECORD = re.compile(r'"operator\\?"\s*:')
"""The member of a record that holds its key."""
_PIECE_OF_KEY = re.compile(r"\+[0-9a-f]{8}\+|[^ +]\+[0-9a-f]{4}|\+[A-Za-z0-9+/]{20}")
"""What a damaged key leaves behind."""
_COMMENT = re.compile(r'(?:^|[ "“]|(?<=[A-Za-z0-9+/]{44}))#.*|# .*')
"""From a `#` that starts a word or a quotation, ends a word, or follows a key. One inside a name starts none."""
_ANY_LABEL = r"""[\s\0"'`<>()\[\]*“”„‘’«».,:=•-]|public|keys?|our|the|(?:ال)?مفتاح|العام"""
_OPERATOR_LABEL = "operator(?:['’]s)?|المشغّ?ل"
_WITNESS_LABEL = r"witness(?:es|['’]s)?|vkey|verifier|(?:ال)?شاهد|https?://[!-~]*+"
"""A witness's address is often published beside its key."""
_LETTER_OR_DIGIT = re.compile("[A-Za-z0-9]")
"""What cannot come straight before a key's name."""
_LONGEST_NAME = 140
"""128 characters, and room for line breaks."""
_FOUND = "\0"
"""Stands in for each character of a key that has been taken, so that what is left can be looked at."""


class KeyKind(NamedTuple):
    """Whose keys are wanted. The last four are the reasons for which text is refused."""

    key_in: Callable[[object], bytes | None]
    label: str
    """With `_ANY_LABEL`, all that a key file may hold beside keys and comments. Other words could disown a key."""
    absent: str
    damaged: str
    bad_line: str
    other_kind: str


OPERATOR = KeyKind(operator_bytes, _OPERATOR_LABEL, "no_key", "damaged_key", "bad_key_line", "witness_for_key")
WITNESS = KeyKind(
    witness_bytes, _WITNESS_LABEL, "no_witness_key", "no_witness_key", "bad_witness_line", "key_for_witness"
)


def read_key(text: str, kind: KeyKind = OPERATOR) -> str:
    """The one key in the text. None, a damaged one, or two different ones are `BadInput`, which is a `ValueError`."""
    if not isinstance(text, str):
        raise BadInput(kind.absent)
    key, *others = set(read_keys(text, kind))
    if others:
        raise BadInput("two_keys")
    return key


def read_keys(text: str, kind: KeyKind = OPERATOR, *, file: bool = False) -> list[str]:
    """Every key in the text, in order: at least one. Keys may be quoted, labelled or wrapped, and `#` starts a comment.

    A damaged key is never skipped. Nor are other words, in a `file` or among several keys: they may disown a key.
    """
    words = text.split()
    if words and all(map(kind.key_in, words)):
        return words  # clean keys, for which nothing below matters
    if "PRIVATE KEY-----" in text:
        raise BadInput("secret_key")
    if _IN_RECORD.search(text):
        raise BadInput("key_from_record")
    lines = ascii_digits(cleaned(text)).replace(_FOUND, " ").split("\n")
    text = "\n".join(line if _is_key(line.strip()) else _COMMENT.sub("", line) for line in lines)
    text = _LOST_PLUSES.sub(lambda found: found[0].replace(" ", "+"), _LINK_ON_NAME.sub(r"\1", text))
    keys, rest = _take_keys(text)
    if not all(map(kind.key_in, keys)):
        raise BadInput(kind.other_kind)
    is_label = re.compile(f"(?:{_ANY_LABEL}|{kind.label})*", re.IGNORECASE).fullmatch
    for number, line in enumerate(rest.split("\n"), 1):
        if _PIECE_OF_KEY.search(line) or (file and not is_label(line)):
            raise BadInput(kind.bad_line if file else kind.damaged, line=number)
    if len(set(keys)) > 1 and not is_label(rest):
        raise BadInput("two_keys")
    if not keys:
        raise BadInput(kind.absent if any(map(str.strip, lines)) else "empty")
    return keys


def _take_keys(text: str) -> tuple[list[str], str]:
    """The keys, and the text with each blotted out. A key's id covers its name, and so tells where the name starts."""
    keys = []
    for tail in _AFTER_NAME.finditer(text):
        for start in reversed(range(max(0, tail.start() - _LONGEST_NAME), tail.start())):
            starts_word = not _LETTER_OR_DIGIT.match(text[start - 1 : start])
            if starts_word and (key := _confirmed(text[start : tail.start()], tail[0])):
                if "://" in text[:start].replace("\n", " ").rpartition(" ")[2]:
                    raise BadInput("key_from_record")
                keys.append(key)
                text = text[:start] + re.sub(".", _FOUND, text[start : tail.end()]) + text[tail.end() :]
                break
    return keys, text


def _confirmed(name: str, tail: str) -> str | None:
    """The reading that the key's id confirms: as it is, without a PDF's hyphens, or without a phone's capital."""
    rest = unspaced(tail).replace("-", "")
    names = (unspaced(name), unspaced(name.replace("-\n", "")), unspaced(name[:1].lower() + name[1:]))
    return next((name + rest for name in dict.fromkeys(names) if _is_key(name + rest)), None)


def _is_key(text: str) -> bool:
    return bool(operator_bytes(text) or witness_bytes(text))
