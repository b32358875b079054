"""A deal's report in words. It never reads as more than it is: only the cards were checked."""

from fairdeal import DealReport
from fairdeal.core import Json
from fairdeal.messages import quoted
from fairdeal.verification.deal import DealExamination
from fairdeal_verifier.text import advice, ledger
from fairdeal_verifier.text.layout import Page
from fairdeal_verifier.text.round_details import show_step, show_steps, show_swaps

_DECKS = {
    "hand-108": "two standard decks and four jokers",
    "standard-52": "one standard deck, with no joker",
    "baloot-32": "seven to ace in each suit",
}
_LIMITS = (
    "Anything about moves, scores, computers or who went first, or that other seats played the hands listed.",
    "That this is the right deck, table and hand size for your game: compare them yourself.",
    "That a reshuffle was due, or that its cards were the discards.",
    "That the operator, who knows the cards during play, kept them from everyone at the table.",
    "That the operator does not abort, or end early, when it dislikes the cards to come.",
    "That nobody chose the cards, unless at least one app kept a fresh secret until it had stored this game's id.",
)


def show_deal(page: Page, report: DealReport, case: DealExamination) -> None:
    """What follows the findings."""
    if report.verdict != "tampered":
        _table(page, report)
    if report.verdict in ("deal_verified", "unconfirmed"):
        page.heading("What was checked" if case.keys else "What was checked, going by the file alone")
        page.say(_shuffled(report))
        for note in report.notes:
            if note.code != "other_game_sent":
                page.say(page.words.note(note.code, note.facts))
    ledger.show_ledger(page, report, case)
    page.heading("What this does not prove")
    page.columns(("-", limit) for limit in _limits(report, case))


def _table(page: Page, report: DealReport) -> None:
    if report.title is None:
        return
    page.whole(f"Title: {quoted(report.title)}")
    gave = ", ".join(str(seat) for seat, commitment in enumerate(report.seats) if commitment) or "none"
    page.say(f"Seats: {len(report.seats)}, counted from 0. Those that committed to a secret: {gave}")
    page.say(f"Cards in each hand: {report.hand}")
    if report.deck_name:
        page.say(f"Deck: {report.deck_name}, {_DECKS[report.deck_name]}")
    else:
        page.say(f"Deck: these {len(report.deck)} cards")
        _cards(page, report.deck)


def _shuffled(report: DealReport) -> str:
    if not report.rounds:
        return "No round's cards are revealed in this record."
    which = "Round 1" if len(report.rounds) == 1 else f"Rounds 1 to {len(report.rounds)}"
    reshuffles = sum(len(dealt.stocks) - 1 for dealt in report.rounds)
    more = f", with {reshuffles} reshuffle{'' if reshuffles == 1 else 's'}" if reshuffles else ""
    return f"{which}{more}: the cards follow from seeds that were fixed before play. --round N shows them."


def _limits(report: DealReport, case: DealExamination) -> list[str]:
    unpinned = [] if case.keys else [advice.NOTHING_WITHOUT_KEY]
    if report.verdict == "mismatch":
        return [*unpinned, "Anything to anyone else. Notes are unsigned: they are only the word of whoever kept them."]
    if report.verdict in advice.LIMITS_OF_A_FAULT:
        return [advice.LIMITS_OF_A_FAULT[report.verdict]]
    if any(note.code == "seen_checked" for note in report.notes):
        yours = "That you were dealt these cards, if the notes came from anyone but your own app."
    else:
        yours = "That you played in this game, or were dealt these cards. For that, add your app's notes as --receipts."
    return [*unpinned, yours, *_LIMITS, *ledger.limits(report)]


def show_round(page: Page, report: DealReport, detail: Json) -> None:
    page.heading(f"Round {detail['round']}: the cards that the shuffle deals")
    for seat, hand in enumerate(detail["hands"]):
        page.say(f"{page.words.seat(seat, 'Seat')}:")
        _cards(page, hand)
    for k, stock in enumerate(detail["stocks"]):
        page.say(f"Stock {k}, {f'from reshuffle {k}' if k else 'the rest of the deck'}, in the order drawn:")
        _cards(page, stock)


def show_derivation(page: Page, report: DealReport, derivation: Json) -> None:
    show_steps(page, derivation)
    page.heading("The shuffle")
    page.say("The cards start in this order, from position 0:")
    _cards(page, report.deck)
    show_swaps(page, derivation["swaps"])
    page.heading("The deck, from position 0")
    _cards(page, derivation["deck"])
    page.say(f"Each seat in turn, from seat 0, takes the next {report.hand}, and the rest are stock 0.")
    for reshuffle in derivation["reshuffles"]:
        page.heading(f"Reshuffle {reshuffle['k']}")
        page.say("Its cards start sorted, and it has a stream of its own:")
        _cards(page, reshuffle["cards"])
        show_step(page, reshuffle["step"])
        show_swaps(page, reshuffle["swaps"])
        page.say(f"That makes stock {reshuffle['k']}:")
        _cards(page, reshuffle["stock"])


def _cards(page: Page, cards: list[str] | tuple[str, ...]) -> None:
    page.say(page.cards(cards), indent=2)
