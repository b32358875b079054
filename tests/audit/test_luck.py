"""A player's luck: the formulas against brute force, and the command on real records."""

import json
import shutil
from collections import Counter
from itertools import combinations, product
from math import prod
from random import Random

import numpy as np
import pytest
from scipy.stats import hypergeom

from fairdeal import DECK, Engine, Rules, blind_1
from fairdeal.hand import JOKER, PLACE_POINTS, POINTS, SUITS, card_at
from fairdeal_audit.chance import jokers_over
from fairdeal_audit.luck.measures import Deal, luck, opening_chances, reaches_bar, run_chance, standing
from tests.audit.calls import call
from tests.support.games import SeededGame

ONE_HAND = {size: hypergeom.pmf(range(5), 108, 4, size) for size in (14, 15)}


def test_jokers_are_as_every_outcome_counted():
    sizes, counted = [14, 15, 14, 14, 14, 14], np.zeros(25)
    for jokers in product(range(5), repeat=len(sizes)):
        counted[sum(jokers)] += prod(ONE_HAND[size][count] for size, count in zip(sizes, jokers, strict=True))
    assert jokers_over(Counter(sizes)) == pytest.approx(counted, rel=1e-9)


@pytest.mark.parametrize("length", range(12))
def test_runs_are_as_every_outcome_counted(length):
    sizes, counted = [14, 15, 14, 14, 14, 15, 15, 14, 14, 14], 0
    for deals in product("0j", repeat=len(sizes)):
        if "0" * length in "".join(deals):
            counted += prod(abs((deal == "j") - ONE_HAND[size][0]) for size, deal in zip(sizes, deals, strict=True))
    assert run_chance(sizes, length) == pytest.approx(counted)


def test_six_in_a_hundred_get_five_deals_with_no_joker_and_most_do_in_the_end():
    assert round(run_chance([14] * 5, 5), 2) == 0.06
    assert run_chance([14] * 100, 5) > 0.9


def test_a_percentile_splits_ties():
    result = standing(1, np.array([0.2, 0.5, 0.3]))
    assert [result[name] for name in ("fewer", "same", "more", "percentile", "p")] == pytest.approx(
        [0.2, 0.5, 0.3, 45, 1]
    )


def best_points(hand):
    """Every meld of the rules, tried in every combination that keeps a card back."""
    shapes = [
        ([card_at(place, suit) for place in range(low, high)], sum(PLACE_POINTS[low:high]))
        for suit in SUITS
        for low in range(1, 13)
        for high in range(low + 3, min(low + 13, 15) + 1)
    ] + [
        ([card_at(place, suit) for suit in suits], POINTS[card_at(place, "S")] * size)
        for place in range(1, 14)
        for size in (3, 4)
        for suits in combinations(SUITS, size)
    ]
    melds = [
        (Counter([*real, *[JOKER] * (len(cards) - size)]), points)
        for cards, points in shapes
        for size in range(max(1, len(cards) - hand.count(JOKER)), len(cards) + 1)
        for real in combinations([card for card in cards if card in hand], size)
    ]

    def best(left, melds):
        fitting = [meld for meld in melds if meld[0] < left]
        return max((points + best(left - cards, fitting[at:]) for at, (cards, points) in enumerate(fitting)), default=0)

    return best(Counter(hand), melds)


def test_a_hand_could_open_exactly_when_some_melds_reach_the_bar():
    random = Random(1)
    for _ in range(200):
        hand = random.sample(DECK, random.choice([14, 15]))
        best = best_points(hand)
        assert not reaches_bar(hand, best + 1), hand
        assert best == 0 or reaches_bar(hand, best), hand


def test_opening_chances_agree_with_another_simulation():
    random, hands = Random(2), 4000
    opened = sum(reaches_bar(random.sample(DECK, 14), 51) for _ in range(hands))
    chances = opening_chances(Counter({(14, 51): hands}))
    assert chances.sum() == pytest.approx(1)
    assert standing(opened, chances)["p"] > 0.01


def test_fair_deals_are_seldom_called_unusual_and_average_the_middle():
    random = Random(3)
    results = [luck([Deal.of(random.sample(DECK, 14), 51) for _ in range(40)]) for _ in range(300)]
    assert sum(result["conclusion"] == "unusual" for result in results) <= 5
    for measure in ("jokers", "openings"):
        assert np.mean([result[measure]["percentile"] for result in results]) == pytest.approx(50, abs=5)


@pytest.mark.parametrize(
    ("jokers", "deals", "conclusion"),
    [(0, 5, "too_few"), (0, 40, "unusual"), (0, 3000, "unusual"), (4, 300, "unusual")],
)
def test_conclusions(jokers, deals, conclusion):
    assert luck([Deal(14, jokers, 51, False)] * deals)["conclusion"] == conclusion


NAME = "<b>$x^$ سعود"


def first_hands(game):
    """Play to the end, and give the hand that the one player held on their first turn of each round."""
    hands = {}
    while not game.engine.finished:
        hands.setdefault(sum(event["type"] == "deal" for event in game.events), game.view().hand)
        game.move(blind_1(game.view()))
    assert len(hands) == game.rules.rounds, "a round ended before the player's first turn: choose other seeds"
    return list(hands.values())


