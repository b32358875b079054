"""The leads and the tests of the deal: exact where they claim to be, quiet on honest play, and raised by a cheat."""

import json
from functools import cache
from itertools import combinations
from random import Random

import pytest

from benchmarks.leads import cheats
from benchmarks.leads.operation import Game, Operation, surveyed
from fairdeal import DECK, Fault, Rules
from fairdeal.hand import RANK, new_meld
from fairdeal.verification import HandExamination, examine_either
from fairdeal_audit import chance
from fairdeal_audit.scan import deal_tests, survey
from fairdeal_audit.scan.facts import Ending, game_facts, hands
from fairdeal_audit.scan.useful_cards import BITS, Pile, addable_to, bits_of, chance_of_use, is_of_use, useful_to
from tests.support.conformance import CONFORMANCE
from tests.support.games import SeededGame

OPERATION = Operation(1, players=8)
OPERATION.failures, OPERATION.is_impatient = 0.0005, False
SUSPECT = OPERATION.players[0]
GAMES = 120


@cache
def played(kind=Game):
    if kind is Game:
        return [OPERATION.game(number) for number in range(GAMES)]
    return [OPERATION.game(n, kind) if SUSPECT in OPERATION.seating(n) else game for n, game in enumerate(played())]


def finished():
    return next(facts for facts, _ in played() if facts["ending"] == Ending.ENDED and all(facts["names"]))


def facts_of(game):
    return game_facts(game.events, game.state.log.seeds, game.state.log.entropy)


def test_jokers_are_as_the_deck_gives():
    assert chance.mean(chance.jokers_in(14)) == pytest.approx(0.519, abs=0.0005)
    assert chance.jokers_in(14)[0] == pytest.approx(0.569, abs=0.0005)
    many = chance.jokers_over({14: 3001, 15: 1000})
    assert many.sum() == pytest.approx(1)
    assert chance.mean(many) == pytest.approx((3001 * 14 + 1000 * 15) / 27)


def test_the_sum_of_picked_values_is_what_every_pick_gives():
    values = [0, 0, 1, 3, 3, 4, 7]
    sums = [sum(pick) for pick in combinations(values, 3)]
    assert list(chance.picked(values, 3)) == pytest.approx([sums.count(total) / len(sums) for total in range(22)])
    assert chance.mean(chance.picked(values * 100, 3)) == pytest.approx(3 * sum(values) / len(values))


@pytest.mark.parametrize("card", ["AS", "2H", "7D", "QC", "KS"])
def test_the_chance_that_a_discard_is_of_use_is_what_dealing_gives(card):
    random = Random(card)
    unseen = random.sample(DECK, 80)
    share = sum(is_of_use(card, random.sample(unseen, 14)) for _ in range(20_000)) / 20_000
    assert chance_of_use(card, unseen, 14) == pytest.approx(share, abs=0.01)


def is_meld(kind, cards):
    try:
        return bool(new_meld(kind, cards))
    except Fault:
        return False


def test_a_card_is_of_use_to_just_the_pairs_that_the_rules_let_it_join():
    for cards in combinations(RANK, 3):
        low, middle, high = sorted(cards, key=RANK.get)
        expected = is_meld("set", cards) or is_meld("run", [low, middle, high]) or is_meld("run", [middle, high, low])
        assert {is_of_use(card, {*cards, "JK"} - {card}) for card in cards} == {expected}, cards


def test_a_piles_share_of_useful_cards_is_what_counting_gives():
    random = Random(1)
    for _ in range(30):
        cards = random.sample(DECK, 60)
        hand, pile = cards[:14], Pile(cards := cards[14:])
        while cards:
            useful = [card == "JK" or is_of_use(card, hand) for card in cards]
            assert pile.pick(cards[-1], useful_to(bits_of(hand))) == (useful[-1], sum(useful) / len(cards))
            pile.remove(cards.pop())


