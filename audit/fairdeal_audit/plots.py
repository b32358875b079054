"""Plots for the HTML reports, as inline SVG. Matplotlib is slow to import, so only drawing imports it.

They are drawn at a phone's width. The legend and the axes' titles are HTML, so that they wrap and can be Arabic.
"""

import io
import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from markupsafe import Markup

from fairdeal_audit.reports import calendar_day

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CHANCE, _TAIL, _SEEN, _LINE = "#5b8cc0", "#5b8cc066", "#d9541e", "#7c8782"
"""Each shows on a light page and on a dark one. Axes and labels take the colour of the page's text."""
_INCHES, _POINTS = (4.2, 2.6), 11.5
"""On a screen of 360 px, that makes a label 12 px high."""
_FIGURE = Markup(
    '<figure style="max-width: 28rem"><div>{legend}</div>'
    '<div style="text-align: left"><small>{up}</small></div>'
    '<svg role="img" aria-label="{caption}" viewBox="{view_box}" width="100%" fill="currentColor" '
    'style="display: block; direction: ltr">'
    '{content}</svg><div style="text-align: center"><small>{across}</small></div>'
    "<figcaption>{caption}</figcaption></figure>"
)
_KEY = Markup(
    '<span style="display: inline-block; margin-inline-end: 1em; font-size: .875rem">'
    '<span style="display: inline-block; border: .4em solid {colour}"></span> {label}</span>'
)


def distribution(
    first: int, chances: Sequence[float], observed: int, usual: Sequence[int], *, words: Mapping[str, str]
) -> Markup:
    """The percentage of players with each count from `first` up, and a line at this player's.

    `words` has the `caption`, the axes' `count` and `share`, and the legend's `chance`, `usual` and `player`.
    """

    def draw(axes: "Axes") -> None:
        from matplotlib.ticker import MaxNLocator

        edges = [first + step - 0.5 for step in range(len(chances) + 1)]
        low, high, shares = usual[0] - first, usual[1] - first + 1, [100 * chance for chance in chances]
        axes.stairs(shares, edges, fill=True, color=_TAIL)
        axes.stairs(shares[low:high], edges[low : high + 1], fill=True, color=_CHANCE)
        axes.axvline(observed, color=_SEEN, linewidth=3)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))

    legend = {_SEEN: words["player"], _CHANCE: words["usual"], _TAIL: words["chance"]}
    return _figure(draw, words["caption"], legend, up=words["share"], across=words["count"])


def beside_chance(
    names: Sequence[str], observed: Sequence[float], expected: Sequence[float], *, label: str, caption: str
) -> Markup:
    """Pairs of bars: what was counted, and what chance gives on average."""

    def draw(axes: "Axes") -> None:
        places = range(len(names))
        axes.bar([place - 0.2 for place in places], observed, 0.4, color=_SEEN)
        axes.bar([place + 0.2 for place in places], expected, 0.4, color=_CHANCE)
        axes.set_xticks(places, names)

    return _figure(draw, caption, {_SEEN: "Counted", _CHANCE: "Expected by chance"}, up=label)


def by_position(found: Sequence[float], expected: Sequence[float], *, label: str, caption: str) -> Markup:
    """A count at each position of the deck, and a line at what chance gives on average."""

    def draw(axes: "Axes") -> None:
        axes.plot(expected, color=_CHANCE, linewidth=2)
        axes.plot(found, ".", color=_SEEN, markersize=5, clip_on=False)
        axes.set_ylim(bottom=0)

    legend = {_SEEN: "Counted", _CHANCE: "Expected by chance"}
    return _figure(draw, caption, legend, up=label, across="Position in the shuffled deck")


def by_day(tables: Mapping[int, Sequence[int]], *, caption: str) -> Markup:
    """For each day since 1970 that has any: the tables locked, and how many of those ended and were aborted."""

    def draw(axes: "Axes") -> None:
        from matplotlib.ticker import FuncFormatter, MaxNLocator

        days = sorted({*tables, *(day + 1 for day in tables)})
        locked, ended, aborted = zip(*(tables.get(day, (0, 0, 0)) for day in days[:-1]), strict=True)
        edges, closed = [day - 0.5 for day in days], [sum(pair) for pair in zip(ended, aborted, strict=True)]
        axes.stairs(locked, edges, color=_LINE, zorder=2)
        axes.stairs(closed, edges, baseline=aborted, fill=True, color=_CHANCE)
        axes.stairs(aborted, edges, fill=True, color=_SEEN)
        axes.set_xticks([days[0], days[-2]] if days[-2] - days[0] > 1 else days[:1])
        axes.xaxis.set_major_formatter(FuncFormatter(lambda day, _: calendar_day(round(day))))
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.set(xlim=(days[0] - 2, days[-1] + 1), ylim=(0, 1.05 * max(locked)))

    legend = {_LINE: "Locked", _CHANCE: "Ended", _SEEN: "Aborted"}
    return _figure(draw, caption, legend, up="Tables", across="Day of the lock (UTC)")


def _figure(
    draw: Callable[["Axes"], None], caption: str, legend: Mapping[str, str], *, up: str, across: str = ""
) -> Markup:
    """The caption is also the text alternative. No text is read as mathematics, and the same plot is the same bytes."""
    import matplotlib
    from matplotlib.figure import Figure

    drawn = io.StringIO()
    with matplotlib.rc_context(
        {
            "text.parse_math": False,
            "text.usetex": False,
            "svg.fonttype": "none",
            "svg.hashsalt": str(caption),
            "axes.formatter.limits": (-9, 12),
            "xtick.labelsize": _POINTS,
            "ytick.labelsize": _POINTS,
        }
    ):
        figure = Figure(figsize=_INCHES, layout="constrained")
        axes = figure.subplots()
        axes.locator_params(nbins=5)
        draw(axes)
        axes.spines[["top", "right"]].set_visible(False)
        no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(drawn, format="svg", transparent=True, metadata=no_metadata)
    found = re.search(r'<svg [^>]*viewBox="([^"]*)"[^>]*>(.*)</svg>', drawn.getvalue(), re.DOTALL)
    assert found
    content = re.sub(r'<g id="[^"]*"', "<g", found[2])  # every plot numbers its groups from 1
    content = Markup(content.replace("stroke: #000000", "stroke: currentColor"))  # Matplotlib escaped its text
    keys = Markup().join(_KEY.format(colour=colour, label=label) for colour, label in legend.items())
    return _FIGURE.format(caption=caption, view_box=found[1], content=content, legend=keys, up=up, across=across)
