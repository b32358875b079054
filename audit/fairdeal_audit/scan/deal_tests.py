"""Four tests of the deal as a whole."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import stats

from fairdeal import DECK
from fairdeal.core import Json
from fairdeal.hand import JOKER, SEATS
from fairdeal_audit import chance
from fairdeal_audit.scan.facts import Hands
from fairdeal_audit.scan.lead_words import outcome_sentence
from fairdeal_audit.scan.trials import BORDERLINE

DEAL_FALSE_ALARMS = 0.0005
"""For each of the four tests of the deal."""
FEWEST_DEALS = 20
FEWEST_IN_A_CELL = 5

_KINDS = {card: index for index, card in enumerate(dict.fromkeys(DECK))}
_SHARES = np.array([DECK.count(card) / len(DECK) for card in _KINDS])
_POSITIONS = np.arange(len(DECK))


class _Jokers:
    """The jokers that some seats were dealt, and how many cards they were dealt each time."""

    def __init__(self) -> None:
        self.found = 0
        self.deals: Counter[int] = Counter()

    def add(self, cards: tuple[str, ...]) -> None:
        self.found += cards.count(JOKER)
        self.deals[len(cards)] += 1

    def tested(self) -> tuple[float, float]:
        """What chance gives, and the exact p."""
        jokers = chance.jokers_over(self.deals)
        return chance.mean(jokers), chance.two_sided(jokers, self.found)


class DealTests:
    """A verified record already proves its own deal, so these look at which games were kept."""

    def __init__(self) -> None:
        self._decks = 0
        self._places = np.zeros((len(_KINDS), len(DECK)), np.int64)
        self._seats = [_Jokers() for _ in SEATS]
        self._computers, self._people = _Jokers(), _Jokers()
        self._first_dealers = [0 for _ in SEATS]

    def add(self, facts: Json, hands: Sequence[Hands]) -> None:
        """`hands` are by round."""
        is_person = [name is not None for name in facts["names"]]
        if facts["rounds"]:
            self._first_dealers[facts["rounds"][0]["dealer"]] += 1
        for round, dealt in zip(facts["rounds"], hands, strict=False):
            self._decks += 1
            self._places[list(map(_KINDS.__getitem__, round["deck"].split())), _POSITIONS] += 1
            for jokers, hand in zip(self._seats, dealt, strict=True):
                jokers.add(hand)
            if not all(is_person):
                self._computers.add(sum((dealt[seat] for seat in SEATS if not is_person[seat]), ()))
                self._people.add(sum((dealt[seat] for seat in SEATS if is_person[seat]), ()))

    def results(self) -> Json:
        """Each test has `count`, `p`, `status`, `borderline` and `message`, and `found` beside `expected`."""
        games = sum(self._first_dealers)
        dealers = [(games / 4, stats.binomtest(k, games, 1 / 4).pvalue if games else 1) for k in self._first_dealers]
        tests = {
            "cards_by_position": self._cards_by_position(),
            "jokers_by_seat": _jokers(self._decks, self._seats),
            "first_dealers": _combined(games, self._first_dealers, dealers),
            "computers_against_people": _jokers(self._computers.deals.total(), [self._computers, self._people]),
        }
        for name, test in tests.items():
            if test["p"] is None:
                test["status"] = "too_few"
            else:
                test["status"] = "unusual" if test["p"] <= DEAL_FALSE_ALARMS else "as_chance"
            test["borderline"] = test["status"] == "as_chance" and test["p"] <= BORDERLINE
            outcome = "nearly_unusual" if test["borderline"] else test["status"]
            test["message"] = outcome_sentence(name, outcome, needs="games", count=test["count"], p=test["p"])
        return tests

    def _cards_by_position(self) -> Json:
        """Chi-squared over every card and position. `found` and `expected` are the jokers' row."""
        expected, p = self._decks * _SHARES[:, None], None
        if expected.min() >= FEWEST_IN_A_CELL:
            # Cards are dealt without replacement, which makes Pearson's sum 108/107 times too large.
            pearson = ((self._places - expected) ** 2 / expected).sum() * (len(DECK) - 1) / len(DECK)
            p = float(stats.chi2.sf(pearson, (len(_KINDS) - 1) * (len(DECK) - 1)))
        row = _KINDS[JOKER]
        jokers = {"found": self._places[row].tolist(), "expected": [float(expected[row, 0])] * len(DECK)}
        return {"count": self._decks, "p": p, **jokers}


def _jokers(count: int, parts: list[_Jokers]) -> Json:
    return _combined(count, [part.found for part in parts], [part.tested() for part in parts])


def _combined(count: int, found: list[int], tested: list[tuple[float, float]]) -> Json:
    """The least likely part, corrected for the number of parts."""
    p = min(1.0, len(tested) * float(min(p for _, p in tested))) if count >= FEWEST_DEALS else None
    return {"count": count, "p": p, "found": found, "expected": [expected for expected, _ in tested]}
