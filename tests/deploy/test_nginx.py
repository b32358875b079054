"""The shipped nginx files, and the settings of the first release, in front of a real server."""

import json
from contextlib import ExitStack, closing
from pathlib import Path
from urllib.parse import urljoin

import pytest

import fairdeal
from tests.api.plain import Seat, ok
from tests.deploy.nginx import Nginx
from tests.support.waiting import until

JSON = {"Content-Type": "application/json"}
CARRIER = "127.0.0.2"
"""An address that is not the operator's own."""
SITES = {
    "root": ("fairdeal", "", {}),
    "prefix": ("fairdeal-prefix", "/hand", {}),
    "released": (Path(__file__).with_name("released-site.conf"), "", {"/ssl/tables.example/": "/ssl/fairdeal/"}),
}
shipped = pytest.mark.parametrize("proxy", ["root", "prefix"], indirect=True)


def in_front_of(node, folder, site="fairdeal", changes=None):
    """Moves get longer, for a busy machine."""
    return Nginx(folder / "nginx", site, {":8108": f":{node.server.port}", "2500ms": "300s", **(changes or {})})


@pytest.fixture(params=SITES)
def proxy(request, node, tmp_path):
    site, prefix, changes = SITES[request.param]
    with in_front_of(node, tmp_path, site, changes) as nginx:
        nginx.prefix = prefix
        yield nginx


def next_view(stream):
    while not (line := stream.readline()).startswith(b"data:"):
        assert line, "the stream ended"
    return json.loads(line.removeprefix(b"data:"))


def test_a_game_is_played_from_its_invite_link(node, proxy, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(proxy.certificate))
    with fairdeal.OperatorClient(proxy.url + proxy.prefix, node.server.token) as operator:
        link = str(operator.create_game(fairdeal.Rules(rounds=3, turn_seconds=0), computers=[1, 2, 3]).invites[0])
    assert link.startswith(f"{proxy.url}{proxy.prefix}/join#")
    with fairdeal.Client.join(link, name="South", folder=tmp_path / "seats") as client:
        while not client.player.finished:
            if client.player.due == "move":
                client.move(fairdeal.blind_1(client.player.view()))
            else:
                client.wait()
    assert client.player.verify().verdict == "verified"


def test_a_stream_brings_each_move_before_the_next_is_made(node, proxy):
    seat = node.playing()
    path = f"{proxy.prefix}/v1/games/{seat.game}/stream?after={seat.view()['receipt']['n']}"
    with closing(proxy.connect()) as connection:
        connection.request("GET", path, headers={"Authorization": seat.ticket(), "Accept-Encoding": "gzip"})
        stream = connection.getresponse()
        view = next_view(stream)
        assert view["events"] == []
        for _ in range(3):
            answered = ok(seat.post(seat.move(view)))
            view = next_view(stream)
            assert view["receipt"] == answered["receipt"]


def test_the_public_stream_is_not_held_back(node, proxy):
    seat = node.playing()
    view = seat.view()
    with closing(proxy.connect()) as connection:
        connection.request("GET", f"{proxy.prefix}/v1/games/{seat.game}/follow")
        stream = connection.getresponse()
        assert next_view(stream)["seal"] == view["seal"]
        answered = ok(seat.post(seat.move(view)))
        assert next_view(stream)["seal"] == answered["seal"]


@shipped
def test_addresses_that_the_server_gives_stay_under_the_prefix(node, proxy):
    base = proxy.url + proxy.prefix

    def leads_to(path, method="GET", headers=None):
        return urljoin(base + path, proxy.call(method, proxy.prefix + path, headers=headers).headers["Location"])

    created = leads_to("/v1/games", "POST", {"Authorization": f"Bearer {node.server.token}"})
    game = created.removeprefix(f"{base}/v1/games/")
    assert node.record(game)["events"]
    assert leads_to("/") == leads_to("/verify/") == leads_to("/verify%2F") == f"{base}/verify"
    assert leads_to("/join/") == f"{base}/join"
    assert leads_to(f"/verify%23game={game}") == f"{base}/verify#game={game}"
    assert leads_to(f"/v1/games/{game}.", headers={"Accept": "text/html"}) == created
    if proxy.prefix:
        assert leads_to("") == f"{base}/"
        assert proxy.call("GET", "/healthz").status == 404


