"""The running process: rate limits, metrics, logs, a new token or key, and stopping."""

import json
import os
import resource
import signal
import sqlite3
from contextlib import closing
from http.client import HTTPConnection

import pytest

from fairdeal_api.errors import CommandError
from fairdeal_api.master import has_wal_reset_bug
from fairdeal_api.settings import Settings
from tests.api.plain import Api, ok, refused
from tests.support.server import Server
from tests.support.waiting import at_once, in_background, until

FORWARDED = [
    "192.0.2.1:{port}",
    '"{n}, 192.0.2.1',
    '"192.0.2.1:{port}"',
    "::ffff:192.0.2.1:{port}",
    "[::ffff:192.0.2.1]:{port}",
    "[2001:db8::{n:x}]",
    "[2001:db8::1%eth{n}]:{port}",
    "2001:db8::1%{n}",
    "2001:db8::1:{port}",
    "_hidden{n}",
    "unknown:{port}",
]
"""Ways to write one caller. What is no address counts as the proxy's own."""


def exhaust(request, status=lambda response: response.status_code):
    """The first response that is a 429. `request` is given the number of the attempt."""
    return next(response for response in map(request, range(2000)) if status(response) == 429)


def status_with_lines(server, *forwarded):
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.putrequest("GET", "/v1/operator")
        for line in forwarded:
            connection.putheader("X-Forwarded-For", line)
        connection.endheaders()
        return connection.getresponse().status


def keys_from(api, forwarded):
    return api.call("GET", "/v1/operator", headers={"X-Forwarded-For": forwarded})


def test_behind_a_proxy_each_address_and_seat_has_its_own_limit(tmp_path):
    with Server(tmp_path / "data", options=["--rate", "1", "--proxies", "1"]) as server:
        api = Api(server)
        seat, other = api.playing(), api.playing()
        limited = exhaust(lambda n: keys_from(api, f"10.0.{n // 256}.{n % 256}, 192.0.2.1"))  # the first is forged
        assert (*refused(limited), limited.headers["Retry-After"]) == (429, "too_fast", "1")
        assert keys_from(api, "192.0.2.1, 192.0.2.2").ok
        assert refused(exhaust(lambda n: keys_from(api, f"2001:db8::{n:x}"))) == (429, "too_fast")
        assert refused(exhaust(lambda _: api.call("GET", "/v1/games", "Bearer guess"))) == (429, "too_fast")
        for form in FORWARDED:
            limited = exhaust(lambda n, form=form: keys_from(api, form.format(n=n, port=50001 + n)))
            assert refused(limited) == (429, "too_fast")
        assert keys_from(api, "192.0.2.3:50001").ok
        assert keys_from(api, "[2001:db8:0:1::1]:50001").ok
        assert status_with_lines(server, "192.0.2.1", "192.0.2.4") == 200
        assert exhaust(lambda n: status_with_lines(server, f"10.1.0.{n % 256}", "192.0.2.1"), int) == 429
        assert all(api.operator("GET", "/v1/games").ok for _ in range(30))
        assert seat.get().ok
        assert refused(exhaust(lambda _: seat.get())) == (429, "too_fast")
        assert other.get().ok
        until(lambda: seat.get().ok)


def test_with_no_proxy_the_header_is_ignored(tmp_path):
    with Server(tmp_path / "data", options=["--rate", "1"]) as server:
        api = Api(server)
        assert refused(exhaust(lambda n: keys_from(api, f"10.0.{n // 256}.{n % 256}"))) == (429, "too_fast")
        assert api.call("GET", "/healthz").ok


def logged(server):
    *lines, _unfinished = server.log.read_text().split("\n")
    return [json.loads(line) for line in lines if not line.startswith(("Serving on", "Operator's"))]


def test_metrics_add_up_over_workers(api):
    name = 'fairdeal_requests_total{route="anyone.invitation",status="200"}'
    before, games, sent = api.metric(name), api.metric('fairdeal_games{state="waiting"}'), []

    def both_workers_answered():
        sent.extend(at_once(*[lambda: api.call("GET", "/join")] * 8))
        return len({line["pid"] for line in logged(api.server) if line.get("route") == "anyone.invitation"}) == 2

    until(both_workers_answered)
    api.open()
    assert api.metric(name) == before + len(sent)
    assert api.metric('fairdeal_games{state="waiting"}') == games + 1


def test_a_stop_answers_held_views_and_the_log_is_json(tmp_path, database):
    with Server(tmp_path / "data", database, ["--held-views", "2"]) as server:
        api = Api(server)
        seat = api.playing(ref="private-ref")
        view, ticket = seat.view(), seat.ticket()
        last = view["receipt"]["n"]
        assert api.call("GET", "/", headers={f"Bad {ticket}": "x"}).status_code == 400  # gunicorn would log it whole
        held = [in_background(seat.get, ticket, after=last, wait=30) for _ in range(2)]
        until(lambda: api.metric("fairdeal_held_views") == 2)
        assert refused(seat.get(after=last, wait=30)) == (429, "too_many_views")
        assert server.stop() == 0
        assert [ok(future.result())["events"] for future in held] == [[], []]
    requests = [line for line in logged(server) if line.get("game") == seat.game]
    assert ("seat.view", 429, "too_many_views") in {(line["route"], line["status"], line["code"]) for line in requests}
    assert not any(secret in server.log.read_text() for secret in (server.token, ticket[-128:], "private-ref"))
    assert list(tmp_path.glob("fairdeal-metrics-*")) == []


