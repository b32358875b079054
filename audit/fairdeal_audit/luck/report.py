"""Words a player's luck, for a terminal and as an HTML page."""

import textwrap
from collections.abc import Iterator
from math import ceil

from fairdeal.core import Json
from fairdeal.hand import HAND_SIZE
from fairdeal.messages import quoted
from fairdeal_audit import plots
from fairdeal_audit.luck.measures import ENOUGH_DEALS, FALSE_ALARMS, SIZES, USUAL_BAR
from fairdeal_audit.reports import counted, render_html

_TITLES = {"jokers": "Jokers", "jokerless_run": "Deals running with no joker", "openings": "Hands that could open"}
_PLOTTED = ("jokers", "openings")
_ROWS, _BAR, _WIDTH = 12, 36, 80
_PROOFS_LEFT_OUT = {
    "other_deck": "with another deck than Hand's 108 cards, which these measures are for",
    "hand_size": f"with hands of no cards, or of over {SIZES[-1]}, where jokers are no matter of luck",
    "no_names": "that cannot be searched by name, since a deal proof holds none. Use --account or --seat",
}


def text_lines(result: Json) -> Iterator[str]:
    ((known_by, player),) = result["player"].items()
    who = player if known_by == "seat" else quoted(player)
    yield from [*textwrap.wrap(_headline(result), _WIDTH), "", f"{known_by.capitalize()}: {who}"]
    for name, sentences in _paragraphs(result).items():
        yield from ["", _TITLES[name], *_indented(" ".join(sentences))]
        if name in _PLOTTED and result[name]:
            yield from ["", *_bars(result[name])]
    yield from ["", "What this rests on"]
    for sentence in _basis(result):
        yield from _indented(sentence)


def html_page(result: Json) -> str:
    return render_html(
        "luck.html",
        player=result["player"],
        headline=_headline(result),
        titles=_TITLES,
        paragraphs=_paragraphs(result),
        plots={name: _plot(_TITLES[name], result[name]) for name in _PLOTTED if result[name]},
        basis=_basis(result),
    )


def _indented(text: str) -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)


def _bars(measure: Json) -> list[str]:
    """The share of players with each count, or each range of counts, in ASCII so that any terminal shows it."""
    first, chances, observed = measure["distribution"]["first"], measure["distribution"]["chances"], measure["observed"]
    span = max(len(chances), observed - first + 1)
    step = ceil(span / _ROWS)
    shares = {first + start: sum(chances[start : start + step]) for start in range(0, span, step)}
    lines = []
    for low, share in shares.items():
        label = f"{low}-{low + step - 1}" if step > 1 else str(low)
        bar = "#" * round(_BAR * share / max(shares.values()))
        mark = " <- this player" if low <= observed < low + step else ""
        lines.append(f"  {label:>11} {_percent(share):>10} |{bar}{mark}")
    return lines


def _plot(title: str, measure: Json) -> str:
    low, high = measure["usual"]
    shown = measure["distribution"]
    caption = f"{title}: this player had {measure['observed']:,}, and chance usually gives {low:,} to {high:,}."
    return plots.distribution(
        shown["first"], shown["chances"], measure["observed"], measure["usual"], label=title, caption=caption
    )


def _percent(share: float) -> str:
    """A share that is never rounded to nobody or to everybody."""
    if share < 0.001:
        return "under 0.1%"
    if share > 0.999:
        return "over 99.9%"
    return f"{share:.1%}" if share < 0.02 or share > 0.98 else f"{share:.0%}"


def _headline(result: Json) -> str:
    jokers = result["jokers"]
    dealt = (
        f"{counted(jokers['observed'], 'joker')} in {counted(result['deals'], 'deal')}, "
        f"where chance gives {jokers['expected']:,.1f} on average"
    )
    if result["conclusion"] == "too_few":
        return f"Too few deals to judge this player's luck: {dealt}. It takes at least {ENOUGH_DEALS} deals."
    if result["conclusion"] == "ordinary":
        return f"This player's luck is within what chance gives: {dealt}."
    measures = " and ".join(_TITLES[name].lower() for name in result["unusual"])
    return (
        f"This player's luck is unusual in {measures}: {dealt}. Fair deals do this to at most "
        f"{FALSE_ALARMS:.0%} of players, so it is a reason to look closer, and not proof."
    )


def _paragraphs(result: Json) -> dict[str, list[str]]:
    """The sentences under each of `_TITLES`."""
    deals = counted(result["deals"], "deal")
    as_dealer = "" if result["deal_proofs"]["used"] else f" ({result['as_dealer']:,} as dealer)"
    return {
        "jokers": [
            f"Dealt {counted(result['jokers']['observed'], 'joker')} in {deals}{as_dealer}.",
            *_standing(result["jokers"]),
        ],
        "jokerless_run": _run(result["jokerless_run"], result["deals"]),
        "openings": _openings(result),
    }


