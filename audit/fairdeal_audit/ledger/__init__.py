"""`ledger`: brings a mirror of an operator's ledger up to date, and says what is in it.

served.py fetches and authenticates, mirror.py stores, and updating.py holds the one against the other. fork_proof.py
proves two trees under one origin, and tally.py counts the tables. `scan --ledger` reads the mirror too.
"""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from fairdeal.core import Json
from fairdeal.inputs.addresses import is_link
from fairdeal.inputs.files import Source, Unavailable, is_file, named_witnesses
from fairdeal.ledger import BadLedger
from fairdeal.messages import quoted
from fairdeal_audit.command import CommandError, check_writable, print_result, require_extra, write_report
from fairdeal_audit.ledger.fork_proof import proved_fork
from fairdeal_audit.ledger.mirror import held_mirror
from fairdeal_audit.ledger.report import exit_status, html_page, text_lines
from fairdeal_audit.ledger.served import ServedLedger
from fairdeal_audit.ledger.updating import update


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("url", metavar="URL", help="the operator's server. Or a file that proves a ledger's fork, to check it")
    add("--mirror", type=Path, metavar="DIR", help="the folder that keeps your copy. Use the same one every time")
    add("--witness", action="append", default=[], metavar="KEY_OR_FILE", help="a witness's key; may be repeated")
    add("--html", type=Path, metavar="FILE", help="write a report with a plot, as one self-contained page")


def run(call: Namespace) -> int:
    if not call.keys:
        raise CommandError("name the operator's key with --key: anyone can sign a ledger with a key of their own")
    if is_file(call.url) and not is_link(call.url):
        return _check_proof(call)
    if not call.mirror:
        raise CommandError("name a folder for your copy with --mirror, or a file that proves a fork in place of URL")
    witnesses = named_witnesses(call.witness)
    if call.html:
        require_extra()
        check_writable(call.html)
    with (
        closing(ServedLedger(call.url, allow_http=call.allow_http)) as served,
        held_mirror(call.mirror, create=True) as mirror,
    ):
        try:
            audit = update(mirror, served, call.keys, witnesses)
        except BadLedger as error:
            raise CommandError(
                f"{error}. That blames nobody, since a cache or the network can cause it, and the mirror is as it "
                "was. Check the address and --key, with every key after a rotation, and try again"
            ) from None
    status = print_result(call, audit.result, text_lines(audit), exit_status(audit.result))
    if call.html:
        write_report(call.html, html_page(audit))
    return status


def _check_proof(call: Namespace) -> int:
    if call.mirror or call.html or call.witness:
        raise CommandError(f"{quoted(call.url)} is a file. Name a server, or check a fork's proof with --key alone")
    try:
        finding = proved_fork(Source(call.url).data, call.keys)
    except (BadLedger, Unavailable) as error:
        raise CommandError(f"{quoted(call.url)} proves nothing: {error}") from None
    result: Json = {"origin": finding["origin"], "findings": [finding]}
    return print_result(call, result, [f"Proof against the operator: {finding['message']}"], 1)
