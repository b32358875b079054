"""The server's exceptions, and the HTTP status of each problem code."""

from typing import Any


class CommandError(Exception):
    """Something that the operator can put right. Its text is all that they are shown."""


class StoreAwayError(Exception):
    """The store could not be read or written. A write may or may not have happened."""


class StoreBusyError(StoreAwayError):
    """Another transaction held a row for too long. Nothing was written, and the rest of the store is sound."""


class ProblemError(Exception):
    """A request that is turned down. `members` join the problem document."""

    def __init__(self, code: str, detail: str, *, status: int | None = None, **members: Any) -> None:
        super().__init__(code)
        self.code = code
        self.detail = detail
        self.status = status or STATUS[code]
        self.members = members


STATUS = {
    "bad_pass": 401,
    "bad_token": 401,
    "bad_invite": 403,
    "read_only_token": 403,
    "bad_signature": 403,
    "wrong_seat": 403,
    "not_a_guest": 403,
    "not_host": 403,
    "no_such_game": 404,
    "no_ledger": 404,
    "no_such_tile": 404,
    "no_such_lobby": 404,
    "tables_closed": 404,
    "stale_anchor": 409,
    "out_of_order": 409,
    "frozen": 409,
    "wrong_kind": 409,
    "lobby_full": 409,
    "lobby_playing": 409,
    "erased": 410,
    "cursor_expired": 410,
    "key_retired": 410,
    "malformed_event": 422,
    "illegal_move": 422,
    "bad_commitment": 422,
    "foreign_card": 422,
    "idempotency_conflict": 422,
    "too_fast": 429,
    "too_many_views": 429,
    "too_many_followers": 429,
    "too_many_tables": 429,
    "server_fault": 500,
    "store_away": 503,
    "key_missing": 503,
}
