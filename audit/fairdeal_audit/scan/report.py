"""Lays a scan's result out: as a summary for a terminal, as an HTML page, and as CSV."""

import csv
import io
import textwrap
from collections.abc import Iterable, Iterator

from fairdeal.core import Json
from fairdeal.hand import SEATS
from fairdeal.messages import cell, quoted, safe
from fairdeal_audit import plots
from fairdeal_audit.reports import counted, render_html
from fairdeal_audit.scan.deal_words import SCOPE, setup_sentences, setup_words, watched_entries
from fairdeal_audit.scan.lead_words import odds_sentence, standing_words
from fairdeal_audit.scan.ledger_words import ledger_gaps, ledger_scope, ledger_status
from fairdeal_audit.scan.player_words import (
    COLUMNS,
    EXPECTED,
    figures,
    player_words,
    row_sentence,
    shown_players,
    table_lines,
)
from fairdeal_audit.scan.summary import all_borderline, all_leads, grouped_warnings, has_only_deals
from fairdeal_audit.tables import NOT_SHOWN, Days, daily_figures

_MOST_LISTED, _MOST_NAMED, _MOST_SETUPS, _MOST_PLACES, _MOST_IN_A_PAGE = 50, 5, 20, 3, 200
_SEATS = [f"Seat {seat}" for seat in SEATS]
_BARS = {
    "jokers_by_seat": ("Jokers dealt", _SEATS),
    "first_dealers": ("Games as first dealer", _SEATS),
    "computers_against_people": ("Jokers at mixed tables", ["Computers", "People"]),
}


def exit_status(result: Json) -> int:
    if result["findings"] or result["bad_files"]:
        return 1
    return ledger_status(result) if "ledger" in result else 0


def text_lines(result: Json) -> Iterator[str]:
    yield from map(safe, result["summary"]["found"])
    yield from _section("How sure that is", result["summary"]["sure"])
    yield from _section("What to do next", result["summary"]["next"])
    yield ""
    yield from _verdict_lines(result)
    if result["passed_over"]:
        yield f"Passed over {counted(result['passed_over'], 'other file')}, not named *.json."
    if result["resumed"]:
        yield f"An interrupted scan had already checked {counted(result['resumed'], 'record')}."
    yield from map(safe, result["notes"])
    accused = "the operator" if result["keys"] else "whoever holds the key that signed it"
    warnings = {group: list(map(_entry, items)) for group, items in grouped_warnings(result).items()}
    yield from _section(f"Proof against {accused}", list(map(_entry, result["findings"])))
    yield from _fork_lines(
        [finding for finding in result["findings"] if finding["code"] == "fork" and "entry" not in finding]
    )
    yield from _section("Rules visibly broken, in unfinished games", warnings["broken_rules"])
    if "ledger" in result:
        yield from _section("The ledger", [*map(_entry, ledger_gaps(result)), safe(ledger_scope(result))])
        yield from _section("What a ledger does not show", list(NOT_SHOWN))
    yield from _section("Leads, which are not proof", list(map(_lead_entry, all_leads(result))))
    yield from _section("Borderline, and not leads", list(map(_lead_entry, all_borderline(result))))
    yield from _section("Games that the export lacks", warnings["unexported"])
    yield from _section("Accounts that disagree with signed names", warnings["accounts"])
    bad = [f"{quoted(file['file'])} is {file['verdict']}. {safe(file['message'])}" for file in result["bad_files"]]
    yield from _section("Bad files, which prove nothing against anyone", bad)
    yield from _section("Secrets used for several deals, which are not proof", warnings["reused_secrets"])
    yield from _section("Warnings about players' clients", warnings["clients"])
    yield from _section("Deal proofs worth a look", list(map(_entry, watched_entries(result["deal_proofs"]))))
    setups = setup_sentences(result["deal_proofs"], _MOST_SETUPS)
    yield from _section("What was dealt: nothing proves that a deck is right for its game", setups)
    if has_only_deals(result):
        return
    yield from _player_lines(result)
    yield from _section("Tests for leads", [test["message"] for test in result["tests"]])
    yield from _section("The deal as a whole", [test["message"] for test in result["deal"].values()])


