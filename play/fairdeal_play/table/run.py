"""Runs one game in the terminal, and then prints its verdict or how to resume it."""

import os
import shlex
import sys
import textwrap
from pathlib import Path

from fairdeal import Client, Player, ServiceError, Untrusted, verify
from fairdeal.messages import quoted, safe
from fairdeal_play.local_game import LocalGame
from fairdeal_play.table.connection import Connection, Snapshot, is_loss
from fairdeal_play.table.narration import scores_page
from fairdeal_play.table.session import Session
from fairdeal_play.table.transcript import Transcript

VERIFIED, CAUGHT, UNCONFIRMED = 0, 1, 3
LAST_MOVES = 5
"""The screen goes when the game ends, so its last moves are printed again."""


def run_table(client: Client | LocalGame, *, plain: bool, allow_http: bool = False) -> int:
    """Returns the command's exit status."""
    connection, player, is_local = Connection(client), client.player, isinstance(client, LocalGame)
    stopped = None
    try:
        connection.open()
        if not (session := Session(connection)).is_over:
            _take_commands(session, plain=plain)
    except (KeyboardInterrupt, Untrusted) as error:
        stopped = error
    finally:
        connection.close()
    failure = connection.failure or stopped
    loss = failure if is_loss(failure, client.evidence_path) else None
    print()
    if (player.finished or player.caught or loss) and not isinstance(failure, OSError):
        return print_verdict(player, client.evidence_path, is_local=is_local, loss=loss)
    if failure is None or isinstance(failure, KeyboardInterrupt):
        _say("The game is saved, and waits for you." if is_local else _while_gone(connection.snapshot()))
        label = player.game[:8] if is_local else f"{player.game[:8]}-{player.seat}"
        print(f"To come back: fairdeal resume {label}{' --allow-http' if allow_http else ''}")
    else:
        print("The table had to close. What was saved is kept: see fairdeal games.")
    if failure:
        raise failure
    return 0


def print_verdict(player: Player, evidence: Path, *, is_local: bool = False, loss: ServiceError | None = None) -> int:
    """For a game that is over, caught, or lost. It is the saved file that is verified."""
    report = verify(evidence.read_bytes(), keys=[player.operator])
    status = CAUGHT
    if player.caught:
        _say(f"OPERATOR CAUGHT: {player.caught}. Nothing more will be signed at this table.")
        if report.verdict != "violation":
            _say("The evidence file alone does not show this, so keep it with the other files of this seat:")
        for path in sorted(evidence.parent.glob(f"{evidence.stem}.caught-*")):
            print(f"  {safe(str(path))}")
    elif report.verdict in ("verified", "unconfirmed") and report.game == player.game:
        snapshot = Snapshot(player)
        if snapshot.scores:
            print(*scores_page(snapshot), "", sep="\n")
        if report and player.finished:
            winners = ("you" if seat == player.seat else snapshot.name(seat) for seat in report.winners)
            _say(f"Won by {' and '.join(winners)}.")
            _say("VERIFIED: every deal, move and score was replayed and is right, and so are the cards you were shown.")
            status = VERIFIED
        else:
            _say(" ".join([_why_unconfirmed(snapshot, loss), *(finding.message for finding in report.findings)]))
            if loss and loss.code == "no_such_game":
                print(f"If the server finds it again, carry on with: fairdeal resume {player.game[:8]}-{player.seat}")
            status = UNCONFIRMED
        for note in report.notes:
            if note.code != "receipts_checked":
                _say(note.message)
    else:
        _say(f"NOT VERIFIED: {report.findings[0].message if report.findings else 'The file is of another game.'}")
    if is_local:
        _say(
            "This device was the operator, with a key of its own. So the check shows that the program dealt and "
            "played by the rules, and the file proves nothing to anyone else."
        )
    print("\nYour evidence is saved as one file. To check it yourself:")
    print(safe(f"  fairdeal-verify {shlex.quote(str(evidence))} --key {shlex.quote(player.operator)}"))
    return status


def _take_commands(session: Session, *, plain: bool) -> None:
    is_terminal = sys.stdin and sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    has_suit_symbols = "♠".encode(sys.stdout.encoding, "ignore") != b""
    if plain or not is_terminal or not has_suit_symbols:
        Transcript(session).run()
        return
    from fairdeal_play.table.terminal import Terminal  # prompt_toolkit is slow to load

    Terminal(session).run()
    if session.connection.player.finished:
        print("", *session.history[-LAST_MOVES:], sep="\n")


def _while_gone(snapshot: Snapshot) -> str:
    """What becomes of an online seat whose player has closed the table."""
    if not any(event["type"] == "reveal" and event["seat"] == snapshot.seat for event in snapshot.events):
        return "Your seat is kept. The cards cannot be dealt until you are back, and the server will not wait for long."
    if snapshot.is_away:
        return "Your seat is kept, and a computer plays it. If every player is away, the server soon stops the game."
    if snapshot.rules.turn_seconds:
        return "Your seat is kept, but the clock runs on: after two missed turns, a computer plays until you are back."
    return "Your seat is kept. There is no clock, so the others will wait for you on your turn."


def _why_unconfirmed(snapshot: Snapshot, loss: ServiceError | None) -> str:
    if snapshot.table["phase"] == "aborted":
        return f"STOPPED, NOT VERIFIED: the operator gave its reason as {quoted(snapshot.events[-1]['reason'])}."
    if snapshot.table["phase"] == "ended" or not loss:
        return "NOT VERIFIED:"
    cause = str(loss).partition(". ")[0]  # the rest says where the evidence is, as the table does later
    return f"{'FROZEN' if loss.code == 'frozen' else 'LOST'}, NOT VERIFIED: {cause}."


def _say(text: str) -> None:
    print(textwrap.fill(safe(text), 79, break_on_hyphens=False))
