"""Serves the lobbies that anyone may open: reads one, applies a guest's request, and stores it with any new game."""

import json
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import msgspec.json

from fairdeal import Rules
from fairdeal.core import Json, digest
from fairdeal.hand import SEATS
from fairdeal_api.errors import ProblemError
from fairdeal_api.hosting.host import Host
from fairdeal_api.hosting.lobby import Lobby
from fairdeal_api.hosting.opening import open_lobby_game
from fairdeal_api.logs import log
from fairdeal_api.store import LIVE, games, lobbies
from fairdeal_api.store.lobbies import LobbyRow

ID_BYTES = 16
_UP_TO_THE_DEAL = 2 + 2 * len(SEATS)
"""Events: the opening, the seats, their reveals and the deal."""

Wish = Callable[[Lobby, str, int], bool | None]
"""Changes a lobby, given the caller's mark and the time. It returns true to open a game."""


def open_lobby(host: Host, secret: str, rules: Rules, name: str, address: str) -> Json:
    """With the caller as host. Until its first game, and while they are host, the same secret and rules lead to it."""

    def is_still_theirs(lobby_id: str, body: str) -> bool:
        return msgspec.json.decode(body, type=Lobby).is_host(_mark(lobby_id, secret))

    host.check_store()
    lobby = Lobby(rules.to_dict(), host.vault.keys.current().public)
    new = secrets.token_hex(ID_BYTES)
    lobby.sit(_mark(new, secret), name, lobbies.served_now(host.database))
    request = digest("new-lobby", [secret, lobby.rules, lobby.operator])
    row = {"lobby": new, "request": request, "address": host.vault.disguise(address), "body": _text(lobby)}
    found = lobbies.create(host.database, host.settings, is_still_theirs, **row)
    return visit(host, found, secret, lambda lobby, mark, now: lobby.sit(mark, name, now))


def visit(host: Host, lobby_id: str, secret: str | None, wish: Wish | None = None) -> Json:
    """The lobby as this caller may see it, after their wish. It is written only if it has changed."""
    mark = _mark(lobby_id, secret) if secret else ""
    while True:
        row, lobby = _read(host, lobby_id)
        lobby.note_presence(mark, row.now)
        if wish and wish(lobby, mark, row.now):
            is_stored = _open_game(host, row, lobby)
        elif wish and not lobby.guests:
            is_stored = host.database.write(partial(lobbies.delete, row))
        else:
            body = _text(lobby)
            is_stored = body == row.body or host.database.write(partial(lobbies.replace, row, body, lobby.game))
        if is_stored:
            return {"lobby": lobby_id, **lobby.shown_to(mark, row.now), "you": _seat_of(host, lobby, mark)}


def _read(host: Host, lobby_id: str) -> tuple[LobbyRow, Lobby]:
    """The lobby, once it knows what has become of its game."""
    try:
        row = lobbies.find(host.database, lobby_id)
    except ProblemError:
        host.check_store()  # in the middle of a restore, guests must be told to wait
        raise
    lobby = msgspec.json.decode(row.body, type=Lobby)
    if lobby.game and row.game_state not in LIVE:
        lobby.note_closing(row.game_state, _first_events(host, lobby.game), row.now)
    if not lobby.game and lobby.operator in host.vault.keys.public()[:-1]:
        raise ProblemError("no_such_lobby", "the operator has changed the key that is in this link: open a new table")
    return row, lobby


def _first_events(host: Host, game: str) -> list[Json]:
    with suppress(ProblemError):  # it is lost, or has just been erased
        row = games.find(host.database, game)
        return list(map(json.loads, games.bodies(host.database, row._replace(length=min(row.length, _UP_TO_THE_DEAL)))))
    return []


def _open_game(host: Host, row: LobbyRow, lobby: Lobby) -> bool:
    """The game and the lobby are stored in one transaction, so of racing starts only one leaves a game."""
    if not (key := host.vault.keys.find(lobby.operator)):
        raise ProblemError("key_missing", "this node does not have the table's key yet: try again")

    def claim(game: str) -> games.Claim:
        lobby.note_opening(game)
        return partial(lobbies.replace, row, _text(lobby), game)

    if is_stored := open_lobby_game(host, key, Rules.from_dict(lobby.rules), lobby.computers, claim):
        log("a lobby opened a game", game=lobby.game, number=lobby.number)
    return is_stored


def _seat_of(host: Host, lobby: Lobby, mark: str) -> Json | None:
    guest = lobby.guest(mark)
    if not (lobby.game and guest and guest.ready):
        return None
    return {"game": lobby.game, "seat": guest.seat, "invite": host.vault.invite(lobby.game, guest.seat)}


def _mark(lobby_id: str, secret: str) -> str:
    return digest("guest", [lobby_id, secret])


def _text(lobby: Lobby) -> str:
    return json.dumps(msgspec.to_builtins(lobby), separators=(",", ":"))
