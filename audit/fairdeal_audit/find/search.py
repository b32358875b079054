"""Picks a player's games that were in play during a span, and checks the record of each."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from fairdeal.core import Json
from fairdeal.hand import SEATS
from fairdeal.inputs.files import Unavailable
from fairdeal.messages import Formatter
from fairdeal.verification import examine_either
from fairdeal_audit.find.player import Listed, Player
from fairdeal_audit.find.sources import PAGE, Copy, Games, skimmed
from fairdeal_audit.find.span import Span
from fairdeal_audit.reports import DAY, broken_rule

_ENDINGS = {"end": "ended", "abort": "aborted"}
_FORK = "The folder holds two sealed histories of this game, so no score is shown. This scan writes the proof:"
_OTHER_GAME = "The server was asked for this game, and sent another."


class _Checked(NamedTuple):
    """One copy. Only an authentic one has `hashes`, and `events` as far as they are well formed."""

    file: str | None
    verdict: str
    problem: str | None
    hashes: Sequence[str] = ()
    events: Sequence[Json] = ()
    is_fork: bool = False


def games_in(games: Games, player: Player, span: Span) -> Iterator[Listed]:
    """The newest first. A list goes by the time of opening, so it is read on for games that ran into the span."""
    earlier = 0
    for listed in games.listed(player, until=span.until):
        if span.since is None or listed.opened >= span.since:
            yield listed
            continue
        if _is_in_play_from(span.since, listed, games):
            yield listed
        earlier += 1
        if earlier >= PAGE // 2 and listed.opened < span.since - DAY:
            return


def checked_game(games: Games, listed: Listed, player: Player, keys: list[str]) -> Json:
    """One game as `--json` gives it. Scores and an ending come only from one history that is what was signed."""
    best = _gravest(games.copies(listed.game), listed.game, keys)
    players = _players(listed, best.events)
    return {
        "game": listed.game,
        "kind": listed.kind,
        "verdict": best.verdict,
        "problem": best.problem,
        "opened": best.events[0]["at"] if best.events else listed.opened,
        "fork": best.is_fork,
        **_course(() if best.is_fork else best.events, listed.kind),
        "players": players,
        "player_seats": player.seats([seat["name"] for seat in players], listed.accounts),
        "frozen": listed.is_frozen,
        "file": best.file,
    }


def is_violation(copies: Iterable[Copy], game: str, keys: list[str]) -> bool:
    """Whether these copies of a game, alone or together, are proof against their signer."""
    return _gravest(copies, game, keys).verdict == "violation"


def _gravest(copies: Iterable[Copy], game: str, keys: list[str]) -> _Checked:
    """A violation, or else the longest. Of a fork's events, only the opening and the seating are kept."""
    checked = [_check(file, data, game, keys) for file, data in copies]
    best = max(checked, key=lambda copy: (copy.verdict == "violation", len(copy.hashes)))
    longest = max((copy.hashes for copy in checked), key=len)
    if any(copy.is_fork or list(copy.hashes) != list(longest[: len(copy.hashes)]) for copy in checked):
        seating = [event for event in best.events if event["type"] in ("open", "join", "bot")]
        return best._replace(verdict="violation", problem=_FORK, events=seating, is_fork=True)
    return best


def _is_in_play_from(since: int, listed: Listed, games: Games) -> bool:
    """A server does not list the last event of a game that is still going."""
    if listed.last is not None:
        return listed.last >= since
    copies = (skimmed(data) for _, data in games.copies(listed.game))
    return any(copy is None or (copy.last or 0) >= since for copy in copies)


def _check(file: str | None, data: bytes | Unavailable, game: str, keys: list[str]) -> _Checked:
    if isinstance(data, Unavailable):
        return _Checked(file, "unreadable", f"This record cannot be opened: {data}.")
    report, case = examine_either(data, keys)
    if case is None or report.verdict == "tampered":
        return _Checked(file, report.verdict, report.findings[0].message)
    if case.game != game:
        return _Checked(file, "tampered", _OTHER_GAME)
    problem = next((finding.message for finding in report.findings if finding.code != "unpinned_key"), None)
    if fault := broken_rule(report):
        problem = Formatter(key_named=bool(keys)).note("rule_broken", fault)
    is_fork = any(finding.code == "fork" for finding in report.findings)
    return _Checked(file, report.verdict, problem, case.hashes, case.record.events[: case.log.length], is_fork)


def _players(listed: Listed, events: Sequence[Json]) -> list[Json]:
    """By seat. With no authentic record, the names are only the list's."""
    seated = {event["seat"]: event for event in events if event["type"] in ("join", "bot")}
    names = {seat: event["name"] for seat, event in seated.items()} if events else dict(enumerate(listed.names))
    count = len(SEATS)
    if listed.kind == "deal":
        count = len(events[0].get("seats", ())) if events else max(listed.accounts, default=-1) + 1
    return [
        {
            "seat": seat,
            "name": names.get(seat),
            "account": listed.accounts.get(seat),
            "computer": seat in seated and seated[seat]["type"] == "bot",
            "timeouts": sum(event["type"] == "timeout" and event["seat"] == seat for event in events),
        }
        for seat in range(count)
    ]


def _course(events: Sequence[Json], kind: str) -> Json:
    last = events[-1] if events else {}
    of_hand = events if kind == "hand" else ()
    scores = [event for event in of_hand if event["type"] == "score"]
    return {
        "last_event": last.get("at"),
        "ending": _ENDINGS.get(last["type"], "unfinished") if last else None,
        "abort_reason": last.get("reason"),
        "rounds_planned": of_hand[0]["rules"]["rounds"] if of_hand else None,
        "rounds_dealt": sum(event["type"] == "deal" for event in of_hand),
        "rounds": [{name: score[name] for name in ("round", "finish", "winner", "points")} for score in scores],
        "totals": scores[-1]["totals"] if scores else None,
        "winners": last.get("winners", []),
    }
