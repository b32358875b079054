"""The calls that an operator's backend makes to its own server."""

import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from fairdeal.client.http import PATIENCE, Service, answer
from fairdeal.client.remote_dealer import RemoteDealer
from fairdeal.client.transport import ServiceError
from fairdeal.core import MOST_BYTES, Json, Untrusted
from fairdeal.dealer import as_list
from fairdeal.hand import Rules
from fairdeal.inputs.files import token_in
from fairdeal.inputs.games import read_game
from fairdeal.inputs.invite import Invite

_FILTERS = ("state", "since", "until", "ref", "account", "name", "kind", "open_table", "order", "limit")


@dataclass(frozen=True)
class NewGame:
    game: str
    invites: dict[int, Invite]


class OperatorClient(AbstractContextManager["OperatorClient"]):
    """`token` is the text of the server's `api-token` or `support-token` file. Threads may share one client."""

    def __init__(self, url: str, token: str, *, allow_http: bool = False, patience: float = PATIENCE) -> None:
        self._token = token_in(token)
        self._service = Service(url, allow_http=allow_http, patience=patience)

    def __repr__(self) -> str:
        return f"<OperatorClient of {self._service.url}>"

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._service.close()

    def keys(self) -> list[Json]:
        """Each of the server's public keys, as `{"key", "current"}`."""
        return _objects(answer(self._service.request("/v1/operator")), "keys")

    def create_game(
        self,
        rules: Rules | None = None,
        computers: Iterable[int] = (),
        ref: str | None = None,
        accounts: Mapping[int, str] | None = None,
    ) -> NewGame:
        """Open a table, with an invite for each seat that no computer takes. Retries never open a second."""
        asked: Json = {"computers": list(computers)} | ({"rules": rules.to_dict()} if rules else {})
        made = self._open("/v1/games", asked, ref, accounts)
        try:
            game, operator = made["game"], made["record"]["events"][0]["operator"]
            tokens = {int(seat): token for seat, token in made["invites"].items()}
            return NewGame(game, {n: Invite(self._service.url, game, n, tokens[n], operator) for n in sorted(tokens)})
        except (AttributeError, LookupError, TypeError, ValueError):
            raise Untrusted("not_a_record", "not_an_answer") from None

    def open_deal(
        self,
        *,
        title: str,
        deck: str | Sequence[str],
        hand: int,
        rounds: int,
        seats: Sequence[str | None],
        ref: str | None = None,
        accounts: Mapping[int, str] | None = None,
    ) -> RemoteDealer:
        """Open a deal, as `Dealer.open` does. Retries never open a second."""
        asked = {"title": title, "deck": as_list(deck), "hand": hand, "rounds": rounds, "seats": as_list(seats)}
        made = self._open("/v1/deals", asked, ref, accounts)
        try:
            return self.resume_deal(made["game"], made["pass"])
        except (AttributeError, LookupError, TypeError, ValueError):
            raise Untrusted("not_a_record", "not_an_answer") from None

    def resume_deal(self, game: str, dealer_pass: str) -> RemoteDealer:
        """Carry on with a deal, after a restart or in another process. It makes no request."""
        return RemoteDealer(self._service, read_game(game), dealer_pass)

    def games(self, **filters: Any) -> Iterator[Json]:
        """Every game that fits `state`, `since`, `until`, `ref`, `account` and `name`, fetched `limit` at a time.

        With `order="newest"`, the last to be opened comes first. Deals come only with `kind="deal"` or `"all"`.
        With `open_table=True`, only the games that players opened themselves come.
        """
        if unknown := filters.keys() - _FILTERS:
            raise TypeError(f"{min(unknown)} is not a filter: they are {', '.join(_FILTERS)}")
        if type(filters.get("open_table")) is bool:
            filters["open_table"] = str(filters["open_table"]).lower()
        return self._pages({name: value for name, value in filters.items() if value is not None})

    def feed(self, cursor: str | None = None, *, limit: int | None = None) -> tuple[list[Json], str]:
        """The games that closed after `cursor`, or from the start, and the cursor to ask with next."""
        query = {name: value for name, value in (("cursor", cursor), ("limit", limit)) if value is not None}
        page = answer(self._call(f"/v1/feed?{urlencode(query)}"))
        if type(page.get("cursor")) is not str:
            raise Untrusted("not_a_record", "not_an_answer")
        return _objects(page, "entries"), page["cursor"]

    def set_accounts(self, game: str, accounts: Mapping[int, str | None]) -> None:
        """Set the accounts of these seats, at any time. None removes one."""
        self._call(f"{_path(game)}/accounts", {"accounts": {str(seat): account for seat, account in accounts.items()}})

    def unlink_account(self, account: str) -> bool:
        """Take a deleted account off every game. False if SQLite's files still hold it: then call again later."""
        return answer(self._call("/v1/accounts/unlink", {"account": account})).get("wiped") is True

    def record(self, game: str) -> bytes:
        """The record so far, as a file's bytes."""
        record = self._service.request(_path(game))
        if len(record) > MOST_BYTES:
            raise Untrusted("too_large", "answer_too_large")
        return record

    def seat_computer(self, game: str, seat: int) -> None:
        """Give a computer a seat that nobody came for. If one has it already, nothing changes."""
        self._append(game, "computers", {"seat": seat}, "bot")

    def abort(self, game: str, reason: str) -> None:
        """Stop a game for good. The reason becomes public."""
        self._append(game, "abort", {"reason": reason}, "abort")

    def refusals(self, game: str) -> list[Json]:
        """The moves that the server refused, in rounds that are over."""
        return _objects(answer(self._call(f"{_path(game)}/refusals")), "refusals")

    def _open(self, path: str, asked: Json, ref: str | None, accounts: Mapping[int, str] | None) -> Json:
        labels: Json = {} if ref is None else {"ref": ref}
        if accounts:
            labels["accounts"] = {str(seat): account for seat, account in accounts.items()}
        return answer(self._call(path, asked | labels, {"Idempotency-Key": secrets.token_hex(16)}))

    def _pages(self, query: Json) -> Iterator[Json]:
        while True:
            page = answer(self._call(f"/v1/games?{urlencode(query)}"))
            yield from _objects(page, "games")
            if page.get("cursor") is None:
                return
            if page["cursor"] == query.get("cursor"):
                raise Untrusted("not_a_record", "not_an_answer")
            query["cursor"] = page["cursor"]

    def _append(self, game: str, route: str, body: Json, kind: str) -> None:
        """A conflict may be with this very request, whose first answer was lost. The record tells."""
        try:
            self._call(f"{_path(game)}/{route}", body)
        except ServiceError as error:
            if error.status != 409:
                raise
            wanted = {"type": kind, **body}.items()
            if not any(wanted <= event.items() for event in _objects(answer(self.record(game)), "events")):
                raise

    def _call(self, path: str, body: Json | None = None, headers: Mapping[str, str] | None = None) -> bytes:
        sent = {"Authorization": f"Bearer {self._token}", **(headers or {})}
        return self._service.request(path, body, headers=sent.copy)


def _path(game: str) -> str:
    return f"/v1/games/{read_game(game)}"


def _objects(document: Json, member: str) -> list[Json]:
    items = document.get(member)
    if type(items) is not list or not all(type(item) is dict for item in items):
        raise Untrusted("not_a_record", "not_an_answer")
    return items
