"""Asks whether a player's online games are in their operators' ledgers, and says what was found."""

import time
from collections.abc import Sequence
from contextlib import suppress
from threading import Thread

from fairdeal.client.ledger_watch import LONGEST_CHECK, check_saved
from fairdeal.client.saved_seats import SavedSeat, SeatFiles

MOST_AT_ONCE = 10
QUIET_SECONDS = 2


def settle(seats: Sequence[SeatFiles]) -> None:
    """Check the last few together. Ctrl-C ends the wait, and what was found by then is saved."""
    threads = [Thread(target=_check, args=(files,), daemon=True) for files in seats[-MOST_AT_ONCE:]]
    for thread in threads:
        thread.start()
    with suppress(KeyboardInterrupt):
        quiet_until = time.monotonic() + QUIET_SECONDS
        for thread in threads:
            thread.join(quiet_until - time.monotonic())
        if any(thread.is_alive() for thread in threads):
            print(f"Asking about the operator's ledger, for up to {LONGEST_CHECK:.0f} seconds. Ctrl-C skips this.")
        for thread in threads:
            thread.join()


def _check(files: SeatFiles) -> None:
    with suppress(OSError, ValueError):  # it is open at a table, which checks it, or `games` lists it as damaged
        check_saved(files)


def ledger_lines(saved: SavedSeat) -> list[str]:
    """Empty for an operator with no ledger."""
    check = saved.ledger_check()
    lines = [f"WARNING: {warning}." for warning in check.warnings]
    if check.state == "listed":
        what = "the game and its ending are" if saved.player.finished else "the game's start is"
        lines.insert(0, f"Ledger: {what} listed in {saved.proved_origin}.")
    elif check.state == "waiting":
        lines.insert(0, f"Ledger: no proof yet that the game is in {check.origin}. fairdeal games asks again.")
    return lines
