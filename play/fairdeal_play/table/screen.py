"""Lays the table out as lines of text. A line is never markup, so a stranger's name stays text."""

import math
from collections.abc import Iterable

from rich.cells import cell_len, chop_cells, set_cell_size

from fairdeal_play.table.cards import listed, shown, sorted_hand, typed
from fairdeal_play.table.connection import NAME_WIDTH, SEATS
from fairdeal_play.table.narration import Line
from fairdeal_play.table.session import Session

MELD_COLUMN = 20
HURRY_SECONDS = 10
ROOMY = 64
"""The width that a seat's line needs in full."""


def screen(session: Session, width: int, height: int) -> list[Line]:
    """Exactly `height` lines. What does not fit is dropped from the last moves first, and from the hand last."""
    session.width = width
    bottom = [Line("─" * width, "faint"), *hand(session, width), *reply(session, width), *guide(session, width)]
    room = max(height - len(bottom) - 1, 0)
    body = (_page(session, width, room) or _table(session, width, room))[:room]
    return [heading(session, width), *body, *[Line("")] * (room - len(body)), *bottom][-height:]


def heading(session: Session, width: int) -> Line:
    snapshot, seconds = session.snapshot, session.connection.client.seconds_left
    table = snapshot.table
    if not snapshot.view:
        return Line(set_cell_size(f" Hand Saudi   Game {session.connection.player.game[:8]}", width), "heading")
    top = shown(table["discard"]) if table["discard"] else "none"
    if session.turn and session.turn.take:
        top = "taken"
    facts = f" Round {table['round']} of {snapshot.rules.rounds}   Bar {table['bar']}   Stock {table['stock']}"
    facts += f"   Discard {top}"
    clock = "" if seconds is None else f"Clock {_time(seconds)}"
    if session.connection.is_paused:
        clock = "Paused"
    elif snapshot.is_my_turn:
        clock = f"Your turn   {clock}".strip()
    if len(facts) + len(clock) + 3 > width:
        facts = f" Bar {table['bar']}  Discard {top}"
    hurry = snapshot.is_my_turn and seconds is not None and seconds <= HURRY_SECONDS
    return Line(f"{facts}  {clock:>{max(width - len(facts) - 3, 1)}} ", "hurry" if hurry else "heading")


def seats(session: Session, width: int) -> list[Line]:
    snapshot = session.snapshot
    table, lines = snapshot.table, []
    for seat in SEATS:
        name = set_cell_size(snapshot.name(seat), NAME_WIDTH + 2)
        text = f"{'>' if table['turn'] == seat else ' '} {f'Seat {seat}  ' if width >= ROOMY else ''}{name}"
        size, total = table["hand_sizes"][seat], table["totals"][seat]
        cards = f"{size:>3} card{' ' if size == 1 else 's'}"
        if snapshot.view and width >= ROOMY:
            state = ("open" if table["open"][seat] else "not open") + (", away" if table["away"][seat] else "")
            text += f"{cards}   {state:<16}Total {total:>4}"
        elif snapshot.view:
            state = "away" if table["away"][seat] else "open" if table["open"][seat] else ""
            text += f"{cards} {state:<5}{total:>4}"
        lines.append(Line(text.rstrip(), "strong" if table["turn"] == seat else ""))
    return lines


def melds(session: Session, width: int) -> list[Line]:
    """In columns. A star marks a meld that this turn has changed, and that nobody else sees so yet."""
    if not (turn := session.turn) or not turn.melds:
        return [Line("  None yet", "faint")]
    rows = [""]
    for index, meld in enumerate(turn.melds):
        is_new = index >= len(turn.view.melds) or meld != turn.view.melds[index]
        cell = f"{index + 1:>2}{'*' if is_new else ':'} {listed(meld.cards)}"
        start = math.ceil((len(rows[-1]) + 1) / MELD_COLUMN) * MELD_COLUMN if rows[-1] else 0
        if start and start + len(cell) > width:
            rows.append(cell)
        else:
            rows[-1] = rows[-1].ljust(start) + cell
    return [Line(row) for row in rows]


def hand(session: Session, width: int) -> list[Line]:
    if not (turn := session.turn):
        return []
    lines = wrapped(f"Hand  {sorted_hand(turn.hand, by_suit=session.by_suit)}", width, "strong")
    view = turn.view
    if turn.steps and not view.opened[view.seat]:
        points = turn.opening_points
        verdict = "enough to open" if points >= view.bar else f"{view.bar - points} short"
        rises = f" The bar will be {points + 1}." if points >= view.bar and view.rules.rising else ""
        lines += wrapped(f"Opening: {points} against the bar of {view.bar}, {verdict}.{rises}", width)
    return lines


