"""The house rules as options of a command, and in words."""

import argparse

from fairdeal import Rules
from fairdeal_play.errors import CommandError

_NUMBERS = {
    "rounds": ((3, 5, 7), "rounds in the game"),
    "opening": ((51, 71, 91), "the bar at the start of each round"),
    "joker_points": ((15, 30), "what a joker left in hand costs"),
}
_SWITCHES = {
    "rising": "each opening must beat the last",
    "hand_doubles": "a HAND doubles everyone else's points",
    "joker_swap": "a joker on the table may be swapped for its card",
    "hand_needs_bar": "a HAND must reach the bar like any opening",
}


def add_options(parser: argparse.ArgumentParser, defaults: Rules) -> None:
    group = parser.add_argument_group("house rules")
    for name, (choices, about) in _NUMBERS.items():
        default = getattr(defaults, name)
        group.add_argument(
            _flag(name), type=int, choices=choices, default=default, help=f"{about} (default: {default})"
        )
    for name, about in _SWITCHES.items():
        default = getattr(defaults, name)
        about = f"{about} (default: {'yes' if default else 'no'})"
        group.add_argument(_flag(name), action=argparse.BooleanOptionalAction, default=default, help=about)
    about = f"time for a turn: 10 to 86400, or 0 for no clock (default: {defaults.turn_seconds})"
    group.add_argument("--turn-seconds", type=int, default=defaults.turn_seconds, metavar="N", help=about)


def chosen(call: argparse.Namespace) -> Rules:
    try:
        return Rules(**{name: getattr(call, name) for name in (*_NUMBERS, *_SWITCHES, "turn_seconds")})
    except ValueError as error:
        raise CommandError(str(error).replace("turn_seconds", "--turn-seconds")) from None


def described(rules: Rules) -> list[str]:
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


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
