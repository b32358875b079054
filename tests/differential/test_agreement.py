import shutil

import pytest

from tests.differential.compare import compare
from tests.support.needs import needs


def test_the_two_verifiers_agree_on_cases_that_reach_every_pass():
    needs(shutil.which("node"), "Node")
    outcomes, differences = compare(range(1500))
    assert differences == []
    assert outcomes.keys() >= {
        *("verified", "aborted", "in_progress", "not_json", "broken_chain", "wrong_operator", "wrong_game"),
        *("malformed_event", "out_of_order", "bad_signature", "illegal_move", "early_timeout", "bot_deviation"),
        *("wrong_dealer", "wrong_score", "receipt_conflict"),
        *("visible illegal_move", "visible early_timeout", "visible receipt_conflict"),
    }


@pytest.mark.parametrize("kind", ["hand-fork", "deal-fork"])
def test_they_agree_on_fork_files(kind):
    needs(shutil.which("node"), "Node")
    outcomes, differences = compare(range(100), kind)
    assert differences == []
    assert outcomes.keys() >= {"fork", "one_history", "not_two_records", "fork_of_two_games", "wrong_prev"}


@pytest.mark.parametrize("kind", ["hand-ledger", "deal-ledger"])
def test_they_agree_on_ledgers_and_none_is_a_fault(kind):
    needs(shutil.which("node"), "Node")
    outcomes, differences = compare(range(120), kind)
    assert differences == []
    assert {name for name in outcomes if "ledger" in name} == {"ledger witnessed", "ledger listed", "ledger unproved"}


def test_they_agree_on_deals_and_on_what_an_app_noted():
    needs(shutil.which("node"), "Node")
    outcomes, differences = compare(range(800), "deal")
    assert differences == []
    assert outcomes.keys() >= {
        *("deal_verified", "deal_aborted", "deal_in_progress", "no_player_secret", "unpinned_key"),
        *("misshapen_seen", "wrong_prev", "wrong_operator", "seen_other_game"),
        *("bad_deal_member", "extra_member", "not_a_secret", "hands_too_big", "foreign_card"),
        *("not_at_this_point", "time_ran_back", "wrong_round", "abort_seeds"),
        *("secrets_count", "secret_missing", "secret_not_committed", "other_round_seed"),
        *("no_such_seat", "secret_left_out", "never_dealt", "other_hand_seen", "other_card_drawn"),
        *("extra_stock", "too_many_draws"),
        *("note seen_checked", "note seen_without_secret", "note rounds_not_seen", "note stocks_not_seen"),
        "note seen_newer",
    }