def test_it_serves_and_counts_with_no_temporary_folder_and_a_log_that_cannot_grow(tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    with Server(tmp_path / "data", env={"TMPDIR": str(temporary)}) as server:
        api, [first], full = Api(server), server.workers(), 2**30
        seat = api.playing()
        events = api.metric("fairdeal_events_total")
        temporary.rmdir()  # which fails if anything is kept there
        os.truncate(server.log, full)
        for process in (server.process.pid, first):
            resource.prlimit(process, resource.RLIMIT_FSIZE, (full, full))
        assert api.call("GET", "/verify").ok

        server.process.send_signal(signal.SIGHUP)
        until(lambda: first not in server.workers())
        assert api.metric("fairdeal_events_total") == events > 0
        ok(seat.post(seat.move(seat.view())))
        assert api.metric("fairdeal_events_total") > events
        with closing(HTTPConnection("127.0.0.1", server.port)) as idle:
            idle.request("GET", "/healthz")
            assert idle.getresponse().read()
            os.truncate(server.log, 0)
            assert server.stop() == 0
    assert "Worker exiting" in server.log.read_text()
    assert "graceful timeout" not in server.log.read_text()  # the idle connection was not waited for


def test_the_variables_of_a_service_called_fairdeal_are_not_options(monkeypatch):
    monkeypatch.setenv("FAIRDEAL_NAME", "/web/fairdeal")
    for service in ("FAIRDEAL", "FAIRDEAL_DATA", "FAIRDEAL_DATABASE"):
        monkeypatch.setenv(f"{service}_SERVICE_HOST", "10.0.0.11")
        monkeypatch.setenv(f"{service}_PORT", "tcp://10.0.0.11:80")
    assert Settings.read({}) == Settings()
    monkeypatch.setenv("FAIRDEAL_PORT", "tcp://[fd00::b]:80")
    assert (Settings.read({}).port, Settings.read({"port": "9"}).port) == (8108, 9)
    with pytest.raises(CommandError, match="--port"):
        Settings.read({"port": "tcp://10.0.0.11:80"})
    for mistyped in ("81o8", "tcp://8108", "http://10.0.0.11:80", "0.0.0.0:8108"):
        monkeypatch.setenv("FAIRDEAL_PORT", mistyped)
        with pytest.raises(CommandError, match="FAIRDEAL_PORT"):
            Settings.read({})


def test_a_command_runs_beside_a_service_called_fairdeal(api, monkeypatch):
    monkeypatch.setitem(api.server.env, "FAIRDEAL_PORT", "tcp://10.0.0.11:80")
    assert api.server.command("key").stdout.split() == [api.server.key]


def test_several_workers_on_sqlite_with_the_wal_reset_bug_get_a_warning(either):
    assert all(map(has_wal_reset_bug, [(3, 40, 1), (3, 44, 5), (3, 45, 0), (3, 50, 6), (3, 51, 0), (3, 51, 2)]))
    assert not any(map(has_wal_reset_bug, [(3, 44, 6), (3, 50, 7), (3, 51, 3), (3, 52, 0)]))
    applies = "--database" not in either.server.store and has_wal_reset_bug(sqlite3.sqlite_version_info)
    assert any("WAL-reset" in line["event"] for line in logged(either.server) if line["level"] == "warning") == applies


def test_the_token_and_the_key_are_replaced_while_it_runs(tmp_path):
    with Server(tmp_path / "data", options=["--name", "tables.example"]) as server:
        api, old_token, old_key = Api(server), server.token, server.key
        seat = api.playing()
        assert old_key.startswith("tables.example+")
        assert server.folder.stat().st_mode & 0o777 == 0o700
        assert {path.name for path in server.folder.iterdir() if path.stat().st_mode & 0o077} <= {"operator.pub"}

        assert server.token not in server.command("token").stdout
        assert refused(api.call("GET", "/v1/games", f"Bearer {old_token}")) == (401, "bad_token")
        (listed := server.folder / "operator.pub").write_text(f"# since March\n{old_key}")
        new_key = server.command("rotate").stdout.strip()
        assert listed.read_text() == f"# since March\n{old_key}\n{new_key}\n"
        assert server.command("key").stdout.split() == [old_key, new_key]
        keys = ok(api.call("GET", "/v1/operator"))["keys"]
        assert keys == [{"key": old_key, "current": False}, {"key": new_key, "current": True}]
        assert api.open()["record"]["events"][0]["operator"] == new_key
        report = seat.play_out()
        assert (report.verdict, report.operator) == ("verified", old_key)

        record = api.record(seat.game)
        server.stop()
        (server.folder / "operator.key").unlink()
        server.start()
        assert api.record(seat.game) == record
        assert refused(seat.get()) == (410, "key_retired")
