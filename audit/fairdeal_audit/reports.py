"""What the commands' reports share: times, counts, a visibly broken rule, and HTML pages from templates/."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from hashlib import sha256

from markupsafe import Markup, escape

from fairdeal import DealReport, Report
from fairdeal.core import Json
from fairdeal.messages import Formatter, safe
from fairdeal_audit.cards import card_row, cards_html, cards_text

DAY = 86_400_000

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def clock(at: int) -> str:
    """The operator's clock, which a record may set beyond any calendar."""
    try:
        return (_EPOCH + timedelta(milliseconds=at)).strftime("%Y-%m-%d %H:%M:%S.%f")[:-3] + " UTC"
    except OverflowError:
        return f"{at} ms"


def calendar_day(day: int) -> str:
    """The date of a day that is counted from 1970."""
    return clock(day * DAY).removesuffix(" 00:00:00.000 UTC")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def broken_rule(report: Report | DealReport) -> Json | None:
    """The facts of the note `rule_broken`: a fault for all to see, in a round whose seed is still secret."""
    return next((note.facts for note in report.notes if note.code == "rule_broken"), None)


class ChatFormatter(Formatter):
    """Plain text for a player to read, in which cards are written as 7♥."""

    def cards(self, cards: Sequence[str]) -> str:
        return cards_text(cards, self.language)


class HtmlFormatter(Formatter):
    """Returns `Markup`, in which a stranger's text is only text, and cannot reorder what stands around it."""

    def join(self, parts: Iterable[str], between: str = "") -> Markup:
        return escape(between).join(parts)

    def code(self, text: str) -> Markup:
        return Markup("<code>{}</code>").format(safe(text))

    def cards(self, cards: Sequence[str]) -> Markup:
        return cards_html(cards, self.language)

    def name(self, text: str) -> Markup:
        return Markup("“<bdi>{}</bdi>”").format(safe(text))


def render_html(template: str, language: str = "en", **values: object) -> str:
    """One page, with no script, that asks the network for nothing. Jinja2 escapes every value but `Markup`."""
    from jinja2 import Environment, PackageLoader, StrictUndefined  # slow to import, and a scan's workers never need it

    pages = Environment(
        loader=PackageLoader("fairdeal_audit"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    words = HtmlFormatter(language)
    pages.filters.update(code=words.code, name=words.name, printable=safe, counted=counted, thousands="{:,}".format)
    pages.filters.update(cards=words.cards, card_row=lambda cards, marked=(): card_row(cards, language, marked))
    pages.filters.update(base64=lambda data: b64encode(data).decode(), sha256=lambda data: sha256(data).hexdigest())
    return pages.get_template(template).render(language=language, **values)
