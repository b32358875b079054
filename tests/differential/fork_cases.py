"""Seeded fork files for two verifiers, made of the other cases' records and the honest ones that they came from."""

import json
from random import Random

from tests.differential.cases import CASES_TO_A_GAME, Case, case, splintered
from tests.differential.deal_cases import CASES_TO_A_DEAL, deal_case
from tests.support.forgery import forked
from tests.support.mutation import nudged, parent_of, places


def fork_case(number):
    return _fork(number, case, CASES_TO_A_GAME, deal_case)


def deal_fork_case(number):
    return _fork(number, deal_case, CASES_TO_A_DEAL, case)


def _fork(number, make_case, cases_to_a_game, other_kind):
    """Mostly two cases of one game, which are changed or cut at different events."""
    random, first = Random(f"fork {number}"), make_case(number)
    luck, sibling = random.random(), number - number % cases_to_a_game + random.randrange(cases_to_a_game)
    second = other_kind(0) if luck < 0.02 else make_case(sibling + cases_to_a_game * (luck < 0.12))
    file = forked(*random.sample([_parsed(first.record), _parsed(second.record)], 2))
    if 0.88 <= luck < 0.92:
        file["records"] = random.choice(([], file["records"][:1], file["records"] * 2, [file.copy(), {}], None))
    elif 0.92 <= luck < 0.97:
        place = random.choice(list(places(file)))
        parent = parent_of(file, place)
        parent[place[-1]] = nudged(parent[place[-1]])
    data = json.dumps(file).encode()
    keys = first.keys + second.keys if luck < 0.12 else first.keys  # each game has a key of its own
    return Case(splintered(data, random) if luck >= 0.97 else data, keys, first.receipts)


def _parsed(record):
    try:
        return json.loads(record)
    except ValueError:
        return "damaged"