def _openings(result: Json) -> list[str]:
    openings, sizes = result["openings"], f"{HAND_SIZE} or {HAND_SIZE + 1} cards"
    if not openings:
        return [f"Not measured: it is for hands of {sizes}, and these deal proofs have another size."]
    deals, other_size = counted(openings["deals"], "deal"), result["deals"] - openings["deals"]
    sentences = [f"In {openings['observed']:,} of {deals}, the cards as dealt reached the table's starting bar."]
    if result["deal_proofs"]["deals"] > other_size:
        sentences.append(f"A deal proof names no bar, so its hands are held to the usual {USUAL_BAR}.")
    if other_size:
        sentences.append(f"This measure is for hands of {sizes}, so it leaves out {counted(other_size, 'deal')}.")
    return [*sentences, *_standing(openings), _simulated(openings["simulation"])]


def _simulated(tables: list[Json]) -> str:
    shares = "; ".join(f"{table['chance']:.1%} of {table['cards']}-card hands reach {table['bar']}" for table in tables)
    error = max(table["standard_error"] for table in tables)
    return (
        f"That rests on {tables[0]['hands']:,} simulated hands for each case: {shares} "
        f"(standard error up to {100 * error:.2f} percentage points)."
    )


def _standing(measure: Json) -> list[str]:
    low, high = measure["usual"]
    fewer = _percent(measure["fewer"]) if measure["observed"] else "0%"
    return [
        f"Chance gives {measure['expected']:,.1f} on average, and at least 95% of players get {low:,} to {high:,}.",
        f"Percentile {min(99.9, max(0.1, measure['percentile'])):.1f}, with ties counted as half: "
        f"{fewer} of players get fewer, {_percent(measure['same'])} as many, "
        f"and {_percent(measure['more'])} more.",
    ]


def _run(run: Json, deals: int) -> list[str]:
    if not run["observed"]:
        return ["Every deal had a joker."]
    length = counted(run["observed"], "deal")
    sentences = [
        f"The longest run with no joker is {length}.",
        f"Over {counted(deals, 'deal')}, {_percent(run['p'])} of players get a run at least that long.",
    ]
    if 1 < run["observed"] < deals:
        players = "players" if run["cards"] == HAND_SIZE else f"players with hands of {run['cards']}"
        sentences.append(
            f"From a given start, {_percent(run['in_as_many_deals'])} of {players} get {length} running with no joker; "
            "a longer history has more places for such a run."
        )
    return sentences


def _basis(result: Json) -> list[str]:
    """What the figures rest on."""
    verdicts, proofs = result["verdicts"], result["deal_proofs"]
    sentences = [
        f"{counted(result['deals'], 'deal')} from {counted(result['games'], 'game')}, in the order opened. "
        "Only rounds whose seed is revealed count, and a game that is missing from the source cannot be seen.",
        *_deal_proofs_used(proofs),
        left_out(result["left_out"]),
        *deal_proofs_left_out(proofs["left_out"]),
    ]
    if not result["keys"]:
        sentences.append("No --key was given, so nothing is verified: anyone could have made these files.")
    else:
        has_proofs = any(proofs["verdicts"].values())
        if verdicts["verified"] or not has_proofs:
            verified = counted(verdicts["verified"], "record")
            sentences.append(f"Verified with the operator's key: {verified} of the source.")
        if has_proofs:
            verified = counted(proofs["verdicts"]["deal_verified"], "deal proof")
            sentences.append(f"Verified with the operator's key, for the deal alone: {verified} of the source.")
        if unconfirmed := verdicts["unconfirmed"] + proofs["verdicts"]["unconfirmed"]:
            sentences.append(
                f"Unconfirmed: {counted(unconfirmed, 'record')} of the source. That alone leaves none out, "
                "and a scan says why."
            )
    if "seat" in result["player"]:
        sentences.append("A seat is whoever sat there, so these deals may be several people's, or a computer's.")
    elif "name" in result["player"]:
        sentences.append("Anyone can take a name, so these deals may be several people's. --account is surer.")
    else:
        sentences.append("Accounts are the operator's own word: no record signs them.")
        if result["games_without_accounts"]:
            sentences.append(f"No accounts are known for {counted(result['games_without_accounts'], 'other game')}.")
    if result["games_in_several_seats"]:
        sentences.append(
            f"In {counted(result['games_in_several_seats'], 'game')} the player had several seats. "
            "Only the lowest counts, since hands from one shuffle are not independent."
        )
    return sentences


def _deal_proofs_used(proofs: Json) -> Iterator[str]:
    if proofs["used"]:
        yield (
            f"That includes {counted(proofs['deals'], 'deal')} from {counted(proofs['used'], 'deal proof')}. Only the "
            "hands in their records count, with no draw, dealer's extra card or move. Only the app's notes can show "
            "that the player was sent those hands."
        )
    if proofs["no_player_secret"]:
        yield (
            f"In {counted(proofs['no_player_secret'], 'deal proof')} no player gave a secret, "
            "so the operator could have chosen the cards."
        )


def deal_proofs_left_out(omitted: Json) -> list[str]:
    return [f"Left out: {counted(n, 'deal proof')} {_PROOFS_LEFT_OUT[why]}." for why, n in omitted.items() if n]


def left_out(omitted: Json) -> str:
    return (
        f"Left out: {counted(omitted['bad_files'], 'bad file')} (tampered or unreadable), "
        f"and {counted(omitted['unsound_records'], 'record')} with a violation or a fork."
    )