def reply(session: Session, width: int) -> list[Line]:
    lines = wrapped(session.connection.trouble, width, "refusal")
    lines += wrapped(session.message, width, "refusal" if session.is_refusal else "message")
    for number, choice in enumerate(session.choices, 1):
        lines += wrapped(f"  {number}) {choice.label}", width, "message")
    return lines


def guide(session: Session, width: int) -> list[Line]:
    return wrapped(_next_step(session), width, "guide")


def wrapped(text: str, width: int, style: str = "") -> list[Line]:
    if cell_len(text) <= width:
        return [Line(text, style)] if text else []
    rows = [""]
    for word in text.split(" "):
        if rows[-1] and cell_len(rows[-1] + word) > width:
            rows.append("  ")
        rows[-1] += word + " "
    return [Line(part, style) for row in rows for part in chop_cells(row.rstrip(), width)]


def flowed(sentences: Iterable[Line], width: int) -> list[Line]:
    return [line for text, style in sentences for line in wrapped(text, width, style)]


def _page(session: Session, width: int, room: int) -> list[Line]:
    """What is still to be read of the page that was asked for."""
    size = max(room - 1, 1)
    rest = flowed(map(Line, session.page), width)[session.page_turns * size :]
    next_step = "Press Enter for more." if len(rest) > size else "Press Enter to see the table."
    return [*rest[:size], Line(next_step, "faint")] if rest else []


def _table(session: Session, width: int, room: int) -> list[Line]:
    """The seats, the melds and the last moves, in order. A fresh result is the last of those to give way."""
    body, history = seats(session, width), session.history
    if not session.is_result_fresh or (session.turn and session.turn.melds):
        body += [_divider("Melds", width), *melds(session, width)]
    body.append(_divider("Last moves", width))
    room -= len(body)
    if not session.is_result_fresh:
        return body + _latest(history, width, room)
    start = max(index for index, line in enumerate(history) if line.style == "result")
    end = max(index for index, line in enumerate(history) if line.style == "sum") + 1
    result = flowed(history[start:end], width)
    if len(result) > room:
        return [*body, *result[: max(room - 1, 0)], Line("Type scores for the rest.", "faint")]
    room -= len(result)
    since = flowed(history[end:], width)
    if len(since) >= room:
        return [*body, *result, *_latest(history[end:], width, room)]
    return [*body, *_latest(history[:start], width, room - len(since)), *result, *since]


def _latest(sentences: list[Line], width: int, room: int) -> list[Line]:
    """As many whole sentences from the end as fit, or the start of the last."""
    lines: list[Line] = []
    for sentence in reversed(sentences):
        if len(more := flowed([sentence], width) + lines) > room:
            return lines or more[: max(room, 0)]
        lines = more
    return lines


def _next_step(session: Session) -> str:
    snapshot, turn = session.snapshot, session.turn
    if not turn:
        empty = len(SEATS) - len(snapshot.occupants)
        if empty:
            return f"Waiting for {empty} more player{'s' if empty > 1 else ''}. Meanwhile: help, rules, quit."
        return "The table is full. Waiting for every player's part of the shuffle."
    if session.connection.is_paused:
        return "The game is paused. Type back to play on, or quit to keep it for later."
    if snapshot.is_away and snapshot.is_everyone_away:
        return "Every player is away, so nobody moves. Type back soon, or the server will stop the game."
    if snapshot.is_away:
        return "You are away, and a computer plays your cards. Type back to take over."
    if not snapshot.is_my_turn:
        return f"Waiting for {snapshot.name(turn.view.turn)}. Meanwhile: sort, help, leave."
    if session.choices:
        return "Which one? Type its number, or undo."
    if turn.view.first_turn:
        return f"You dealt, so you only discard, as in: discard {typed(turn.hand[0])}. Also: hint, help."
    if not turn.take and not turn.view.drawn:
        return f"Type draw, or take to lay {shown(turn.view.discards[-1])} in a new meld. Also: hint, help."
    if turn.owes_discard:
        return f"Lay {shown(turn.view.discards[-1])} in a new meld (meld CARDS), or undo."
    if turn.steps:
        return "Lay more, undo, or end your turn with: discard CARD"
    adding = "add CARD, " if turn.view.opened[turn.view.seat] else ""
    return f"Type meld CARDS, {adding}or discard CARD to end your turn. Also: hint, help."


def _divider(title: str, width: int) -> Line:
    return Line(f"── {title} ".ljust(width, "─"), "faint")


def _time(seconds: float) -> str:
    minutes, rest = divmod(max(math.ceil(seconds), 0), 60)
    return f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"