@shipped
def test_the_openapi_documents_paths_lead_to_the_server(node, proxy):
    document = json.loads(proxy.call("GET", f"{proxy.prefix}/openapi.json", headers={"Accept-Encoding": "gzip"}).data)
    [server] = document.pop("servers", [{"url": ""}])
    assert document == node.document
    assert proxy.call("GET", f"{server['url']}/v1/operator").status == 200


@shipped
def test_no_secret_reaches_the_log_or_the_disk(node, proxy):
    seat = node.playing()
    ticket, path = seat.ticket(), f"{proxy.prefix}/v1/games/{seat.game}/events"
    largest = json.dumps(seat.move(seat.view())).encode().ljust(64 * 1024)
    chunks = (largest[start : start + 100] for start in range(0, len(largest), 100))
    for body, status in ((largest, 200), (chunks, 200), (largest + b" ", 413)):
        assert proxy.call("POST", path, body, {"Authorization": ticket, **JSON}).status == status
    assert proxy.call("GET", f"{proxy.prefix}/join%23{seat.game}.0.{seat.invite}").status == 302
    until(lambda: " GET 302 " in proxy.logs())
    assert [secret for secret in (ticket.split(".")[-1], seat.invite) if secret in proxy.logs()] == []
    assert not proxy.wrote_to_disk()


@pytest.mark.parametrize("proxy", ["released"], indirect=True)
def test_the_released_settings_do_write_a_large_body_to_disk(proxy):
    proxy.call("POST", "/v1/games", b" " * 64 * 1024, JSON)
    assert proxy.wrote_to_disk()


def test_more_players_wait_at_one_address_than_debians_open_files_allow(node, tmp_path):
    """640 held views take 1,280 of the worker's files, and it starts with 1,024."""
    seats = [Seat(node, node.open(computers=())) for _ in range(40)]
    with in_front_of(node, tmp_path) as nginx, ExitStack() as stack:
        waiting = []
        for seat in seats:
            path = f"/v1/games/{seat.game}/stream?after={ok(seat.join())['receipt']['n']}"
            for _ in range(16):
                connection = stack.enter_context(closing(nginx.connect(CARRIER)))
                connection.request("GET", path, headers={"Authorization": seat.ticket()})
                waiting.append(connection.getresponse())
                assert next_view(waiting[-1])["state"] == "waiting"
        for seat in seats:
            node.abort(seat.game)
        assert [next_view(stream)["state"] for stream in waiting] == ["aborted"] * 640


def test_a_caller_who_stalls_bodies_is_limited_and_nobody_else_is(node, tmp_path):
    """The limit is lowered, and a header stands in for addresses that loopback does not have."""
    changes = {
        "fairdeal_open 2000;": "fairdeal_open 2; set_real_ip_from 127.0.0.1;",
        "client_body_timeout 10s": "client_body_timeout 300s",
    }
    with in_front_of(node, tmp_path, changes=changes) as nginx, ExitStack() as stack:
        for address in ["192.0.2.1", "2001:db8:a:a::1", "127.0.0.1"] * 2:
            connection = stack.enter_context(closing(nginx.connect()))
            headers = {"X-Real-IP": address, "Content-Length": "100", "Expect": "100-continue"}
            connection.request("POST", "/v1/games", headers=headers)
            assert connection.sock.recv(100).startswith(b"HTTP/1.1 100")
        expected = {"192.0.2.1": 429, "192.0.2.2": 200, "2001:db8:a:a::2": 429, "2001:db8:a:b::1": 200}
        for address, status in (expected | {"127.0.0.1": 200}).items():
            assert nginx.call("GET", "/healthz", headers={"X-Real-IP": address}).status == status, address


def test_a_caller_who_asks_too_often_is_limited_and_nobody_else_is(node, tmp_path):
    with in_front_of(node, tmp_path, changes={"rate=500r/s": "rate=1r/m", "burst=4000": "burst=1"}) as nginx:
        callers = [CARRIER] * 3 + ["127.0.0.3"] + ["127.0.0.1"] * 3
        statuses = [nginx.call("GET", "/healthz", source=caller).status for caller in callers]
    assert statuses == [200, 200, 429, 200, 200, 200, 200]
