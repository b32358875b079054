"""Words a reply's parts for the player. It reads only the reply's JSON, so it can show no other card."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, tzinfo

from fairdeal.core import Json
from fairdeal.hand import JOKER
from fairdeal_audit.cards import arranged
from fairdeal_audit.explain.findings import FindingFormatter
from fairdeal_audit.explain.narrator import Narrator
from fairdeal_audit.words import Phrases, moment


class Sentences:
    """Each method gives text in the medium of `words`."""

    def __init__(self, reply: Json, words: FindingFormatter, zone: tzinfo) -> None:
        self.reply, self.words, self._zone = reply, words, zone
        self.say = Phrases(__file__, words)
        self.seat, self.round, self.own = reply["seat"], reply["round"], reply["own"]
        self.narrator = Narrator(words, self._names(), self.when)

    @property
    def hand(self) -> list[str] | None:
        return self.round["hands"][self.seat] and arranged(self.round["hands"][self.seat])

    def when(self, at: int, *, is_start: bool = False) -> str:
        """The game's start has its date, and a later moment has one only on another day."""
        try:
            local, start = (datetime.fromtimestamp(time // 1000, self._zone) for time in (at, self.reply["opened"]))
        except (OverflowError, OSError, ValueError):
            return moment(at, self.words)
        form = "%Y-%m-%d %H:%M" if is_start else "%H:%M:%S" if local.date() == start.date() else "%Y-%m-%d %H:%M:%S"
        time, offset = self.words.code(local.strftime(form)), local.strftime("%z")
        if not local.utcoffset():
            return self.say("time.universal", time=time)
        offset = f"{offset[0]}{int(offset[1:3])}:{offset[3:5]}".removesuffix(":00")
        return self.say("time.local", time=time, offset=self.words.code(offset))

    def began(self) -> str | None:
        return None if self.reply["opened"] is None else self.when(self.reply["opened"], is_start=True)

    def reasons(self) -> Iterator[str]:
        """Why the game is not verified, and what the player can do."""
        reply, words = self.reply, self.words
        if broken := reply["broken_rule"]:
            yield words.finding(**broken)
        stopped = [reply["stopped"]] if reply["stopped"] and not broken else []
        for finding in reply["findings"] + [fault for fault in stopped if fault not in reply["findings"]]:
            if finding["reason"] in ("unpinned_key", "fault_in_open_round"):
                continue
            if finding["code"] == "in_progress":
                yield self.say("game.unfinished", why=words.reason(finding["reason"], finding["facts"]))
            else:
                yield words.worded(finding)
        if reply["abort_reason"]:
            yield self.say("game.aborted", reason=words.name(reply["abort_reason"]))
        if reply["shows_fault"]:
            yield self.say("game.keep")
        elif reply["outcome"] == "tampered":
            yield self.say("game.fresh_copy")
        elif any(finding["code"] == "in_progress" for finding in reply["findings"]):
            yield self.say("game.frozen" if reply["frozen"] else "game.later")

    def untold(self) -> Iterator[str]:
        if self.reply["untold"] not in (None, "tampered"):
            yield self.say(f"untold.{self.reply['untold']}", round=self.reply["number"])

    def dealt(self) -> str:
        if not (hand := self.hand):
            return self.say("cards.secret")
        return self.say("cards.dealt", size=len(hand), count=hand.count(JOKER))

    def opening(self) -> Iterator[str]:
        """Nothing is said of a chance to open unless the round is over, and all of it was checked."""
        say, own = self.say, self.own
        if opening := own["opening"]:
            yield say("round.opened", **opening)
        elif self._is_over():
            yield say("round.not_opened")
            yield say(
                "round.bar" if own["last_bar"] == self.round["bar"] else "round.bar_rose",
                bar=self.round["bar"],
                last=own["last_bar"],
            )
            if chance := own["could_open_on"]:
                could = say("round.could_by_taking" if chance["why"] == "by_taking" else "round.could", **chance)
                melds = (self.words.cards(step.get("cards") or [step["card"]]) for step in chance["steps"])
                yield self.words.join([could, self.words.join(melds, self.words.term("comma"))], " ")
            elif own["turns"]:
                yield say("round.never_could")

    def stand_in(self) -> Iterator[str]:
        if self.own["stand_in_turns"]:
            yield self.say("round.stand_in", count=self.own["stand_in_turns"])

    def finish(self, *, with_name: bool) -> str:
        """A chat makes links and bold type out of text, so it gets no other player's name."""
        if not (score := self.round["score"]):
            return self.say(f"round.{self.round['ending']}")
        if (winner := score["winner"]) is None:
            return self.say("round.blocked")
        if winner == self.seat:
            return self.say(f"round.you_{score['finish']}")
        someone = self.say("round.a_computer" if self.reply["seats"][winner]["policy"] else "round.another_player")
        return self.say(f"round.{score['finish']}", who=self.narrator.who[winner] if with_name else someone)

    def score(self) -> Iterator[str]:
        if not self.round["score"]:
            return
        say, words, own = self.say, self.words, self.round["score"]["seats"][self.seat]
        if own["costs"]:
            yield say("score.left", cards=words.cards(own["left"]))
        yield say(f"score.{own['basis']}", points=self.narrator.points(own, with_sum=True))
        yield say("score.total", total=self.narrator.total(own))

    def timeouts(self, most: int) -> Iterator[str]:
        say, timeouts = self.say, self.own["timeouts"]
        for timeout in timeouts[:most]:
            waited = say("timeout.seconds", count=int(timeout["seconds_waited"]))
            allowed = say("timeout.seconds", count=timeout["seconds_allowed"])
            ran_out = say("timeout.one", when=self.when(timeout["at"]), waited=waited, allowed=allowed)
            thrown = say(
                "timeout.drawn" if timeout["drew"] else "timeout.held", card=self.words.cards([timeout["discard"]])
            )
            yield self.words.join([ran_out, thrown], " ")
        if rest := [timeout["discard"] for timeout in timeouts[most:]]:
            yield say("timeout.more", count=len(rest), cards=self.words.cards(rest))
        rounds = self.own["other_rounds_with_timeouts"]
        if not timeouts and self._is_over() and self.reply["rules"]["turn_seconds"]:
            yield say("timeout.none")
        if rounds and not timeouts:
            yield say("timeout.elsewhere", count=len(rounds), rounds=self.words.term("comma").join(map(str, rounds)))
        if timeouts or rounds:
            yield say("timeout.clock")

    def refusals(self, most: int) -> Iterator[str]:
        words = self.words
        for refusal in self.reply["refusals"][-most:]:
            move, why = words.move(refusal["move"]), words.reason(refusal["reason"], refusal["facts"])
            yield self.say("refusal.one", when=self.when(refusal["at"]), move=move, why=why)

    def moves(self) -> Iterator[tuple[str, bool]]:
        """Each move but the others' draws, and whether it is the player's. A computer's name says what it is."""
        for move in self.round["moves"]:
            is_own = move.get("seat") == self.seat
            if is_own or move["type"] != "draw" or move["rebuilt"]:
                yield self.narrator.move(move | {"by": "player"} if move.get("by") == "computer" else move), is_own

    def operators_word(self) -> list[str]:
        """The keys of what this reply rests on, and no record proves."""
        reply = self.reply
        used = {"refusals": reply["refusals"], "abort": reply["abort_reason"], "games": reply["luck"]}
        return ["seat", "clock", *(key for key, is_used in used.items() if is_used)]

    def _is_over(self) -> bool:
        return self.round["ending"] in ("scored", "aborted")

    def _names(self) -> dict[int, str]:
        """A player's seat is given only to tell namesakes apart."""
        words, seats = self.words, self.reply["seats"]
        counts, names = Counter(seat["name"] for seat in seats), {}
        for seat in seats:
            name = words.name(seat["name"])
            if seat["policy"]:
                name = self.say("round.computer", seat=seat["seat"])
            elif counts[seat["name"]] > 1:
                name = words.term("named_seat", seat=words.term("Seat", seat=seat["seat"]), name=name)
            names[seat["seat"]] = name
        return names
