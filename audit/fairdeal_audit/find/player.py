"""Who is being looked for, and what a server or a folder says of a game before its record is checked."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from unicodedata import category, normalize

from fairdeal.inputs.names import folded
from fairdeal.inputs.text import ascii_digits, visible
from fairdeal.messages import quoted
from fairdeal_audit.command import CommandError

_LONGEST = 200


class Listed(NamedTuple):
    """Nothing here is checked. `last` is the time of the last event, or None where only the record can tell."""

    game: str
    kind: str
    opened: int
    last: int | None
    names: Sequence[str | None]
    accounts: Mapping[int, str]
    is_frozen: bool = False


class Player(NamedTuple):
    """`known_by` is `name` or `account`. A name matches as in the server's filter, and an account exactly."""

    known_by: str
    text: str

    def __str__(self) -> str:
        return f"the {self.known_by} {quoted(self.text)}"

    def seats(self, names: Sequence[str | None], accounts: Mapping[int, str]) -> list[int]:
        if self.known_by == "account":
            return [seat for seat, account in sorted(accounts.items()) if account == self.text]
        wanted = folded(self.text) or self.text
        return [seat for seat, name in enumerate(names) if name is not None and (folded(name) or name) == wanted]


def spellings(known_by: str, typed: str) -> list[Player]:
    """Whom the text may mean, the likeliest first. An account may have been pasted from a chat or a spreadsheet."""
    clean = visible(typed).strip()
    if not 0 < len(clean) <= _LONGEST or any(category(char) in ("Cc", "Cs") for char in clean):
        raise CommandError(f"--{known_by} takes 1 to {_LONGEST} characters of text, on one line")
    if known_by == "name":
        return [Player(known_by, clean)]
    as_typed = [typed] if len(typed) <= _LONGEST and all(category(char) != "Cc" for char in typed) else []
    forms = [normalize("NFC", clean), normalize("NFD", clean), ascii_digits(clean), clean.removeprefix("'") or clean]
    return [Player(known_by, text) for text in dict.fromkeys([*as_typed, clean, *forms])]