def test_what_can_be_added_to_melds():
    melds = [
        new_meld("run", ["JK", "QS", "KS"]),
        new_meld("run", ["AH", "2H", "3H"]),
        new_meld("set", ["7S", "7H", "JK"]),
    ]
    assert {card for card in RANK if BITS[card] & addable_to(melds)} == {"TS", "AS", "4H", "7D", "7C"}


def test_facts_hold_the_verifiers_hands_and_no_unrevealed_round():
    game = SeededGame(3).start(computers=[3]).play(moves=70)
    report, facts = game.verify(), facts_of(game)
    assert 0 < len(report.rounds) < 5
    assert [hands(round) for round in facts["rounds"]] == [round.hands for round in report.rounds]
    assert (facts["names"], facts["unplayed"]) == (["South", "East", "North", None], [])
    assert facts["behind"][-1][0] == report.totals[0] - min(report.totals[1:])

    game.engine.commit(game.engine.abort("Stopped", now=game.now))
    facts = facts_of(game)
    assert [round["aborted"] for round in facts["rounds"]] == [False] * len(report.rounds) + [True]
    assert len(facts["rounds"]) + len(facts["unplayed"]) == 5


def idle(game):
    game.now += 600_000


@pytest.mark.parametrize(
    ("seconds", "stop", "ending"),
    [
        (60, lambda game: None, Ending.ABORTED),
        (60, SeededGame.time_out, Ending.ABANDONED),
        (60, idle, Ending.ABORTED),
        (0, idle, Ending.ABANDONED),
        (0, lambda game: None, Ending.ABORTED),
    ],
)
def test_a_game_is_abandoned_only_if_a_player_was_absent(seconds, stop, ending):
    game = SeededGame(3, Rules(turn_seconds=seconds)).start([2, 3]).play(moves=4)
    stop(game)
    game.engine.commit(game.engine.abort("Stopped", now=game.now))
    assert facts_of(game)["ending"] == ending


def test_every_sound_conformance_record_can_be_surveyed():
    games = []
    for path in sorted(CONFORMANCE.glob("files/*.json")):
        _, case = examine_either(path.read_bytes(), [])
        if isinstance(case, HandExamination) and not case.fault:
            games.append((json.loads(json.dumps(game_facts(case.record.events, case.log.seeds, case.log.entropy))), {}))
    assert len({facts["ending"] for facts, _ in games}) >= 5
    assert sum(row["games"] for row in surveyed(games)["players"]) == sum(
        name is not None for facts, _ in games for name in facts["names"]
    )


def test_a_table_that_never_filled_and_a_single_game_are_too_few():
    empty = SeededGame(1)
    empty.engine.commit(empty.engine.abort("Nobody came", now=empty.now))
    for games in ([], [facts_of(empty)], [facts_of(SeededGame(2).start().play())]):
        results = surveyed((facts, {}) for facts in games)
        assert {test["status"] for test in [*results["tests"], *results["deal"].values()]} == {"too_few"}


def test_the_false_alarms_add_up_to_one_in_a_hundred():
    assert sum(lead.false_alarms for lead in survey.LEADS) + 4 * deal_tests.DEAL_FALSE_ALARMS == pytest.approx(0.01)


def test_an_honest_operation_is_tested_and_raises_nothing():
    results = surveyed(played())
    assert results["leads"] == []
    assert [test["status"] for test in results["tests"]].count("clear") >= 8
    assert {test["status"] for test in results["deal"].values()} == {"as_chance"}


def test_only_a_scan_with_an_untested_player_says_so():
    def caveats(games):
        return [test["code"] for test in surveyed(games)["tests"] if "were not tested" in test["message"]]

    assert caveats(played()) == []
    assert "draws_too_good" in caveats([*played(), (finished() | {"rounds": [], "names": list("abcd")}, {})])


