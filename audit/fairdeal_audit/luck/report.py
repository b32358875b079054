"""Words a player's luck, for a terminal and as an HTML page."""

import textwrap
from collections.abc import Iterator
from math import ceil

from fairdeal.core import Json
from fairdeal.hand import HAND_SIZE
from fairdeal.messages import Formatter
from fairdeal_audit import plots
from fairdeal_audit.luck.measures import SIZES, USUAL_BAR
from fairdeal_audit.luck.opening import banner, findings, how_sure, next_steps
from fairdeal_audit.luck.words import LuckWords
from fairdeal_audit.reports import HtmlFormatter, render_html
from fairdeal_audit.words import moment

_PLOTTED = ("jokers", "openings")
_ROWS, _BAR, _WIDTH = 12, 36, 80
_MOST_NAMES = 5


def text_lines(result: Json, language: str, commands: dict[str, str]) -> Iterator[str]:
    say = LuckWords(Formatter(language))
    for finding in findings(result, say):
        yield from [*_wrapped(finding, ""), ""]
    yield from [*_player(result, say), "", say("headings.sure"), *_wrapped(" ".join(_sureness(result, say)))]
    yield from ["", say("headings.next")]
    for step, command in next_steps(result, say, commands):
        yield from [*_wrapped(step, "  - "), *([f"      {command}"] if command else [])]
    for name, sentences in _paragraphs(result, say).items():
        yield from ["", say(f"headings.{name}"), *_wrapped(" ".join(sentences))]
        if name in _PLOTTED and result[name]:
            yield from ["", *_bars(result[name], say)]
    yield from ["", say("headings.basis")]
    for sentence in _basis(result, say):
        yield from _wrapped(sentence)


def html_page(result: Json, language: str, commands: dict[str, str]) -> str:
    say = LuckWords(HtmlFormatter(language))
    return render_html(
        "luck.html",
        language,
        say=say,
        banner=banner(result),
        findings=findings(result, say),
        player=_player(result, say),
        sureness=_sureness(result, say),
        steps=next_steps(result, say, commands),
        paragraphs=_paragraphs(result, say),
        plots={name: _plot(say(f"headings.{name}"), result[name], say) for name in _PLOTTED if result[name]},
        basis=_basis(result, say),
    )


def _wrapped(text: str, start: str = "  ") -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent=start, subsequent_indent=" " * len(start), break_on_hyphens=False)


def _player(result: Json, say: LuckWords) -> Iterator[str]:
    ((known_by, player),) = result["player"].items()
    words, signed = say.formatter, result["signed_names"]
    yield say(f"player.{known_by}", who=player if known_by == "seat" else words.name(player))
    if known_by == "account" and signed:
        names = [say("player.signed_in", name=words.name(n["name"]), games=n["games"]) for n in signed[:_MOST_NAMES]]
        if len(signed) > _MOST_NAMES:
            names.append(say("player.more_names", n=len(signed) - _MOST_NAMES))
        yield say("player.signed", names=words.join(names, words.term("comma")))


def _sureness(result: Json, say: LuckWords) -> list[str]:
    return [how_sure(result, say), *([] if result["keys"] else [say("sure.no_key")])]


def _bars(measure: Json, say: LuckWords) -> list[str]:
    """The share of players with each count, or each range of counts, in bars that any terminal shows."""
    first, chances, observed = measure["distribution"]["first"], measure["distribution"]["chances"], measure["observed"]
    span = max(len(chances), observed - first + 1)
    step = ceil(span / _ROWS)
    shares = {first + start: sum(chances[start : start + step]) for start in range(0, span, step)}
    lines = []
    for low, share in shares.items():
        label = f"{low}-{low + step - 1}" if step > 1 else str(low)
        bar = "#" * round(_BAR * share / max(shares.values()))
        mark = f" {say('plot.mark')}" if low <= observed < low + step else ""
        lines.append(f"  {label:>11} {say.share(share):>11} |{bar}{mark}")
    return lines


def _plot(title: str, measure: Json, say: LuckWords) -> str:
    (low, high), shown, observed = measure["usual"], measure["distribution"], measure["observed"]
    words = {part: say(f"plot.{part}") for part in ("chance", "usual", "player", "share")}
    words |= {"count": title, "caption": say("plot.caption", title=title, observed=observed, low=low, high=high)}
    return plots.distribution(shown["first"], shown["chances"], observed, measure["usual"], words=words)


