"""No output of `reply` holds a card that the seat did not see: not the chat, the page's source or the JSON."""

import json
from itertools import islice
from random import Random

import pytest

from fairdeal import Rules
from fairdeal.core import signer_of
from fairdeal.hand import Game
from fairdeal.hand.events import new_receipt
from tests.audit.calls import saved
from tests.audit.replies import cards_shown, replied
from tests.support.disorder import disorderly_turns
from tests.support.forgery import resealed
from tests.support.games import SeededGame


def seen_and_held(game, events, number, seat):
    """What the seat held or saw laid in that round, and what any seat held."""
    state, seen, held = Game(game.seeds), set(), set()
    for event in events:
        state.apply(event, check_policy=False)
        if state.replay.round == number:
            seen |= {*state.replay.hand(seat), *cards_shown(json.dumps(event))}
            held |= {card for other in range(4) for card in state.replay.hand(other)}
    return seen, held


def outputs(folder, game, record, number, seat):
    asked = (saved(folder / "record.json", record), "--key", game.key.public, "--round", number, "--seat", seat)
    in_english, in_arabic = replied(folder, *asked, "--json"), replied(folder, *asked, "--lang", "ar")
    assert in_english.page
    return in_english.json, cards_shown(" ".join([*in_english[1:], *in_english.json["chat"], *in_arabic[1:]]))


def test_a_game_cut_anywhere_shows_only_what_the_seat_saw(tmp_path):
    """A long round can show a seat every kind of card, so enough of them must hide some."""
    hidden = [count for seed in range(8) for count in check_each_round(tmp_path, seed)]
    assert sum(count >= 5 for count in hidden) >= 6


def check_each_round(tmp_path, seed):
    """Gives the number of kinds of card that each round hid from the seat."""
    random, game = Random(seed), SeededGame(seed, Rules(rounds=3, joker_swap=True))
    game.receipts = {0: [], 1: [], 2: []}
    for _ in islice(disorderly_turns(game.start(computers=[3]), random), random.choice([4, 15, 40, 90, 140])):
        pass
    if seed % 2 and not game.engine.finished:
        game.engine.commit(game.engine.abort("closing", now=game.now))
    for number in range(1, game.state.replay.round + 1):
        seat, holder = random.sample(range(3), 2)
        seen, held = seen_and_held(game, game.events, number, seat)
        reply, shown = outputs(tmp_path, game, game.file(holder), number, seat)
        yield len(held - seen)
        assert shown <= seen, seed
        assert [hand for other, hand in enumerate(reply["round"]["hands"]) if other != seat] == [None] * 3
        if reply["round"]["revealed"]:
            assert shown >= set(reply["round"]["hands"][seat])
        else:
            deal = reply["round"]["moves"][0]["event"]
            assert shown <= cards_shown(json.dumps(game.events[deal:]))


@pytest.mark.parametrize("reason", ["other_hand", "bot_deviation", "timeout_discard", "card_not_held"])
def test_a_fault_does_not_name_another_seats_cards(tmp_path, reason):
    game = SeededGame(5, Rules(rounds=3))
    game.receipts[1] = []
    game.start(computers=[3]).play(moves=7)
    while game.view().seat == 0:
        game.play(moves=1)
    game.time_out()
    game.engine.commit(game.engine.abort("closing", now=game.now))
    events, receipts = [dict(event) for event in game.events], {}
    if reason == "other_hand":
        true = {name: value for name, value in game.receipts[1][-1].items() if name != "sig"}
        receipts = {"receipts": [new_receipt(signer_of(game.key), **true | {"hand": true["hand"][1:]})]}
    else:
        kind, seats = {"bot_deviation": ("play", [3]), "timeout_discard": ("timeout", [1, 2])}.get(
            reason, ("play", [1])
        )
        event = next(event for event in events if event["type"] == kind and event["seat"] in seats)
        state = Game(game.seeds)
        for earlier in events[: event["n"] + 1]:
            state.apply(earlier)
        kept = set(state.replay.hand(event["seat"])) - {event["discard"]}
        others = set(state.replay.hand(0)) - kept - {event["discard"]}
        event["discard"] = min(others if reason == "card_not_held" else kept)
    record = resealed(events, game.key, game.signers) | receipts
    reply, shown = outputs(tmp_path, game, record, 1, 0)
    assert (reply["verdict"], reply["findings"][0]["reason"]) == ("violation", "withheld")
    assert shown <= seen_and_held(game, game.events[: len(events) if receipts else event["n"]], 1, 0)[0]