def test_the_table_by_player_adds_up():
    table = surveyed(played())["players"]
    row = next(row for row in table if row["player"] == SUSPECT.account)
    own = [(facts, facts["names"].index(SUSPECT.name)) for facts, _ in played() if SUSPECT.name in facts["names"]]
    assert (row["names"], row["games"]) == ([SUSPECT.name], len(own))
    assert row["wins"]["found"] == sum(seat in facts["winners"] for facts, seat in own)
    assert row["jokers"]["found"] == sum(hands(r)[seat].count("JK") for facts, seat in own for r in facts["rounds"])
    assert row["aborts_before_deal"]["found"] == sum(not facts["rounds"] for facts, _ in own) > 0
    for name in ("aborts_before_deal", "aborts_after_deal", "timeouts", "discards_taken", "discards_they_took"):
        found, expected = (sum(row[name][figure] for row in table) for figure in ("found", "expected"))
        assert 0 < found == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize(
    ("cheat", "code"),
    [
        (cheats.AbortsGoodHands, "aborts_follow_the_deal"),
        (cheats.AbortsWhenBehind, "aborts_follow_the_standings"),
        (cheats.AbortsLostRounds, "aborts_follow_the_standings"),
        (cheats.TimesOutJokers, "timeouts_follow_the_cards"),
        (cheats.TimesOutOpponents, "timeouts_follow_the_cards"),
        (cheats.TimesOutWinningMoves, "timeouts_follow_the_cards"),
        (cheats.TimesOutOpponentsOften, "timeouts_follow_a_player"),
        (cheats.PeeksLater, "discards_too_good"),
        (cheats.Feeds, "feeding_pair"),
        (cheats.SeesTheStock, "draws_too_good"),
    ],
)
def test_a_planted_cheat_is_a_lead_against_the_suspect_alone(cheat, code):
    leads = surveyed(played(cheat))["leads"]
    assert {lead["players"][0] for lead in leads} == {SUSPECT.account}
    [lead] = [lead for lead in leads if lead["code"] == code]
    assert f'"{SUSPECT.name}" (account "{SUSPECT.account}")' in lead["message"]
    assert "not proof" in lead["message"]
    assert lead["places"]
    assert all(place["round"] and place["event"] > 8 for place in lead["places"])


def test_holding_back_the_reveal_shows_in_the_decks_that_were_dealt():
    operation = Operation(1, players=8)
    operation.computers, operation.keenness[0] = (3,), 1e9
    leads = surveyed(operation.game(number, cheats.HoldsBackTheReveal) for number in range(80))["leads"]
    [lead] = [lead for lead in leads if lead["code"] == "aborts_before_the_deal"]
    assert (lead["players"], lead["lacking"], lead["places"][0]["round"]) == ([SUSPECT.account], "most", None)


def test_aborts_at_one_players_tables_are_a_lead_unless_someone_was_absent():
    def named(absent):
        games = []
        for number in range(200):
            names = Random(number).sample("abcdefghijkl", 4)
            is_stopped = "a" in names and number % 2
            stop = {"ending": Ending.ABORTED, "behind": [], "absent": [names.index("a")] * absent} if is_stopped else {}
            games.append((finished() | {"names": names} | stop, {}))
        return [lead["players"] for lead in surveyed(games)["leads"] if lead["code"] == "aborts_follow_a_player"]

    assert (named(absent=False), named(absent=True)) == ([["a"]], [])


@pytest.mark.parametrize(("cheat", "is_lead"), [(cheats.AbortsGoodHands, True), (cheats.AbortsWhenBehind, False)])
def test_an_absent_players_aborts_count_only_when_they_were_doing_well(cheat, is_lead):
    def left(facts):
        if facts["ending"] != Ending.ABORTED or SUSPECT.name not in facts["names"]:
            return facts
        return facts | {"ending": Ending.ABANDONED, "absent": [facts["names"].index(SUSPECT.name)]}

    leads = surveyed((left(facts), accounts) for facts, accounts in played(cheat))["leads"]
    assert {lead["players"][0] for lead in leads} == ({SUSPECT.account} if is_lead else set())


