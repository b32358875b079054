"""`dispute`: holds a player's evidence or receipts against the operator's record, and writes a reply."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from fairdeal import Fault, ServiceError
from fairdeal.console import EXIT_STATUS
from fairdeal.core import Json
from fairdeal.hand import SEATS
from fairdeal.inputs.files import STANDARD_INPUT, Source, Unavailable
from fairdeal.inputs.games import linked_server, named_server, without_secrets
from fairdeal.inputs.links import SenderSaw, read_link
from fairdeal.inputs.records import check
from fairdeal.inputs.text import BadInput
from fairdeal.messages import quoted
from fairdeal_audit.command import (
    AT_A_PROMPT,
    CommandError,
    add_record_argument,
    check_writable,
    deal_file,
    named_record,
    operator_client,
    print_result,
    write_report,
)
from fairdeal_audit.dispute.comparison import Dispute
from fairdeal_audit.dispute.proof import Confirmation
from fairdeal_audit.dispute.report import html_page, text_lines
from fairdeal_audit.refusals import NotRefusalsError, seats_refusals
from fairdeal_audit.words import add_language_argument


def add_arguments(parser: ArgumentParser) -> None:
    add_record_argument(parser)
    add = parser.add_argument
    add("--claim", required=True, metavar="FILE", help="the player's evidence file or receipts file")
    add("--seat", type=int, choices=SEATS, metavar="S", help="the player's seat, if no receipt says which it is")
    add("--out", type=Path, metavar="FILE", help="write a report to send to the player, as one HTML file")
    add("--proof", type=Path, metavar="FILE", help="write one file that shows the fault by itself, if there is one")
    add("--site", metavar="URL", help="where players reach the server, for a link to its page (default: the server)")
    add_language_argument(parser)


def run(call: Namespace) -> int:
    _check_files(call)
    source = named_record(call)
    site = _site(call, source)
    dispute = Dispute(_read(source, "the record"), _read(Source(call.claim), "the claim"), call.keys)
    if dispute.record.is_fork:
        raise CommandError(
            "the record is a fork file, which holds two records and needs no other file. Nothing was compared. To "
            "check it, run: fairdeal-verify FILE --key KEY. For a report, give it as --claim, beside your own record"
        )
    _refuse_deals(dispute)
    if source.game and dispute.record.sealed and source.game != dispute.record.sealed.game:
        raise CommandError(f"the server was asked for the game {source.game}, and sent {dispute.record.sealed.game}")
    _refuse_to_contradict(source, dispute)
    seat = dispute.seat if call.seat is None else call.seat
    if dispute.seat is not None and dispute.seat != seat:
        raise CommandError(f"the claim's receipts were given to seat {dispute.seat}, not seat {seat}")
    proof = Confirmation(dispute, seat, site)
    enclosures, saved = proof.enclosures, str(call.proof) if call.proof and proof.data else None
    found: Json = dispute.to_dict() | {
        "seat": seat,
        "refusals": _refused_moves(call, dispute, seat) if call.server else None,
        "enclosed": {file: enclosure.state for file, enclosure in enclosures.items()},
        "live_cards": any(enclosure.live for enclosure in enclosures.values()),
        "confirm": proof.to_dict() | {"saved": saved},
        "report": str(call.out) if call.out else None,
    }
    if call.proof and proof.data:
        write_report(call.proof, proof.data)
    if call.out:
        write_report(call.out, html_page(found, dispute.broken_rule, enclosures, call.lang))
    return print_result(call, found, text_lines(found, dispute.broken_rule), EXIT_STATUS[dispute.verdict])


def _check_files(call: Namespace) -> None:
    if call.record == call.claim == STANDARD_INPUT:
        raise CommandError("only one of the record and the claim can come from standard input")
    check_writable(call.out, call.proof)
    for flag, path in (("--out", call.out), ("--proof", call.proof)):
        if path and os.path.realpath(path) in map(os.path.realpath, (call.record, call.claim)):
            raise CommandError(f"{flag} names one of the two files, and would destroy the evidence")
    if call.out and call.proof and os.path.realpath(call.out) == os.path.realpath(call.proof):
        raise CommandError("--out and --proof name the same file")


def _site(call: Namespace, source: Source) -> str | None:
    """`--server` comes before a link, which is a stranger's text and may lead anywhere."""
    if call.site:
        try:
            return named_server(call.site)
        except BadInput as error:
            raise CommandError(f"--site: {error}") from None
    if call.server:
        return named_server(call.server)
    return linked_server(read_link(call.record)[0]) if source.remote else None


def _refuse_deals(dispute: Dispute) -> None:
    """Unless the other file is a proof by itself, which a deal beside it must not hide."""
    for name, file in (("record", dispute.record), ("claim", dispute.claim)):
        if not dispute.proofs and (what := deal_file(file.report)):
            if file.is_fork:
                raise CommandError(
                    f"the {name} is a fork file of a deal proof, and dispute is for whole games of Hand. Nothing was "
                    "compared. To check it, run: fairdeal-verify FILE --key KEY"
                )
            raise CommandError(
                f"the {name} is {what}, and dispute is for whole games of Hand. Nothing was compared. To hold a "
                "player's notes against a deal, run: fairdeal-verify RECORD --key KEY --receipts NOTES. To compare "
                "two copies of a deal, run: fairdeal-audit scan RECORD COPY --key KEY"
            )


def _refuse_to_contradict(source: Source, dispute: Dispute) -> None:
    """A report must not say that all is well while the link itself carries a fault, or word of one."""
    if source.seen in (None, SenderSaw()) or dispute.outcome != "agree" or dispute.broken_rule:
        return
    linked = check(source, list(dispute.keys), None, only="hand").report
    told = [note.message for note in linked.notes if note.code == "rule_broken"]
    if linked.verdict not in ("verified", "unconfirmed"):
        told = [linked.findings[0].message]
    if told:
        raise CommandError(
            f"the claim agrees with the record, but the link carries more. {told[0]} No report was written. "
            "To check the link, run: fairdeal-verify LINK --key KEY"
        )


def _read(source: Source, what: str) -> bytes:
    try:
        return source.data
    except Unavailable as why:
        raise CommandError(f"{what}, {quoted(without_secrets(source.name))}, cannot be opened: {why}") from None


def _refused_moves(call: Namespace, dispute: Dispute, seat: int | None) -> Json:
    """The seat's refused `moves`, or else the `problem`. Nobody signed them, so they never change the outcome."""
    found: Json = {"source": "operator", "signed": False, "moves": None, "problem": None}
    with operator_client(call, AT_A_PROMPT) as client:
        if seat is None or not dispute.record.sealed:
            return found | {"problem": "they need an authentic record, and a seat from the receipts or from --seat"}
        try:
            return found | {"moves": seats_refusals(client, dispute.record.sealed.game, seat)}
        except (Fault, NotRefusalsError, ServiceError) as error:
            return found | {"problem": str(error)}
