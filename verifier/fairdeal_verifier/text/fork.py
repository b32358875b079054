"""Shows where a fork's two histories part, and what each has there."""

from contextlib import suppress
from typing import Any

from fairdeal import Fault
from fairdeal.core import Json, read_json
from fairdeal.hand.events import check_event
from fairdeal.inputs.files import Source
from fairdeal.messages import quoted
from fairdeal.verification import Examination
from fairdeal_verifier.retelling import Retelling
from fairdeal_verifier.text.fault import ACTIONS, action, show_earlier_fault, show_table
from fairdeal_verifier.text.layout import Page

MOST_MEMBERS = 8


def histories(source: Source, case: Examination[Any] | None) -> list[list[Json]]:
    """The events of each record, if the file is a proven fork."""
    if not (case and case.fault and case.fault.code == "fork"):
        return []
    document: Any = read_json(source.data)
    return [record["events"] for record in document["records"]]


def show_fork(page: Page, fault: Fault, both: list[list[Json]], told: Retelling | None) -> None:
    """`told` is None for a deal."""
    first, second = (events[fault.event or 0] for events in both)
    said = [_event(page, event, is_game=told is not None) for event in (first, second)]
    for number, text in enumerate(said, 1):
        page.say(f"Record {number} has {text}.")
    if said[0] == said[1]:
        names = [name for name in first | second if first.get(name) != second.get(name)]
        page.say(f"The two events differ in: {', '.join(map(quoted, names[:MOST_MEMBERS])) or 'form only'}.")
    if told and told.stop == fault.event:
        show_table(page, told, None)
    elif told:
        show_earlier_fault(page, told)


def _event(page: Page, event: Json, *, is_game: bool) -> str:
    with suppress(Fault):
        if is_game and event.get("type") in ACTIONS:
            check_event(event)
            return action(page, event)
        if is_game and event.get("type") == "score":
            check_event(event)
            return "these points: " + ", ".join(
                f"{points} for {page.words.seat(seat)}" for seat, points in enumerate(event["points"])
            )
    return f"an event of the type {quoted(str(event.get('type'))[:40])}"
