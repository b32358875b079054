"""Open tables, on servers with two workers."""

import json
from functools import partial

import pytest

import fairdeal
from fairdeal_api.hosting.lobby import HERE_MS, HOST_ABSENT_MS, Lobby
from tests.api.guests import RULES, Guest, dealt, hosting, named
from tests.api.plain import Api, ok, refused
from tests.support.waiting import at_once


@pytest.fixture(autouse=True)
def _no_game_left_on(request):
    """Or its timer would close it in the middle of another test that shares the server."""
    servers = [request.getfixturevalue(name) for name in ("api", "either") if name in request.fixturenames]
    yield
    for server in servers:
        for row in server.listed(open_table="true"):
            if not row["closed"]:
                server.abort(row["game"])


def test_a_whole_game_against_computers_is_verified_and_one_tap_opens_the_next(either):
    cursor, host = either.end_of_feed(), hosting(either)
    ok(host.post("start", number=0))
    [seat] = dealt(host)
    assert seat.play_out().verdict == "verified"
    after = host.look()
    assert (after["state"], after["you"], named(after, "ready")) == ("waiting", None, [])
    assert after["last"] == {"game": seat.game, "outcome": "ended", "missing": []}
    again = ok(host.tap())
    assert (again["state"], again["number"]) == ("playing", 2)
    assert ok(host.tap())["you"] == again["you"]
    first, second = (either.record(game)["events"][0] for game in (seat.game, again["you"]["game"]))
    assert first["rules"] == second["rules"] == after["rules"] == fairdeal.Rules(**RULES).to_dict()
    assert not set(first["commitments"]) & set(second["commitments"])

    operators = either.playing().game
    assert [entry["open_table"] for entry in either.feed(cursor, 1)[0] if entry["game"] == seat.game] == [True]
    marks = {row["game"]: row["open_table"] for row in either.listed(since=first["at"])}
    assert (marks[seat.game], marks[operators]) == (True, False)
    with fairdeal.OperatorClient(either.server.url, either.server.token) as backend:
        found = partial(backend.games, open_table=True, since=first["at"])
        assert [row["game"] for row in found()] == [seat.game, again["you"]["game"]]
        assert [row["game"] for row in found(name="سعود", state="ended")] == [seat.game]


def test_racing_guests_get_a_place_each_and_racing_starts_one_game(either):
    host = Guest(either, "host")
    [host.lobby] = {ok(answer)["lobby"] for answer in at_once(*[host.open] * 6)}
    taps = at_once(*(Guest(either, f"guest {n}", host.lobby).tap for n in range(6)))
    assert sorted(tap.json().get("code", "") for tap in taps) == [""] * 3 + ["lobby_full"] * 3
    assert [guest["seat"] for guest in host.look()["guests"]] == [0, 1, 2, 3]
    before = len(either.listed(open_table="true"))
    starts = [ok(answer) for answer in at_once(*[partial(host.post, "start", number=0)] * 8)]
    assert len({(start["number"], start["you"]["game"]) for start in starts}) == 1
    assert len(either.listed(open_table="true")) == before + 1


def test_an_invite_reaches_only_its_guest_and_no_secret_the_log(api):
    host = hosting(api)
    friend, stranger = host.friend("فهد"), Guest(api, "late", host.lobby)
    ok(host.post("start", number=0))
    invites = {guest: guest.look()["you"]["invite"] for guest in (host, friend)}
    assert invites[host] not in friend.get().text
    assert invites[friend] not in host.get().text
    for shown in (stranger.look(), ok(api.call("GET", f"/v1/lobbies/{host.lobby}"))):
        assert (shown["state"], shown["you"], named(shown, "you")) == ("playing", None, [])
    log = api.server.log.read_text()
    assert "guest.start" in log
    assert not [word for word in (host.secret, host.lobby, *invites.values()) if word in log]
    stored = b"".join(path.read_bytes() for path in api.server.folder.glob("fairdeal.sqlite3*"))
    assert host.lobby.encode() in stored
    assert not [word for word in (host.secret, "127.0.0.1", *invites.values()) if word.encode() in stored]


def test_nobody_can_change_a_table_or_get_another_deal_while_its_game_is_on(api):
    host = hosting(api)
    friend = host.friend("فهد")
    game = ok(host.post("start", number=0))["you"]["game"]
    assert refused(api.operator("POST", f"/v1/games/{game}/computers", json={"seat": 1})) == (409, "out_of_order")
    dealt(host, friend)
    for answer in (
        host.post("start", number=1),
        host.post("remove", seat=1),
        host.post("remove", seat=0),
        friend.post("remove", seat=1),
        Guest(api, "late", host.lobby).tap(),
    ):
        assert refused(answer) == (409, "lobby_playing")
    abort = api.call("POST", f"/v1/games/{game}/abort", f"Guest {host.secret}", json={"reason": "Bad cards"})
    assert refused(abort) == (401, "bad_token")
    assert ok(host.post("start", number=0))["you"]["game"] == game


