"""Luck's phrases in either language, with its counts and shares."""

from typing import Any

from fairdeal.messages import Formatter
from fairdeal_audit.words import Phrases


class LuckWords(Phrases):
    def __init__(self, formatter: Formatter) -> None:
        super().__init__(__file__, formatter)

    def __call__(self, path: str, /, **ready: Any) -> str:
        """A number given for one of the counted nouns, such as `deals=3`, is worded with that noun."""
        for name, value in ready.items():
            if name != "count" and not isinstance(value, str):
                is_noun = name in self._catalogue["count"]
                ready[name] = self.counted(value, name) if is_noun else f"{value:,{'.1f' * (type(value) is float)}}"
        return super().__call__(path, **ready)

    def counted(self, count: int, noun: str) -> str:
        return self(f"count.{noun}", count=count, n=count)

    def share(self, share: float) -> str:
        """Never rounded to nobody or to everybody."""
        if not 0.001 <= share <= 0.999:
            return self("share.under" if share < 0.5 else "share.over")
        return self("share.figure", figure=f"{100 * share:.{int(share < 0.02 or share > 0.98)}f}")
