"""Every reason that the source can raise has a sentence that its facts fill in."""

import ast
from pathlib import Path
from string import Formatter

import pytest

import fairdeal
from fairdeal import shapes, wording
from fairdeal.protocol import log
from fairdeal.wording.reasons import MEMBER_SHAPES, REASONS

REASON_ARGUMENT = {"Fault": 1, "Refused": 1, "Untrusted": 1, "Misconduct": 1, "illegal": 0, "_not_a_record": 0}
PACKAGE = Path(fairdeal.__file__).parent
NODES = [
    node
    for path in PACKAGE.rglob("*.py")
    if path.parent.name != "wording"
    for node in ast.walk(ast.parse(path.read_bytes()))
]
BUILT_UP = {f"not_while_{phase}" for phase in log._MAY_COME} | {
    f"wrong_{member}" for member in ("finish", "winner", "points", "totals", "winners")
}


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
        assert wording.reason(reason, dict.fromkeys(facts - {None}, 1)), reason


def test_each_clause_is_used():
    literals = {node.value for node in NODES if isinstance(node, ast.Constant)}
    assert REASONS.keys() - literals == BUILT_UP - literals


@pytest.mark.parametrize("reason", REASONS)
def test_each_clause_formats(reason):
    facts = {name: 7 for _, name, _, _ in Formatter().parse(REASONS[reason]) if name and name != "shape"}
    assert "{" not in wording.reason(reason, facts)


def test_each_member_of_an_event_has_its_shape_in_words():
    assert {member for members in shapes._EVENTS.values() for member in members} == MEMBER_SHAPES.keys()
