"""Words what `explain` found for a terminal. It reads only the JSON, so it can show no other card."""

from collections.abc import Iterator, Sequence

from fairdeal.core import Json
from fairdeal.hand import JOKER, RANK, SUITS
from fairdeal.messages import Facts, Formatter, quoted, safe
from fairdeal_audit.reports import clock

_VERDICTS = {
    "verified": "VERIFIED: the deal, the play and the scores of this game all follow the rules.",
    "unconfirmed": "UNCONFIRMED: no fault was found, but not everything could be checked.",
    "violation": "VIOLATION: this record is signed, and breaks the rules.",
    "tampered": "TAMPERED: nothing in this file can be told as fact. That blames nobody.",
    "unreadable": "UNREADABLE: there is nothing to tell. That says nothing about the game.",
}
_OPENING = {
    "already_open": "had already opened.",
    "round_over": "could not open: the round was over.",
    "cards_secret": "may or may not have been able to open: its cards are secret until the round's seed is revealed.",
    "not_its_turn": "could not open: it was not its turn.",
    "first_turn": "could not open: the dealer's first turn is one discard.",
    "now": "could have opened.",
    "by_taking": "could have opened, by taking the top discard.",
    "after_any_draw": "could have opened after drawing, whatever card came.",
    "below_bar": "could not have opened.",
    "not_before_drawing": "could not have opened with these cards or by taking the top discard. It had yet to draw.",
}
_BASES = {"out": "went out", "hand": "went out with a HAND", "never_opened": "never opened", "cards": "cards left"}
_BROKEN_RULE = "UNCONFIRMED: a rule was visibly broken, in a round whose cards are still secret."
_PLAYED = {
    "set": "lays the set {cards:cards}",
    "run": "lays the run {cards:cards}",
    "add": "adds {card:cards} to meld {meld}",
    "add_at_end": "adds {card:cards} to the {end:term} end of meld {meld}",
    "swap": "swaps {card:cards} for the joker in meld {meld}",
}
"""The catalogue's `moves` say what a seat is to do, and these say what it did."""


class FindingFormatter(Formatter):
    """Knows one more reason, `withheld`, which stands for details that `--seat` may not see."""

    def reason(self, reason: str, facts: Facts) -> str:
        if reason == "withheld":
            return "the details name cards that the seat you asked about may not have seen"
        return super().reason(reason, facts)


class _PlayFormatter(Formatter):
    def template(self, group: str, key: str) -> str:
        return _PLAYED[key] if group == "moves" else super().template(group, key)


_step = _PlayFormatter().step


def text_lines(told: Json, broken_rule: Json | None) -> Iterator[str]:
    """`broken_rule` is the fault that the verifier saw in a round whose seed is still secret."""
    words = FindingFormatter(key_named=told["key_named"])

    def sentence(finding: Json) -> str:
        return words.finding(finding["code"], finding["reason"], finding["event"], finding["facts"])

    yield _BROKEN_RULE if broken_rule else _VERDICTS[told["verdict"]]
    if told["verdict"] in ("tampered", "unreadable"):
        yield from (f"  {finding['message']}" for finding in told["findings"])
        return
    yield from (f"  {sentence(finding)}" for finding in told["findings"])
    if broken_rule:
        yield f"  {words.note('rule_broken', broken_rule)}"
    yield f"Game {told['game']}"
    yield f"Signed with the key {safe(told['operator'])}"
    if any(finding["code"] == "fork" for finding in told["findings"]):
        yield 'This file holds two histories. Save each of its "records" as a file, and ask about that.'
        return
    seats = Formatter(names={seat["seat"]: seat["name"] for seat in told["seats"]})
    names = {seat: seats.seat(seat, "Seat") for seat in seats.names}
    if told["seat"] is not None:
        yield f"Only what seat {told['seat']} saw is shown."
    if told["round"] or told["at"]:
        yield "A card is its rank (T is ten) and suit (Spades, Hearts, Diamonds, Clubs). JK is a joker."
        yield ""
        yield from _round(told["round"], names) if told["round"] else _moment(told["at"], names)
    if fault := told["stopped"]:
        yield ""
        yield f"The account stops at event {fault['event']}. {sentence(fault)}"


def _round(round: Json, names: dict[int, str]) -> Iterator[str]:
    yield f"Round {round['number']}. The bar to open starts at {round['bar']}."
    if not round["revealed"]:
        yield "Its seed is not revealed, so this is only what lay face up, and its cards are unchecked."
    for seat in round["away"]:
        yield f"{names[seat]} is still away, and a computer stands in."
    for move in round["moves"]:
        yield f"{move['event']:>5}  {_move(move, names)}"
        if move["type"] == "deal":
            yield from _dealt(round["hands"], names)
    if round["score"]:
        yield from _score(round["score"], names)
    elif round["ending"] == "in_progress":
        yield "This copy of the record ends here, with the round unfinished."


