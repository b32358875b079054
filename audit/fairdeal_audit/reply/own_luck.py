"""Words a player's luck as `luck` does, but to the player."""

from collections.abc import Iterator
from pathlib import Path

from fairdeal.core import Json
from fairdeal.messages import Formatter, catalogue
from fairdeal_audit.luck.opening import headline, how_sure
from fairdeal_audit.luck.words import LuckWords
from fairdeal_audit.words import Phrases


class _ToThePlayer(LuckWords):
    def __init__(self, words: Formatter) -> None:
        super().__init__(words)
        to_them = catalogue(words.language, Path(__file__).parent)["found"]
        self._catalogue = self._catalogue | {"found": self._catalogue["found"] | to_them}


def luck_sentences(reply: Json, words: Formatter, *, in_full: bool) -> Iterator[str]:
    """The headline comes first. What could mislead if it stood alone is never left out."""
    luck, say, of_luck = reply["luck"], Phrases(__file__, words), _ToThePlayer(words)
    yield headline(luck, of_luck)
    yield say("luck.games", count=luck["games"])
    if luck["games_left_out"]:
        yield say("luck.left_out", count=luck["games_left_out"])
    if luck["games_missing"]:
        yield say("luck.missing", count=luck["games_missing"])
    if not reply["key_named"]:
        yield say("luck.no_key")
    if in_full or luck["unusual"] or luck["borderline"]:
        yield how_sure(luck, of_luck)
    if luck["unusual"]:
        yield say("luck.keep")
    if in_full and luck["known_by"] == "name":
        yield say("luck.by_name")
