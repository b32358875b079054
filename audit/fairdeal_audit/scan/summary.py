"""What each of a scan's reports opens with: what was found, how sure that is, and what to do next."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from fairdeal.core import Json
from fairdeal_audit.reports import counted
from fairdeal_audit.scan.lead_words import TITLES
from fairdeal_audit.scan.ledger_words import ledger_gaps, ledger_headline, ledger_status

WARNINGS = {
    "rule_broken": "broken_rules",
    "reused_player_secret": "reused_secrets",
    "listed_not_exported": "unexported",
    "held_not_exported": "unexported",
    "accounts_crossed": "accounts",
    "account_with_several_names": "accounts",
    "name_with_several_accounts": "accounts",
    "reused_player_seed": "clients",
    "reused_player_key": "clients",
}
"""Each warning's group."""

_TONES = ("bad", "warn", "calm", "good")
_CONFIRM = {
    "violation": "run fairdeal-verify on the file, with the operator's --key",
    "fork": "scan again with --forks FOLDER, and run fairdeal-verify on the file that it writes",
    "reused_seed": "scan the files that share a seed by themselves",
}


class _Point(NamedTuple):
    tone: str
    found: str
    sure: str = ""
    next: str = ""


def summary(result: Json) -> Json:
    """`tone` is `bad`, `warn`, `calm` or `good`. `found`, `sure` and `next` are sentences, the gravest first."""
    points = sorted(_points(result), key=lambda point: (point.tone != "bad", point.tone != "warn"))
    return {
        "tone": min((point.tone for point in points), key=_TONES.index),
        "found": [point.found for point in points if point.found],
        "sure": [point.sure for point in points if point.sure],
        "next": list(dict.fromkeys(point.next for point in points if point.next)),
    }


def grouped_warnings(result: Json) -> dict[str, list[Json]]:
    groups: dict[str, list[Json]] = {group: [] for group in WARNINGS.values()}
    for warning in result["warnings"]:
        groups[WARNINGS[warning["code"]]].append(warning)
    return groups


def all_leads(result: Json) -> list[Json]:
    """With the tests of the deal that are unusual."""
    return [*result["leads"], *_deal_entries(result, lambda test: test["status"] == "unusual")]


def all_borderline(result: Json) -> list[Json]:
    return [*result["borderline"], *_deal_entries(result, lambda test: test["borderline"])]


def _deal_entries(result: Json, is_wanted: Callable[[Json], bool]) -> list[Json]:
    tests = result["deal"].items()
    return [{"code": name, "games": [], "message": test["message"]} for name, test in tests if is_wanted(test)]


def has_only_deals(result: Json) -> bool:
    """Then the tests, which are of games of Hand, have nothing to say."""
    games = sum(result["verdicts"].values()) - len(result["bad_files"])
    return not games and any(result["deal_proofs"]["verdicts"].values())


def _points(result: Json) -> Iterator[_Point]:
    warnings = grouped_warnings(result)
    if result["findings"]:
        yield _proof(result)
    if broken := warnings["broken_rules"]:
        found = f"A rule was visibly broken in {counted(len(broken), 'unfinished game')}."
        sure = "A broken rule becomes proof once its round's seed is revealed."
        yield _Point("bad", found, sure, "Keep those files, and ask the operator for the games' finished records.")
    if "ledger" in result:
        yield from _ledger(result)
    yield from _leads(result)
    yield from _export(result, warnings)
    yield from _records(result, is_clean=not (result["findings"] or broken))


def _proof(result: Json) -> _Point:
    accused = "the operator" if result["keys"] else "whoever holds the signing key"
    kinds = {finding["code"] for finding in result["findings"] if "entry" not in finding}
    steps = [step for code, step in _CONFIRM.items() if code in kinds]
    if any("entry" in finding for finding in result["findings"]):
        steps.append("scan the record against a copy of the mirror")
    return _Point(
        "bad",
        f"Found {counted(len(result['findings']), 'proof')} against {accused}.",
        "A proof rests on signatures alone, and anyone with the files and the key gets the same result.",
        f"Keep unedited copies of the files that each proof names, and the key. To confirm it, {'; or '.join(steps)}. "
        "Then tell whoever runs the service, in writing, and the players of those games. Tell its regulator or "
        "platform too, if it has one.",
    )


