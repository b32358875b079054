"""`--round` in words."""

from fairdeal import Report
from fairdeal.hand.scoring import NEVER_OPENED
from fairdeal.protocol.encoding import Json
from fairdeal_verifier.text.names import with_names
from fairdeal_verifier.text.page import Page


def show_round(page: Page, report: Report, detail: Json) -> None:
    page.heading(f"Round {detail['round']}: the hands that the shuffle deals")
    page.say("A card is its rank (T is ten) and its suit: Spades, Hearts, Diamonds or Clubs. JK is a joker.")
    for seat, hand in enumerate(detail["hands"]):
        page.say(with_names(f"Seat {seat}{', the dealer' if seat == detail['dealer'] else ''}:", report))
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
        page.say(with_names(f"Seat {seat}:", report))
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