def _paragraphs(result: Json, say: LuckWords) -> dict[str, list[str]]:
    """The sentences of each measure."""
    dealt = "measure.jokers" if result["deal_proofs"]["used"] else "measure.jokers_as_dealer"
    return {
        "jokers": [
            say(dealt, jokers=result["jokers"]["observed"], deals=result["deals"], n=result["as_dealer"]),
            *_standing(result["jokers"], say),
        ],
        "jokerless_run": _run(result["jokerless_run"], result["deals"], say),
        "openings": _openings(result, say),
    }


def _openings(result: Json, say: LuckWords) -> list[str]:
    openings = result["openings"]
    if not openings:
        return [say("measure.not_measured")]
    other_size = result["deals"] - openings["deals"]
    sentences = [say("measure.openings", n=openings["observed"], deals=openings["deals"])]
    if result["deal_proofs"]["deals"] > other_size:
        sentences.append(say("measure.usual_bar", bar=USUAL_BAR))
    if other_size:
        sentences.append(say("measure.other_size", deals=other_size))
    return [*sentences, *_standing(openings, say), _simulated(openings["simulation"], say)]


def _simulated(tables: list[Json], say: LuckWords) -> str:
    cases = (
        say(
            "measure.case", share=say("share.figure", figure=100 * case["chance"]), cards=case["cards"], bar=case["bar"]
        )
        for case in tables
    )
    error = f"{100 * max(table['standard_error'] for table in tables):.2f}"
    joined = say.formatter.join(cases, say("found.between"))
    return say("measure.simulated", hands=tables[0]["hands"], cases=joined, error=error)


def _standing(measure: Json, say: LuckWords) -> list[str]:
    low, high = measure["usual"]
    shares = {side: say.share(measure[side]) for side in ("fewer", "same", "more")}
    if not measure["observed"]:
        shares["fewer"] = say("share.figure", figure=0)
    return [
        say("measure.usual", expected=measure["expected"], low=low, high=high),
        say("measure.percentile", percentile=min(99.9, max(0.1, measure["percentile"])), **shares),
    ]


def _run(run: Json, deals: int, say: LuckWords) -> list[str]:
    if not run["observed"]:
        return [say("measure.no_run")]
    length = say.counted(run["observed"], "deals")
    sentences = [say("measure.run", run=length, deals=deals, share=say.share(run["p"]))]
    if 1 < run["observed"] < deals:
        phrase = "measure.from_start" if run["cards"] == HAND_SIZE else "measure.from_start_sized"
        sentences.append(say(phrase, share=say.share(run["in_as_many_deals"]), run=length, cards=run["cards"]))
    return sentences


def _basis(result: Json, say: LuckWords) -> Iterator[str]:
    """What the figures rest on."""
    proofs, (known_by,) = result["deal_proofs"], result["player"]
    yield say("basis.deals", deals=result["deals"], games=result["games"])
    if result["since"] is not None:
        yield say("basis.since", time=moment(result["since"], say.formatter))
    if proofs["used"]:
        yield say("basis.proofs", deals=proofs["deals"], proofs=proofs["used"])
    if proofs["no_player_secret"]:
        yield say("basis.no_player_secret", proofs=proofs["no_player_secret"])
    yield from left_out(result, say)
    if result["keys"]:
        yield from _verdicts(result["verdicts"], proofs["verdicts"], say)
    yield say(f"basis.{known_by}")
    if known_by == "account" and result["games_without_accounts"]:
        yield say("basis.no_accounts", games=result["games_without_accounts"])
    if result["games_in_several_seats"]:
        yield say("basis.several_seats", games=result["games_in_several_seats"])


def _verdicts(of_games: Json, of_proofs: Json, say: LuckWords) -> Iterator[str]:
    if of_games["verified"] or not any(of_proofs.values()):
        yield say("basis.verified", records=of_games["verified"])
    if any(of_proofs.values()):
        yield say("basis.deal_verified", proofs=of_proofs["deal_verified"])
    if unconfirmed := of_games["unconfirmed"] + of_proofs["unconfirmed"]:
        yield say("basis.unconfirmed", records=unconfirmed)


def left_out(result: Json, say: LuckWords) -> Iterator[str]:
    bad, unsound = result["left_out"]["bad_files"], result["left_out"]["unsound_records"]
    if bad or unsound:
        yield say("basis.left_out", bad_files=bad, records=unsound, bad_count=bad, unsound_count=unsound)
    if result["unplaced_files"]:
        yield say("basis.unplaced", bad_files=result["unplaced_files"])
    for why, count in result["deal_proofs"]["left_out"].items():
        if count:
            yield say(f"basis.{why}", proofs=count, most=SIZES[-1])
