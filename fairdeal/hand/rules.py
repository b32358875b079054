"""The house rules that a table agrees on."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

GAME = "hand-saudi"
SEATS = range(4)

CHOICES = {"rounds": (3, 5, 7), "opening": (51, 71, 91), "joker_points": (15, 30)}
SWITCHES = ("rising", "hand_doubles", "joker_swap", "hand_needs_bar")


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """A table's house rules. A value that the game does not have is a `ValueError`."""

    rounds: int = 5
    opening: int = 51
    rising: bool = True
    joker_points: int = 30
    hand_doubles: bool = True
    joker_swap: bool = False
    hand_needs_bar: bool = True
    turn_seconds: int = 60

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if type(value := getattr(self, name)) is not int or value not in choices:
                raise ValueError(f"{name} must be {' or '.join(map(str, choices))}")
        for name in SWITCHES:
            if type(getattr(self, name)) is not bool:
                raise ValueError(f"{name} must be true or false")
        if type(self.turn_seconds) is not int or not (self.turn_seconds == 0 or 10 <= self.turn_seconds <= 86400):
            raise ValueError("turn_seconds must be 0, or from 10 to 86400")

    @classmethod
    def from_dict(cls, rules: Mapping[str, Any]) -> Self:
        """Read rules in the record's form. Those left out take their defaults."""
        if rules.get("game", GAME) != GAME:
            raise ValueError(f"game must be {GAME}")
        if not rules.keys() <= NAMES:
            raise ValueError(f"the house rules are {', '.join(sorted(NAMES))}, and no others")
        return cls(**{name: value for name, value in rules.items() if name != "game"})

    def to_dict(self) -> dict[str, Any]:
        """The rules as event 0 holds them."""
        return {"game": GAME, **asdict(self)}


NAMES = frozenset(Rules().to_dict())
