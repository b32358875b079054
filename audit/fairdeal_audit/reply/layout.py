"""Lays a reply out: as a few lines for a chat, and as a page for a phone."""

from collections.abc import Iterable, Iterator
from datetime import tzinfo

from fairdeal.core import Json
from fairdeal.messages import Facts
from fairdeal_audit.dispute.formatting import PageFormatter
from fairdeal_audit.explain.findings import FindingFormatter, PlainFormatter
from fairdeal_audit.reply.sentences import Sentences
from fairdeal_audit.reports import render_html
from fairdeal_audit.words import Phrases

_TONES = {"verified": "good", "unconfirmed": "warn", "no_key": "warn", "tampered": "warn"}


class _ToThePlayer(FindingFormatter):
    def reason(self, reason: str, facts: Facts) -> str:
        return Phrases(__file__, self)("game.withheld") if reason == "withheld" else super().reason(reason, facts)


class _ChatFormatter(_ToThePlayer, PlainFormatter):
    pass


class _PageFormatter(_ToThePlayer, PageFormatter):
    pass


def chat_lines(reply: Json, language: str, zone: tzinfo) -> Iterator[str]:
    """The link has a line to itself, with no mark that a chat could take for part of it."""
    own_name = {seat["seat"]: seat["name"] for seat in reply["seats"] if seat["seat"] == reply["seat"]}
    told = Sentences(reply, _ChatFormatter(language, own_name, key_named=reply["key_named"]), zone)
    return filter(None, map(" ".join, _chat(told)))


def _chat(told: Sentences) -> Iterator[Iterable[str]]:
    reply, say = told.reply, told.say
    yield [say(f"outcome.{reply['outcome']}")]
    yield told.reasons()
    if began := told.began():
        yield [say("game.in_chat", round=reply["number"], when=began)]
    yield told.untold()
    if told.round:
        yield [told.dealt()]
        yield [told.words.cards(told.hand or [])]
        yield [*told.opening(), *told.stand_in(), told.finish(with_name=False)]
        yield told.score()
        yield told.timeouts(most=2) if told.own["timeouts"] or told.own["other_rounds_with_timeouts"] else []
    if reply["refusals"]:
        yield [say("refusal.count", count=len(reply["refusals"]))]
    yield _luck(told, in_full=False)
    if reply["outcome"] != "tampered":
        unproved = (say(f"word.short_{key}") for key in told.operators_word())
        yield [say("word.in_chat", list=told.words.term("comma").join(unproved))]
        yield [say("check.in_chat" if reply["link"] else "check.id_in_chat")]
        yield [reply["link"] or reply["game"]]


def html_page(reply: Json, language: str, zone: tzinfo) -> str:
    names = {seat["seat"]: seat["name"] for seat in reply["seats"]}
    told = Sentences(reply, _PageFormatter(language, names, key_named=reply["key_named"]), zone)
    tone, luck = _TONES.get(reply["outcome"], "bad"), _luck(told, in_full=True)
    return render_html("reply.html", language, reply=reply, told=told, say=told.say, tone=tone, luck=luck)


def _luck(told: Sentences, *, in_full: bool) -> list[str]:
    if not told.reply["luck"]:
        return []
    from fairdeal_audit.reply.own_luck import luck_sentences  # SciPy is slow to import, and may be absent

    return list(luck_sentences(told.reply, told.words, in_full=in_full))