def run(folder, *arguments):
    return call("luck", folder, "--jobs", 1, *arguments, "--state", f"{folder}-state")


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    """Seven games of one account, a copy, a bad file and a game in progress, with the hands that were shown."""
    folder, key, rows, shown = tmp_path_factory.mktemp("export"), SeededGame().key, ["Game;Seat;Account"], []
    for number in range(8):
        game, seat = SeededGame(10 + number, Rules(rounds=3), key=key), number % 4
        game.names[seat] = NAME if number else "José"
        game.now, game.engine = game.now + number, Engine(key, game.seeds)
        game.engine.commit(game.engine.open(game.rules, now=game.now))
        game.start(computers=[other for other in range(4) if other != seat])
        if number < 7:
            shown += first_hands(game)
        (folder / f"{7 - number}.json").write_bytes(game.file())
        rows.append(f"{game.engine.game.upper()};{seat}.0;'007")
    (folder / "copy.json").write_bytes((folder / "3.json").read_bytes())
    (folder / "bad.json").write_text("{")
    (folder / "accounts.csv").write_text("\n".join(rows))
    return folder, key.public, shown


def test_an_accounts_luck_counts_the_hands_that_it_was_shown(export):
    folder, key, shown = export
    done = run(folder, "--account", "\u200f007 ", "--key", f"«{key}».", "--json")
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    assert (result["player"], result["keys"]) == ({"account": "007"}, [key])
    assert (result["deals"], result["games"], result["conclusion"]) == (21, 7, "ordinary")
    assert result["as_dealer"] == sum(len(hand) == 15 for hand in shown)
    assert result["jokers"]["observed"] == sum(hand.count(JOKER) for hand in shown)
    assert result["jokers"]["expected"] == pytest.approx(sum(map(len, shown)) * 4 / 108)
    marks = "".join("j" if JOKER in hand else "0" for hand in shown)
    assert result["jokerless_run"]["observed"] == max(map(len, marks.split("j")))
    assert result["openings"]["observed"] == sum(best_points(hand) >= 51 for hand in shown)
    assert result["left_out"] == {"bad_files": 0, "unsound_records": 0}
    assert (result["unplaced_files"], result["verdicts"]["verified"], result["verdicts"]["unconfirmed"]) == (1, 7, 1)


def test_a_report_by_name_says_what_it_rests_on(export, tmp_path):
    done = run(export[0], "--name", NAME, "--html", tmp_path / "luck.html")
    text, page = " ".join(done.stdout.split()), (tmp_path / "luck.html").read_text("utf-8")
    assert text.startswith("Too few deals")
    assert text.count("<- this player") == page.count('<svg role="img" aria-label="') == 2
    for words in ("in 18 deals", "Anyone can take a name", "nothing is verified", "1 bad file", "10,000 simulated"):
        assert words in text
        assert words in page
    assert "&lt;b&gt;$x^$ سعود" in page


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--account", "7"], 'no player has the account "7"'),
        (["--name", "José", "--html", "."], "name a file"),
    ],
)
def test_an_unknown_player_or_a_bad_path_is_an_error(export, arguments, words):
    done = run(export[0], *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


@pytest.mark.parametrize(
    ("accounts", "words"), [(None, "give --accounts FILE"), ("game,seat,account\n1.2E+63,0,a", 'line 2: the game "1.2')]
)
def test_missing_or_damaged_accounts_are_an_error(export, tmp_path, accounts, words):
    shutil.copy(export[0] / "1.json", tmp_path)
    if accounts:
        (tmp_path / "accounts.csv").write_text(accounts)
    done = run(tmp_path, "--account", "007")
    assert done.returncode == 2
    assert words in done.stderr


@pytest.fixture(scope="module")
def namesakes(tmp_path_factory):
    """Players whose names are typed alike, each dealt one hand in a game that was then stopped."""
    folder = tmp_path_factory.mktemp("namesakes")
    for number, name in enumerate(["أحمد", "أحمد", "إيمان", "أيمان", "علي", "على"]):
        game = SeededGame(number, Rules(rounds=3))
        game.names[0] = name
        game.start(computers=[1, 2, 3]).engine.commit(game.engine.abort("closing", now=game.now))
        (folder / f"{number}.json").write_bytes(game.file())
    return folder


@pytest.mark.parametrize(("typed", "name", "games"), [("احمد", "أحمد", 2), ("\u200eعلي\u200e", "علي", 1)])
def test_a_name_typed_another_way_finds_one_player_and_no_other(namesakes, typed, name, games):
    result = json.loads(run(namesakes, "--name", typed, "--json").stdout)
    assert (result["player"], result["games"]) == ({"name": name}, games)


@pytest.mark.parametrize(
    ("typed", "words"),
    [("ايمان", ["more than one player", "إيمان", "أيمان"]), ("حمد", ["close", "أحمد"]), ("\u200fخالد", ["خالد"])],
)
def test_a_name_that_is_not_one_players_gets_suggestions_and_no_escapes(namesakes, typed, words):
    done = run(namesakes, "--name", typed)
    assert (done.returncode, done.stdout) == (2, "")
    assert all(word in done.stderr for word in words)
    assert "\\u" not in done.stderr
