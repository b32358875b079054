"""Tells the support agent what to do with a reply, and what to do first if something is wrong."""

from collections.abc import Iterator

from fairdeal.core import Json
from fairdeal.inputs.addresses import is_loopback
from fairdeal.messages import quoted
from fairdeal_audit.reports import counted

_NO_KEY = "No --key was given, so nothing is confirmed. Run it again with --key operator.pub before you send it."
_FAULT = (
    "Keep the record unedited, confirm it with fairdeal-verify RECORD --key operator.pub, and tell whoever runs the "
    "service before you send this."
)
_OUTCOMES = {
    "verified": "VERIFIED.",
    "unconfirmed": "UNCONFIRMED: the reply says why. Do not tell the player that the whole game was verified.",
    "no_key": "UNCONFIRMED.",
    "broken_rule": f"A RULE WAS BROKEN, in a round that is still in play. {_FAULT}",
    "violation": f"VIOLATION: the record is proof against the operator. {_FAULT}",
    "violation_no_key": f"VIOLATION: the record is proof against whoever holds its key. {_FAULT}",
    "tampered": "TAMPERED: before you send this, check that --key is the game's operator's, and get a fresh copy.",
}


def advice(reply: Json) -> Iterator[str]:
    yield _OUTCOMES[reply["outcome"]]
    if not reply["key_named"]:
        yield _NO_KEY
    name = next((f" ({quoted(seat['name'])})" for seat in reply["seats"] if seat["seat"] == reply["seat"]), "")
    yield f"The page is {quoted(reply['page'])}. Send it, or the chat's lines, only to seat {reply['seat']}{name}."
    if reply["link"] and is_loopback(reply["link"]):
        yield "The link opens only on this computer: give --site with the address that players use."
    elif not reply["link"] and reply["outcome"] != "tampered":
        yield "It has no link: give --site with the address that players use."
    luck = reply["luck"]
    if luck and (luck["unusual"] or luck["games_left_out"]):
        what = "Their luck is unusual" if luck["unusual"] else "Some of their games failed the check"
        yield f"{what}: keep the records, run fairdeal-audit luck and scan, and tell whoever runs the service."
    if luck and luck["games_missing"]:
        yield (
            f"The accounts give them {counted(luck['games_missing'], 'game')} that no file holds, so their luck may "
            "not be the whole story: get a fresh export."
        )
