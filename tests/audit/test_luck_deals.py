"""A player's luck in deal proofs: only their hands, and only from Hand's deck."""

import json
from math import comb

import numpy as np
import pytest

from fairdeal import DECK
from fairdeal.hand import JOKER
from fairdeal_audit.luck.measures import SIZES, Deal, luck
from tests.audit.deals import KEY, SeededDeal
from tests.audit.test_luck import best_points, run
from tests.audit.test_scan import played


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    """One account's seats, the hands of its deal proofs that count, and a game of Hand that is someone else's."""
    folder = tmp_path_factory.mktemp("export")
    seated = [
        (SeededDeal(1, deck=DECK[::-1], seats=7, rounds=30).ended(12), 6, 12),
        (SeededDeal(2, hand=10, seats=10, rounds=5).dealt(2).aborted(), 9, 2),
        (SeededDeal(3, hand=15).dealt(3), 0, 2),
        (SeededDeal(4, secrets=[None, None]).ended(), 1, 3),
        (SeededDeal(5, deck=[*DECK[:-1], "AS"]).ended(), 0, 0),
        (SeededDeal(6, hand=0).ended(), 0, 0),
    ]
    for deal, _, _ in seated:
        (folder / f"{deal.game}.json").write_bytes(deal.file())
    (folder / "game.json").write_bytes(played(0).file())
    (folder / "accounts.csv").write_text("game,seat,account\n" + "".join(f"{d.game},{s},u1\n" for d, s, _ in seated))
    return folder, [hands[seat] for deal, seat, revealed in seated for hands in deal.hands[:revealed]]


def test_an_accounts_luck_counts_the_revealed_hands_from_hands_deck(export):
    folder, hands = export
    result = json.loads(run(folder, "--account", "u1", "--key", KEY.public, "--json").stdout)
    assert (result["deals"], result["games"], result["as_dealer"]) == (19, 4, 0)
    assert result["jokers"]["observed"] == sum(hand.count(JOKER) for hand in hands)
    assert result["jokers"]["expected"] == pytest.approx(sum(map(len, hands)) * 4 / 108)
    marks = "".join("j" if JOKER in hand else "0" for hand in hands)
    assert result["jokerless_run"]["observed"] == max(map(len, marks.split("j")))
    opened = [best_points(hand) >= 51 for hand in hands if len(hand) in (14, 15)]
    assert (result["openings"]["observed"], result["openings"]["deals"]) == (sum(opened), 17)
    assert result["left_out"] == {"bad_files": 0, "unsound_records": 0}
    assert result["deal_proofs"] == {
        "verdicts": {"deal_verified": 3, "unconfirmed": 3, "violation": 0},
        "used": 4,
        "deals": 19,
        "no_player_secret": 1,
        "left_out": {"other_deck": 1, "hand_size": 1, "no_names": 0},
    }


def test_a_seats_report_takes_both_kinds_and_says_what_it_leaves_out(export):
    text = " ".join(run(export[0], "--seat", 1, "--key", KEY.public).stdout.split())
    for words in (
        "22 deals from 5 games",
        "19 deals from 4 deal proofs",
        "held to the usual 51",
        "it leaves out 2 deals",
        "1 deal proof with another deck",
        "1 deal proof with hands of no cards",
        "In 1 deal proof no player gave a secret",
        "for the deal alone: 3 deal proofs",
        "A seat is whoever sat there",
    ):
        assert words in text


def test_hands_of_another_size_are_not_measured_for_opening(export, tmp_path):
    done = run(export[0], "--seat", 9, "--html", tmp_path / "luck.html")
    page = (tmp_path / "luck.html").read_text("utf-8")
    assert (done.stdout.count("<- this player"), page.count("<svg")) == (1, 1)
    assert "Not measured: it is for hands of 14 or 15 cards" in page


def test_a_name_is_told_that_deal_proofs_hold_none(export):
    done = run(export[0], "--name", "u1")
    assert (done.returncode, done.stdout) == (2, "")
    assert "6 deal proofs that cannot be searched by name" in done.stderr


@pytest.mark.parametrize("size", [SIZES[0], 7, SIZES[-1]])
def test_chances_follow_the_hands_size(size):
    result, dry = luck([Deal(size, 0, 51, False)] * 2), comb(104, size) / comb(108, size)
    assert result["jokers"]["expected"] == pytest.approx(2 * size * 4 / 108)
    assert [result["jokerless_run"][name] for name in ("p", "in_as_many_deals")] == pytest.approx(
        [dry**2] * 2, abs=0, rel=1e-6
    )


def test_a_real_dealers_seats_average_the_middle():
    tables = [SeededDeal(number, seats=5, hand=9, rounds=20).ended().hands for number in range(30)]
    results = [luck([Deal.of(hands[seat], 51) for hands in table]) for table in tables for seat in range(5)]
    assert np.mean([result["jokers"]["percentile"] for result in results]) == pytest.approx(50, abs=5)
    assert sum(result["conclusion"] == "unusual" for result in results) <= 4
