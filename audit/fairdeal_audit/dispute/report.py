"""A dispute's two reports, each with its reader's next steps: the operator's in a terminal, and the player's page."""

from collections.abc import Iterator, Mapping

from fairdeal.core import Json
from fairdeal.inputs.addresses import is_loopback
from fairdeal.messages import quoted, safe
from fairdeal_audit.dispute.files import Enclosure
from fairdeal_audit.dispute.formatting import DisputeFormatter, PageFormatter
from fairdeal_audit.dispute.sentences import Sentences
from fairdeal_audit.reports import render_html

_NOT_ALTERED = {"other_game": "DIFFERENT GAMES", "other_key": "ANOTHER KEY"}
"""The headings of the outcomes that have the verdict `tampered`, though nothing need have been altered."""


def text_lines(found: Json, broken_rule: Json | None) -> Iterator[str]:
    words = Sentences(found, broken_rule, DisputeFormatter, "en")
    yield f"{_NOT_ALTERED.get(found['outcome'], found['verdict'].upper())}: {words.headline()}"
    yield from (f"  {line}" for line in words.summary())
    steps = _steps_after_a_fault(found) if words.has_fault else _other_steps(found, words)
    for heading, paragraphs in [(words.phrase("headings.next"), list(steps)), *words.sections()]:
        yield from ["", heading, *(f"  {paragraph}" for paragraph in paragraphs)]
    yield ""
    if not found["report"]:
        yield "Add --out FILE.html for a report to send to the player."
        return
    yield f"The report is in {quoted(found['report'])}."
    yield from (
        words.enclosed(file) for file, state in found["enclosed"].items() if state != "whole" or words.has_fault
    )
    if (link := found["confirm"]["link"]) and is_loopback(link):
        yield "Its link opens only on this computer: give --site with the address that players use."
    if found["live_cards"]:
        yield f"Warning: {words.phrase('enclosed.live')}"


def html_page(found: Json, broken_rule: Json | None, enclosures: Mapping[str, Enclosure], language: str) -> str:
    words = Sentences(found, broken_rule, PageFormatter, language)
    is_clean = found["verdict"] == "verified" and not words.is_uncompared
    tone = "bad" if words.has_fault else "good" if is_clean else "calm"
    values = {"found": found, "enclosures": enclosures, "tone": tone, "step": _step(found, words)}
    return render_html("dispute.html", language, words=words, phrase=words.phrase, **values)


def _step(found: Json, words: Sentences) -> str:
    """Where no fault was found, the key of what to do next, for either reader."""
    if found["outcome"] != "agree":
        return "fresh_copy" if found["outcome"] in ("edited", "unreadable") else "right_file"
    if words.is_uncompared:
        return "send_own" if found["nothing_sent"] else "later_copy"
    return "nothing" if found["verdict"] == "verified" else "unconfirmed"


def _other_steps(found: Json, words: Sentences) -> Iterator[str]:
    if found["outcome"] == "other_key":
        yield "Check --key first."
    yield _FOR_SUPPORT[_step(found, words)]
    if link := found["confirm"]["link"]:
        yield f"The player can check the game at {safe(link)}"


def _steps_after_a_fault(found: Json) -> Iterator[str]:
    confirm = found["confirm"]
    yield "Keep both files unedited, and the server's store, backups and logs. Do not erase the game."
    if not confirm["file"]:
        yield "Confirm it with: fairdeal-verify RECORD --receipts CLAIM --key KEY"
        yield "No one file is offered, since it would show a seat's live cards or be too large."
    elif confirm["saved"]:
        yield f"Confirm it with {quoted(confirm['saved'])}, which shows it alone: give that file to the checking page,"
        yield "  or run: fairdeal-verify FILE --key KEY"
    else:
        yield "Confirm it: add --proof proof.json for one file that shows it alone. Give that to the checking page,"
        yield "  or run: fairdeal-verify proof.json --key KEY"
    if not confirm["link"]:
        yield "  Add --site URL for a link to the checking page."
    else:
        does = "shows it, while the site has this record" if confirm["link_is_enough"] else "asks for that file"
        yield f"  This link {does}: {safe(confirm['link'])}"
    if not found["key_named"]:
        yield "  First run this again with --key, since anyone can sign files with a key of their own."
    yield "Tell whoever runs the service and whoever answers for its fairness, today: a fault in the server, a restored"
    yield "  backup and a stolen key can all look like this. Tell the player too, with the report."
    if confirm["live"]:
        yield "Warning: that file shows the player's cards in a round that may be in play. Pass it on after the round."


_FOR_SUPPORT = {
    "nothing": "Send the player the report. There is nothing to escalate.",
    "unconfirmed": "Send the player the report, and run this again once what leaves the game unconfirmed has changed.",
    "send_own": "Ask the player for the evidence file that their app saved, or answer without it: fairdeal-audit reply",
    "later_copy": "Run this again with a later copy of the record.",
    "fresh_copy": "Get a fresh copy of that file, unedited, and run this again.",
    "right_file": "Find the game that the player's file is for, or give it to fairdeal-verify alone.",
}
