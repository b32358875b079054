"""A command's own phrases, from the en.json and ar.json beside it, and the `--lang` that chooses between them.

A phrase is a template, or an object of templates by CLDR plural form, of which the value `count` picks one:
`one` and `other` in English, and `one`, `two`, `few` (3 to 10), `many` (11 to 99) and `other` in Arabic.
Either language may add `zero`. A form that is left out is `other`.
"""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from fairdeal.messages import Formatter, catalogue
from fairdeal_audit.reports import clock


def add_language_argument(parser: ArgumentParser, about: str = "the report's language", default: str = "en") -> None:
    parser.add_argument("--lang", choices=("ar", "en"), default=default, help=f"{about} (default: {default})")


class Phrases:
    """`Phrases(__file__, formatter)("group.key", count=3)` is a phrase, in the formatter's language and medium."""

    def __init__(self, beside: str, formatter: Formatter) -> None:
        self.formatter = formatter
        self._catalogue = catalogue(formatter.language, Path(beside).parent)

    def __call__(self, path: str, /, **ready: Any) -> str:
        """The values are numbers, or text that the formatter has already made."""
        group, key = path.split(".")
        phrase: str | dict[str, str] = self._catalogue[group][key]
        if isinstance(phrase, dict):
            phrase = phrase.get(plural_form(ready["count"], self.formatter.language), phrase["other"])
        return self.formatter.fill(phrase, **ready)

    def has(self, path: str) -> bool:
        group, _, key = path.partition(".")
        return key in self._catalogue[group]


def plural_form(count: float, language: str) -> str:
    if count in (0, 1):
        return "one" if count else "zero"
    if language != "ar" or count != int(count):
        return "other"
    if count == 2:
        return "two"
    return "few" if 3 <= count % 100 <= 10 else "many" if count % 100 >= 11 else "other"


def moment(at: int, formatter: Formatter) -> str:
    """A time by the operator's clock, with its zone or unit in the formatter's language."""
    figures, _, unit = clock(at).rpartition(" ")
    return Phrases(__file__, formatter)(f"time.{unit}", time=formatter.code(figures))
