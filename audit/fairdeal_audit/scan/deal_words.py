"""Words what a scan found among deal proofs, for all three of its reports."""

from fairdeal.core import Json
from fairdeal.messages import quoted
from fairdeal_audit.reports import counted
from fairdeal_audit.scan.deals import WATCHED

SCOPE = (
    "A deal proof shows how the cards were shuffled. It covers no move or score, and a scan cannot tell whether "
    "players were sent those cards. Deal proofs have no part in the leads or the statistics."
)
_WATCHED = {
    "aborted_before_reveal": "{deals} stopped before the reveal. Players leave, but a studio that held their secrets "
    "and its own seeds could already tell the cards.",
    "aborted_after_reveal": "{deals} stopped after the reveal, when the studio could know the cards. A record does not "
    "show whether that was why.",
    "no_player_secret": "{deals} had no player's secret, so the operator alone settled the shuffles, and could have "
    "chosen the cards.",
}


def watched_entries(deal_proofs: Json) -> list[Json]:
    """Each of `WATCHED` that applies to some deal, in the form of a warning. It names a few of its `of_games`."""
    return [
        {
            "code": code,
            "games": found["games"],
            "of_games": found["count"],
            "message": _WATCHED[code].format(deals=counted(found["count"], "deal")),
        }
        for code in WATCHED
        if (found := deal_proofs[code])["count"]
    ]


def setup_sentences(deal_proofs: Json, most: int) -> list[str]:
    """The commonest setups, and how many are not shown."""
    setups = deal_proofs["setups"]
    sentences = [f"{counted(setup['count'], 'deal')} {setup_words(setup)}" for setup in setups[:most]]
    if more := len(setups[most:]) + deal_proofs["other_setups"]:
        sentences.append(f"And {counted(more, 'more setup')}. The CSV gives each deal's.")
    return sentences


def setup_words(setup: Json) -> str:
    deck = setup["deck"]
    cards = f"the deck {deck}" if type(deck) is str else f"a deck of {len(deck)} cards: {' '.join(deck)}"
    seats = f"{counted(setup['seats'], 'seat')} of {counted(setup['hand'], 'card')}"
    return f"titled {quoted(setup['title'])}, with {seats}, from {cards}."