@pytest.mark.parametrize(("seconds", "named"), [(60, [["a"]]), (10, [])])
def test_opponents_who_time_out_are_no_lead_if_the_clock_was_shorter(seconds, named):
    games = []
    for number in range(200):
        names = Random(number).sample("abcdefgh", 4)
        late = [seat for seat, name in enumerate(names) if "a" in names and name != "a" and (number + seat) % 3]
        round = finished()["rounds"][0] | {"timeouts": [(20, seat, None) for seat in late]}
        table = {"names": names, "rounds": [round], "turn_seconds": seconds if "a" in names else 60}
        games.append((finished() | table, {}))
    assert [lead["players"] for lead in surveyed(games)["leads"] if lead["code"] == "timeouts_follow_a_player"] == named


def test_numbers_in_names_do_not_make_accounts_look_swapped():
    names = ["Sara 1", "Omar 0", "Noor 7", "Huda 9", "Ali 2", "Reem 3", "Zaid 4", "Lina 5"]
    games = [(finished() | {"names": names[n : n + 4]}, {s: f"user-{n + s}" for s in range(4)}) for n in (0, 4)]
    assert surveyed(games)["warnings"] == []


def relabelled(account_of):
    return [
        (facts, {seat: account_of(number, account) for seat, account in accounts.items()})
        for number, (facts, accounts) in enumerate(played(cheats.PeeksLater))
    ]


SWAP = {SUSPECT.account: "account-5", "account-5": SUSPECT.account}
EDITS = {
    "accounts_crossed": lambda number, account: SWAP.get(account, account),
    "account_with_several_names": lambda number, account: SWAP.get(account, account) if number % 2 else account,
    "account_with_several_names, the cheat's own being gone": lambda _, old: (
        SWAP[old] if old == SUSPECT.account else old
    ),
    "name_with_several_accounts": lambda number, account: f"new-{number}" if account == SUSPECT.account else account,
}


@pytest.mark.parametrize("warning", EDITS)
def test_edited_accounts_are_a_warning_and_the_lead_keeps_to_the_signed_name(warning):
    results = surveyed(relabelled(EDITS[warning]))
    assert [(lead["players"], lead["known_by"]) for lead in results["leads"]] == [([SUSPECT.name], ["name"])]
    warning = warning.partition(",")[0]
    assert any(found["code"] == warning and found["games"] for found in results["warnings"])
    assert warning not in [found["code"] for found in surveyed(relabelled(lambda _, same: same))["warnings"]]


@pytest.mark.parametrize(
    ("shares", "named"),
    [((0.45, 0.05, 0.05, 0.1), []), ((0.75, 0.05, 0.05, 0.1), [["a"]]), ((0.75, 0.0, 0.0, 0.3), [])],
)
def test_timeouts_are_a_lead_only_far_beyond_anyone_elses(shares, named):
    random, game = Random(1), finished() | {"names": ["a", "b", "c", "d"]}
    games = []
    for _ in range(1000):
        timeouts = [(20, seat, None) for seat, share in enumerate(shares) if random.random() < share]
        games.append((game | {"rounds": [game["rounds"][0] | {"timeouts": timeouts}]}, {}))
    assert [lead["players"] for lead in surveyed(games)["leads"] if lead["code"] == "timeouts_on_one_player"] == named


def test_keeping_only_the_games_that_suit_shows_in_the_deal():
    random, games = Random(1), []
    while len(games) < 400:
        round = finished()["rounds"][0] | {"dealer": 0, "deck": " ".join(random.sample(DECK, 108))}
        if "JK" in hands(round)[1][:3]:
            games.append((finished() | {"names": ["a", None, "b", "c"], "rounds": [round]}, {}))
    assert {test["status"] for test in surveyed(games)["deal"].values()} == {"unusual"}


def test_aborting_before_a_bad_deck_is_dealt_is_a_lead():
    random, games = Random(1), []
    while len(games) < 12:
        deck = {"dealer": 0, "deck": " ".join(random.sample(DECK, 108))}
        if hands(deck)[1].count("JK") >= 2:
            game = finished() | {"names": ["a", "b", "c", "d"], "rounds": [], "unplayed": [deck]}
            games.append((game, {1: "account-7"}))
    lead = surveyed(games)["leads"][0]
    assert (lead["code"], lead["players"], lead["known_by"]) == ("aborts_follow_the_deal", ["account-7"], ["account"])
