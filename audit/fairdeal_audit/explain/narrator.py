"""Words a story's moves and scores, in any language and medium. It reads only the JSON, so it shows no other card."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from fairdeal.core import Json
from fairdeal.messages import Formatter
from fairdeal_audit.words import Phrases


class Narrator:
    """`who` is what to call each seat, and `when` words a time. Both give text that `words` has made."""

    def __init__(self, words: Formatter, who: Mapping[int, str], when: Callable[[int], str]) -> None:
        self.words, self.who, self.when = words, who, when
        self.say = Phrases(__file__, words)

    def move(self, move: Json) -> str:
        return self.words.join(self._sentences(move), " ")

    def steps(self, steps: Sequence[Json]) -> str:
        return self.words.join(map(self._step, steps), self.words.term("comma"))

    def score(self, seat: Json) -> str:
        """One seat's points, with the reason and its new total."""
        words, why = self.words, self.say(f"score.{seat['basis']}")
        if seat["costs"]:
            costs = zip(seat["left"], seat["costs"], strict=True)
            cards = (words.fill("{card} ({cost})", card=words.cards([card]), cost=cost) for card, cost in costs)
            why = words.join([why, words.join(cards, " + ")], " ")
        return self.say(
            "score.seat", who=self.who[seat["seat"]], why=why, points=self.points(seat), total=self.total(seat)
        )

    def points(self, seat: Json, *, with_sum: bool = False) -> str:
        code, costs = self.words.code, seat["costs"] or ()
        added = f"{' + '.join(map(str, costs))} = " if with_sum and len(costs) > 1 else ""
        if not seat["doubled"]:
            return code(f"{added}{seat['points']}")
        return self.say("score.doubled", half=code(f"{added}{seat['points'] // 2}"), points=code(str(seat["points"])))

    def total(self, seat: Json) -> str:
        points = seat["points"]
        return self.words.code(f"{seat['total_before']} {'-' if points < 0 else '+'} {abs(points)} = {seat['total']}")

    def _sentences(self, move: Json) -> Iterator[str]:
        say, kind, when = self.say, move["type"], self.when(move["at"])
        if kind == "abort":
            yield say("move.abort", when=when, reason=self.words.name(move["reason"]))
            return
        who = self.who[move["seat"]]
        if move.get("rebuilt"):
            yield say("move.rebuilt")
        if kind in ("deal", "back"):
            yield say(f"move.{kind}", who=who, when=when)
        elif kind == "away":
            yield say("move.leaves" if move["by"] == "player" else "move.sent_away", who=who, when=when)
        elif kind == "timeout":
            waited = f"{move['seconds_waited']:.3f}".rstrip("0").rstrip(".")
            yield say("move.timeout", who=who, when=when, waited=waited, allowed=move["seconds_allowed"])
            yield say(
                "move.drawn_and_thrown" if move["drew"] else "move.thrown", card=self.words.cards([move["discard"]])
            )
        else:
            who = who if move["by"] == "player" else say(f"move.{move['by']}", who=who)
            yield from self._play(move, who) if kind == "play" else [self._draw(move, who)]

    def _draw(self, move: Json, who: str) -> str:
        if not move["card"]:
            return self.say("move.draw_unseen", who=who)
        return self.say("move.draw", who=who, card=self.words.cards([move["card"]]))

    def _play(self, move: Json, who: str) -> Iterator[str]:
        say, words = self.say, self.words
        took = [say("action.take", card=words.cards([move["took"]]))] if move["took"] else []
        actions = [*took, *map(self._step, move["steps"]), say("action.discard", card=words.cards([move["discard"]]))]
        yield say("move.play", who=who, actions=words.join(actions, words.term("comma")))
        if opening := move["opening"]:
            yield say("move.opens_below" if opening["points"] < opening["bar"] else "move.opens", **opening)
            if opening["next_bar"] != opening["bar"]:
                yield say("move.bar_rises", bar=opening["next_bar"])
        if not move["cards_left"]:
            yield say("move.no_cards_left")

    def _step(self, step: Json) -> str:
        cards = self.words.cards(step["cards"] if "cards" in step else [step["card"]])
        if "end" in step:
            return self.say("action.add_at_end", cards=cards, meld=step["meld"], end=self.words.term(step["end"]))
        return self.say(f"action.{step['do']}", cards=cards, meld=step.get("meld"))