def _dealt(hands: Sequence[list[str] | None], names: dict[int, str]) -> Iterator[str]:
    for seat, hand in enumerate(hands):
        if hand is not None:
            yield f"       {names[seat]} is dealt {_hand(hand)} (jokers: {hand.count(JOKER)})"


def _move(move: Json, names: dict[int, str]) -> str:
    kind, when = move["type"], clock(move["at"])
    if kind == "abort":
        return f"The game is stopped at {when}. The reason given, which proves nothing: {quoted(move['reason'])}."
    who = names[move["seat"]]
    if kind == "deal":
        return f"{who} deals at {when}."
    if kind == "away":
        why = "leaves by choice" if move["by"] == "player" else "is marked away after two timeouts in a row"
        return f"{who} {why} at {when}. A computer stands in."
    if kind == "back":
        return f"{who} comes back at {when}."
    rebuilt = "The discards are shuffled into a new stock. " if move.get("rebuilt") else ""
    if kind == "timeout":
        waited = f"{move['seconds_waited']:.3f}".rstrip("0").rstrip(".")
        return (
            f"{rebuilt}{who} runs out of time at {when}, {waited} s after the clock started "
            f"({move['seconds_allowed']} s allowed). "
            f"{move['discard']} is {'drawn and ' if move['drew'] else ''}discarded for it."
        )
    who += {"stand_in": ", played by the stand-in,", "computer": ", a computer,"}.get(move["by"], "")
    if kind == "draw":
        return f"{rebuilt}{who} draws {move['card'] or 'a card'}."
    return f"{who} {_play(move)}"


def _play(move: Json) -> str:
    took = [f"takes the discard {move['took']}"] if move["took"] else []
    sentence = ", ".join([*took, *map(_step, move["steps"]), f"discards {move['discard']}"]) + "."
    if opening := move["opening"]:
        sentence += f" It opens with {opening['points']} against a bar of {opening['bar']}"
        sentence += ", which a HAND need not reach here." if opening["points"] < opening["bar"] else "."
        if opening["next_bar"] != opening["bar"]:
            sentence += f" The bar is now {opening['next_bar']}."
    return sentence if move["cards_left"] else f"{sentence} It has no cards left."


def _score(score: Json, names: dict[int, str]) -> Iterator[str]:
    yield f"{score['event']:>5}  The round is {'blocked, and ' if score['winner'] is None else ''}scored."
    for seat in score["seats"]:
        why, points = _BASES[seat["basis"]], seat["points"]
        if seat["costs"]:
            why += " " + " + ".join(f"{card} ({cost})" for card, cost in zip(seat["left"], seat["costs"], strict=True))
        sums = f"{points // 2}, doubled by the HAND to {points}" if seat["doubled"] else f"{points}"
        total = f"{seat['total_before']} {'-' if points < 0 else '+'} {abs(points)} = {seat['total']}"
        yield f"       {names[seat['seat']]}: {why} = {sums}. Total: {total}."


def _moment(at: Json, names: dict[int, str]) -> Iterator[str]:
    yield f"The table after event {at['event']}, in round {at['round']}."
    if at["turn"] is not None:
        yield f"  {names[at['turn']]} is to move{', and has drawn' if at['drawn'] else ''}."
    yield f"  The bar is {at['bar']}. Cards in the stock: {at['stock']}."
    yield f"  Discards, the top one last: {_cards(at['discards'])}."
    for number, meld in enumerate(at["melds"]):
        yield f"  Meld {number}: the {meld['kind']} {_cards(meld['cards'])}"
    for seat, hand in enumerate(at["hands"]):
        held = "" if not hand else f" ({_hand(hand)})"
        state = "open" if at["open"][seat] else "not open"
        yield f"  {names[seat]} is {state}. Cards in hand: {at['hand_sizes'][seat]}{held}"
    opening = at["opening"]
    yield ""
    yield f"{names[opening['seat']]} {_OPENING[opening['why']]}"
    if opening["steps"]:
        lead = "For example, it" if opening["could_open"] else "At best, from its own hand, it"
        yield f"  {lead} {', '.join(map(_step, opening['steps']))}: {opening['points']} against a bar of {at['bar']}."
        if opening["could_open"] and opening["points"] < at["bar"]:
            yield "  That is a HAND, which need not reach the bar at this table."
    elif opening["why"] in ("not_its_turn", "first_turn", "below_bar", "not_before_drawing"):
        yield "  Its hand held no meld."


def _cards(cards: Sequence[str]) -> str:
    return " ".join(cards) or "none"


def _hand(cards: Sequence[str]) -> str:
    """By suit and then by rank, with the jokers last."""
    real = sorted((card for card in cards if card != JOKER), key=lambda card: (SUITS.index(card[1]), RANK[card]))
    return _cards(real + [JOKER] * cards.count(JOKER))
