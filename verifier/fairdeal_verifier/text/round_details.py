"""Prints `--round` and `--derive` for a game, and the parts of them that a deal shares."""

from fairdeal import Report
from fairdeal.core import Json
from fairdeal.hand import NEVER_OPENED
from fairdeal.messages import quoted
from fairdeal_verifier.text.layout import Page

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


def show_round(page: Page, report: Report, detail: Json) -> None:
    page.heading(f"Round {detail['round']}: the hands that the shuffle deals")
    page.say("A card is its rank (T is ten) and its suit: Spades, Hearts, Diamonds or Clubs. JK is a joker.")
    for seat, hand in enumerate(detail["hands"]):
        page.say(f"{page.words.seat(seat, 'Seat')}{', the dealer' if seat == detail['dealer'] else ''}:")
        page.say(" ".join(hand), indent=2)
    if (ending := detail["ending"]) is None:
        why = "checking stopped at the fault" if report.verdict == "violation" else "the game was stopped"
        page.heading(f"There is no score to add up: {why} before this round was scored.")
        return
    page.heading("Cards never drawn, from the top of the stock")
    if rebuilds := ending["rebuilds"]:
        times = "once" if rebuilds == 1 else f"{rebuilds} times"
        page.say(f"The stock ran out and was rebuilt from the discards {times}. This is what was left of the last.")
    page.say(" ".join(ending["undrawn"]) or "none", indent=2)
    page.heading("The scores that the cards give")
    for seat, score in enumerate(ending["scores"]):
        page.say(f"{page.words.seat(seat, 'Seat')}:")
        page.say(_sum(score, ending["finish"] if seat == ending["winner"] else None), indent=2)


def _sum(score: Json, went_out: str | None) -> str:
    if went_out:
        return f"went out{' with a HAND' if went_out == 'hand' else ''} = {score['points']}"
    if score["opened"]:
        terms = " + ".join(f"{cost} ({card})" for card, cost in zip(score["left"], score["costs"], strict=True))
        plain = f"{terms} = {sum(score['costs'])}"
    else:
        plain = f"never opened = {NEVER_OPENED}"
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


def show_derivation(page: Page, report: Report, derivation: Json) -> None:
    show_steps(page, derivation)
    page.heading("The shuffle")
    page.say(
        "The cards start in order at positions 0 to 107: ace to king of spades, hearts, diamonds and clubs, twice, "
        "then four jokers."
    )
    show_swaps(page, derivation["swaps"])
    page.heading("The deck, from position 0")
    page.say(" ".join(derivation["deck"]), indent=2)
    page.say(
        f"The dealer is {page.words.seat(derivation['dealer'])}. "
        "Positions 0 to 55 go round the table from the next seat up, 56 goes to the dealer, "
        "and the rest are the stock."
    )


def _swap(swap: Json) -> str:
    byte, position, other = swap["byte"], swap["position"], swap["other"]
    if other is None:
        return f"{byte:02x} is {byte}: thrown away, since it would favour the low positions"
    return f"{byte:02x} is {byte}, and {byte} mod {position + 1} is {other}: swap positions {position} and {other}"
