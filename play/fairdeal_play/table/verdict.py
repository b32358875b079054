"""Prints the verdict on a game that is over, caught or lost, and how to pass the same result on."""

import shlex
import shutil
import textwrap
from pathlib import Path

from fairdeal import Player, Report, ServiceError, verify
from fairdeal.messages import quoted, safe
from fairdeal_play.links import page_link
from fairdeal_play.table.cards import with_symbols
from fairdeal_play.table.connection import Snapshot
from fairdeal_play.table.results import scores_page

VERIFIED, CAUGHT, UNCONFIRMED = 0, 1, 3
WIDEST = 79


def print_verdict(player: Player, evidence: Path, server: str | None, *, loss: ServiceError | None = None) -> int:
    """Returns the exit status. It is the saved file that is verified. A local game has no `server`."""
    report = verify(evidence.read_bytes(), keys=[player.operator])
    status = CAUGHT
    if player.caught:
        evidence = _print_caught(player, evidence, report)
    elif report.verdict in ("verified", "unconfirmed") and report.game == player.game:
        status = _print_sound(player, report, loss)
    else:
        say(f"NOT VERIFIED: {report.findings[0].message if report.findings else 'The file is of another game.'}")
    if not server:
        say(
            "This device was the operator, with a key of its own. So the check shows that the program dealt and "
            "played by the rules, and the file proves nothing to anyone else."
        )
    print()
    say(f"Your evidence of game {player.game[:8]} is saved. To check it yourself:")
    print(safe(f"  fairdeal-verify {shlex.quote(str(evidence))} --key {shlex.quote(player.operator)}"))
    if server and (player.caught or report.verdict == "violation"):
        say("To show someone, send that file with this link. The server's own record may hide the fault:")
        print(f"  {page_link(server, player.game, saw_fault=True)}")
    elif server and status != CAUGHT and not loss:
        say("Anyone can check the game in a browser:")
        print(f"  {page_link(server, player.game)}")
    return status


def say(text: str) -> None:
    print(textwrap.fill(safe(text), _width(), break_on_hyphens=False))


def _print_caught(player: Player, evidence: Path, report: Report) -> Path:
    """Returns the file that shows the fault best."""
    say(f"OPERATOR CAUGHT: {with_symbols(str(player.caught))}. Nothing more will be signed at this table.")
    others = sorted(evidence.parent.glob(f"{evidence.stem}.caught-*"))
    proof: Path | None = evidence
    if any(note.code == "rule_broken" for note in report.notes):
        say("Until this round's seed is revealed, a verifier shows the broken rule under the verdict UNCONFIRMED.")
    elif report.verdict != "violation":
        reports = ((path, verify(path.read_bytes(), [player.operator])) for path in others)
        proof = next((path for path, said in reports if (said.verdict, said.game) == ("violation", player.game)), None)
    if not proof:
        say(
            "No one file shows this yet, so the command below will not find it. Once the game is over, check its "
            "record with the first of these files as --receipts. Keep them all, and send them together:"
        )
    else:
        say("Keep these files:")
    for path in (evidence, *others):
        print(f"  {safe(str(path))}")
    if player.table()["phase"] == "playing":
        say("They may hold your cards, so show them to nobody who is still playing this round.")
    return proof or evidence


def _print_sound(player: Player, report: Report, loss: ServiceError | None) -> int:
    snapshot, is_verified = Snapshot(player), report and player.finished
    if scored := len(snapshot.results):
        print(*scores_page(snapshot, _width()), sep="\n")
        if scored < player.rules.rounds:
            say(f"These totals are as of round {scored} of {player.rules.rounds}.")
        print()
    if is_verified:
        winners = ("you" if seat == player.seat else snapshot.name(seat) for seat in report.winners)
        say(f"Won by {' and '.join(winners)}.")
        say("VERIFIED: every deal, move and score was replayed and is right, and so are the cards you were shown.")
    else:
        say(" ".join([_why_unconfirmed(snapshot, loss), *(finding.message for finding in report.findings)]))
        if loss and loss.code == "no_such_game":
            print(f"If the server finds it again, carry on with: fairdeal resume {player.game[:8]}-{player.seat}")
    for note in report.notes:
        if note.code != "receipts_checked":
            say(note.message)
    return VERIFIED if is_verified else UNCONFIRMED


def _why_unconfirmed(snapshot: Snapshot, loss: ServiceError | None) -> str:
    if snapshot.table["phase"] == "aborted":
        return f"STOPPED, NOT VERIFIED: the operator gave its reason as {quoted(snapshot.events[-1]['reason'])}."
    if snapshot.table["phase"] == "ended" or not loss:
        return "NOT VERIFIED:"
    cause = str(loss).partition(". ")[0]  # the rest says where the evidence is, as the table does later
    return f"{'FROZEN' if loss.code == 'frozen' else 'LOST'}, NOT VERIFIED: {cause}."


def _width() -> int:
    return max(min(shutil.get_terminal_size().columns - 1, WIDEST), 20)
