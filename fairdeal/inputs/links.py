"""What a link to a result carries beside its game (protocol section 8). The twin of web/src/inputs/links.js."""

import re
from base64 import urlsafe_b64decode
from typing import NamedTuple
from unicodedata import category

from fairdeal.inputs.text import BadInput, cleaned, unspaced

_EQUALS, _AND = r"(?:=|%(?:25)*3d|&#61;|\\u003d)", r"(?:&amp;|&|%(?:25)*26(?:amp;|amp%3b)?|\\u0026)"
"""Each of these, even where an app has escaped it."""
_FLAGS = re.IGNORECASE | re.ASCII
_FIRST_PARAMETER = re.compile(f"saw{_EQUALS}fault{_AND}", _FLAGS)
_SAW_FAULT = re.compile("saw=fault|[#?&*]sawfault", _FLAGS)
"""In cleaned text with no white space. Cleaning takes an = at the end of a line for mail's."""


class SenderSaw(NamedTuple):
    """Damaged notes or receipts are never dropped: they become bytes that a verifier cannot read."""

    notes: bytes | None = None
    receipts: bytes | None = None
    """A whole receipts file."""
    fault: bool = False


def read_link(typed: str) -> tuple[str, SenderSaw]:
    """The rest of a text, which is for `read_game`, and what its link carries."""
    plain = "".join(char for char in typed if category(char) != "Cf")
    text, notes = _take(plain, "seen")
    text, receipt = _take(text, "receipt")
    line, rest = _joined(text), _FIRST_PARAMETER.sub("", text)
    notes, receipt = (b"" if _is_mangled(line, "seen") else notes), (b"" if _is_mangled(line, "receipt") else receipt)
    receipts = None if receipt is None else b'{"format":"fairdeal/1 receipts","receipts":[%b]}' % receipt
    return typed if rest == plain else rest, SenderSaw(notes, receipts, bool(_SAW_FAULT.search(line)))


def _take(text: str, name: str) -> tuple[str, bytes | None]:
    """Takes one parameter out. A link that was cut inside its name, and two values that differ, leave no bytes."""
    starts = "|".join(name[:length] for length in range(1, len(name) + 1))
    whole, cut = rf"(^|[^a-z]){name}{_EQUALS}([\w-]*){_EQUALS}*", rf"{_AND}(?:{starts})(?![\w%-]|{_EQUALS})"
    parameter = re.compile(f"{whole}|{cut}", _FLAGS)
    if not (values := {value for _, value in parameter.findall(text)}):
        return text, None
    rest = parameter.sub(r"\1 ", text)
    try:
        [encoded] = values
        return rest, urlsafe_b64decode(f"{encoded}==")
    except ValueError:
        return rest, b""


def _joined(text: str) -> str:
    """Text as the reader of a game's id sees it, on one line. What is too long for that reader names no game."""
    try:
        return unspaced(cleaned(text))
    except BadInput:
        return ""


def _is_mangled(line: str, name: str) -> bool:
    """Whether the parameter is still there, in a form that could not be taken out. JSON in base64 starts `ey`."""
    return bool(re.search(f"&{name}(?:=|ey)", line, _FLAGS))