def _player_lines(result: Json) -> Iterator[str]:
    if shown := shown_players(result, _MOST_LISTED):
        yield "\nBy player"
        yield from (f"  {line}" for line in (*table_lines(shown), *textwrap.wrap(EXPECTED, 100)))
    if more := len(result["players"]) - len(shown):
        yield f"  And {counted(more, 'more player')}, whom --json and --csv list."


def _fork_lines(forks: list[Json]) -> Iterator[str]:
    if written := [quoted(fork["proof"]) for fork in forks if "proof" in fork]:
        yield from _section("Fork files, each of which fairdeal-verify or the page shows as proof", written)
    elif forks:
        yield "\nEach side of a fork may verify alone. --forks FOLDER writes the one file that proves it."


def html_page(result: Json, days: Days | None = None) -> str:
    """`days` are the ledger's, if the scan had one."""
    deals = result["deal_proofs"]
    drawn = {name: _plot(name, test) for name, test in result["deal"].items() if test["count"]}
    return render_html(
        "scan.html",
        "en",
        **result | {"leads": all_leads(result), "borderline": all_borderline(result)},
        grouped=grouped_warnings(result),
        only_deals=has_only_deals(result),
        by_player=[(player_words(row), figures(row)) for row in shown_players(result, _MOST_IN_A_PAGE)],
        columns=["Player", "Games", *COLUMNS.values()],
        expected=EXPECTED,
        place_words=_place_words,
        where=_where,
        odds=odds_sentence,
        deal_scope=SCOPE,
        watched=watched_entries(deals),
        setups=setup_sentences(deals, len(deals["setups"])),
        plots=drawn,
        against_ledger=None if days is None else _ledger_figures(result, days),
        named=_named,
    )


def _ledger_figures(result: Json, days: Days) -> Json:
    return {
        "gaps": list(ledger_gaps(result)),
        "scope": ledger_scope(result),
        "days": daily_figures(days),
        "not_shown": NOT_SHOWN,
    }


