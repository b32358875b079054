"""Writes the conformance cases named `policy-…`: `python -m tests.support.policy_cases`.

A dishonest case is an honest game cut at one of a computer's moves, with another move in its place and then an
`abort`. What a verifier must say follows from how the case was made: none is asked.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import permutations, product

from fairdeal import DECK, Draw, Fault, Move, Play, Rules, Step, View, blind_1, shuffle
from fairdeal.core import Json, file_bytes
from fairdeal.hand import Game, Round, hand_after, move_body, new_meld
from tests.support.conformance import CONFORMANCE, publish
from tests.support.forgery import resealed
from tests.support.games import SeededGame

PREFIX = "policy-"
RULES = Rules(rounds=3, joker_swap=True)
MOST_GAMES = 2000

Case = tuple[Json, bytes]
Instead = Callable[[View, Move], Iterator[Move]]
"""Moves to try in place of the one that the policy gives for a view."""


def _computers(seed: int) -> SeededGame:
    return SeededGame(seed, RULES).start(computers=[1, 2, 3])


def _stand_in(seed: int, *, halfway: bool = False) -> SeededGame:
    """Four players, of whom the one after the dealer leaves on their first turn: before drawing, or after."""
    game = SeededGame(seed, RULES).start().play(moves=1)
    if halfway:
        game.move(Draw())
    game.send("away", game.view().seat)
    return game


def _stand_in_halfway(seed: int) -> SeededGame:
    return _stand_in(seed, halfway=True)


def _stand_in_and_back(seed: int) -> SeededGame:
    game = _stand_in_halfway(seed).play(moves=30)
    game.send("back", next(event["seat"] for event in game.events if event["type"] == "away"))
    return game


def _draw(view: View, move: Move) -> Iterator[Move]:
    if isinstance(move, Play) and move.take:
        yield Draw()


def _take(view: View, move: Move) -> Iterator[Move]:
    """The policy misses few takes, such as one that needs a joker freed after opening."""
    if isinstance(move, Draw) and isinstance(plan := blind_1(view._replace(drawn=True)), Play):
        for length in range(1, len(plan.steps) + 1):
            steps, taken = list(plan.steps[:length]), view.discards[-1]
            left = hand_after([*view.hand, taken], steps, taken)
            for meld, discard in product(_melds_with(taken, left), left):
                yield Play(discard, [*steps, meld], take=True)


def _melds_with(card: str, hand: list[str]) -> Iterator[Step]:
    for kind, pair, place in product(("set", "run"), permutations(hand, 2), range(3)):
        cards = [*pair[:place], card, *pair[place:]]
        try:
            new_meld(kind, cards)
        except Fault:
            continue
        yield {"do": kind, "cards": cards}


def _other_discard(view: View, move: Move) -> Iterator[Move]:
    if isinstance(move, Play) and not view.first_turn:
        yield from (replace(move, discard=card) for card in view.hand if card != move.discard)


def _no_steps(view: View, move: Move) -> Iterator[Move]:
    if isinstance(move, Play) and move.steps:
        yield replace(move, steps=())


def _set_reversed(view: View, move: Move) -> Iterator[Move]:
    if isinstance(move, Play) and move.steps and move.steps[0]["do"] == "set":
        cards = list(move.steps[0]["cards"])
        if cards != cards[::-1]:
            yield replace(move, steps=[{"do": "set", "cards": cards[::-1]}, *move.steps[1:]])


def _card_not_held(view: View, move: Move) -> Iterator[Move]:
    if view.drawn:
        yield Play(next(card for card in DECK if card not in view.hand))


def _is_legal(cards: Round, move: Move) -> bool:
    try:
        if isinstance(move, Play):
            cards.copy().play(cards.table.turn, move)
        else:
            cards.copy().draw(cards.table.turn)
    except Fault:
        return False
    return True


def _computers_turns(game: SeededGame) -> Iterator[tuple[Json, Round]]:
    """Each unsigned move of round 1, with the cards as they were before it."""
    while game.state.replay.round == 1:
        game.play(moves=1)
    replayed = Game(game.seeds)
    for event in game.events:
        if event["type"] == "score":
            return
        if event["type"] in ("draw", "play") and "sig" not in event and replayed.replay.cards:
            yield event, replayed.replay.cards
        replayed.apply(event, check_policy=False)


def _dishonest(
    name: str, about: str, start: Callable[[int], SeededGame], instead: Instead, code: str = "bot_deviation"
) -> Case:
    for game in map(start, range(MOST_GAMES)):
        for event, cards in _computers_turns(game):
            view = cards.view(event["seat"])
            for move in instead(view, blind_1(view)):
                if _is_legal(cards, move) == (code == "bot_deviation"):
                    cheat = {"at": event["at"], **move_body(view.seat, move)}
                    abort = {"at": event["at"], "type": "abort", "reason": "Stopped", "seeds": game.seeds}
                    record = resealed([*game.events[: event["n"]], cheat, abort], game.key)
                    expect = {"verdict": "violation", "findings": [{"code": code, "event": event["n"]}]}
                    return _case(name, about, game, record, expect | {"rounds": [], "totals": [0] * 4, "winners": []})
    raise LookupError(f"no game has a position for {name}")


def _honest(name: str, about: str, game: SeededGame) -> Case:
    events = game.play().events
    deals, scores = ([event for event in events if event["type"] == kind] for kind in ("deal", "score"))
    rounds = []
    for deal, score in zip(deals, scores, strict=True):
        deck = shuffle(DECK, seed=score["seed"], entropy=game.state.log.entropy, round=deal["round"])
        hands = [[deck[p] for p in range(56) if (deal["dealer"] + 1 + p) % 4 == seat] for seat in range(4)]
        hands[deal["dealer"]].append(deck[56])
        result = {member: score[member] for member in ("finish", "winner", "points")}
        rounds.append({"round": deal["round"], "dealer": deal["dealer"], "hands": hands, **result})
    end = {member: events[-1][member] for member in ("totals", "winners")}
    return _case(
        name, about, game, game.engine.record(), {"verdict": "verified", "findings": [], "rounds": rounds, **end}
    )


def _case(name: str, about: str, game: SeededGame, record: Json, expect: Json) -> Case:
    case = {
        "name": PREFIX + name,
        "about": about,
        "record": f"files/{PREFIX}{name}.json",
        "keys": [game.key.public],
        "receipts": None,
        "expect": {**expect, "game": game.engine.game, "operator": game.key.public},
    }
    return case, file_bytes(record)


def cases() -> list[Case]:
    return [
        _honest("computers", "Three computers follow blind-1", _computers(0)),
        _honest("stand-in", "blind-1 takes over halfway through a turn, and the player returns", _stand_in_and_back(0)),
        _dishonest("draws", "A computer draws where blind-1 takes the discard", _computers, _draw),
        _dishonest("takes", "A computer takes the discard where blind-1 draws", _computers, _take),
        _dishonest("other-discard", "A computer discards another card", _computers, _other_discard),
        _dishonest("no-steps", "A computer holds back melds that blind-1 lays", _computers, _no_steps),
        _dishonest("set-reversed", "A computer lays blind-1's set in another order", _computers, _set_reversed),
        _dishonest("stand-in-discard", "A stand-in discards another card", _stand_in, _other_discard),
        _dishonest("stand-in-halfway", "The same, after the player's own draw", _stand_in_halfway, _other_discard),
        _dishonest("illegal", "A computer's illegal move is no deviation", _computers, _card_not_held, "illegal_move"),
    ]


if __name__ == "__main__":
    publish(CONFORMANCE, PREFIX, [(case, {case["record"]: record}) for case, record in cases()])
