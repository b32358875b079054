"""Reads the files that a command is given: records, key files and the operator's token."""

import json
import os
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from fairdeal.core import MOST_BYTES
from fairdeal.inputs.addresses import is_link
from fairdeal.inputs.games import without_secrets
from fairdeal.inputs.keys import OPERATOR, WITNESS, KeyKind, read_key, read_keys
from fairdeal.inputs.links import SenderSaw
from fairdeal.inputs.text import BadInput, visible
from fairdeal.messages import quoted

STANDARD_INPUT = "-"

_KEY_FILE_ENDINGS = (".pub", ".txt", ".key")
_LIKE_A_TOKEN = re.compile("[0-9a-f]{32}", re.IGNORECASE)
"""Half of an operator's token, or all of a seat's."""


class Unavailable(Exception):
    """The bytes could not be had, which says nothing about them. The message is a clause that says why."""


class BadKey(Exception):
    """A `--key` or `--witness` that gives no key. The message is safe to show."""


def is_file(name: str) -> bool:
    """Whether an argument is to be opened. A file of that exact name wins over anything that the text may say."""
    return name == STANDARD_INPUT or os.path.lexists(name)


class Source:
    """An input as the user named it. It is read once, when first needed, and no further than 8 MiB and one byte."""

    game: str | None = None
    """The game that was asked for, which the record must then be. A file's name asks for none."""
    seen: SenderSaw | None = None
    """What the link says that its sender saw."""
    remote = False
    """Whether it was named by a link."""

    def __init__(self, name: str) -> None:
        self.name = name

    @cached_property
    def data(self) -> bytes:
        if not self.name:
            raise Unavailable("its name is empty")
        if is_link(self.name) and not is_file(self.name):
            raise Unavailable("it is a web address, and only a record is ever fetched")
        try:
            with open(0, "rb", closefd=False) if self.name == STANDARD_INPUT else Path(self.name).open("rb") as file:
                return file.read(MOST_BYTES + 1)
        except FileNotFoundError:
            raise Unavailable("there is no file of that name") from None
        except IsADirectoryError:
            raise Unavailable("it is a folder, and not a file") from None
        except OSError as error:
            raise Unavailable(f"the system says '{error.strerror}'") from None


def named_keys(arguments: Iterable[str]) -> list[str]:
    """Every key that the `--key` arguments give. Each is a key or a key file, and gives at least one, or `BadKey`."""
    return [key for number, argument in enumerate(arguments, 1) for key in _keys(f"--key number {number}", argument)]


def named_witnesses(arguments: Iterable[str]) -> list[str]:
    """The same for `--witness`."""
    numbered = enumerate(arguments, 1)
    return [key for number, argument in numbered for key in _keys(f"--witness number {number}", argument, WITNESS)]


def _keys(which: str, argument: str, kind: KeyKind = OPERATOR) -> list[str]:
    if kind.key_in(argument):
        return [argument]
    try:
        return keys_in_file(Source(argument).data, kind)
    except BadInput as error:
        raise BadKey(f"the key file {quoted(argument)}: {error}") from None
    except Unavailable as why:
        try:
            return [read_key(argument, kind)]
        except BadInput as error:
            if error.reason == kind.other_kind:
                raise BadKey(f"{which}: {error}") from None
            if error.reason == kind.absent and argument.endswith(_KEY_FILE_ENDINGS):
                raise BadKey(f"the key file {quoted(without_secrets(argument))} cannot be opened: {why}") from None
            raise BadKey(f"{which}: {error}. Nor can it be opened as a key file: {why}") from None


def keys_in_file(data: bytes, kind: KeyKind = OPERATOR) -> list[str]:
    """The keys in a key file's bytes, in order, or `BadInput`."""
    return read_keys(text_of(data), kind, file=True)


def read_token(path: Path | None, default: Path | None = None) -> str:
    """The operator's token: from `path`, or else the variable FAIRDEAL_TOKEN, or else the file `default`.

    It is never an argument, which other users of a machine can read. Any failure is `BadInput`: the reason is
    `no_token` if none of the three is there.
    """
    text = "" if path else os.environ.get("FAIRDEAL_TOKEN", "")
    if not text:
        if not (file := path or default) or not (path or file.exists()):
            raise BadInput("no_token")
        try:
            text = text_of(Source(str(file)).data)
        except (Unavailable, BadInput) as why:
            if _LIKE_A_TOKEN.search(file.name) and not is_file(str(file)):
                raise BadInput("token_for_file") from None
            raise BadInput("token_file", file=str(file), why=str(why)) from None
    return token_in(text)


def token_in(text: str) -> str:
    if not re.fullmatch("[!-~]+", token := visible(text).strip()):
        raise BadInput("bad_token")
    return token


def text_of(data: bytes) -> str:
    """A small file's text, as any editor saves it, or `BadInput`."""
    if len(data) > MOST_BYTES:
        raise BadInput("too_large")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise BadInput("not_text") from None
