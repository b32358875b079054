"""Words an audit of a ledger, for a terminal and as an HTML page."""

from collections.abc import Iterator

from fairdeal.core import Json
from fairdeal.messages import quoted, safe
from fairdeal_audit.ledger.mirror import Copy
from fairdeal_audit.ledger.updating import Audit
from fairdeal_audit.reports import counted, render_html
from fairdeal_audit.tables import NOT_SHOWN, daily_figures, tables_sentence

_NO_WITNESS = "That everyone is shown this same ledger. That takes a named witness's cosignature: see --witness."
_KEEP_MIRROR = "Keep the mirror. Anyone with a copy and the operator's key can see the same."
_NEXT = {
    "ledger_fork": "Keep the proof, and pass it on. Anyone can check it with: fairdeal-audit ledger FILE --key KEY",
    "double_entry": _KEEP_MIRROR,
    "bad_entry": _KEEP_MIRROR,
    "restarted": "Ask the operator why. A restore or a freeze gives a new origin, and a restore can lose entries.",
    "stale": "Run this again in a minute: a cache or a node may be behind. If it lasts, ask the operator.",
    "unwitnessed": "Run this again in a few minutes. If it lasts, ask the operator whether those witnesses know this "
    "origin and key.",
}
_SCAN_NEXT = (
    "Ask the operator for a new export of every game (fairdeal-server export FOLDER --kind all). Then run: "
    "fairdeal-audit scan FOLDER --key KEY --ledger MIRROR"
)


def exit_status(result: Json) -> int:
    if result["findings"] or any(warning.get("lacking") for warning in result["warnings"]):
        return 1
    return 3 if result["warnings"] else 0


def replaced_sentence(copy: Copy) -> str:
    return (
        f"The mirror also keeps an earlier ledger, {copy.checkpoint.origin}, of size {copy.checkpoint.size:,}. "
        f"The ledger that replaced it lacked {copy.lacking:,} of its entries."
    )


def text_lines(audit: Audit) -> Iterator[str]:
    result = audit.result
    yield _headline(audit)
    yield from (f"  {item['code']}: {safe(_message(item))}" for item in result["findings"] + result["warnings"])
    yield "\nWhat to do next"
    yield from (f"  {step}" for step in _next_steps(result))
    yield f"\nThe ledger {safe(result['origin'])}, of size {result['size']:,}"
    yield from (f"  {safe(fact)}" for fact in _facts(audit))
    yield "\nWhat it does not show"
    yield from (f"  {limit}" for limit in _not_shown(audit))


def html_page(audit: Audit) -> str:
    result = audit.result
    return render_html(
        "ledger.html",
        **result,
        tone={0: "calm" if _has_lost(audit) else "good", 1: "bad", 3: "calm"}[exit_status(result)],
        headline=_headline(audit),
        found=[(item["code"], _message(item)) for item in result["findings"] + result["warnings"]],
        next_steps=_next_steps(result),
        facts=_facts(audit),
        days=daily_figures(audit.days),
        not_shown=_not_shown(audit),
    )


def _has_lost(audit: Audit) -> bool:
    return any(copy.lacking for copy in audit.earlier)


def _headline(audit: Audit) -> str:
    result = audit.result
    if result["findings"]:
        return f"Found {counted(len(result['findings']), 'proof')} against the operator."
    if exit_status(result) == 1:
        return "The operator's new ledger lacks entries that its old one had."
    if result["warnings"]:
        return f"No proof of cheating was found, but the ledger has {counted(len(result['warnings']), 'warning')}."
    if _has_lost(audit):
        return "The mirror is up to date. This ledger shows no fault, but it replaced one that had entries it lacks."
    return "The mirror is up to date. Every hash was checked, and no fault was found in the ledger."


def _message(item: Json) -> str:
    if "proof" in item:
        return f"{item['message']} The proof is {quoted(item['proof'])}."
    if "positions" in item:
        more = ", and more" if item["count"] > len(item["positions"]) else ""
        return f"{item['message']} Counted from 0: {', '.join(map(str, item['positions']))}{more}."
    return str(item["message"])


def _next_steps(result: Json) -> list[str]:
    steps = [_NEXT[item["code"]] for item in result["findings"] + result["warnings"]]
    return list(dict.fromkeys(steps if result["findings"] else [*steps, _SCAN_NEXT]))


def _facts(audit: Audit) -> list[str]:
    cosigned = [f"Cosigned by the witness {witness}" for witness in audit.witnesses]
    return [tables_sentence(audit.result), *cosigned, *map(replaced_sentence, audit.earlier)]


def _not_shown(audit: Audit) -> list[str]:
    return [*NOT_SHOWN, *([] if audit.witnesses else [_NO_WITNESS])]
