"""Prints `--round` and `--derive` for a game, and the parts of them that a deal shares."""

from rich.text import Text

from fairdeal.core import Json
from fairdeal.hand import NEVER_OPENED, SEATS
from fairdeal.messages import quoted
from fairdeal_verifier.retelling import Retelling, Turn
from fairdeal_verifier.round_details import dealer_step
from fairdeal_verifier.text.layout import Page
from fairdeal_verifier.text.scores import BLOCKED

_STEPS = {
    "game": "Before anyone joined, the operator committed to a secret seed for each round. "
    "The hash of that first event is the game's id.",
    "round_commitment": "The seed revealed for this round gives the commitment made for it in that event.",
    "player_commitment": "The seed and phrase of {seat} give the commitment made on joining.",
    "lock": "The hash of the event that filled the last seat is the lock. Players revealed only after it.",
    "entropy": "The lock and every player's seed and phrase make the entropy.",
    "deal": "The first event holds the deck, each app's commitment, and the operator's to a secret seed for each "
    "round. Its hash is the game's id, which an app stores before it sends its secret.",
    "secret": "The secret of {seat} gives the commitment made for that seat in that event.",
    "deal_entropy": "The id and every seat's secret make the entropy.",
    "stream": "The round's seed and the entropy make a stream of bytes. These are the first 64.",
}


def show_round(page: Page, told: Retelling, detail: Json) -> None:
    round, ending = detail["round"], detail["ending"]
    is_cut = told.stop < len(told.record.events)
    if ending is None:
        why = "checking stopped at the fault" if is_cut else "the game was stopped"
        page.heading(f"Round {round} has no score to add up: {why} before it was scored.")
    else:
        page.heading(f"Round {round}: the scores that the cards give")
        if ending["winner"] is None:
            page.say(f"The round was blocked: {BLOCKED}.")
        for seat, score in enumerate(ending["scores"]):
            page.say(f"{page.words.seat(seat, 'Seat')}:")
            page.say(_sum(page, score, ending["finish"] if seat == ending["winner"] else None), indent=2)
    page.heading(f"Round {round}: the hands that the shuffle deals (JK is a joker)")
    for seat, hand in enumerate(detail["hands"]):
        page.say(f"{page.words.seat(seat, 'Seat')}{', the dealer' if seat == detail['dealer'] else ''}:")
        page.say(page.cards(hand), indent=2)
    if turns := told.turns.get(round):
        page.heading(f"Round {round}: who drew what{', up to the fault' if is_cut and not ending else ''}")
        page.say("Each turn has the number of its last event.")
        page.columns(((str(turn.event["n"]), _turn(page, turn)) for turn in turns), figures=1)
    if ending:
        page.heading("Cards never drawn, from the top of the stock")
        if rebuilds := ending["rebuilds"]:
            times = "once" if rebuilds == 1 else f"{rebuilds} times"
            page.say(f"The stock was rebuilt from the discards {times}. This is what was left of the last.")
        page.say(page.cards(ending["undrawn"]), indent=2)


def _turn(page: Page, turn: Turn) -> Text:
    event, done = turn.event, ["ran out of time"] if turn.event["type"] == "timeout" else []
    if turn.card:
        source = " from the discards, reshuffled" if turn.rebuilt else ""
        done.append(f"{'took' if event.get('take') else 'drew'} {page.cards([turn.card])}{source}")
    for step in event.get("steps", ()):
        verb = {"add": "added", "swap": "swapped a joker for"}.get(step["do"], "laid")
        done.append(f"{verb} {page.cards(step.get('cards') or [step['card']])}")
    if "discard" in event:
        done.append(f"discarded {page.cards([event['discard']])}")
    return Text(f"{page.words.seat(event['seat'], 'Seat')} {', '.join(done)}.")


def _sum(page: Page, score: Json, went_out: str | None) -> str:
    if went_out:
        return f"went out{' with a HAND' if went_out == 'hand' else ''} = {score['points']}"
    if score["opened"]:
        terms = " + ".join(
            f"{cost} ({page.cards([card])})" for card, cost in zip(score["left"], score["costs"], strict=True)
        )
        plain = f"{terms} = {sum(score['costs'])}"
    else:
        plain = f"never opened, holding {page.cards(score['left'])} = {NEVER_OPENED}"
    return f"{plain}, doubled by the HAND = {score['points']}" if score["doubled"] else plain


def show_steps(page: Page, derivation: Json) -> None:
    page.heading(f"Round {derivation['round']}: from the seeds to the deck")
    page.say("Paste a command into a POSIX shell, such as bash, and it prints the value beneath it.")
    for number, step in enumerate(derivation["steps"], 1):
        phrase = f" The phrase is {quoted(step['phrase'])}." if step.get("phrase") else ""
        page.gap()
        seat = page.words.seat(step["seat"]) if "seat" in step else ""
        page.say(f"{number}. {_STEPS[step['step']].format(seat=seat)}{phrase}")
        show_step(page, step)


def show_step(page: Page, step: Json) -> None:
    page.whole(f"   {step['command']}")
    page.whole(f"   {step['result']}")


def show_swaps(page: Page, swaps: list[Json]) -> None:
    page.say("From the last position down, each byte picks the position to swap with.")
    for swap in swaps:
        page.say(_swap(swap), indent=2)
    if swaps and (swaps[-1]["position"] > 1 or swaps[-1]["other"] is None):
        page.say("And so on, down to position 1.", indent=2)


def show_derivation(page: Page, told: Retelling, derivation: Json) -> None:
    show_steps(page, derivation)
    page.heading("The shuffle")
    page.say(
        "The cards start in order at positions 0 to 107: ace to king of spades, hearts, diamonds and clubs, twice, "
        "then four jokers."
    )
    show_swaps(page, derivation["swaps"])
    page.heading("The deck, from position 0")
    page.say(page.cards(derivation["deck"]), indent=2)
    page.heading("The dealer")
    page.say("Round 1's seed and the entropy make these bytes. The first picks the dealer of round 1.")
    show_step(page, step := dealer_step(told))
    byte, round = int(step["result"][:2], 16), derivation["round"]
    page.say(f"{byte:02x} is {byte}, and {byte} mod {len(SEATS)} is {byte % len(SEATS)}.", indent=2)
    page.say(
        f"{'The deal moves up a seat each round, so the' if round > 1 else 'The'} dealer of round {round} is "
        f"{page.words.seat(derivation['dealer'])}. Positions 0 to 55 go round the table from the next seat up, "
        "56 goes to the dealer, and the rest are the stock."
    )


def _swap(swap: Json) -> str:
    byte, position, other = swap["byte"], swap["position"], swap["other"]
    if other is None:
        return f"{byte:02x} is {byte}: thrown away, since it would favour the low positions"
    return f"{byte:02x} is {byte}, and {byte} mod {position + 1} is {other}: swap positions {position} and {other}"
