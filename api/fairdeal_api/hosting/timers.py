"""Decides which timer a game is on, for how long, and what happens when it runs out."""

from collections.abc import Sequence

from fairdeal import Engine, Proposal
from fairdeal.core import Json
from fairdeal.deal import DealLog
from fairdeal.deal.engine import DealEngine, DealProposal
from fairdeal.hand import SEATS, TIMEOUTS_BEFORE_AWAY, Game
from fairdeal.hand.engine import state_of
from fairdeal_api.settings import Settings
from fairdeal_api.store import LIVE
from fairdeal_api.store.games import GameRow, Status
from fairdeal_api.store.outages import Beat

_ABORTS = {
    "seating": "The table did not fill in time",
    "revealing": "A player did not reveal their seed in time",
    "all_away": "Every player was away for too long",
    "idle": "Nobody moved for too long",
}
_RUNS_THROUGH = {"seating": {"join", "bot"}, "revealing": {"reveal"}, "all_away": {"away"}, "turn": {"draw"}}
"""The events that do not start a timer again."""
_STARTS_AGAIN = ("turn", "revealing")
"""After an outage, since a player must first get back in. The other timers only stand still during one."""
MOST_SPANS = 3
"""Of served time, however often a timer starts again."""
OPEN_TABLE_SECONDS = 45
"""The most that a lobby's game waits for its guests to join, and then to reveal. They are at their screens."""


def deadline(row: GameRow) -> int | None:
    """When the turn will be timed out, by the store's clock."""
    is_running = row.timer in ("turn", "absent") and row.state in LIVE
    return _due(row) + row.lost if is_running else None


def has_run_out(row: GameRow, beat: Beat) -> bool:
    """A turn runs out only once every worker has shown that it served the game then: the player may be on any."""
    if (row.game, row.length) in beat.owed:
        return False
    return row.state in LIVE and _due(row) <= (beat.everyone if row.timer in _STARTS_AGAIN else beat.now)


def _due(row: GameRow) -> int:
    due, span = row.due or 0, row.span or 0
    if row.timer not in _STARTS_AGAIN:
        return due
    return min(max(due, row.resumed + span), due + (MOST_SPANS - 1) * span)


def status(game: Game, new: Sequence[Json], running: str | None, settings: Settings, *, open_table: bool) -> Status:
    """Where `new` events leave a game on which the timer `running` was set."""
    if game.log.is_closed:
        return Status(game.log.phase, None, None)
    timer, seconds = _timer(game, settings)
    if open_table and not game.replay.table:
        seconds = min(seconds, OPEN_TABLE_SECONDS)
    runs_on = timer == running and {event["type"] for event in new} <= _RUNS_THROUGH.get(timer, set())
    return Status("playing" if game.replay.table else "waiting", timer, None if runs_on else 1000 * seconds)


def deal_status(log: DealLog, settings: Settings) -> Status:
    """The studio runs the turns, so a deal is only ever waiting for its reveal or for its next call."""
    if log.is_closed:
        return Status("ended" if log.phase == "after_end" else "aborted", None, None)
    if not log.entropy:
        return Status("waiting", "revealing", 1000 * settings.reveal_seconds)
    return Status("playing" if log.dealt else "waiting", "idle", 1000 * settings.idle_seconds)


def _timer(game: Game, settings: Settings) -> tuple[str, int]:
    log, table = game.log, game.replay.table
    if not table:
        return log.phase, settings.seating_seconds if log.phase == "seating" else settings.reveal_seconds
    if all(player.away for player in log.players.values()):
        return "all_away", settings.away_seconds
    if log.seats[table.turn].timeouts_in_a_row >= TIMEOUTS_BEFORE_AWAY:
        return "absent", 0
    if not table.rules.turn_seconds:
        return "idle", settings.idle_seconds
    return "turn", table.rules.turn_seconds + (settings.sorting_seconds if table.turns_ended < len(SEATS) else 0)


def action(engine: Engine | DealEngine, timer: str, now: int) -> Proposal | DealProposal:
    """What the server does when this timer runs out."""
    if timer in _ABORTS or isinstance(engine, DealEngine):
        return engine.abort(_ABORTS[timer], now=now)
    if timer == "absent":
        return engine.send_away(engine.table()["turn"], now=now)
    # The whole turn has passed. If the clock has stepped back, the log's time is still ahead of it.
    replay = state_of(engine).replay
    return engine.time_out(now=max(now, replay.clock + 1000 * replay.rules.turn_seconds))
