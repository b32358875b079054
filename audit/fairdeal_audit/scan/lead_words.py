"""Words the leads and the tests."""

from fairdeal.core import Json
from fairdeal_audit.reports import counted

TITLES = {
    "aborts_follow_the_deal": "Aborts that follow the deal",
    "aborts_before_the_deal": "Aborts that pick the decks",
    "aborts_follow_the_standings": "Aborts that follow the standings",
    "aborts_follow_a_player": "Aborts that follow a player",
    "timeouts_on_one_player": "Timeouts on one player",
    "timeouts_follow_the_cards": "Timeouts that follow the cards",
    "timeouts_follow_a_player": "Timeouts on one player's opponents",
    "feeding_pair": "Pairs who feed each other",
    "discards_too_good": "Discards that do too well",
    "draws_too_good": "Draws that fit too well",
    "cards_by_position": "Cards by position",
    "jokers_by_seat": "Jokers by seat",
    "first_dealers": "First dealers",
    "computers_against_people": "Computers' jokers against people's",
}
_OUTCOMES = {
    "raised": "something stands out (tests made: {tested})",
    "clear": "nothing stands out (tests made: {tested})",
    "nearly_raised": "borderline, and not a lead (tests made: {tested})",
    "too_few": "too few {needs} to tell",
    "partly_clear": "nothing stands out (tests made: {tested}). "
    "Players with too few games were not tested: {untested:,}",
    "as_chance": "as chance would give, over {count} deals (p = {p:.2g})",
    "nearly_unusual": "borderline, over {count} deals (p = {p:.2g}). That is not a lead",
    "unusual": "unlikely by chance, over {count} deals (p = {p:.2g}). That is a lead, and not proof",
}

