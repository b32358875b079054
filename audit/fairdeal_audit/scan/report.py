"""Lays a scan's result out: as a summary for a terminal, as an HTML page, and as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator

from fairdeal.core import Json
from fairdeal.hand import SEATS
from fairdeal.messages import cell, quoted, safe
from fairdeal_audit import plots
from fairdeal_audit.reports import counted, render_html
from fairdeal_audit.scan.deal_words import SCOPE, setup_sentences, setup_words, watched_entries
from fairdeal_audit.scan.ledger_words import ledger_gaps, ledger_headline, ledger_scope, ledger_status
from fairdeal_audit.tables import NOT_SHOWN, Days, daily_figures

_MOST_LISTED, _MOST_NAMED, _MOST_SETUPS = 50, 5, 20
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
    if "ledger" in result:
        yield from _ledger_lines(result)
    yield from _verdict_lines(result)
    if result["passed_over"]:
        yield f"Passed over {counted(result['passed_over'], 'other file')}, not named *.json."
    if result["resumed"]:
        yield f"An interrupted scan had already checked {counted(result['resumed'], 'record')}."
    yield from map(safe, result["notes"])
    accused = "the operator" if result["keys"] else "whoever holds the key that signed it"
    broken_rules, reused_secrets, client_warnings = _split_warnings(result)
    if not result["findings"] and not broken_rules:
        yield "\nNo proof of cheating was found in the records that could be checked."
    yield from _section(f"Proof against {accused}", list(map(_entry, result["findings"])))
    yield from _fork_lines(
        [finding for finding in result["findings"] if finding["code"] == "fork" and "entry" not in finding]
    )
    yield from _section("Rules visibly broken, in unfinished games", list(map(_entry, broken_rules)))
    bad = [f"{quoted(file['file'])} is {file['verdict']}. {safe(file['message'])}" for file in result["bad_files"]]
    yield from _section("Bad files, which prove nothing against anyone", bad)
    yield from _section("Secrets used for several deals, which are not proof", list(map(_entry, reused_secrets)))
    yield from _section("Warnings about players' clients", list(map(_entry, client_warnings)))
    yield from _section("Deal proofs worth a look", list(map(_entry, watched_entries(result["deal_proofs"]))))
    setups = setup_sentences(result["deal_proofs"], _MOST_SETUPS)
    yield from _section("What was dealt: nothing proves that a deck is right for its game", setups)
    if _has_only_deals(result):
        return
    yield from _section("Leads, which are not proof", list(map(_entry, result["leads"])))
    yield from _section("Tests for leads", [test["message"] for test in result["tests"]])
    yield from _section("The deal as a whole", [test["message"] for test in result["deal"].values()])


def _ledger_lines(result: Json) -> Iterator[str]:
    gaps = list(ledger_gaps(result))
    if result["findings"]:
        yield f"Found {counted(len(result['findings']), 'proof')} of cheating, listed below."
    yield ledger_headline(result)
    yield from (f"  {_entry(gap)}" for gap in gaps)
    yield from _section("What to do next", list(dict.fromkeys(gap["next"] for gap in gaps)))
    yield f"\n{safe(ledger_scope(result))}"
    yield from _section("What a ledger does not show", list(NOT_SHOWN))
    yield ""


def _fork_lines(forks: list[Json]) -> Iterator[str]:
    if written := [quoted(fork["proof"]) for fork in forks if "proof" in fork]:
        yield from _section("Fork files, each of which fairdeal-verify or the page shows as proof", written)
    elif forks:
        yield "\nEach side of a fork may verify alone. --forks FOLDER writes the one file that proves it."


def html_page(result: Json, days: Days | None = None) -> str:
    """`days` are the ledger's, if the scan had one."""
    broken_rules, reused_secrets, client_warnings = _split_warnings(result)
    deals = result["deal_proofs"]
    drawn = {name: _plot(name, test) for name, test in result["deal"].items() if test["count"]}
    return render_html(
        "scan.html",
        **result,
        broken_rules=broken_rules,
        reused_secrets=reused_secrets,
        client_warnings=client_warnings,
        only_deals=_has_only_deals(result),
        deal_scope=SCOPE,
        watched=watched_entries(deals),
        setups=setup_sentences(deals, len(deals["setups"])),
        plots=drawn,
        against_ledger=None if days is None else _ledger_figures(result, days),
        named=_named,
    )


