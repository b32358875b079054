"""The public state of a game as JSON, for clients that do not know the rules."""

from fairdeal.game import Game
from fairdeal.hand.rules import SEATS
from fairdeal.protocol.encoding import Json


def table_summary(game: Game) -> Json:
    """Built from the log and the face-up table alone, so it can hold no hidden card."""
    log, replay, table = game.log, game.replay, game.replay.table
    turn = table.turn if table and not table.finish else None
    timed = turn is not None and turn not in replay.policies and replay.rules.turn_seconds
    return {
        "phase": log.phase,
        "round": replay.round,
        "dealer": table.dealer if table else None,
        "turn": turn,
        "first_turn": bool(table and table.first_turn),
        "drawn": bool(table and table.drawn),
        "deadline": replay.clock + 1000 * replay.rules.turn_seconds if timed else None,
        "bar": table.bar if table else replay.rules.opening,
        "open": [bool(table and table.opened[seat]) for seat in SEATS],
        "away": [seat in log.seats and log.seats[seat].away is not None for seat in SEATS],
        "melds": [{"kind": meld.kind, "cards": list(meld.cards)} for meld in table.melds] if table else [],
        "discard": table.discards[-1] if table and table.discards else None,
        "stock": table.stock if table else 0,
        "hand_sizes": list(table.hand_sizes) if table else [0 for _ in SEATS],
        "totals": list(replay.totals),
    }
