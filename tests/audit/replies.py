"""`reply` called in this process, which is quick enough for many games, and the cards that its output shows."""

import json
import re
from contextlib import redirect_stderr, redirect_stdout
from html import unescape
from io import StringIO
from typing import NamedTuple

from fairdeal_audit.cli import main

_CODE = re.compile(r"(?<![\w+/])(?:[A2-9TJQK][SHDC]|JK)(?![\w+/])")
_FACE = re.compile(r"(10|[A2-9JQK])(?:<i>)?([♠♥♦♣])")
_JOKER = re.compile(r"card joker|Joker|(?<=[♠♥♦♣]\u200e )جوكر")


class Replied(NamedTuple):
    status: int
    chat: str
    advice: str
    page: str

    @property
    def text(self):
        """What the page reads as."""
        return unescape(re.sub("<style>.*</style>|<[^>]*>", "", self.page, flags=re.DOTALL))

    @property
    def json(self):
        return json.loads(self.chat)


def replied(folder, *arguments):
    page, out, errors = folder / "reply.html", StringIO(), StringIO()
    page.unlink(missing_ok=True)
    with redirect_stdout(out), redirect_stderr(errors):
        status = main(["reply", *map(str, arguments), "--out", str(page)])
    return Replied(status, out.getvalue(), errors.getvalue(), page.read_text("utf-8") if page.exists() else "")


def cards_shown(text):
    """However they are written: 7H, 7♥ or drawn."""
    faces = {rank.replace("10", "T") + "SHDC"["♠♥♦♣".index(suit)] for rank, suit in _FACE.findall(text)}
    return faces | set(_CODE.findall(text)) | ({"JK"} if _JOKER.search(text) else set())