def _ledger_figures(result: Json, days: Days) -> Json:
    gaps, status = list(ledger_gaps(result)), ledger_status(result)
    is_clean = not gaps and not result["findings"] and days
    return {
        "tone": "bad" if status == 1 else "good" if is_clean else "calm",
        "headline": ledger_headline(result),
        "gaps": gaps,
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


def _has_only_deals(result: Json) -> bool:
    """Then the tests, which are of games of Hand, have nothing to say."""
    games = sum(result["verdicts"].values()) - len(result["bad_files"])
    return not games and any(result["deal_proofs"]["verdicts"].values())


def _split_warnings(result: Json) -> tuple[list[Json], list[Json], list[Json]]:
    """Those that concern the operator, those that may concern it or an app, and those about players' clients."""
    split: tuple[list[Json], list[Json], list[Json]] = [], [], []
    for warning in result["warnings"]:
        split[{"rule_broken": 0, "reused_player_secret": 1}.get(warning["code"], 2)].append(warning)
    return split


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


def _plot(name: str, test: Json) -> str:
    found, expected = test["found"], test["expected"]
    if name == "cards_by_position":
        caption = (
            f"Jokers at each position of {counted(test['count'], 'deck')}: from {min(found):,} to {max(found):,}, "
            f"where chance gives {expected[0]:,.1f} on average. The test covers every card."
        )
        return plots.by_position(found, expected, label="Jokers", caption=caption)
    label, names = _BARS[name]
    figures = (f"{who}: {had:,} ({mean:,.1f})" for who, had, mean in zip(names, found, expected, strict=True))
    caption = f"{label}, with what chance gives in brackets. {'; '.join(figures)}."
    return plots.beside_chance(names, found, expected, label=label, caption=caption)


def _rows(result: Json, histories: Iterable[Json]) -> Iterator[list[str]]:
    for kind, member in (("proof", "findings"), ("warning", "warnings"), ("lead", "leads")):
        for item in result[member]:
            files = _named(item)["file"] if len(item["games"]) == 1 else []
            for game in item["games"] or [""]:
                yield [kind, item["code"], game, _joined(files), _joined(item.get("players", [])), item["message"]]
    for gap in ledger_gaps(result) if "ledger" in result else ():
        yield from (["ledger", gap["code"], game, "", "", gap["message"]] for game in gap["games"] or [""])
    for file in result["bad_files"]:
        yield ["bad_file", file["verdict"], "", _joined([file["file"]]), "", file["message"]]
    for test in result["tests"]:
        yield ["test", test["code"], "", "", "", test["message"]]
    for name, test in result["deal"].items():
        yield ["deal", name, "", "", "", test["message"]]
    # The copy that shows a broken rule may not be the longest, which would then say that nothing is wrong so far.
    broken = {warning["games"][0]: warning["message"] for warning in _split_warnings(result)[0]}
    for played in histories:
        message = broken.get(played["game"]) or " ".join(finding["message"] for finding in played["findings"])
        if played["setup"]:
            message = f"A deal {setup_words(played['setup'])} It covers no move or score. {message}".rstrip()
        kind = "deal_proof" if played["kind"] == "deal" else "game"
        yield [kind, played["verdict"], played["game"], _joined([played["file"]]), _joined(played["names"]), message]


def _joined(names: Iterable[object]) -> str:
    """Each name is guarded, in case a spreadsheet is told to split the cell."""
    return " | ".join(cell(str(name)) for name in names).removeprefix("'")
