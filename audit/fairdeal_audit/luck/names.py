"""Holds an account against the names signed in its games, since a list of accounts can be edited and a name cannot."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from unicodedata import normalize

from fairdeal.core import Json
from fairdeal.inputs.names import folded
from fairdeal_audit.find.player import Player
from fairdeal_audit.find.sources import Games

Seating = tuple[Sequence[str | None], Mapping[int, str]]
"""One game's names and accounts, by seat."""

_MOST_NAMES, _MOST_GAMES = 10, 500


def doubtful_names(account: str, signed: Iterable[str], seatings: Iterable[Seating]) -> Iterator[Json]:
    """The account's names that other accounts signed at least as often, or that are another account's id."""
    names = {folded(name) or name: name for name in signed}
    signers: defaultdict[str, Counter[str]] = defaultdict(Counter)
    namesakes: dict[str, str] = {}
    for by_seat, accounts in seatings:
        for seat, name in enumerate(by_seat):
            if name is not None and seat in accounts:
                if (fold := folded(name) or name) in names:
                    signers[fold][normalize("NFC", accounts[seat])] += 1
                if (fold := folded(accounts[seat])) in names and fold != folded(account):
                    namesakes[fold] = accounts[seat]
    for fold, name in names.items():
        others = signers[fold]
        own = others.pop(normalize("NFC", account), 0)
        if own and (others.total() >= own or fold in namesakes):
            other = others.most_common(1)[0][0] if others.total() >= own else namesakes[fold]
            yield {"name": name, "games": own, "other_account": other, "other_games": others.total()}


def listed_seatings(games: Games, signed: Counter[str]) -> Iterable[Seating]:
    """The latest games under the commonest of these names, from the list alone: no record is fetched."""
    names = [name for name, _ in signed.most_common(_MOST_NAMES)]
    listed = (game for name in names for game in islice(games.listed(Player("name", name)), _MOST_GAMES))
    return {game.game: (game.names, game.accounts) for game in listed}.values()
