"""The `Dealer`: what it gives out is what the verifier finds, and it can be repeated, saved and refused."""

import json
from random import Random

import pytest

from fairdeal import Dealer, Refused, new_operator_key, verify_deal
from fairdeal.core import file_bytes
from tests.support.deals import new_secrets, notes, play_round, table

KEY = new_operator_key("tables.example")
SECRETS = new_secrets()


@pytest.fixture
def dealer():
    return Dealer.open(KEY, **table(SECRETS))


def test_what_is_dealt_is_verified_through_a_save_at_every_step(dealer):
    dealer.reveal(tuple(SECRETS))
    rounds = []
    for round in (1, 2, 3):
        dealer = Dealer.load(KEY, dealer.save())
        rounds.append(play_round(dealer, round))
        assert len(verify_deal(dealer.record()).rounds) == round - 1
    dealer.end()
    report = verify_deal(dealer.record(), [KEY.public], file_bytes(notes(dealer.game, SECRETS[0], rounds)))
    assert (report.verdict, report.notes[0].facts) == ("deal_verified", {"seat": 0, "hands": 3, "drawn": 9})
    assert dealer.finished


def test_a_repeat_gives_the_same_and_changes_nothing_even_after_the_end(dealer):
    def calls():
        return dealer.reveal(SECRETS), play_round(dealer, 1), dealer.close(1), play_round(dealer, 2), dealer.end()

    first, saved = calls(), dealer.save()
    assert (calls(), dealer.save()) == (first, saved)


def test_the_order_of_a_reshuffles_list_does_not_steer_it(dealer):
    dealer.reveal(SECRETS)
    stock = dealer.deal(1).stock
    twin = Dealer.load(KEY, dealer.save())
    assert dealer.reshuffle(1, 1, stock) == twin.reshuffle(1, 1, stock[::-1]) == twin.reshuffle(1, 1, stock)


@pytest.mark.parametrize(
    ("changes", "says"),
    [
        ({"title": "a\nb"}, "'title' must be 1 to 64"),
        ({"deck": "tarot"}, "name hand-108, standard-52 or baloot-32"),
        ({"deck": ["KS", "Red+2"]}, "card number 2 is not named"),
        ({"hand": True}, "'hand' must be"),
        ({"hand": 11}, "deal smaller hands"),
        ({"rounds": 10**9}, "'rounds' must be"),
        ({"seats": [None, "A" * 64]}, "seat 1 is not 64 lower-case"),
        ({"seats": ["a" * 64, None, "a" * 64]}, "seat 2 has the same commitment as seat 0"),
        ({"seats": object()}, "'seats' must be"),
    ],
)
def test_a_bad_opening_names_its_cause(changes, says):
    with pytest.raises(Refused, match=says) as refusal:
        Dealer.open(KEY, **table(SECRETS, **changes))
    assert refusal.value.code == "malformed_event"


