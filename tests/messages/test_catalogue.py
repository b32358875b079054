"""Every reason that the source can raise has a sentence that its facts fill in."""

import ast
import re
from pathlib import Path

import pytest

import fairdeal
from fairdeal.deal import events as deal_events
from fairdeal.hand import events, log
from fairdeal.messages import ENGLISH, Formatter, catalogue

REASONS = catalogue("en")["reasons"]
SAMPLES = {"move": {"type": "draw"}, "term": "low", "shape": "seat", "deal_shape": "k", "cards": ["7D"]}
REASON_ARGUMENT = {
    "Fault": 1,
    "Refused": 1,
    "DealRefused": 1,
    "Untrusted": 1,
    "Misconduct": 1,
    "illegal": 0,
    "not_a_record": 0,
    "_conflict": 1,
}
PACKAGE = Path(fairdeal.__file__).parent
NODES = [node for path in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
BUILT_UP = {f"not_while_{phase}" for phase in log._MAY_COME} | {
    f"wrong_{member}" for member in ("finish", "winner", "points", "totals", "winners")
}


def samples(template):
    """A fact of the right kind for each slot."""
    return {name: SAMPLES.get(kind, 7) for name, kind in re.findall(r"\{(\w+):?([^}]*)\}", template)}


def written_out(node):
    if isinstance(node, ast.IfExp):
        return written_out(node.body) + written_out(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) else []


def test_each_reason_raised_has_a_clause_that_needs_only_the_facts_given():
    raised = [
        (reason, {keyword.arg for keyword in node.keywords})
        for node in NODES
        if isinstance(node, ast.Call) and (index := REASON_ARGUMENT.get(getattr(node.func, "id", ""))) is not None
        for argument in node.args[index : index + 1]
        for reason in written_out(argument)
    ]
    assert len(raised) > 70
    for reason, facts in raised:
        given = facts | {"seat"} if reason == "other_key" else facts  # `_conflict` adds the seat
        given |= {"round", "seat", "stock"} if None in facts else set()  # as `**where`
        assert ENGLISH.reason(reason, {name: fact for name, fact in samples(REASONS[reason]).items() if name in given})


def test_each_clause_is_used():
    literals = {node.value for node in NODES if isinstance(node, ast.Constant)}
    assert REASONS.keys() - literals == BUILT_UP - literals


@pytest.mark.parametrize("language", ["en", "ar"])
def test_each_clause_formats(language):
    for reason, template in REASONS.items():
        assert "{" not in Formatter(language).reason(reason, samples(template)), reason


def test_the_arabic_has_every_key_and_slot_of_the_english():
    def slots(language):
        return {
            (group, key): samples(template).keys()
            for group, templates in catalogue(language).items()
            if group != "about"
            for key, template in templates.items()
        }

    assert slots("ar") == slots("en")


def test_the_signer_and_the_seats_are_slots():
    fault = ("illegal_move", "out_of_turn", 9, {"round": 1, "seat": 0, "turn": 1})
    assert Formatter("en", {0: "seat 1", 1: "the operator"}, key_named=False).finding(*fault) == (
        """In round 1, at event 9, the key's holder signed a move for seat 0 ("seat 1") that breaks the rules: """
        """it is seat 1 ("the operator")'s turn."""
    )


def test_each_member_of_an_event_has_its_shape_in_words():
    assert {member for members in events.EVENTS.members.values() for member in members} == catalogue("en")[
        "shapes"
    ].keys()
    of_deals = {member for members in deal_events.EVENTS.members.values() for member in members}
    assert {*of_deals, *deal_events.RULES, "rounds", "k"} == catalogue("en")["deal_shapes"].keys()
