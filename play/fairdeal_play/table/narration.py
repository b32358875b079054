"""The table's sentences and pages: the game's history, hints, help and rules."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from fairdeal import Draw, Move, Rules, Step, View
from fairdeal.messages import quoted
from fairdeal_play.table.cards import JOKER, listed, shown
from fairdeal_play.table.connection import Event, Snapshot
from fairdeal_play.table.results import round_result

HELP = """\
A turn: draw or take, then lay what you like, then discard.
  draw  (d)            Draw from the stock
  take  (t)            Take the discard, to lay it at once in a new meld
  meld 7s 7h 7d        Lay a set or a run, in any order. The cards alone do too
  add 8h    add 8h 2   Add to a meld: the one that it fits, or meld 2
  swap 8h              Swap a card for its joker, if the house rules allow
  discard 5c  (x 5c)   End the turn. Nobody sees your melds before this
  undo  clear          Take back the last step, or all of them
  hint  ok             See what the computer would do, and do it
  sort                 Sort by suit or by rank
  rules  scores  log   How to play, each round's points, and the last moves
  leave  back  quit    Step away, return, or close the table and keep the game
Cards: 2 to 10, j, q, k or a, then s ♠, h ♥, d ♦ or c ♣. A joker is jk.""".splitlines()


class Line(NamedTuple):
    text: str
    style: str = ""


def rules_page(rules: Rules) -> list[str]:
    return [
        "Be the first to lay all your cards but one, and discard that. Lowest total wins.",
        "A turn: draw from the stock, or take the top discard, which must go at once into a new meld of yours. Lay "
        "what you like, then discard. The dealer starts with 15 cards, and only discards.",
        "A set is 3 or 4 of a rank, in different suits. A run is 3 or more of a suit in a row, ace high or low. A "
        "joker stands for any card. To open, one turn's new melds must reach the bar: A counts 11 (1 when low), "
        "J Q K 10. Then you may add to any meld.",
        "When the stock runs out, all discards but the top one are shuffled into a new stock. If the fifth new stock "
        "runs out too, the round is blocked: nobody wins it.",
        "Going out is -30, or -60 for a HAND: all at once, in new melds. Everyone else scores the cards that they "
        "hold (A is 11), or 100 if they never opened.",
        *house_rules(rules),
    ]


def house_rules(rules: Rules) -> list[str]:
    clock = f"{rules.turn_seconds} seconds a turn" if rules.turn_seconds else "no clock"
    rising = "each opening must beat the last" if rules.rising else "stays there"
    doubles = "doubles" if rules.hand_doubles else "does not double"
    return [
        "House rules:",
        f"  {rules.rounds} rounds, {clock}.",
        f"  The bar starts at {rules.opening}, and {rising}.",
        f"  A joker in hand costs {rules.joker_points}. One on the table {'may' if rules.joker_swap else 'cannot'}"
        " be swapped.",
        f"  A HAND {doubles} the others' points, and {'must' if rules.hand_needs_bar else 'need not'} reach the bar.",
    ]


def history(snapshot: Snapshot) -> list[Line]:
    """The game so far: a sentence for each turn or other event, and a round's sums. Later events only add to it."""
    lines, top = [], ""
    away: set[int] = set()
    opened: set[int] = set()
    for event in snapshot.events:
        kind, seat = event["type"], event.get("seat")
        who = "" if seat is None else snapshot.name(seat)
        if kind == "play":
            start = [f"took {shown(top)}"] if event["take"] else ["drew"] if top else []
            actions = [*start, *steps_text(event["steps"], past=True), f"discarded {shown(event['discard'])}"]
            lines.append(Line(f"{who}{' (stand-in)' if seat in away else ''} {', '.join(actions)}."))
            if event["steps"] and seat not in opened:
                opened.add(event["seat"])
                lines += _opening(event, who, snapshot)
        elif kind == "score":
            headline, *sums = round_result(snapshot.results[event["round"] - 1], snapshot)
            lines += [Line(headline, "result"), *(Line(text, "sum") for text in sums)]
            opened.clear()
        elif sentence := _event_text(event, who, snapshot):
            lines.append(Line(sentence))
        if kind == "away":
            away.add(event["seat"])
        elif kind == "back":
            away.discard(event["seat"])
        top = "" if kind == "deal" else event.get("discard", top)
    return lines


def move_text(move: Move) -> str:
    if isinstance(move, Draw):
        return "draw from the stock"
    taking = ["take the discard"] if move.take else []
    return ", ".join([*taking, *steps_text(move.steps), f"discard {shown(move.discard)}"])


def steps_text(steps: Sequence[Step], *, past: bool = False) -> Iterable[str]:
    lay, add, swap = ("laid", "added", "swapped") if past else ("lay", "add", "swap")
    for step in steps:
        if "cards" in step:
            yield f"{lay} {listed(step['cards'])}"
        elif step["do"] == "add":
            yield f"{add} {shown(step['card'])} to meld {step['meld'] + 1}"
        else:
            yield f"{swap} {shown(step['card'])} for the joker in meld {step['meld'] + 1}"


def _opening(play: Event, who: str, snapshot: Snapshot) -> list[Line]:
    """Nothing for an opening that ends the round, whose result says more."""
    if any(event["type"] == "score" for event in snapshot.events[play["n"] + 1 : play["n"] + 2]):
        return []
    leading = list(takewhile(lambda step: "cards" in step, play["steps"]))
    hand = (*(card for step in leading for card in step["cards"]), JOKER)  # with one to discard
    alone = View(snapshot.rules, 0, hand, 0, False, True, 0, (False,) * 4, (), (), 0, (0,) * 4)
    points = sum(meld.points for meld in alone.preview(leading).melds)
    bar = f": the bar is now {points + 1}" if snapshot.rules.rising else ""
    return [Line(f"{who} opened with {points}{bar}.", "news")]


def _event_text(event: Event, who: str, snapshot: Snapshot) -> str:
    match event["type"]:
        case "join":
            return f"{who} took seat {event['seat']}."
        case "reveal" if event["phrase"]:
            return f"{who} added the phrase {quoted(event['phrase'])} to the shuffle."
        case "deal":
            return f"{snapshot.name(event['dealer'])} dealt round {event['round']}."
        case "timeout":
            return f"{who} ran out of time, and discarded {shown(event['discard'])}."
        case "away":
            return f"{who} {'left' if 'sig' in event else 'missed two turns'}: a computer stands in."
        case "back":
            return f"{who} came back."
        case "abort":
            return f"The operator stopped the game: {quoted(event['reason'])}."
    return ""
