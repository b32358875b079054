"""Cards as a player knows them: 7♥ in plain text, and drawn in HTML by the styles of templates/page.html."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from markupsafe import Markup

from fairdeal.hand import DECK, JOKER
from fairdeal.messages import catalogue, safe

_SYMBOLS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
_CARD = Markup('<span class="card {look}" role="img" aria-label="{name}">{face}</span>')


def cards_text(cards: Sequence[str], language: str) -> str:
    """In Arabic each card is between left-to-right marks, so that it keeps its rank before its suit."""

    def short(card: str) -> str:
        if card == JOKER:
            return _names(language)["joker"]
        written = _rank(card) + _SYMBOLS[card[1]] if card in DECK else safe(card)
        return f"\u200e{written}\u200e" if language == "ar" else written

    return " ".join(map(short, cards))


def cards_html(cards: Sequence[str], language: str, marked: Collection[str] = ()) -> Markup:
    """Small cards inside a sentence, in their own order whichever way it runs."""
    return Markup('<bdi dir="ltr">{}</bdi>').format(_all_drawn(cards, language, marked))


def card_row(cards: Sequence[str], language: str, marked: Collection[str] = ()) -> Markup:
    """A hand on a line of its own. A card is picked out as many times as `marked` holds it."""
    return Markup('<span class="card-row" dir="ltr">{}</span>').format(_all_drawn(cards, language, marked))


def arranged(cards: Collection[str]) -> list[str]:
    """By suit and rank, as a player holds them, with the jokers last."""
    order = [rank + suit for suit in "SHCD" for rank in "23456789TJQKA"] + [JOKER]
    return sorted(cards, key=order.index)


def _all_drawn(cards: Sequence[str], language: str, marked: Collection[str]) -> Markup:
    left, drawn = Counter(marked), []
    for card in cards:
        drawn.append(_drawn(card, language, is_marked=left[card] > 0))
        left[card] -= 1
    return Markup(" ").join(drawn)


def _drawn(card: str, language: str, *, is_marked: bool) -> Markup:
    """A deal proof's deck may have any other name, which is shown as it is."""
    names = _names(language)
    if card not in DECK:
        return Markup("<code>{}</code>").format(safe(card))
    if card == JOKER:
        look, name, face = "joker", names["joker"], Markup("<bdi>{}</bdi>").format(names["joker"])
    else:
        rank = _rank(card)
        look = "red" if card[1] in "HD" else "black"
        name = names["name"].format(rank=names.get(f"rank_{rank}", rank), suit=names[f"suit_{card[1]}"])
        face = Markup("{}<i>{}\ufe0e</i>").format(rank, _SYMBOLS[card[1]])
    if is_marked:
        look, name = f"{look} marked", names["marked"].format(card=name)
    return _CARD.format(look=look, name=name, face=face)


def _rank(card: str) -> str:
    return "10" if card[0] == "T" else card[0]


def _names(language: str) -> dict[str, str]:
    return catalogue(language, Path(__file__).parent)["cards"]
