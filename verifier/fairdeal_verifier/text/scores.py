"""A game's table of rounds. Totals of part of a game say so."""

from fairdeal import RoundResult
from fairdeal.hand import SEATS, Replay
from fairdeal_verifier.text.layout import Page

BLOCKED = "the stock ran out for the last time with nobody out, so every seat scores as a loser"


def show_scores(page: Page, replay: Replay, heading: str, *, names_winners: bool) -> None:
    """The table holds no name, so that none can move a figure to another column."""
    if not (results := replay.results):
        return
    page.heading(heading)
    is_whole = len(results) == replay.rules.rounds
    rows = [(str(result.round), *map(str, result.points), _ending(result)) for result in results]
    rows.append(("Total" if is_whole else "So far", *map(str, replay.totals), ""))
    header = ("Round", *(f"Seat {seat}" for seat in SEATS), "Ending")
    if page.is_narrow:
        page.columns((row[:-1] for row in rows), header[:-1], figures=1 + len(SEATS))
    else:
        page.columns(rows, header, figures=1 + len(SEATS))
    for result in results:
        if result.winner is None:
            page.say(f"Round {result.round} was blocked: {BLOCKED}.")
        elif page.is_narrow:
            page.say(f"Round {result.round}: {_ending(result)}.")
    if not is_whole:
        page.say(
            f"These totals are as of round {len(results)} of {replay.rules.rounds}, and are not the game's result."
        )
    elif replay.winners and names_winners:
        page.say(f"The lowest total wins: {' and '.join(map(page.words.seat, replay.winners))}.")


def _ending(result: RoundResult) -> str:
    if result.winner is None:
        return "blocked"
    return f"seat {result.winner} went out" + (" with a HAND" if result.finish == "hand" else "")
