"""`--derive` in words."""

from fairdeal import Report
from fairdeal.protocol.encoding import Json
from fairdeal.wording.safe import quoted
from fairdeal_verifier.text.names import with_names
from fairdeal_verifier.text.page import Page

_STEPS = {
    "game": "Before anyone joined, the operator committed to a secret seed for each round. "
    "The hash of that first event is the game's id.",
    "round_commitment": "The seed revealed for this round gives the commitment made for it in that event.",
    "player_commitment": "The seed and phrase of seat {seat} give the commitment made on joining.",
    "lock": "The hash of the event that filled the last seat is the lock. Players revealed only after it.",
    "entropy": "The lock and every player's seed and phrase make the entropy.",
    "stream": "The round's seed and the entropy make a stream of bytes. These are the first 64.",
}


def show_derivation(page: Page, report: Report, derivation: Json) -> None:
    page.heading(f"Round {derivation['round']}: from the seeds to the deck")
    page.say("Paste a command into a POSIX shell, such as bash, and it prints the value beneath it.")
    for number, step in enumerate(derivation["steps"], 1):
        phrase = f" The phrase is {quoted(step['phrase'])}." if step.get("phrase") else ""
        page.gap()
        page.say(f"{number}. {with_names(_STEPS[step['step']].format(**step), report)}{phrase}")
        page.whole(f"   {step['command']}")
        page.whole(f"   {step['result']}")
    page.heading("The shuffle")
    page.say(
        "The cards start in order at positions 0 to 107: ace to king of spades, hearts, diamonds and clubs, twice, "
        "then four jokers. From the last position down, each byte picks the position to swap with."
    )
    for swap in derivation["swaps"]:
        page.say(_swap(swap), indent=2)
    page.say("And so on, down to position 1.", indent=2)
    page.heading("The deck, from position 0")
    page.say(" ".join(derivation["deck"]), indent=2)
    page.say(
        with_names(f"The dealer is seat {derivation['dealer']}. ", report)
        + "Positions 0 to 55 go round the table from the next seat up, 56 goes to the dealer, "
        "and the rest are the stock."
    )


def _swap(swap: Json) -> str:
    byte, position, other = swap["byte"], swap["position"], swap["other"]
    if other is None:
        return f"{byte:02x} is {byte}: thrown away, since it would favour the low positions"
    return f"{byte:02x} is {byte}, and {byte} mod {position + 1} is {other}: swap positions {position} and {other}"
