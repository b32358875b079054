"""The manual's settings for several nodes: a real one, beside one that fails."""

import json
import re
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.deploy.nginx import ROOT, Nginx
from tests.support.server import free_port
from tests.support.waiting import in_background, until


class _Failing(BaseHTTPRequestHandler):
    """Answers 503 as often as its server's `failures` says, and then 200. With `hangs` it never answers."""

    def do_GET(self):
        self.server.seen.append(self.headers)
        self.rfile.read(-1 if self.server.hangs else int(self.headers.get("Content-Length", 0)))
        if not self.server.hangs:
            self.send_response_only(503 if len(self.server.seen) <= self.server.failures else 200)
            self.end_headers()

    def do_POST(self):
        self.do_GET()


@contextmanager
def failing_node(failures=1, *, hangs=False):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Failing) as server:
        server.seen, server.failures, server.hangs = [], failures, hangs
        in_background(server.serve_forever, 0.01)
        try:
            yield server
        finally:
            server.shutdown()


def balancing(folder, first, second):
    """nginx tries the first port first."""
    [upstream] = re.findall(r"```nginx\n(upstream .+?)```", (ROOT / "docs/operators/deploying.md").read_text(), re.S)
    upstream = upstream.replace("10.0.0.1:8108", f"127.0.0.1:{first}").replace("10.0.0.2:8108", f"127.0.0.1:{second}")
    return Nginx(
        folder / "nginx", "fairdeal", {(ROOT / "deploy/nginx/conf.d/fairdeal-nodes.conf").read_text(): upstream}
    )


@pytest.mark.parametrize("trouble", ["is gone", "answers 503", "hangs"])
def test_a_move_goes_on_to_the_next_node(node, tmp_path, trouble):
    seat = node.playing()
    headers = {"Authorization": seat.ticket(), "Content-Type": "application/json"}
    view = seat.view()
    with failing_node(hangs=trouble == "hangs") as other:
        port = free_port() if trouble == "is gone" else other.server_port
        with balancing(tmp_path, port, node.server.port) as nginx:
            nginx.call("POST", f"/v1/games/{seat.game}/events", json.dumps(seat.move(view)), headers)
            until(lambda: f'nodes="127.0.0.1:{port}, 127.0.0.1:{node.server.port}' in nginx.logs())
            assert seat.view(after=view["receipt"]["n"], wait=30)["events"][0]["seat"] == 0
    assert headers["Authorization"].split(".")[-1] not in nginx.logs()


def test_a_request_to_open_a_game_is_not_sent_twice(node, tmp_path):
    with failing_node() as other, balancing(tmp_path, other.server_port, node.server.port) as nginx:
        assert nginx.call("POST", "/v1/games", headers={"Authorization": f"Bearer {node.server.token}"}).status == 503


def test_a_503_from_every_node_does_not_shut_the_others_out(tmp_path):
    with failing_node() as one, failing_node() as two, balancing(tmp_path, one.server_port, two.server_port) as nginx:
        assert [nginx.call("GET", "/v1/operator").status for _ in range(3)] == [200] * 3


def test_a_caller_cannot_choose_the_address_that_a_node_sees(tmp_path):
    with failing_node(0) as one, balancing(tmp_path, one.server_port, free_port()) as nginx:
        nginx.call("GET", "/v1/operator", headers={"X-Forwarded-For": "192.0.2.1"}, source="127.0.0.2")
    assert one.seen[0].get_all("X-Forwarded-For") == ["127.0.0.2"]
