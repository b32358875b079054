"""Measure the leads' false alarms and power: `python -m benchmarks.leads honest`, `large` or `power`.

The methods were worked out on seeds below 100,000, so these start there. After changing a method, use new ones.
"""

import argparse
from collections import Counter
from functools import partial
from multiprocessing import Pool
from time import monotonic

from scipy.special import betaincinv

from benchmarks.leads.cheats import CHEATS, HoldsBackTheReveal
from benchmarks.leads.operation import Operation, Played, surveyed

SIZES = (50, 100, 200, 300)
PLAYERS = 12
"""In an operation with a cheat, who so sits in about a third of its games."""
ALONE = "The last reveal is held back likewise, where the player is alone with computers"


def honest(size: int, seed: int) -> dict[int, Counter[str]]:
    """By the size of scan: the whole operation's alarms, and the sum of those of each hundred of its games."""
    games = list(map(Operation(seed).game, range(size)))
    return {
        part: sum((alarms(games[first : first + part]) for first in range(0, size, part)), Counter[str]())
        for part in {100, size}
    }


def alarms(games: list[Played]) -> Counter[str]:
    """An unusual test of the deal counts as a lead."""
    results = surveyed(games)
    raised = {f"{lead['code']} ({lead['reason']})" for lead in results["leads"]}
    raised |= {name for name, test in results["deal"].items() if test["status"] == "unusual"}
    is_borderline = any(test["borderline"] for test in [*results["tests"], *results["deal"].values()])
    return Counter([*raised, "scans", *["any lead"] * bool(raised), *["borderline"] * (is_borderline and not raised)])


def planted(seed: int) -> Counter[tuple[str | None, int | str]]:
    """For each cheat: at which sizes a lead named the suspect, and whether one named only others at any."""
    operation, caught = Operation(seed, PLAYERS), Counter[tuple[str | None, int | str]]()
    suspect, clean = operation.players[0], [operation.game(number) for number in range(SIZES[-1])]
    seated = {number for number in range(SIZES[-1]) if suspect in operation.seating(number)}
    for cheat in CHEATS:
        games = [operation.game(number, cheat) if number in seated else game for number, game in enumerate(clean)]
        for size in SIZES:
            named = [lead["players"] for lead in surveyed(games[:size])["leads"] if "group" not in lead["known_by"]]
            right = [players for players in named if {suspect.name, suspect.account} & set(players)]
            caught[cheat.__doc__, size] = int(bool(right))
            caught[cheat.__doc__, "others"] |= len(right) < len(named)
    operation.computers, operation.keenness[0] = (3,), 1e9
    games = [operation.game(number, HoldsBackTheReveal) for number in range(SIZES[1])]
    for size in SIZES[:2]:
        caught[ALONE, size] = int(bool(surveyed(games[:size])["leads"]))
    return caught


def false_alarms(games: int, seeds: range, minutes: float) -> None:
    """Operations are counted in order until the time is up, so stopping favours no outcome."""
    by_size, stop = {100: Counter[str](), games: Counter[str]()}, monotonic() + 60 * minutes
    with Pool() as pool:
        for operation in pool.imap(partial(honest, games), seeds):
            for size, raised in operation.items():
                by_size[size] += raised
            if monotonic() > stop:
                break
    for size, raised in by_size.items():
        scans, leads = raised.pop("scans"), raised.pop("any lead", 0)
        bound = f": under {betaincinv(leads + 1, scans - leads, 0.95):.2%}, at 95% confidence" * (size == games)
        print(f"Of {scans} honest scans of {size} games, {leads} raised a lead{bound}", dict(raised.most_common()))


def power(seeds: range) -> None:
    with Pool() as pool:
        caught = sum(pool.imap_unordered(planted, seeds), Counter[tuple[str | None, int | str]]())
    print(f"Caught, of {len(seeds)}, at {SIZES} games; and how many also had a lead against someone else alone")
    for cheat in CHEATS:
        print(f"| {cheat.__doc__} |", *(f"{caught[cheat.__doc__, size]} |" for size in (*SIZES, "others")))
    print(f"| {ALONE} |", *(f"{caught[ALONE, size]} |" for size in SIZES[:2]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("honest", "large", "power"), help="100 games, 1,000, or planted cheats")
    parser.add_argument("--operations", type=int, help="by default 1,000, or 20 for power")
    parser.add_argument("--minutes", type=float, default=30, help="stop honest operations after this long")
    parser.add_argument("--seed", type=int, help="the first")
    call = parser.parse_args()
    first = {"honest": 100_000, "large": 200_000, "power": 300_000}[call.what] if call.seed is None else call.seed
    seeds = range(first, first + (call.operations or (20 if call.what == "power" else 1000)))
    if call.what == "power":
        power(seeds)
    else:
        false_alarms(100 if call.what == "honest" else 1000, seeds, call.minutes)


if __name__ == "__main__":
    main()
