"""What the backend learns of games over HTTP, who may read it, and how accounts come and go."""

import sqlite3
from contextlib import closing
from functools import partial
from secrets import token_hex

import pytest

from fairdeal import OperatorClient, ServiceError
from tests.api.plain import NO_GAME, Seat, ok, refused, summed_up
from tests.support.waiting import at_once


def set_accounts(api, game, accounts):
    return api.operator("POST", f"/v1/games/{game}/accounts", json={"accounts": accounts})


def unlink(api, account):
    return ok(api.operator("POST", "/v1/accounts/unlink", json={"account": account}))


def ids(rows):
    return [row["game"] for row in rows]


def test_rows_and_the_feed_follow_a_game(either):
    ref, cursor = token_hex(), either.end_of_feed()
    seat = Seat(either, either.open(ref=ref))

    def row():
        [listed] = either.listed(ref=ref)
        assert listed.items() >= summed_up(either.record(seat.game), listed["state"]).items()
        return listed

    assert row()["names"][0] is None
    ok(seat.join())
    view = ok(seat.reveal())
    assert row()["names"][0] == "سعود"
    while view["table"]["round"] == 1:
        view = ok(seat.post(seat.move(view), after=view["receipt"]["n"]))
    assert row()["totals"] == view["table"]["totals"] != [0] * 4
    assert either.feed(cursor) == ([], cursor)
    assert seat.play_out().verdict == "verified"
    [entry], cursor = either.feed(cursor, 1)
    assert entry == row() | {"id": entry["id"], "kind": "hand", "erased": False}
    assert (entry["state"], bool(entry["winners"])) == ("ended", True)
    assert either.feed(cursor) == ([], cursor)


def test_games_that_close_together_come_once_each_to_a_reader_who_follows(either):
    games, cursor = [either.open()["game"] for _ in range(8)], either.end_of_feed()
    (seen, _), *_ = at_once(lambda: either.feed(cursor, 8), *[partial(either.abort, game) for game in games])
    assert sorted(ids(seen)) == sorted(games)
    assert seen == either.feed(cursor)[0]


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("أُسامَة", "اسامه"),
        ("عبد الله ٧", "\u200fعبدالله 7\n"),
        ("José", " JOSE\u0301 "),
        ("100%", "１００%"),
        ("'", "'"),
    ],
)
def test_a_name_is_found_as_it_is_typed(api, name, typed):
    ref = token_hex()
    seat = Seat(api, api.open(ref=ref))
    ok(seat.post(seat.joining(name)))
    assert [row["names"][0] for row in api.listed(ref=ref, name=typed)] == [name]
    assert api.listed(ref=ref, name=f"{name}x") == api.listed(ref=ref, name="%") == []


def test_cursors_in_each_order_and_from_the_first_release(api):
    ref = token_hex()
    games = [api.open(ref=ref)["game"] for _ in range(3)]
    with closing(sqlite3.connect(api.server.folder / "fairdeal.sqlite3")) as store, store:
        store.execute("UPDATE games SET opened = 5 WHERE game = ?", games[2:])  # as if restored
        [(first,)] = store.execute("SELECT id FROM games WHERE game = ?", games[:1])

    def paged(**query):
        page = ok(api.operator("GET", "/v1/games", params={"ref": ref, "limit": 1, **query}))
        return ids(page["games"]) + (paged(**query | {"cursor": page["cursor"]}) if page["cursor"] else [])

    assert paged() == paged(order="newest")[::-1] == [games[2], *games[:2]]
    assert paged(cursor=first) == games[1:]
    assert refused(api.operator("GET", "/v1/games?cursor=0999999999")) == (410, "cursor_expired")


@pytest.mark.parametrize("query", ["cursor=", "cursor=7", "cursor=1-1-x", "limit=0", "state=ended"])
def test_a_wrong_query_of_the_feed_is_refused(api, query):
    assert refused(api.operator("GET", "/v1/feed", params=query)) == (422, "malformed_event")


def test_accounts_are_set_later_and_a_repeated_opening_leaves_them(either):
    first, second, third, key = (token_hex() for _ in range(4))
    request = {"json": {"accounts": {"0": first, "1": third}}, "headers": {"Idempotency-Key": key}}
    created = ok(either.operator("POST", "/v1/games", **request))
    assert ids(either.listed(account=first)) == [created["game"]]
    row = ok(set_accounts(either, created["game"], {"0": None, "2": second}))
    assert row["accounts"] == {"1": third, "2": second}
    assert ok(either.operator("POST", "/v1/games", **request)) == created
    assert (either.listed(account=first), either.listed(account=second)) == ([], [row])
    assert refused(set_accounts(either, created["game"], {"4": first})) == (422, "malformed_event")
    assert refused(set_accounts(either, NO_GAME, {})) == (404, "no_such_game")


