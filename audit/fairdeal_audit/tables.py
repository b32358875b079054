"""A ledger's tables in figures and words, as the reports of both `ledger` and `scan --ledger` give them."""

from collections import Counter
from collections.abc import Iterable, Mapping

from fairdeal.core import Json
from fairdeal_audit import plots
from fairdeal_audit.reports import calendar_day, counted

ENDINGS = ("ended", "aborted", "open")
"""How a table that locked stands in the ledger."""

Days = dict[int, Counter[str]]
"""By the day of their lock, counted from 1970: how many tables have each ending."""

NOT_SHOWN = (
    "A table that was never entered. Only its own players can notice that.",
    "Why a game was aborted, or that the tables had real players.",
    "That the operator has only this origin. Compare it with the one in players' records.",
)

_MOST_DAYS = 400


def totals(counts: Iterable[Counter[str]]) -> dict[str, int]:
    """The tables `locked`, and those with each ending."""
    total = sum(counts, Counter[str]())
    return {"locked": total.total(), **{ending: total[ending] for ending in ENDINGS}}


def tables_sentence(counts: Mapping[str, int]) -> str:
    return f"{counted(counts['locked'], 'table')} locked: {endings_words(counts)}."


def endings_words(counts: Mapping[str, int]) -> str:
    return f"{counts['ended']:,} ended, {counts['aborted']:,} aborted, {counts['open']:,} left open"


def daily_figures(days: Days) -> Json:
    """What templates/days.html shows: the plot, and the latest days as rows."""
    counts = {day: totals([endings]) for day, endings in days.items()}
    caption = "Tables by the day of their lock, and how they ended. The gap under the line is those left open."
    series = {day: (of_day["locked"], of_day["ended"], of_day["aborted"]) for day, of_day in counts.items()}
    return {
        "plot": plots.by_day(series, caption=caption) if days else "",
        "rows": [(calendar_day(day), *counts[day].values()) for day in list(counts)[-_MOST_DAYS:]],
        "count": len(days),
    }
