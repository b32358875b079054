"""Lays out what `explain` found for a terminal. It reads only the JSON, so it can show no other card."""

from collections.abc import Iterator, Sequence
from functools import partial

from fairdeal.core import Json
from fairdeal.hand import JOKER, RANK, SUITS
from fairdeal.messages import Formatter
from fairdeal_audit.explain.findings import FindingFormatter, PlainFormatter, is_fork
from fairdeal_audit.explain.narrator import Narrator
from fairdeal_audit.words import Phrases, moment


def text_lines(told: Json, broken_rule: Json | None, language: str) -> Iterator[str]:
    """`broken_rule` is the fault that the verifier saw in a round whose seed is still secret."""
    formatter = FindingFormatter if language == "en" else PlainFormatter
    words = formatter(language, key_named=told["key_named"])
    say = Phrases(__file__, words)
    yield say("verdict.broken_rule" if broken_rule else f"verdict.{told['verdict']}")
    if told["verdict"] in ("tampered", "unreadable"):
        yield from (f"  {found['message'] if language == 'en' else words.worded(found)}" for found in told["findings"])
        return
    yield from (f"  {words.worded(finding)}" for finding in told["findings"])
    if broken_rule:
        yield f"  {words.note('rule_broken', broken_rule)}"
    yield say("game.id", game=words.code(told["game"]))
    yield say("game.key", key=words.code(told["operator"]))
    if is_fork(told["findings"]):
        yield say("game.fork")
        return
    seats = Formatter(language, {seat["seat"]: seat["name"] for seat in told["seats"]})
    who = {seat: seats.seat(seat, "Seat") for seat in seats.names}
    narrator = Narrator(words, who, partial(moment, formatter=words))
    if told["seat"] is not None:
        yield say("game.seat", seat=told["seat"])
    if told["round"] or told["at"]:
        yield say("game.cards")
        yield ""
        yield from _round(told["round"], narrator) if told["round"] else _table(told["at"], narrator)
    if fault := told["stopped"]:
        yield ""
        yield say("finding.stopped", event=fault["event"], finding=words.worded(fault))


def _round(round: Json, narrator: Narrator) -> Iterator[str]:
    say, who = narrator.say, narrator.who
    yield say("round.start", round=round["number"], bar=round["bar"])
    if not round["revealed"]:
        yield say("round.secret")
    yield from (say("round.away", who=who[seat]) for seat in round["away"])
    for move in round["moves"]:
        yield f"{move['event']:>5}  {narrator.move(move)}"
        for seat, hand in enumerate(round["hands"] if move["type"] == "deal" else ()):
            if hand is not None:
                cards = narrator.words.cards(_sorted(hand))
                yield f"       {say('round.dealt', who=who[seat], cards=cards, jokers=hand.count(JOKER))}"
    if score := round["score"]:
        yield f"{score['event']:>5}  {say('score.blocked' if score['winner'] is None else 'score.scored')}"
        yield from (f"       {narrator.score(seat)}" for seat in score["seats"])
        return
    if round["ending"] == "in_progress":
        yield say("round.unfinished")
    yield say("round.totals")
    yield from (f"       {who[seat]}: {narrator.words.code(str(n))}" for seat, n in enumerate(round["totals_before"]))


def _table(at: Json, narrator: Narrator) -> Iterator[str]:
    say, who, cards = narrator.say, narrator.who, narrator.words.cards
    yield say("table.title", event=at["event"], round=at["round"])
    if at["turn"] is not None:
        yield "  " + say("table.has_drawn" if at["drawn"] else "table.to_move", who=who[at["turn"]])
    yield "  " + say("table.bar", bar=at["bar"], stock=at["stock"])
    yield "  " + say("table.discards", cards=cards(at["discards"]) if at["discards"] else say("table.no_cards"))
    for number, meld in enumerate(at["melds"]):
        yield "  " + say(f"table.{meld['kind']}", meld=number, cards=cards(meld["cards"]))
    for seat, hand in enumerate(at["hands"]):
        state = say("table.open" if at["open"][seat] else "table.not_open", who=who[seat], size=at["hand_sizes"][seat])
        yield f"  {state} ({cards(_sorted(hand))})" if hand else f"  {state}"
    yield ""
    yield from _opening(at["opening"], narrator)


def _opening(opening: Json, narrator: Narrator) -> Iterator[str]:
    say, points, bar = narrator.say, opening["points"], opening["bar"]
    yield say(f"opening.{opening['why']}", who=narrator.who[opening["seat"]])
    if opening["steps"]:
        lead = "table.example" if opening["could_open"] else "table.best"
        yield "  " + say(lead, actions=narrator.steps(opening["steps"]), points=points, bar=bar)
        if opening["could_open"] and points < bar:
            yield "  " + say("table.hand_below_bar")
    elif opening["why"] in ("not_its_turn", "first_turn", "below_bar", "not_before_drawing"):
        yield "  " + say("table.no_meld")


def _sorted(cards: Sequence[str]) -> list[str]:
    """By suit and then by rank, with the jokers last."""
    real = sorted((card for card in cards if card != JOKER), key=lambda card: (SUITS.index(card[1]), RANK[card]))
    return real + [JOKER] * cards.count(JOKER)