def csv_table(result: Json, histories: Iterable[Json]) -> str:
    """With the byte-order mark that tells a spreadsheet that names are UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(["kind", "code", "game", "file", "players", "message"])
    writer.writerows(map(cell, row) for row in _rows(result, histories))
    return "\ufeff" + text.getvalue()


def _verdict_lines(result: Json) -> Iterator[str]:
    read, deals = f"Read {counted(result['files'], 'record')}", result["deal_proofs"]
    has_deals = any(deals["verdicts"].values())
    if not has_deals:
        yield f"{read}: {_counts(result['verdicts'])}."
    elif any(result["verdicts"].values()):
        yield f"{read}.\nGames of Hand, and bad files: {_counts(result['verdicts'])}."
    else:
        yield f"{read}."
    if result["unconfirmed"]:
        yield f"Unconfirmed: {_counts(result['unconfirmed'])}."
    if has_deals:
        yield f"Deal proofs: {_counts(deals['verdicts'])}."
        if deals["unconfirmed"]:
            yield f"Unconfirmed deal proofs: {_counts(deals['unconfirmed'])}."
        yield SCOPE


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {code}" for code, count in counts.items())


def _named(item: Json) -> dict[str, list[str]]:
    return {"game": item["games"], "file": item.get("files", []), "key": item.get("operators", [])}


def _section(title: str, entries: list[str]) -> Iterator[str]:
    if entries:
        yield f"\n{title}"
        yield from (f"  {entry}" for entry in entries[:_MOST_LISTED])
    if len(entries) > _MOST_LISTED:
        yield f"  And {len(entries) - _MOST_LISTED:,} more, which --json and --csv list."


def _entry(item: Json) -> str:
    lines = [f"{item['code']}: {safe(item['message'])}"]
    for label, names in _named(item).items():
        lines += [f"{label} {safe(name)}" for name in names[:_MOST_NAMED]]
        if names and (more := item.get("of_games", len(names)) - _MOST_NAMED) > 0:
            lines.append(f"and {counted(more, f'more {label}')}")
    return "\n      ".join(lines)


def _lead_entry(lead: Json) -> str:
    lines = [f"{lead['code']}: {safe(lead['message'])}"]
    if "p" in lead:
        lines.append(odds_sentence(lead))
    if "command" in lead:
        lines += ["To see their jokers:", f"  {lead['command']}"]
    places = lead.get("places", [])
    for place in places[:_MOST_PLACES]:
        lines += [f"{_place_words(place)}:", f"  {_where(place)}"]
    if len(places) > _MOST_PLACES:
        lines.append(f"And {len(places) - _MOST_PLACES} more to look at, which --html, --json and --csv list.")
    return "\n      ".join(lines)


def _where(place: Json) -> str:
    """A command is safe already, and more direction marks would spoil it."""
    return str(place.get("command") or safe(place["file"]))


def _place_words(place: Json) -> str:
    when = f"round {place['round']}" if place["round"] else "before the deal"
    seat = "" if place["seat"] is None else f", seat {place['seat']}"
    standing = f", {standing_words(place['behind'])} the best other seat" if "behind" in place else ""
    return f"Game {place['game'][:8]}, {when}, event {place['event']}{seat}{standing}"


def _plot(name: str, test: Json) -> str:
    found, expected = test["found"], test["expected"]
    if name == "cards_by_position":
        caption = (
            f"Jokers at each position of {counted(test['count'], 'deck')}: from {min(found):,} to {max(found):,}, "
            f"where chance gives {expected[0]:,.1f} on average. The test covers every card."
        )
        return plots.by_position(found, expected, label="Jokers", caption=caption)
    label, names = _BARS[name]
    parts = (f"{who}: {had:,} ({mean:,.1f})" for who, had, mean in zip(names, found, expected, strict=True))
    caption = f"{label}, with what chance gives in brackets. {'; '.join(parts)}."
    return plots.beside_chance(names, found, expected, label=label, caption=caption)


def _rows(result: Json, histories: Iterable[Json]) -> Iterator[list[str]]:
    for part in ("found", "sure", "next"):
        yield ["summary", part, "", "", "", " ".join(result["summary"][part])]
    for kind, member in (("proof", "findings"), ("warning", "warnings")):
        for item in result[member]:
            files = _named(item)["file"] if len(item["games"]) == 1 else []
            for game in item["games"] or [""]:
                yield [kind, item["code"], game, _joined(files), _joined(item.get("players", [])), item["message"]]
    for kind, leads in (("lead", all_leads(result)), ("borderline", all_borderline(result))):
        for lead in leads:
            about = [_joined(lead.get("players", [])), lead["message"]]
            for place in lead.get("places", ()):
                message = f"{lead['message']} {_place_words(place)}: {_where(place)}"
                yield [kind, lead["code"], place["game"], _joined([place["file"]]), about[0], message]
            if not lead["games"]:
                yield [kind, lead["code"], "", "", *about]
    for row in result["players"]:
        yield ["player", row["known_by"], "", "", _joined([row["player"]]), row_sentence(row)]
    for gap in ledger_gaps(result) if "ledger" in result else ():
        yield from (["ledger", gap["code"], game, "", "", gap["message"]] for game in gap["games"] or [""])
    for file in result["bad_files"]:
        yield ["bad_file", file["verdict"], "", _joined([file["file"]]), "", file["message"]]
    for test in result["tests"]:
        yield ["test", test["code"], "", "", "", test["message"]]
    for name, test in result["deal"].items():
        yield ["deal", name, "", "", "", test["message"]]
    # The copy that shows a broken rule may not be the longest, which would then say that nothing is wrong so far.
    broken = {warning["games"][0]: warning["message"] for warning in grouped_warnings(result)["broken_rules"]}
    for played in histories:
        message = broken.get(played["game"]) or " ".join(finding["message"] for finding in played["findings"])
        if played["setup"]:
            message = f"A deal {setup_words(played['setup'])} It covers no move or score. {message}".rstrip()
        kind = "deal_proof" if played["kind"] == "deal" else "game"
        yield [kind, played["verdict"], played["game"], _joined([played["file"]]), _joined(played["names"]), message]


def _joined(names: Iterable[object]) -> str:
    """Each name is guarded, in case a spreadsheet is told to split the cell."""
    return " | ".join(cell(str(name)) for name in names).removeprefix("'")
