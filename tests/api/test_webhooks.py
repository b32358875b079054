"""Webhooks, as a receiver on loopback sees them and as the Standard Webhooks library checks them."""

import shutil
import subprocess
import sys
from base64 import b64encode
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import SimpleQueue

import pytest
from standardwebhooks import Webhook

from fairdeal_api.errors import CommandError
from fairdeal_api.hosting import webhook_setup
from fairdeal_api.settings import Settings
from fairdeal_api.store import deliveries
from tests.api.plain import Api
from tests.api.sample import FROZEN, copy_of_sample
from tests.support.server import Server, free_port
from tests.support.waiting import PATIENCE, in_background, until

PATH = "/hooks/hush-hush?key=hush-hush"
NEW_SECRET = f"whsec_{b64encode(bytes(range(24))).decode()}"


class Receiver(ThreadingHTTPServer):
    """It refuses connections until `listen`. Then each request waits in `asked`, for the test to answer it."""

    def __init__(self):
        super().__init__(("127.0.0.1", free_port()), Handler, bind_and_activate=False)
        self.url, self.asked = f"http://127.0.0.1:{self.server_address[1]}{PATH}", SimpleQueue()

    def listen(self):
        self.server_bind()
        self.server_activate()
        in_background(self.serve_forever, 0.05)

    def take(self, secret):
        """The next webhook's entry, and a function that answers it."""
        path, headers, body, answer = self.asked.get(timeout=PATIENCE)
        payload = Webhook(secret).verify(body, headers)
        entry = payload["data"]
        assert (path, headers["webhook-id"], payload["type"]) == (PATH, entry["id"], f"game.{entry['state']}")
        return entry, lambda status: answer.put([f"HTTP/1.1 {status}\r\n\r\n".encode()])


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, answer = self.rfile.read(int(self.headers["Content-Length"])), SimpleQueue()
        self.server.asked.put((self.path, dict(self.headers), body, answer))
        with suppress(OSError):
            for part in answer.get():
                self.wfile.write(part)


@pytest.fixture
def receiver():
    with Receiver() as made:
        yield made
        if hasattr(made, "server_port"):  # it listened
            made.shutdown()


def test_each_closing_arrives_in_order_through_every_trouble(tmp_path, database, store, clock, receiver):
    options = ["--workers", "2", "--webhook", receiver.url]
    with Server(tmp_path / "data", database, options, clock.env) as server:
        api, file = Api(server), server.folder / "webhook-secret"

        def failed(cause):
            until(lambda: f'"cause": "{cause}"' in server.log.read_text())

        live, games = api.playing(), [api.open(accounts={"0": "لاعب"})["game"] for _ in range(2)]
        for game in games:
            api.abort(game)
        first, second = api.feed(at_least=2)[0]
        failed("ConnectionRefusedError")
        receiver.listen()
        clock.tick(1000)
        assert (api.metric("fairdeal_webhook_backlog"), api.metric("fairdeal_webhook_lag_seconds")) == (2, 1)
        entry, answer = receiver.take(secret := file.read_text().strip())
        assert entry == first
        assert live.post(live.move(live.view())).ok  # while the receiver keeps the sender waiting
        answer(f"307 Elsewhere\r\nLocation: {receiver.url}x\r\nRetry-After: 9")
        failed("status 307")
        assert '"failures": 2, "pause": 9' in server.log.read_text()
        file.write_text(f"{secret}\n{NEW_SECRET}\n", "utf-8-sig", newline="\r\n")
        clock.jump(9000)
        entry, answer = receiver.take(NEW_SECRET)
        assert entry == first
        answer("200 OK\r\nContent-Length: 999999999")
        assert receiver.take(secret)[0] == second
        server.start()  # which kills the sender as it waits for its answer
        clock.jump(20_000)
        entry, answer = receiver.take(secret)
        assert entry == second
        answer("204 No Content")
        assert server.command("freeze").returncode == 0
        entry, answer = receiver.take(secret)
        assert (entry["game"], entry["state"]) == (live.game, "frozen")
        answer("200 OK")
        until(lambda: deliveries.backlog(store) == (0, 0))
    assert receiver.asked.empty()
    assert not any(private in server.log.read_text() for private in ("hush", secret[6:]))


DRIPPED_AT = """
from gevent import monkey; monkey.patch_all()
import sys
from types import SimpleNamespace
from fairdeal_api.hosting import webhooks
from fairdeal_api.settings import Settings
webhooks.ANSWER_SECONDS = 0.5
sender = webhooks.Sender(SimpleNamespace(settings=Settings(data=sys.argv[1], webhook=sys.argv[2])))
print(sender._post({"id": "1", "state": "ended", "closed": 0}, [bytes(24)]))
"""


def test_an_answer_that_drips_for_ever_is_given_up(tmp_path, receiver):
    def drip():
        yield b"HTTP/1.1 200 OK\r\nSlowly: "
        while not sender.done():
            yield b"."
            with suppress(TimeoutError):
                sender.result(0.05)

    receiver.listen()
    call = [sys.executable, "-c", DRIPPED_AT, copy_of_sample(tmp_path), receiver.url]
    sender = in_background(subprocess.run, call, capture_output=True, text=True, timeout=PATIENCE)
    in_background(lambda: receiver.asked.get()[-1].put(drip()))
    assert sender.result().stdout == "('Timeout', 0)\n", sender.result().stderr


@pytest.mark.parametrize(
    "url",
    [
        "127.0.0.1/hush",
        "ftp://127.0.0.1/hush",
        "http:///hush",
        "http://127.0.0.1:hush/",
        "http://me:hush@127.0.0.1/",
        "http://127.0.0.1/hush hush",
        "http://127.0.0.1/hush#hush",
        "http://127.0.0.1/hush/سر",
        "http://127.0..1/hush",
    ],
)
def test_a_bad_address_is_refused_and_not_repeated(tmp_path, url):
    with pytest.raises(CommandError, match=r"^--webhook: ") as caught:
        webhook_setup.prepare(Settings(data=str(tmp_path), webhook=url))
    assert "hush" not in str(caught.value)


def test_nodes_make_the_same_secret_and_refuse_a_damaged_one(tmp_path):
    folder = copy_of_sample(tmp_path)
    settings, file = Settings(data=str(folder), webhook="http://127.0.0.1/"), folder / "webhook-secret"
    frozen = FROZEN.parent / "results/test-only-webhook-secret"
    webhook_setup.prepare(settings)
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (frozen.read_bytes(), 0o600)
    for damaged in (b"", b"whsec_c2hvcnQ=", b"\xff\x00\xfe", f"{NEW_SECRET}\nold".encode()):
        file.write_bytes(damaged)
        with pytest.raises(CommandError, match="webhook-secret must hold"):
            webhook_setup.prepare(settings)
    shutil.copy(frozen, file)
    webhook_setup.prepare(settings)
