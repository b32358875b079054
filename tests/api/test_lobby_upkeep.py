"""Open tables on servers of their own: time, limits, kills, keys and the frozen sample."""

import json
import shutil

import sqlalchemy as sa

from fairdeal_api.store import lobbies, schema
from tests.api.guests import Guest, dealt, hosting, named
from tests.api.plain import Api, ok, refused
from tests.api.sample import FROZEN
from tests.support.server import Server
from tests.support.waiting import until


def let_pass(store, milliseconds):
    """Served time, all at once. A jump of the clock would be an outage, which does not count."""
    lost = schema.operation.c.lost
    store.write_alone(sa.update(schema.operation).values(lost=lost - milliseconds))


def test_no_shows_a_kill_and_idleness(tmp_path, database, store, clock):
    with Server(tmp_path / "data", database, ["--open-tables"], clock.env) as server:
        api = Api(server)
        host, solo, idle, unasked = (hosting(api, name) for name in ("host", "solo", "idle", "unasked"))
        friend, _ = host.friend("friend"), host.friend("wanderer")
        for guest in (host, solo, unasked):
            ok(guest.post("start", number=0))
        first, operators = host.seat(), api.open()["game"]
        ok(first.join())
        ok(friend.seat().join())
        ok(solo.seat().join())

        server.start()  # after kill -9
        assert host.seat().invite == first.invite
        versions = store.read(sa.select(schema.lobbies.c.version))
        for guest in (host, friend, idle) * 3:
            guest.look()
        assert store.read(sa.select(schema.lobbies.c.version)) == versions

        let_pass(store, 45_000)
        clock.run_until(lambda: len(api.listed(state="aborted")) == 3)
        assert [row["game"] for row in api.listed(state="waiting")] == [operators]
        assert (named(solo.look()), solo.look()["last"]["missing"]) == ([], ["solo"])
        assert named(ok(solo.tap()), "host") == ["solo"]
        after = friend.look()
        assert after["last"] == {"game": first.game, "outcome": "no_show", "missing": ["wanderer"]}
        assert (after["state"], named(after), named(after, "ready")) == ("waiting", *[["host", "friend"]] * 2)
        assert ok(host.post("start", number=1))["you"]["game"] != first.game
        dealt(host, friend)

        store.write_alone(sa.update(schema.games).filter_by(state="playing").values(due=2**62))  # a long game
        let_pass(store, lobbies.IDLE_MS + 1)
        lobbies.expire(store)
        assert refused(idle.get()) == refused(solo.get()) == (404, "no_such_lobby")
        assert (host.look()["state"], api.metric("fairdeal_lobbies")) == ("playing", 2)
        let_pass(store, lobbies.IDLE_MS + 1)
        lobbies.expire(store)
        assert refused(unasked.get()) == (404, "no_such_lobby")


def test_limits_spare_guests_and_a_new_key_closes_only_lobbies_that_wait(tmp_path):
    options = ["--most-tables", "3", "--tables-per-address", "2", "--proxies", "1", "--rate", "1"]
    with Server(tmp_path / "data", None, options, {"FAIRDEAL_OPEN_TABLES": "1"}) as server:
        api = Api(server)
        waiting, playing = hosting(api), hosting(api)
        assert ok(waiting.open())["lobby"] == waiting.lobby
        assert "your network" in Guest(api, "third").open().json()["detail"]
        ok(Guest(api, "elsewhere").open({"X-Forwarded-For": "192.0.2.1"}))
        assert refused(Guest(api, "fourth").open({"X-Forwarded-For": "192.0.2.2"})) == (429, "too_many_tables")
        ok(playing.post("start", number=0))

        assert server.command("rotate").returncode == 0
        assert refused(waiting.get()) == (404, "no_such_lobby")
        dealt(playing)
        until(lambda: refused(Guest(api, "stranger", playing.lobby).get()) == (429, "too_fast"))
        assert [playing.get().status_code for _ in range(3)] == [200] * 3


def test_the_frozen_lobby_goes_on_and_outlives_a_freeze_but_not_a_backup(tmp_path):
    sample = FROZEN.with_name("lobby")
    kept = json.loads((sample / "expected.json").read_bytes())
    server = Server(shutil.copytree(sample / "test-only-data", tmp_path / "data"), options=["--open-tables"])
    with server:
        api = Api(server)
        host = Guest(api, "نورة", kept["answer"]["lobby"], kept["test_only_secret"])
        shown = host.look()
        for guest in (*shown["guests"], *kept["answer"]["guests"]):
            del guest["here"]
        assert shown.items() >= kept["answer"].items()
        assert [row["game"] for row in api.listed(open_table="true")] == [shown["last"]["game"], shown["you"]["game"]]
        assert server.command("freeze").returncode == server.command("backup", tmp_path / "backup").returncode == 0
        assert host.look()["last"] == {"game": shown["you"]["game"], "outcome": "aborted", "missing": []}
        assert ok(host.post("start", number=2))["number"] == 3
    for path in server.folder.glob("fairdeal.sqlite3*"):
        path.unlink()
    assert server.command("restore", tmp_path / "backup").returncode == 0
    with server:
        assert [row["state"] for row in api.listed(open_table="true")] == ["aborted", "frozen"]
        assert refused(host.get()) == (404, "no_such_lobby")


def test_one_site_starts_only_so_many_games_and_a_removal_starts_none(tmp_path):
    with Server(
        tmp_path / "data", None, ["--open-tables", "--tables-per-address", "1", "--proxies", "1", "--rate", "100"]
    ) as server:
        api = Api(server)
        ok(Guest(api, "home").open({"X-Forwarded-For": "2001:db8:0:1::1"}))
        assert refused(Guest(api, "same").open({"X-Forwarded-For": "2001:db8:0:2::1"})) == (429, "too_many_tables")

        host = hosting(api)
        friend = host.friend("friend")
        ok(host.post("start", number=0))
        api.abort(dealt(host, friend)[0].game)
        ok(host.tap())
        assert ok(host.post("remove", seat=1))["state"] == "waiting"
        for _ in range(5):
            ok(host.tap())
            api.abort(dealt(host)[0].game)
        assert refused(host.tap()) == (429, "too_fast")