def test_a_rematch_waits_for_every_guest_unless_the_host_starts_without_them(api):
    host = hosting(api)
    quick, slow = host.friend("quick"), host.friend("slow")
    ok(host.post("start", number=0))
    api.abort(dealt(host, quick, slow)[0].game)
    assert [ok(guest.tap())["state"] for guest in (host, quick, slow)] == ["waiting", "waiting", "playing"]
    api.abort(dealt(host, quick, slow)[0].game)
    assert ok(quick.tap())["last"]["outcome"] == "aborted"
    game = ok(host.post("start", number=2))["you"]["game"]
    assert [event["seat"] for event in api.record(game)["events"] if event["type"] == "bot"] == [2, 3]
    assert slow.look()["you"] is None
    assert refused(slow.tap()) == (409, "lobby_playing")


def test_who_may_do_what(api):
    host = hosting(api, "host")
    friend, other = host.friend("<b>friend</b>"), host.friend("other")
    assert refused(friend.post("start", number=0)) == refused(friend.post("remove", seat=0)) == (403, "not_host")
    assert refused(host.post("start", number=1)) == (409, "out_of_order")
    assert named(ok(host.post("remove", seat=2))) == ["host", "<b>friend</b>"]
    assert refused(other.post("start", number=0)) == refused(other.post("remove", seat=2)) == (403, "not_a_guest")
    assert named(ok(friend.post("guests", name="renamed"))) == ["host", "renamed"]
    assert named(ok(host.post("remove", seat=0)), "host") == ["renamed"]
    assert ok(host.open())["lobby"] != host.lobby
    assert named(ok(friend.post("remove", seat=1))) == []
    assert refused(friend.get()) == (404, "no_such_lobby")


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"name": ""}, "name"),
        ({"name": "x" * 33}, "1 to 32"),
        ({"name": "a\nb"}, "control"),
        ({"rules": {"turn_seconds": 0}}, "10 to 300"),
        ({"rules": {"turn_seconds": 301}}, "10 to 300"),
        ({"rules": {"rounds": 4}}, "rounds"),
        ({"computers": [1]}, "computers"),
    ],
)
def test_a_bad_request_names_its_cause(api, members, cause):
    answer = Guest(api, "host").open(**members)
    assert refused(answer) == (422, "malformed_event")
    assert cause in answer.json()["detail"]


def test_bad_secrets_and_ids(api):
    answer = Guest(api, "host", secret="short").open()
    assert (*refused(answer), answer.headers["WWW-Authenticate"]) == (401, "bad_pass", "Guest")
    for lobby in ("0" * 32, "%00", "x" * 500):
        assert refused(Guest(api, "guest", lobby).tap()) == (404, "no_such_lobby")


def test_tables_are_closed_by_default_which_a_page_on_another_origin_can_read(server):
    closed = Api(server)
    assert ok(closed.call("GET", "/v1/operator"))["open_tables"] is False
    assert closed.call("OPTIONS", "/v1/lobbies").status_code == 200
    for answer in (Guest(closed, "host").open(), Guest(closed, "guest", "0" * 32).get()):
        assert refused(answer) == (404, "tables_closed")
        assert answer.headers["Access-Control-Allow-Origin"] == "*"


def test_export_marks_these_games_and_erasing_one_takes_its_lobby(either, tmp_path):
    host = hosting(either)
    game = ok(host.post("start", number=0))["you"]["game"]
    opened = either.abort(game)["events"][0]["at"]
    operators = either.open()["game"]
    assert either.server.command("export", tmp_path, "--since", opened).returncode == 0
    assert json.loads((tmp_path / f"{operators}.json").read_bytes())
    assert (tmp_path / "open-tables.txt").read_text() == f"{game}\n"
    assert either.server.command("erase", game).returncode == 0
    assert refused(host.get()) == (404, "no_such_lobby")


def test_a_guest_who_is_here_takes_over_from_a_host_who_is_long_absent():
    lobby = Lobby({}, "")
    for name in ("host", "gone too", "here"):
        lobby.sit(name, name, 0)

    def seen_at(now):
        lobby.note_presence("here", now)
        return [named(lobby.shown_to("", now), flag) for flag in ("host", "here")]

    assert seen_at(HERE_MS) == seen_at(HOST_ABSENT_MS) == [["host"], ["here"]]
    lobby.note_opening("game")
    assert seen_at(5 * HOST_ABSENT_MS)[0] == ["host"]
    lobby.note_closing("ended", [], 5 * HOST_ABSENT_MS)
    assert seen_at(6 * HOST_ABSENT_MS)[0] == ["host"]
    assert seen_at(6 * HOST_ABSENT_MS + 1)[0] == ["here"]
