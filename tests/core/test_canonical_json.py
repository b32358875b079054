"""Canonical JSON is RFC 8785 on the protocol's values, and the rest is refused."""

import json
from base64 import b64decode

import pytest
import rfc8785
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fairdeal import Fault
from fairdeal.core import encode, is_value, read_json
from tests.support.conformance import VECTORS, needs_vectors

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(1 - 2**53, 2**53 - 1) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(st.characters(codec="ascii")), inner),
    max_leaves=12,
)


def canonical(value):
    assert is_value(value)
    return encode("test", value).removeprefix(b"fairdeal/1 test\n")


@settings(
    max_examples=200, derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
@given(VALUES)
def test_values_agree_with_rfc8785(value):
    assert canonical(value) == rfc8785.dumps(value)


def test_every_character_agrees_with_rfc8785():
    text = "".join(map(chr, [*range(0xD800), *range(0xE000, 0x110000)]))
    names = {chr(code) + tail: code for code in range(128) for tail in ("", "a")}
    assert canonical([text, names]) == rfc8785.dumps([text, names])


@pytest.mark.parametrize(
    "other", [0.5, 1.0, float("nan"), 2**53, -(2**53), "\ud83d", {"é": 1}, {1: 1}, b"", (1,), {1}], ids=ascii
)
def test_what_is_not_a_value_is_refused_at_any_depth(other):
    assert not is_value(other)
    assert not is_value({"a": [0, {"b": other}]})


@needs_vectors
@pytest.mark.parametrize("name", ["arrays", "structures", "unicode"])
def test_public_vectors_that_are_values(name):
    value = read_json((VECTORS / f"jcs/input/{name}.json").read_bytes())
    assert canonical(value) == (VECTORS / f"jcs/output/{name}.json").read_bytes()


@needs_vectors
@pytest.mark.parametrize("name", ["french", "values", "weird"])
def test_public_vectors_with_fractions_or_other_member_names_are_refused(name):
    assert not is_value(read_json((VECTORS / f"jcs/input/{name}.json").read_bytes()))


@needs_vectors
def test_the_reader_takes_all_valid_json_but_repeated_members():
    for name, text in json.loads((VECTORS / "json/accept.json").read_bytes()).items():
        data = b64decode(text)
        if "duplicated_key" in name:
            with pytest.raises(Fault, match="twice"):
                read_json(data)
            continue
        value = read_json(data)
        assert value == json.loads(data, parse_int=float), name
        if is_value(value):
            assert canonical(value) == rfc8785.dumps(value), name


@pytest.mark.parametrize("spelling", [b"51", b"51.0", b"5.1e1", b"510E-1", b"51.00000000000000000001"])
def test_a_whole_number_may_have_any_spelling(spelling):
    assert canonical(read_json(spelling)) == b"51"
