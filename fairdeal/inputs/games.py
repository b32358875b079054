"""Finds the game that a text names: by its id, its record's address, its page link, its invite or its file's name."""

import re
from collections.abc import Iterable

from fairdeal.inputs.addresses import is_link, is_one_link, server_address, split_at
from fairdeal.inputs.text import BadInput, ascii_digits, cleaned, unspaced

_ROUTE = re.compile(r"/v1/games/|/(?:verify|verify\.html|join)/?[?#]|/[?#]game[=0-9a-f]", re.IGNORECASE)
"""What follows the server in a link to a record, to the page or to a seat."""
_PAGE = re.compile(r"(?<!/)/(?:verify|verify\.html|join)$", re.IGNORECASE)
"""A page's name at the end of an address."""
_MIRROR = re.compile(
    r"[^?#]*/v1/games/(?!(?:[0-9a-f]*|[0-9a-z]{40,})[/_~-]*(?:[?#]|$))[\w.~/-]+(?:\?.*)?", re.IGNORECASE | re.ASCII
)
"""An address that goes on where a record's would end, such as /v1/games/ID/record.json."""
_INVITE = re.compile(r"/join/?[?#]", re.IGNORECASE)
"""An invite's route."""
_TOKEN = re.compile(r"(#[0-9a-f ]+\. ?[0-9] ?\.|[0-9a-f]{16}\.[0-9]\.)[0-9a-f ]+")
"""An invite's id and seat, and then its token, in cleaned text."""
_TYPED_TOKEN = re.compile(
    r"(?:(?:[\da-f]\s*){8}\.\s*\d\s*\.|\.\d\.(?=[\da-f]{16}))([\da-f\s>\u00ad\u200b-\u200f]+)", re.IGNORECASE
)
"""The same in a command's arguments as they came, where it may be in pieces."""
_PIECE_OF_TOKEN = re.compile(r"[\da-f]{4,}", re.IGNORECASE)
"""Enough digits to be worth hiding."""
_NOT_IDS = re.compile(r"[?&](?!game|id=)[a-z0-9_.-]+=[0-9a-f]+|\+[0-9a-f]{8}\+|-[0-3]\.json|(?:game|id)(?=[0-9a-f]{8})")
"""A tracker's parameter, a key's id, the seat in a file's name, and a label that touches its id."""
_TIME = r"[0-9]{1,2}(?:(?::[0-9]{2})+(?: ?[ap]m)?| [ap]m)"
"""8:15, 8:15 pm or 8 pm."""
_DATE = r"[0-9]{1,2}/[0-9]{1,2}|(?:[0-9]{1,2}[.-]){2}20[0-9]{2}|20[0-9]{2}(?:[/.-][0-9]{1,2}){2}"
"""25/12, 25.12.2026 or 2026-12-25."""
_PHONE = r"(?:0|(?:00)?966 ?)[0-9]{2}(?:[0-9]{7,8}|[ -][0-9]{3}[ -][0-9]{4})(?![ -][0-9a-f]{4})"
"""0501234567 or 966 50 123 4567, unless more of an id follows."""
_WORD = r"(?<=[0-9a-f]{17}\s)(?:(?:a|be)(?= [a-z])|ace|add|bad|bed|beef|cafe|dad|dead|deaf|face|fade|fed|fee|feed)"
"""After a long run of digits, an English word with no letter past f."""
_PROSE = re.compile(f"(?<![^\\s[(])(?:{_TIME}|{_DATE}|{_PHONE}|{_WORD})(?![0-9a-z]|\\.[0-3]\\.[0-9a-f]{{8}})")
"""What is made of an id's digits, but must not complete one that was cut."""
_DOUBLED = re.compile(r"(?<![0-9a-f])([0-9a-f]{64})\1+")
"""One id, pasted again with no space."""
_ID = re.compile(
    "(?<![0-9a-f])[0-9a-f]{64}(?![0-9a-f])|(?<![0-9a-z])[0-9a-f](?:[ -]{0,2}[0-9a-f]){63}(?![0-9a-z])",
)
"""64 digits: together, or else parted by spaces and hyphens."""
_PIECE_OF_ID = re.compile("[0-9a-f]{8,}")
"""What a damaged id leaves behind."""
_PASSWORD = re.compile("(?<=://)[^/]*@")
"""A user's name and password in an address."""
_PASTED = "(pasted text)"


def read_game(text: str) -> str:
    """The id of the one game in the text. Else `BadInput`, whose reason is `no_game` if nothing is like an id."""
    text = " ".join(_PROSE.sub(";", _lowered(text)).split())
    text = _DOUBLED.sub(r"\1", _NOT_IDS.sub("?", _TOKEN.sub(r"\1", text)))
    games = {unspaced(found).replace("-", "") for found in _ID.findall(text)}
    pieces = _PIECE_OF_ID.findall(_ID.sub(";", text))
    if games:
        game = games.pop()
        if games or any(len(piece) > 40 and piece not in game for piece in pieces):  # a damaged id counts as a second
            raise BadInput("two_games")
        return game
    if pieces:
        raise BadInput("long_id" if max(map(len, pieces)) > 64 else "short_id")
    raise BadInput("invite_without_game" if _INVITE.search(text) else "no_game")


def linked_server(text: str) -> str | None:
    """The server in the text's first link to a record, to the page or to a seat. None if there is no such link."""
    links = (link for link, _ in split_at(_ROUTE, cleaned(text)) if is_one_link(link))
    return next((server_address(unspaced(link)) for link in links), None)


def has_route(text: str) -> bool:
    """Whether the text has such a link, or what is left of one that has lost its start."""
    return bool(_ROUTE.search(unspaced(cleaned(text))))


def named_server(text: str) -> str:
    """What `--server` names: a server's address, its page's, or any link to one of its games."""
    return linked_server(text) or _PAGE.sub("", server_address(text))


def is_other_address(url: str) -> bool:
    """Whether this is one address that is no fairdeal server's, to be fetched as it stands. An invite never is."""
    is_plain = is_link(url) and len(url.split()) == 1 and not _TOKEN.search(_one_line(url))
    return is_plain and bool(_MIRROR.fullmatch(url) or not linked_server(url))


def without_secrets(text: str) -> str:
    """What a report may call an argument that is no file: never an invite, a password or a secret key."""
    try:
        line = _one_line(text)
    except BadInput:
        return _PASTED
    if "private key" in line or _TOKEN.search(line) or _INVITE.search(unspaced(line)):
        return _PASTED
    return _PASSWORD.sub("", text)


def without_tokens(text: str, arguments: Iterable[str]) -> str:
    """Text that may repeat a command's arguments, without the token of any invite in them, even one in pieces."""
    pieces = _PIECE_OF_TOKEN.findall(" ".join(_TYPED_TOKEN.findall(" ".join(arguments))))
    for piece in sorted(pieces, key=len, reverse=True):
        text = text.replace(piece, "...")
    return text


def _lowered(text: str) -> str:
    return ascii_digits(cleaned(text)).lower()


def _one_line(text: str) -> str:
    return " ".join(_lowered(text).split())
