"""Plots for the HTML reports, as inline SVG. Matplotlib is slow to import, so only drawing imports it."""

import io
import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from markupsafe import Markup

from fairdeal_audit.reports import calendar_day

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CHANCE, _TAIL, _SEEN = "#8fa9c4", "#d3dde8", "#b4451f"
_LINE = "#1c2421"
_FIGURE = Markup(
    '<figure><svg role="img" aria-label="{caption}" viewBox="{view_box}" width="100%">{content}</svg>'
    "<figcaption>{caption}</figcaption></figure>"
)


def distribution(
    first: int, chances: Sequence[float], observed: int, usual: Sequence[int], *, label: str, caption: str
) -> Markup:
    """The share of players with each count from `first` up, and a line at this player's."""

    def draw(axes: "Axes") -> None:
        from matplotlib.ticker import MaxNLocator, PercentFormatter

        edges = [first + step - 0.5 for step in range(len(chances) + 1)]
        low, high = usual[0] - first, usual[1] - first + 1
        axes.stairs(chances, edges, fill=True, color=_TAIL, label="Chance")
        axes.stairs(chances[low:high], edges[low : high + 1], fill=True, color=_CHANCE, label="The usual range")
        axes.axvline(observed, color=_SEEN, linewidth=2, label="This player")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.set(xlabel=label, ylabel="Share of players")

    return _figure(draw, caption)


def beside_chance(
    names: Sequence[str], observed: Sequence[float], expected: Sequence[float], *, label: str, caption: str
) -> Markup:
    """Pairs of bars: what was counted, and what chance gives on average."""

    def draw(axes: "Axes") -> None:
        places = range(len(names))
        axes.bar([place - 0.2 for place in places], observed, 0.4, color=_SEEN, label="Counted")
        axes.bar([place + 0.2 for place in places], expected, 0.4, color=_CHANCE, label="Expected by chance")
        axes.set_xticks(places, names)
        axes.set(ylabel=label)

    return _figure(draw, caption)


def by_position(found: Sequence[float], expected: Sequence[float], *, label: str, caption: str) -> Markup:
    """A count at each position of the deck, and a line at what chance gives on average."""

    def draw(axes: "Axes") -> None:
        axes.plot(expected, color=_CHANCE, linewidth=2, label="Expected by chance")
        axes.plot(found, ".", color=_SEEN, label="Counted", clip_on=False)
        axes.set_ylim(bottom=0)
        axes.set(xlabel="Position in the shuffled deck", ylabel=label)

    return _figure(draw, caption)


def by_day(tables: Mapping[int, Sequence[int]], *, caption: str) -> Markup:
    """For each day since 1970 that has any: the tables locked, and how many of those ended and were aborted."""

    def draw(axes: "Axes") -> None:
        from matplotlib.ticker import FuncFormatter, MaxNLocator

        days = sorted({*tables, *(day + 1 for day in tables)})
        locked, ended, aborted = zip(*(tables.get(day, (0, 0, 0)) for day in days[:-1]), strict=True)
        edges, closed = [day - 0.5 for day in days], [sum(pair) for pair in zip(ended, aborted, strict=True)]
        axes.stairs(locked, edges, color=_LINE, zorder=2, label="Locked")
        axes.stairs(closed, edges, baseline=aborted, fill=True, color=_CHANCE, label="Ended")
        axes.stairs(aborted, edges, fill=True, color=_SEEN, label="Aborted")
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda day, _: calendar_day(round(day))))
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.set(xlim=(days[0] - 2, days[-1] + 1), ylim=(0, 1.05 * max(locked)))
        axes.set(xlabel="Day of the lock (UTC)", ylabel="Tables")

    return _figure(draw, caption)


def _figure(draw: Callable[["Axes"], None], caption: str) -> Markup:
    """The caption is also the text alternative. No text is read as mathematics, and the same plot is the same bytes."""
    import matplotlib
    from matplotlib.figure import Figure

    drawn = io.StringIO()
    with matplotlib.rc_context(
        {"text.parse_math": False, "text.usetex": False, "svg.fonttype": "none", "svg.hashsalt": caption}
    ):
        figure = Figure(figsize=(7.5, 2.8), layout="constrained")
        axes = figure.subplots()
        draw(axes)
        axes.spines[["top", "right"]].set_visible(False)
        figure.legend(loc="outside upper center", ncols=3, frameon=False)
        figure.savefig(drawn, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    found = re.search(r'<svg [^>]*viewBox="([^"]*)"[^>]*>(.*)</svg>', drawn.getvalue(), re.DOTALL)
    assert found
    content = re.sub(r'<g id="[^"]*"', "<g", found[2])  # every plot numbers its groups from 1
    return _FIGURE.format(caption=caption, view_box=found[1], content=Markup(content))  # Matplotlib escaped its text