def _ledger(result: Json) -> Iterator[_Point]:
    gaps = list(ledger_gaps(result))
    is_whole = not gaps and result["ledger_details"]["tables"]["locked"]
    tone = "bad" if ledger_status(result) == 1 else "good" if is_whole else "warn" if gaps else "calm"
    yield _Point(tone, ledger_headline(result))
    yield from (_Point(tone, "", next=gap["next"]) for gap in gaps)


def _leads(result: Json) -> Iterator[_Point]:
    if leads := all_leads(result):
        yield _Point(
            "warn",
            f"Found {counted(len(leads), 'lead')}, which {'is' if len(leads) == 1 else 'are'} not proof. "
            f"{_titles(leads)}",
            "A lead is a pattern that honest play gives in about 1 scan of 100 at most. It can have an innocent cause.",
            "Keep the export, and read the rounds that each lead names. To confirm one, scan games that were played "
            "later. Tell whoever runs the service, and accuse no player on a lead alone.",
        )
    if borderline := all_borderline(result):
        yield _Point(
            "calm",
            f"{counted(len(borderline), 'result')} {'is' if len(borderline) == 1 else 'are'} borderline. "
            f"{_titles(borderline)}",
            "A borderline result falls short of a lead, and several honest scans in 100 have one.",
            "Scan later games by themselves, and see whether the borderline result comes back.",
        )


def _titles(leads: list[Json]) -> str:
    return f"Look at: {'; '.join(dict.fromkeys(TITLES[lead['code']].lower() for lead in leads))}."


def _export(result: Json, warnings: dict[str, list[Json]]) -> Iterator[_Point]:
    if lacking := {game for warning in warnings["unexported"] for game in warning["games"]}:
        found = f"The export lacks {counted(len(lacking), 'game')} that its accounts list or that other files show."
        sure = "The statistics cover only the games that were handed over."
        yield _Point("warn", found, sure, "Ask the operator for the games that the export lacks, and scan again.")
    if accounts := warnings["accounts"]:
        found = f"Accounts disagree with signed names in {counted(len(accounts), 'case')}."
        sure = "Accounts are the operator's word, and only names are signed."
        tone = "warn" if any(warning["code"] == "accounts_crossed" for warning in accounts) else "calm"
        yield _Point(tone, found, sure, "Check with the operator who held those accounts, before you name anyone.")
    if others := len(warnings["reused_secrets"]) + len(warnings["clients"]):
        found = f"Players' secrets or keys were used again in {counted(others, 'case')}."
        yield _Point("calm", found, next="Tell whoever makes the app that used a secret or a key again.")
    if bad := len(result["bad_files"]):
        found = f"{counted(bad, 'file')} could not be used, being tampered or unreadable."
        yield _Point("warn", found, "A bad file proves nothing against anyone.", "Get fresh copies of the bad files.")


def _records(result: Json, *, is_clean: bool) -> Iterator[_Point]:
    deals = result["deal_proofs"]["verdicts"]
    records = sum(result["verdicts"].values()) + sum(deals.values()) - len(result["bad_files"])
    if not records:
        yield _Point("calm", "No record could be checked.")
        return
    verified = result["verdicts"]["verified"] + deals["deal_verified"]
    found = "No proof of cheating was found in the records that could be checked." if is_clean else ""
    sure = f"{verified:,} of {counted(records, 'record')} {'is' if verified == 1 else 'are'} verified."
    statuses = [test["status"] for test in (*result["tests"], *result["deal"].values())]
    if (too_few := statuses.count("too_few")) and not has_only_deals(result):
        sure += f" {too_few} of the {len(statuses)} tests, for leads and of the deal, had too little to go on."
    sure += " A quiet scan does not show that nobody cheated." if is_clean and not all_leads(result) else ""
    if not result["keys"]:
        yield _Point("calm", found, sure, "Scan again with --key, from where players get the operator's key.")
        return
    step = "" if "ledger" in result else "Add --ledger, if the operator keeps one, to see whether games were left out."
    yield _Point("good" if verified == records else "calm", found, sure, step or "Scan again as more games are played.")