@pytest.mark.parametrize(
    ("dealt", "call", "code", "says"),
    [
        (None, ("deal", 1), "out_of_order", "reveal the seats' secrets first"),
        (None, ("reveal", SECRETS[:2]), "bad_commitment", "one for each seat"),
        (None, ("reveal", [SECRETS[0], None, None]), "bad_commitment", "seat 1 .* abort, and open a new deal"),
        (None, ("reveal", [SECRETS[0], "0" * 32, None]), "bad_commitment", "seat 1 .* abort, and open a new deal"),
        (None, ("reveal", [SECRETS[0], "short", None]), "malformed_event", "seat 1 .* abort, and open a new deal"),
        (0, ("end",), "out_of_order", "deal round 1 next"),
        (1, ("deal", 3), "out_of_order", "in order from 1"),
        (1, ("deal", 0), "malformed_event", "from 1 to 100"),
        (1, ("deal", True), "malformed_event", "from 1 to 100"),
        (1, ("close", 100), "out_of_order", "this is round 1"),
        (1, ("reshuffle", 1, 1, ["AS"]), "out_of_order", "use the next k"),
        (1, ("reshuffle", 1, 3, ["AS"]), "out_of_order", "next is 2"),
        (1, ("reshuffle", 1, 0, ["AS"]), "malformed_event", "'k' must be"),
        (1, ("reshuffle", 1, 2, ["AS", 1]), "malformed_event", "'cards' must be"),
        (1, ("reshuffle", 1, 2, ["AS", "AS"]), "foreign_card", "AS more often"),
        (2, ("reshuffle", 1, 2, ["AS"]), "out_of_order", "only the latest"),
        (3, ("deal", 4), "out_of_order", "end this deal"),
        (3, ("abort", ""), "malformed_event", "'reason' must be"),
    ],
)
def test_a_refused_call_says_what_to_do_and_changes_nothing(dealer, dealt, call, code, says):
    if dealt is not None:
        dealer.reveal(SECRETS)
    for round in range(dealt or 0):
        play_round(dealer, round + 1)
    before = dealer.save()
    with pytest.raises(Refused, match=says) as refusal:
        getattr(dealer, call[0])(*call[1:])
    assert (refusal.value.code, dealer.save()) == (code, before)


def test_the_thousandth_reshuffle_is_refused(dealer):
    dealer.reveal(SECRETS)
    for round, count in (1, 600), (2, 399):
        dealer.deal(round)
        for k in range(1, count + 1):
            dealer.reshuffle(round, k, ["AS", "KS"])
    with pytest.raises(Refused, match="at most 999"):
        dealer.reshuffle(2, 400, ["AS"])
    dealer.end()
    assert verify_deal(dealer.record(), [KEY.public])


@pytest.mark.parametrize("seed", range(20))
def test_no_calls_make_a_violation_or_show_a_live_seed(dealer, seed):
    random, seeds = Random(seed), json.loads(dealer.save())["seeds"]
    for _ in range(60):
        round, k = random.randint(1, 4), random.randint(1, 2)
        calls = [("reveal", SECRETS), ("deal", round), ("close", round), ("reshuffle", round, k, ["AS", "7H"])]
        name, *arguments = random.choices([*calls, ("end",), ("abort", "Enough")], [20, 30, 10, 30, 3, 1])[0]
        try:
            said = repr(getattr(dealer, name)(*arguments))
        except Refused as refusal:
            said = f"{refusal} {refusal.facts}"
        report = verify_deal(dealer.record(), [KEY.public])
        assert report.verdict in ("unconfirmed", "deal_verified")
        public = f"{said} {dealer} {dealer.record()}"
        assert dealer.finished or not any(secret in public for secret in seeds[len(report.rounds) :])


def test_time_never_falls(dealer, monkeypatch):
    monkeypatch.setattr("time.time_ns", lambda: 0)
    dealer.abort("The clock stepped back")
    assert verify_deal(dealer.record()).verdict == "unconfirmed"


@pytest.mark.parametrize(
    ("damage", "says"),
    [
        (lambda saved: saved[:-9], "not a saved dealer"),
        (lambda saved: "[]", "not a saved dealer"),
        (lambda saved: saved.replace("dealer/1", "dealer/2"), "later release"),
        (lambda saved: saved.replace("Baloot", "Ballot"), "do not continue"),
        (lambda saved: json.dumps(json.loads(saved) | {"seeds": ["0" * 192] * 3}), "not the seeds"),
    ],
)
def test_a_damaged_save_is_refused(dealer, damage, says):
    dealer.reveal(SECRETS)
    with pytest.raises(ValueError, match=says):
        Dealer.load(KEY, damage(dealer.save()))


def test_a_save_needs_its_own_key(dealer):
    with pytest.raises(ValueError, match="another operator's key"):
        Dealer.load(new_operator_key("tables.example"), dealer.save())
