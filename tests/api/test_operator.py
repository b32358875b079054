"""The routes of the operator's backend."""

from secrets import token_hex

import pytest

from tests.api.plain import NO_GAME, Seat, digest, now, ok, refused
from tests.support.waiting import at_once, until

GAME = f"/v1/games/{NO_GAME}"
ROUTES = [("POST", "/v1/games"), ("GET", "/v1/games"), ("GET", "/metrics"), ("GET", f"{GAME}/refusals")]
ROUTES += [("GET", "/v1/feed"), ("POST", "/v1/accounts/unlink"), ("POST", f"{GAME}/accounts")]


@pytest.mark.parametrize(("method", "path"), [*ROUTES, ("POST", f"{GAME}/abort"), ("POST", f"{GAME}/computers")])
def test_each_route_needs_the_token(api, method, path):
    for auth in (None, "Bearer", "Bearer é", f"Bearer {api.server.token[:-1]}", f"Basic {api.server.token}"):
        response = api.call(method, path, auth)
        assert refused(response) == (401, "bad_token")
        assert "Access-Control-Allow-Origin" not in response.headers


def test_a_game_needs_no_body(api):
    response = api.operator("POST", "/v1/games")
    created = response.json()
    [opening] = created["record"]["events"]
    assert response.status_code == 201
    assert created["game"] == digest("event", opening)
    assert (opening["operator"], opening["rules"]["rounds"]) == (api.server.key, 5)
    assert sorted(created["invites"]) == list("0123")
    keys = [{"key": api.server.key, "current": True}]
    assert ok(api.call("GET", "/v1/operator")) == {"keys": keys, "open_tables": True}


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({"computers": [0, 1, 2, 3]}, "computers"),
        ({"computers": [1, 1]}, "computers"),
        ({"computers": ["1"]}, "computers"),
        ({"computers": [True]}, "computers"),
        ({"rules": {"rounds": "3"}}, "rounds"),
        ({"rules": {"rising": 1}}, "rising"),
        ({"rules": {"turn_seconds": 9}}, "turn_seconds"),
        ({"rules": {"round": 3}}, "round"),
        ({"accounts": {"4": "a"}}, "accounts.4"),
        ({"accounts": {"0": 7}}, "accounts.0"),
        ({"ref": "a\0"}, "ref"),
        ({"ref": "\ud800"}, "ref"),
        ({"\ud800": 1}, "ud800"),
        ({"seats": 4}, "seats"),
    ],
)
def test_a_wrong_member_is_named(api, body, named):
    response = api.operator("POST", "/v1/games", json=body)
    assert refused(response) == (422, "malformed_event")
    assert named in response.json()["detail"]


def test_an_idempotency_key_makes_one_game(either):
    ref = token_hex()

    def create(rounds):
        body = {"ref": ref, "rules": {"rounds": rounds}}
        return either.operator("POST", "/v1/games", json=body, headers={"Idempotency-Key": ref})

    first, *others = map(ok, at_once(*[lambda: create(3)] * 4))
    assert others == [first] * 3
    assert refused(create(7)) == (422, "idempotency_conflict")
    assert [game["game"] for game in either.listed(ref=ref)] == [first["game"]]


def test_filters_and_pages(either):
    ref, account = f"طاولة {token_hex()}", f"لاعب {token_hex()}"
    games = []
    for accounts in ({"0": account}, {}, {"0": "other", "2": account}, {}):
        games.append(either.playing(ref=ref, accounts=accounts).game)
        until(lambda: now() > either.listed(ref=ref)[-1]["opened"] + 1)
    either.abort(games[1])
    listed = either.listed(ref=ref)

    def found(**filters):
        return [games.index(game["game"]) for game in either.listed(**filters)]

    assert found(ref=ref) == [0, 1, 2, 3]
    assert listed[2]["accounts"] == {"0": "other", "2": account}
    assert found(account=account) == [0, 2]
    assert found(ref=ref, state="aborted") == [1]
    assert found(ref=ref, state="playing") == [0, 2, 3]
    assert found(ref=ref, since=listed[1]["opened"], until=listed[3]["opened"]) == [1, 2]
    assert found(ref=ref, since=0) == found(ref=ref, since="2020-01-31T03:00+03:00") == [0, 1, 2, 3]
    assert found(ref=ref, until="2020-01-31") == []
    assert "milliseconds" in either.operator("GET", "/v1/games", params={"since": 1769817600}).json()["detail"]
    first = ok(either.operator("GET", "/v1/games", params={"ref": ref, "limit": 2}))
    second = ok(either.operator("GET", "/v1/games", params={"ref": ref, "limit": 2, "cursor": first["cursor"]}))
    assert (first["games"] + second["games"], second["cursor"]) == (listed, None)
    assert not any(private in str(either.record(games[0])) for private in (ref, account))


def test_the_longest_ids_can_be_searched_for_together(api):
    longest = "🂡" * 200
    game = api.open(ref=longest, accounts={"0": longest})["game"]
    assert [found["game"] for found in api.listed(ref=longest, account=longest)] == [game]


@pytest.mark.parametrize(
    "query", ["state=over", "limit=0", "limit=1001", "cursor=x", "since=today", "acount=a", "order=up", "name="]
)
def test_a_wrong_filter_is_refused(api, query):
    assert refused(api.operator("GET", "/v1/games", params=query)) == (422, "malformed_event")


def test_a_computer_takes_a_free_seat_but_not_the_fourth(api):
    path = f"/v1/games/{api.open(computers=[1, 2])['game']}/computers"
    assert refused(api.operator("POST", path, json={"seat": 1})) == (409, "out_of_order")
    assert refused(api.operator("POST", path, json={"seat": "3"})) == (422, "malformed_event")
    assert ok(api.operator("POST", path, json={"seat": 3}))["events"][-1]["type"] == "bot"
    assert refused(api.operator("POST", path, json={"seat": 0})) == (409, "out_of_order")


def test_an_abort_is_final(either):
    created = either.open()
    last = either.abort(created["game"])["events"][-1]
    assert (last["reason"], len(last["seeds"])) == ("Closing", 3)
    again = either.operator("POST", f"/v1/games/{created['game']}/abort", json={"reason": "Again"})
    assert refused(again) == refused(Seat(either, created).join()) == (409, "out_of_order")


def test_refusals_are_the_latest_hundred_of_rounds_that_are_over(either):
    seat = either.playing()

    def kept():
        refusals = ok(either.operator("GET", f"/v1/games/{seat.game}/refusals"))["refusals"]
        return [(refusal["round"], refusal["event"]["steps"][0]["meld"]) for refusal in refusals]

    view = seat.view()
    first = view["table"]["round"]
    for meld in (7, 8, *range(100)):
        assert refused(seat.post(seat.illegal(view, meld))) == (422, "illegal_move")
    assert kept() == []
    while view["table"]["round"] == first:
        view = ok(seat.post(seat.move(view), after=view["receipt"]["n"]))
    assert refused(seat.post(seat.illegal(view, 5))) == (422, "illegal_move")
    expected = [(first, meld) for meld in range(100)]
    assert kept() == expected
    either.abort(seat.game)
    assert kept() == [*expected[1:], (view["table"]["round"], 5)]
