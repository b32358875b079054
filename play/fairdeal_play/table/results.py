"""What a round came to: who went out, the cards that each loser held, and the points."""

from rich.cells import set_cell_size

from fairdeal import RoundResult, Rules
from fairdeal_play.table.cards import JOKER, in_order, listed
from fairdeal_play.table.connection import NAME_WIDTH, SEATS, Snapshot

_COSTS = {"T": 10, "J": 10, "Q": 10, "K": 10, "A": 11}


def round_result(result: RoundResult, snapshot: Snapshot) -> list[str]:
    """A headline, and then a sum for each seat that did not go out."""
    if result.winner is None:
        how = f"Round {result.round} is blocked: the stock ran out for the last time, and nobody went out."
    else:
        hand = " with a HAND" if result.finish == "hand" else ""
        how = (
            f"Round {result.round}: {snapshot.name(result.winner)} went out{hand}, for {result.points[result.winner]}."
        )
    losers = [seat for seat in SEATS if seat != result.winner]
    return [how, *(f"{snapshot.name(seat)} {_sum(result, seat, snapshot.rules)}" for seat in losers)]


def scores_page(snapshot: Snapshot, width: int) -> list[str]:
    """A column for each round, or a line for each where those do not fit."""
    results, totals = snapshot.results, snapshot.table["totals"]
    heading = " " * (NAME_WIDTH + 2) + "".join(f"{f'R{result.round}':>6}" for result in results) + "  Total"
    if len(heading) > width:
        rows = [*((f"R{result.round}", result.points) for result in results), ("Total", totals)]
        return [
            *(f"Seat {seat}: {snapshot.name(seat)}" for seat in SEATS),
            "Seat " + "".join(f"{seat:>6}" for seat in SEATS),
            *(f"{label:<5}" + "".join(f"{figure:>6}" for figure in figures) for label, figures in rows),
        ]
    return [
        heading,
        *(
            set_cell_size(snapshot.name(seat), NAME_WIDTH + 2)
            + "".join(f"{result.points[seat]:>6}" for result in results)
            + f"{totals[seat]:>7}"
            for seat in SEATS
        ),
    ]


def _sum(result: RoundResult, seat: int, rules: Rules) -> str:
    cards, points = in_order(result.left[seat]), result.points[seat]
    doubled = ", doubled" if result.finish == "hand" and rules.hand_doubles else ""
    if not result.opened[seat]:
        return f"+{points}: never opened{doubled}. Held {listed(cards)}"
    costs = (rules.joker_points if card == JOKER else _COSTS.get(card[0]) or int(card[0]) for card in cards)
    return f"+{points}: {listed(cards)} = {'+'.join(map(str, costs))}{doubled}"
