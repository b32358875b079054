"""Shows a game's fault in cards: what the record has, what it should have had, and the table at that moment."""

from collections import Counter

from fairdeal import DECK, Fault
from fairdeal.core import Json
from fairdeal_verifier.retelling import Retelling
from fairdeal_verifier.text.layout import Page

_MOVES = ("draw", "play", "timeout")
ACTIONS = (*_MOVES, "away", "back")


def show_fault(page: Page, fault: Fault, told: Retelling) -> None:
    if fault.code == "receipt_conflict":
        _other_hand(page, fault)
    elif fault.code != "malformed_event" and fault.event is not None:
        event = told.record.events[fault.event]
        if event["type"] in ACTIONS and fault.code != "bot_deviation":  # whose finding has the move
            page.say(f"The record has {action(page, event)}.")
        if fault.code == "bad_signature" and event["type"] in _MOVES:
            _what_was_signed(page, fault, event, told)
        if fault.code == "wrong_score":
            _charges(page, event, told)
        if not told.earlier_fault and (event["type"] in _MOVES or fault.reason == "round_not_over"):
            show_table(page, told, event.get("seat"))
    show_earlier_fault(page, told)


def show_earlier_fault(page: Page, told: Retelling) -> None:
    if earlier := told.earlier_fault:
        why = page.words.reason(earlier.reason, earlier.facts)
        page.say(f"Play cannot be followed that far, since event {earlier.event} is wrong too: {why}.")


def action(page: Page, event: Json) -> str:
    """A well-formed event of a round, to follow "the record has"."""
    who = page.words.seat(event["seat"])
    if event["type"] == "timeout":
        return f"{who} run out of time, and discard {page.cards([event['discard']])}"
    if event["type"] in ("away", "back"):
        return f"{who} {'leave' if event['type'] == 'away' else 'come back'}"
    return f"{who} {page.words.move(event)}"


def show_table(page: Page, told: Retelling, seat: int | None) -> None:
    """A hand is shown only once the record has revealed its round's seed."""
    replay = told.replay
    if not (table := replay.table):
        return
    page.heading(f"The table in round {replay.round}, just before event {told.stop}")
    if table.finish:
        page.say("The round was over.")
    else:
        page.say(f"It was the turn of {page.words.seat(table.turn)}{', who had drawn' if table.drawn else ''}.")
    page.say(f"The bar was {table.bar}, and the top discard {page.cards(table.discards[-1:])}.")
    if seat is not None:
        holds = page.cards(sorted(replay.hand(seat), key=DECK.index))
        holds = holds if replay.cards else f"{table.hand_sizes[seat]} cards, which this record does not reveal"
        opened = "had opened" if table.opened[seat] else "had not opened"
        page.say(f"{page.words.seat(seat, 'Seat')} {opened}, and held:")
        page.say(holds, indent=2)
    for number, meld in enumerate(table.melds):
        page.say(f"Meld {number}: {page.cards(meld.cards)}")


def _what_was_signed(page: Page, fault: Fault, event: Json, told: Retelling) -> None:
    if fault.reason not in ("wrong_signature", "unsigned_move"):
        return
    page.say("The record does not show that the player chose this, and only a move that they signed may be made.")
    if event["type"] == "play" and "sig" in event and told.replay.cards:  # or it would give away a card in play
        for card in sorted(set(DECK)):
            if told.log.is_signed_by_seat(event | {"discard": card}):
                page.say(f"The signature is for the same move with another discard: {page.cards([card])}.")


def _charges(page: Page, event: Json, told: Retelling) -> None:
    """Each seat whose figure is wrong. Points count against a player."""
    replay = told.replay
    if event["type"] == "score" and not (replay.cards and replay.cards.table.finish):
        return
    due = replay.due_score() if event["type"] == "score" else replay.due_end()
    member = "points" if event.get("points") != due.get("points") else "totals"
    for seat, (found, expected) in enumerate(zip(event[member], due[member], strict=True)):
        if found != expected:
            charged = "overcharged" if found > expected else "undercharged"
            figure = "a score" if member == "points" else "a total"
            page.say(
                f"{page.words.seat(seat, 'Seat')} was {charged} by {abs(found - expected)}: "
                f"{figure} of {found}, which should be {expected}."
            )
    for name, what in ("winner", "going out"), ("winners", "winning"):
        if event.get(name) != due.get(name):
            named, true = (_seats(page, figures[name]) for figures in (event, due))
            page.say(f"The record has {named} {what}, and it should be {true}.")
    if event["type"] == "score":
        page.say(f"--round {replay.round} shows the cards and the true sums.")


def _seats(page: Page, seats: list[int] | int | None) -> str:
    if seats is None:
        return "nobody"
    return " and ".join(map(page.words.seat, seats if isinstance(seats, list) else [seats]))


def _other_hand(page: Page, fault: Fault) -> None:
    if fault.reason == "other_hand":
        found, expected = Counter(fault.facts["found"]), Counter(fault.facts["expected"])
        page.say(f"Shown, and not due: {page.cards((found - expected).elements())}")
        page.say(f"Due, and not shown: {page.cards((expected - found).elements())}")
