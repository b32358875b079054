"""Words the games that `find` found, for a terminal."""

from collections.abc import Iterator

from fairdeal.core import Json
from fairdeal.messages import quoted, safe
from fairdeal_audit.find.player import Player
from fairdeal_audit.find.span import Span
from fairdeal_audit.reports import counted

FAULTS = ("violation", "tampered")

_CHECKS = {
    "verified": "verified",
    "deal_verified": "verified, for the deal alone",
    "unconfirmed": "unconfirmed",
    "violation": "VIOLATION",
    "mismatch": "MISMATCH",
    "tampered": "TAMPERED, so the names are unchecked and no score is shown",
    "unreadable": "UNREADABLE, so the names are unchecked and no score is shown",
}


def text_lines(result: Json, player: Player, span: Span) -> Iterator[str]:
    games = result["games"]
    found = f"The newest {counted(len(games), 'game')}" if result["more"] else counted(len(games), "game")
    yield f"{found if games else 'No game'} with {player}{_when(span)}."
    yield f"Times are in {result['zone']}" + ("." if result["zone_named"] else ". For the player's own day, add --tz.")
    if result["more"]:
        yield "There are more: narrow the span, or raise --limit."
    if faults := sum(game["verdict"] in FAULTS for game in games):
        yield f"A fault shows in {counted(faults, 'game')}. Keep the records, and tell whoever runs the service."
    yield from result["notes"]
    if games:
        yield from ["", *_sureness(result)]
        yield "Next: run the command under the game in question, with the --round that the player means."
    for game in games:
        yield from ["", *_game(game, span)]


def _when(span: Span) -> str:
    bounds = [
        f" {word} {span.local(at)}" for word, at in (("from", span.since), ("until", span.until)) if at is not None
    ]
    return f", in play{''.join(bounds)}" if bounds else ""


def _sureness(result: Json) -> Iterator[str]:
    if result["keys"]:
        yield "Checked in each record, under the operator's key: the signed names, the scores and the ending."
    else:
        yield "No --key was given, so nothing is verified: anyone could have made these records."
    whose = "the server's" if result["source"] == "server" else "the export's"
    yield f"Only {whose} word: the accounts, the times, and that no game is missing from this list."


def _game(game: Json, span: Span) -> Iterator[str]:
    yield f"{'Deal proof' if game['kind'] == 'deal' else 'Game'} {game['game']}"
    last = "" if game["last_event"] is None else f", last event {span.local(game['last_event'])}"
    yield f"  Opened {span.local(game['opened'])}{last}"
    if game["ending"]:
        yield f"  {_ending(game)}"
    yield f"  Record: {_CHECKS[game['verdict']]}." + (f" {safe(game['problem'])}" if game["problem"] else "")
    if game["rounds"]:
        rounds = "".join(f"{'R' + str(scored['round']):>6}" for scored in game["rounds"])
        yield f"    Seat{rounds}  Total"
    yield from (_seat(seat, game) for seat in game["players"])
    yield from (f"  {command}" for command in game["commands"])
    if not game["commands"]:
        yield f"  There is nothing to reply about: this is a game of {game['rounds_planned']} rounds."


def _ending(game: Json) -> str:
    if game["ending"] == "ended":
        winners = " and ".join(f"seat {seat}" for seat in game["winners"])
        return f"Ended after {counted(len(game['rounds']), 'round')}, won by {winners}." if winners else "Ended."
    dealt = game["rounds_dealt"]
    where = f" in round {dealt}" if dealt > len(game["rounds"]) else f" after round {dealt}"
    if not dealt:
        where = " before the deal" if game["kind"] == "hand" else ""
    if game["ending"] == "aborted":
        return f"Aborted{where}. The operator's reason: {quoted(game['abort_reason'])}."
    return f"Unfinished: the record stops{where}." + " The server says that it will never go on." * bool(game["frozen"])


def _seat(seat: Json, game: Json) -> str:
    """Strangers' text comes last, where it cannot shift the figures."""
    number, is_players = seat["seat"], seat["seat"] in game["player_seats"]
    about = [quoted(seat["name"])] if seat["name"] is not None else ["empty"] * (game["kind"] == "hand")
    about += ["a computer"] * seat["computer"]
    if seat["account"] is not None:
        about.append(f"account {quoted(seat['account'])}")
    elif not seat["computer"]:
        about.append("no account")
    if seat["timeouts"]:
        about.append(counted(seat["timeouts"], "timeout"))
    place = f"seat {number}"
    if game["rounds"]:
        points = "".join(f"{scored['points'][number]:>6}" for scored in game["rounds"])
        place = f"{number:>4}{points}{game['totals'][number]:>7}"
    return f"  {'>' if is_players else ' '} {place}  {', '.join(about)}" + "  <- this player" * is_players