def test_a_deleted_account_is_nowhere_and_the_records_are_as_they_were(either):
    mark = token_hex()
    account, cursor = f"../لاعب/{mark}.", either.end_of_feed()
    request = {"json": {"accounts": {"0": account, "3": account}}, "headers": {"Idempotency-Key": token_hex()}}
    over, live = (
        either.playing(accounts={"0": account, "1": "other"}),
        ok(either.operator("POST", "/v1/games", **request)),
    )
    record = either.abort(over.game)
    assert unlink(either, account) == unlink(either, account) == {"wiped": True}
    assert ok(either.operator("POST", "/v1/games", **request)) == live
    assert either.listed(account=account) == either.listed(account=account, name="سعود") == []
    assert [entry["accounts"] for entry in either.feed(cursor, 1)[0]] == [{"1": "other"}]
    assert over.game in ids(either.listed(account="other", name="سعود", order="newest"))
    assert either.record(over.game) == record
    for path in (either.server.log, *either.server.folder.iterdir()):
        assert mark.encode() not in path.read_bytes(), path


def test_unlinking_says_when_a_reader_keeps_the_account_in_the_files(api):
    account = token_hex()
    api.open(accounts={"0": account})
    with closing(sqlite3.connect(api.server.folder / "fairdeal.sqlite3")) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM operation").fetchall()
        assert unlink(api, account) == {"wiped": False}
        assert api.listed(account=account) == []
    assert unlink(api, account) == {"wiped": True}


def test_an_erased_game_keeps_its_place_in_the_feed_and_its_opening_is_gone(either):
    ref, cursor = token_hex(), either.end_of_feed()
    request = {"json": {"ref": ref, "accounts": {"0": ref}}, "headers": {"Idempotency-Key": ref}}
    seat = Seat(either, ok(either.operator("POST", "/v1/games", **request)))
    ok(seat.post(seat.joining(ref[:32])))
    either.abort(seat.game)
    [entry], end = either.feed(cursor, 1)
    assert either.server.command("erase", seat.game).returncode == 0
    kept = {member: entry[member] for member in ("id", "kind", "game", "state", "closed")}
    assert either.feed(cursor) == ([kept | {"erased": True}], end)
    assert either.listed(name=ref[:32]) == either.listed(account=ref) == []
    assert refused(either.operator("POST", "/v1/games", **request)) == (410, "erased")
    assert refused(set_accounts(either, seat.game, {"0": ref})) == (410, "erased")
    assert not any(ref[:32].encode() in path.read_bytes() for path in either.server.folder.iterdir())


def test_the_support_token_reads_listings_the_feed_and_refusals_and_nothing_else(api):
    assert api.server.command("token", "--support").returncode == 0
    token, game = (api.server.folder / "support-token").read_text().strip(), api.open()["game"]
    allowed = []
    for path, operations in api.document["paths"].items():
        for method, operation in operations.items():
            if method != "parameters" and "security" in operation:
                response = api.call(method.upper(), path.format(game=game, lobby=game[:32]), f"Bearer {token}")
                if response.ok:
                    allowed.append((method, path))
                elif "operator" in operation["tags"]:
                    assert refused(response) == (403, "read_only_token")
    assert sorted(allowed) == [("get", "/v1/feed"), ("get", "/v1/games"), ("get", "/v1/games/{game}/refusals")]


def test_the_client_has_each_call(api):
    ref, account = token_hex(), f"a/{token_hex()}"
    with OperatorClient(api.server.url, api.server.token) as client:
        games, cursor = [api.playing(ref=ref).game for _ in range(2)], api.end_of_feed()
        for game in games:
            client.set_accounts(game, {0: account, 1: None})
            client.abort(game, "Closing")
        assert ids(client.games(account=account, name="سعود", order="newest", limit=1)) == games[::-1]
        first, cursor = client.feed(cursor, limit=1)
        second, cursor = client.feed(cursor)
        assert (ids(first), ids(second), client.feed(cursor)) == (games[:1], games[1:], ([], cursor))
        assert client.unlink_account(account) is True
        assert list(client.games(account=account)) == []
        with pytest.raises(ServiceError, match="no cursor") as caught:
            client.feed("1-1-a")
        assert (caught.value.status, caught.value.code) == (410, "cursor_expired")
