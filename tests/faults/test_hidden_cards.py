"""Changing the cards that a seat cannot see changes nothing that it is sent, refusals included."""

from random import Random

import pytest

from fairdeal import DECK, Refused, Rules, blind_1
from tests.support.games import SeededGame

SEAT = 0


def reshuffle_hidden(game, random):
    """Deal the other hands and the stock afresh from the same cards. No hash covers them, so none changes."""
    cards = game.state.replay.cards
    others = [seat for seat in range(4) if seat != SEAT]
    hidden = [*cards.stock, *(card for seat in others for card in cards.hands[seat])]
    random.shuffle(hidden)
    for seat in others:
        cards.hands[seat] = [hidden.pop() for _ in cards.hands[seat]]
    cards._stock = hidden


def attempts(game):
    """Moves for every card there is, of the kinds that could ask where it lies."""
    for card in sorted(set(DECK)):
        for take in (False, True):
            yield game.request("play", SEAT, take=take, steps=[], discard=card)
    yield game.request("draw", SEAT)
    for seat in range(1, 4):
        for card in sorted(set(DECK)):
            request = game.request("play", seat, take=False, steps=[], discard=card)
            body = {member: value for member, value in request["event"].items() if member != "sig"}
            request["event"]["sig"] = game.signers[SEAT].sign("player", [request["anchor"], body])
            yield request


def sent(game, requests):
    answers = [game.engine.view(SEAT), game.engine.record()]
    for request in requests:
        try:
            answers.append(game.engine.submit(request, now=game.now).events[:1])
        except Refused as refusal:
            answers.append((refusal.code, refusal.reason, refusal.facts, str(refusal)))
    return answers


@pytest.mark.parametrize("seed", range(2))
def test_a_seat_is_sent_the_same_whatever_is_hidden_from_it(seed):
    game, random, codes = SeededGame(seed, Rules(rounds=3)).start(), Random(seed), set()
    for _ in range(24):
        cards, requests = game.state.replay.cards, list(attempts(game))
        true, hands, stock, theirs = sent(game, requests), cards.hands[:], cards._stock, game.engine.view(1)
        reshuffle_hidden(game, random)
        assert game.engine.view(1) != theirs
        assert sent(game, requests) == true
        cards.hands, cards._stock = hands, stock
        codes |= {answer[0] for answer in true if type(answer) is tuple}
        game.move(blind_1(game.view()))
    assert codes == {"illegal_move", "bad_signature"}
