"""The members that each event and receipt must have, and what each may hold (protocol sections 4 and 6)."""

import re
from collections.abc import Callable
from typing import Any

from fairdeal.faults import Fault
from fairdeal.hand import rules
from fairdeal.hand.cards import CARDS
from fairdeal.hand.policies import POLICY_NAME
from fairdeal.protocol.commitments import ROUND_SEED_BYTES
from fairdeal.protocol.encoding import LARGEST_INTEGER, Json
from fairdeal.protocol.keys import operator_bytes

Shape = Callable[[Any], object]
"""True for what fits. It takes anything at all, and never raises."""


def _integer(low: int, high: int) -> Shape:
    return lambda value: type(value) is int and low <= value <= high


def _matching(pattern: str) -> Shape:
    matches = re.compile(pattern).fullmatch
    return lambda value: type(value) is str and matches(value)


def _hex(size: int) -> Shape:
    return _matching(f"[0-9a-f]{{{2 * size}}}")


def text_shape(shortest: int, longest: int) -> Shape:
    return lambda value: (
        type(value) is str
        and shortest <= len(value) <= longest
        and not any(c < " " or "\x7f" <= c <= "\x9f" or "\ud800" <= c <= "\udfff" for c in value)
    )


def _one_of(*choices: str) -> Shape:
    allowed = frozenset(choices)
    return lambda value: type(value) is str and value in allowed


def _array(item: Shape, shortest: int, longest: int) -> Shape:
    return lambda value: type(value) is list and shortest <= len(value) <= longest and all(map(item, value))


def _object(**members: Shape) -> Shape:
    return lambda value: (
        type(value) is dict
        and value.keys() == members.keys()
        and all(fits(value[name]) for name, fits in members.items())
    )


def _is_rules(value: Any) -> bool:
    try:
        return type(value) is dict and value.keys() == rules.NAMES and bool(rules.Rules.from_dict(value))
    except ValueError:
        return False


def _is_step(value: Any) -> object:
    return type(value) is dict and (_NEW_MELD if "cards" in value else _AT_END if "end" in value else _ONE_CARD)(value)


is_signature, is_hash, is_seat, is_round_seed = _hex(64), _hex(32), _integer(0, 3), _hex(ROUND_SEED_BYTES)
is_name, is_phrase = text_shape(1, 32), text_shape(0, 64)

_COUNT, _ROUND, _MELD = _integer(0, LARGEST_INTEGER), _integer(1, 7), _integer(0, 99)
_CARD = _one_of(*CARDS)
_POLICY = _matching(POLICY_NAME.pattern)
_BY_SEAT = _array(_integer(-LARGEST_INTEGER, LARGEST_INTEGER), 4, 4)

_NEW_MELD = _object(do=_one_of("set", "run"), cards=_array(_CARD, 0, 15))
_ONE_CARD = _object(do=_one_of("add", "swap"), meld=_MELD, card=_CARD)
_AT_END = _object(do=_one_of("add"), meld=_MELD, card=_CARD, end=_one_of("low", "high"))

is_receipt = _object(
    game=is_hash, seat=is_seat, key=is_hash, n=_COUNT, head=is_hash, hand=_array(_CARD, 0, 15), sig=is_signature
)

_MEMBERS: dict[str, dict[str, Shape]] = {
    "open": {"operator": operator_bytes, "rules": _is_rules, "commitments": _array(is_hash, 3, 7), "stand_in": _POLICY},
    "join": {"seat": is_seat, "name": is_name, "key": is_hash, "commitment": is_hash, "sig": is_signature},
    "bot": {"seat": is_seat, "name": is_name, "policy": _POLICY},
    "reveal": {"seat": is_seat, "seed": is_hash, "phrase": is_phrase, "sig": is_signature},
    "deal": {"round": _ROUND, "dealer": is_seat},
    "draw": {"seat": is_seat, "sig": is_signature},
    "play": {
        "seat": is_seat,
        "take": lambda value: type(value) is bool,
        "steps": _array(_is_step, 0, 32),
        "discard": _CARD,
        "sig": is_signature,
    },
    "timeout": {"seat": is_seat, "discard": _CARD},
    "away": {"seat": is_seat, "sig": is_signature},
    "back": {"seat": is_seat, "sig": is_signature},
    "score": {
        "round": _ROUND,
        "seed": is_round_seed,
        "finish": _one_of("out", "hand", "blocked"),
        "winner": lambda value: value is None or is_seat(value),
        "points": _BY_SEAT,
        "totals": _BY_SEAT,
    },
    "end": {"totals": _BY_SEAT, "winners": _array(is_seat, 1, 4)},
    "abort": {"reason": text_shape(1, 200), "seeds": _array(is_round_seed, 0, 7)},
}
_EVENTS = {kind: {"at": _COUNT, **members} for kind, members in _MEMBERS.items()}
_NAMES = {kind: {"n", "prev", "type", *members} for kind, members in _EVENTS.items()}
_MAY_BE_UNSIGNED = ("draw", "play", "away")


def check_event(event: Json) -> None:
    """Raise unless the event has its type's members, and no others. The chain checks `n` and `prev`."""
    kind = event.get("type")
    if type(kind) is not str or kind not in _EVENTS:
        raise Fault("malformed_event", "unknown_type")
    if event.keys() != _NAMES[kind]:
        if extra := event.keys() - _NAMES[kind]:
            raise Fault("malformed_event", "extra_member", type=kind, member=min(map(str, extra))[:40])
        if missing := _NAMES[kind] - event.keys() - ({"sig"} if kind in _MAY_BE_UNSIGNED else set()):
            raise Fault("malformed_event", "missing_member", type=kind, member=min(missing))
    for name, fits in _EVENTS[kind].items():
        if name in event and not fits(event[name]):
            raise bad_member(name)
    if kind == "open" and len(event["commitments"]) != event["rules"]["rounds"]:
        raise bad_member("commitments")


def bad_member(name: str) -> Fault:
    return Fault("malformed_event", "bad_member", member=name)