_UNSEEN = "where the stock gives {expected:.1f}. Only the operator could know that card."
_SEEN = (
    "where chance gives {expected:.1f}. Moves may have been ignored, though people do think longer over a good card."
)
_PEEKING = "They may be seeing that hand."
_UNTOLD = "by {0} that the next seat's own moves gave no clue about,"
_OF_USE = f"{{found}} were of use to it, where chance gives {{expected:.1f}}. {_PEEKING}"
_TAKEN = f"{{found}} were taken, where what those seats take from others gives {{expected:.1f}}. {_PEEKING}"
_LACKING = (
    "the decks, played or not, gave {0} {found} jokers where chance gives {expected:.1f}, and games with {lacking} "
    "jokers for them are scarce."
)
_LEADS = {
    "aborted_rounds": "In {count} aborted rounds, {0} held {found} jokers, where rounds like them give {expected:.1f}. "
    "Someone may be stopping games by the cards.",
    "undealt_decks": "The {count} decks that aborts threw away would have dealt {0} {found} jokers, where chance gives "
    "{expected:.1f}. Only the operator could see those decks.",
    "exported_decks": f"In {{count}} games, {_LACKING} "
    "Games may have been left out for their cards, or the decks picked with players' leaked seeds.",
    "kept_decks": "{lost} tables were aborted for want of a reveal, which in {own_reveal_missing} was this player's. "
    f"In the {{count}} that were dealt, {_LACKING} The operator, or a player who has its seeds, can see the decks and "
    "then hold back the last reveal.",
    "behind_at_aborts": "In {count} aborted games, {0} stood on average {found_standing} the best other seat, against "
    "{expected_standing} it in all their games after as many rounds. Someone may be stopping games by the score.",
    "race_at_aborts": "In {count} rounds that were aborted once someone had opened, {0} held about {found_cards} than "
    "the best other seat, against {expected_cards} at other such turns. Someone may be stopping rounds by the lead.",
    "aborts_before_the_deal": "{found} of the {count} tables that {0} was there for were aborted for want of another "
    "seat's reveal, where the other tables' rate gives {expected:.1f}. The operator may be holding reveals back.",
    "aborts_in_play": "{found} of the {count} games that {0} was there for were aborted in play, where the other "
    "tables' rate gives {expected:.1f}. The operator may be stopping games for or against them.",
    "timeouts_on_one_player": "Timeouts fell on {0} in {found} of {count} games, where the other players' rate gives "
    "{expected:.1f}. Their moves may have been ignored, or they may be slow or badly connected.",
    "opponents_time_out": "The opponents of {0} timed out in {found} of {count} seats, where the same people's rate at "
    "other tables gives {expected:.1f}. Their moves may have been ignored, or the network may have been bad then.",
    "next_card_joker": f"Of {{count}} timeouts {{whose}} before the draw, {{found}} threw away a joker, {_UNSEEN}",
    "next_card_useful": "Of {count} timeouts {whose} before the draw, {found} threw away a card that the seat could "
    f"use, {_UNSEEN}",
    "next_card_feeds": "Of {count} timeouts before the draw in the seat before {0}, {found} threw them a card that "
    f"they could use, {_UNSEEN}",
    "drawn_card_joker": f"Of {{count}} timeouts {{whose}} after the draw, {{found}} threw away a joker, {_SEEN}",
    "drawn_card_useful": "Of {count} timeouts {whose} after the draw, {found} threw away a card that the seat could "
    f"use, {_SEEN}",
    "top_discard_useful": "Of {count} timeouts {whose} before the draw, {found} came when the seat could use the top "
    f"discard, {_SEEN}",
    "going_out": "Of {count} timeouts {whose}, {found} came when the seat could have gone out, where a usual share of "
    "turns gives {expected:.1f}. Winning moves may have been ignored.",
    "first_discards_fed": "Of {count} first discards of a round by {0}, {found} were of use to {1}, where chance "
    "gives {expected:.1f}. They may be telling each other their cards.",
    "discards_fed": f"Of {{count}} discards {_UNTOLD} {{found}} were taken by {{1}}, where honest play gives about "
    "{expected:.0f} at most. They may be telling each other their cards.",
    "first_discards": "Of {count} discards by {0} to a hand that had yet to move, {found} were of use to it, where "
    f"chance gives {{expected:.1f}}. {_PEEKING}",
    "later_discards": f"Of {{count}} discards {_UNTOLD} {_OF_USE}",
    "late_discards": f"Of {{count}} discards late in a round {_UNTOLD} {_OF_USE}",
    "later_discards_taken": f"Of {{count}} discards {_UNTOLD} {_TAKEN}",
    "late_discards_taken": f"Of {{count}} discards late in a round {_UNTOLD} {_TAKEN}",
    "draws_that_fit": "Of {count} cards that {0} drew, {found} were jokers or made a meld, where the stock gives "
    "{expected:.1f}. They may be seeing the stock.",
    "draws_never_regretted": "In {count} turns, {0} drew the card that their last discard needed for a meld {found} "
    "times, where the stock gives {expected:.1f}. They may be seeing the stock.",
}


def outcome_sentence(test: str, outcome: str, **figures: object) -> str:
    return f"{TITLES[test]}: {_OUTCOMES[outcome].format(**figures)}."


def odds_sentence(lead: Json) -> str:
    p = "is under 1e-30" if lead["p"] < 1e-30 else f"= {lead['p']:.2g}"
    return f"Corrected for the number of tests, p {p}. It is a lead at {lead['most_p']:g} or less."


def standing_words(behind: float) -> str:
    return f"{counted(abs(round(behind)), 'point')} {'behind' if behind >= 0 else 'ahead of'}"


def lead_sentence(reason: str, who: list[str], facts: Json) -> str:
    """A reason may end in `.of` or `.against`: the timeouts were the player's, or their opponents'."""
    reason, _, whose = reason.partition(".")
    words = {"whose": f"of {'the opponents of ' if whose == 'against' else ''}{who[0]}"}
    for figure in ("found", "expected"):
        size, is_more = abs(round(facts[figure])), facts[figure] >= 0
        words[f"{figure}_standing"] = standing_words(facts[figure])
        words[f"{figure}_cards"] = f"{counted(size, 'card')} {'more' if is_more else 'fewer'}"
    return _LEADS[reason].format(*who, **facts, **words)
