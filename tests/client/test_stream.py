"""The client on a stream: what it saves, what it still checks, and how it does without one."""

import itertools
import threading
from dataclasses import replace
from queue import SimpleQueue

import pytest

from fairdeal import OperatorClient, Player, Rules, ServiceError, Untrusted
from fairdeal.client import following, stream
from fairdeal.client.http import Service
from tests.client.mock import DROP, EVENT_STREAM, Answer, Mock, Operator, as_message, drip, forward, now
from tests.client.playing import move, play
from tests.support.waiting import PATIENCE, at_once, in_background, until

NO_ROUTE = Answer({"code": "no_such_route"}, 404)


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """No stream is given up because the machine is busy."""
    monkeypatch.setattr(stream, "PROMPT_SECONDS", PATIENCE)
    monkeypatch.setattr(stream, "SILENT_SECONDS", PATIENCE)
    monkeypatch.setattr(stream, "_FIRST_REST", stream._LONGEST_REST)


class Streaming(Operator):
    """After its first message, a stream carries what the test pushes, and ends at None."""

    def __init__(self):
        super().__init__()
        self.extra, self.pushed, self._after = {"stream": True}, SimpleQueue(), -1
        self.stream = lambda: Answer(itertools.chain([self.message()], iter(self.pushed.get, None)), 200, EVENT_STREAM)

    def __exit__(self, *_):
        self.pushed.put(None)
        super().__exit__()

    def honestly(self, request):
        if request.route != "stream":
            return super().honestly(request)
        self._after = request.after
        return self.stream()

    def message(self, **members):
        view = {**self.engine.view(0, after=self._after), "now": now(), **self.extra, **members}
        self._after = view["receipt"]["n"]
        return as_message(view)

    def time_out(self):
        self.engine.commit(self.engine.time_out(now=self.events()[-1]["at"] + 100_000))

    def routes(self):
        """Of the requests since the last call."""
        requests, self.requests = self.requests, []
        return [request.route for request in requests]


@pytest.fixture
def operator(opened):
    return opened(Streaming())


@pytest.fixture
def seated(operator, join):
    client = join(operator.invite())
    client.wait()
    operator.routes()
    return client


@pytest.fixture
def listening(operator, seated):
    """A client whose stream is open."""
    operator.pushed.put(b":\n\n")
    waiting = in_background(seated.wait)
    until(lambda: seated._follower._stream.is_live)
    operator.time_out()
    operator.pushed.put(operator.message())
    assert waiting.result(PATIENCE)[0]["type"] == "timeout"
    assert operator.routes() == ["stream"]
    return seated


def connection_of(client):
    return client._follower._stream._connection


def is_up_to_date(client, operator):
    return client.player.events() == operator.events()


def test_the_view_of_ones_own_move_is_checked_once_and_under_one_pass(operator, listening, monkeypatch):
    checked, receive = [], Player.receive
    monkeypatch.setattr(Player, "receive", lambda player, view: checked.append(view) or receive(player, view))
    for _ in range(2):
        move(listening)
        operator.pushed.put(operator.message())
    operator.time_out()
    operator.pushed.put(operator.message())
    assert listening.wait()[0]["type"] == "timeout"
    assert len(checked) == 3
    assert len({request.headers["Authorization"] for request in operator.requests}) == 1
    assert operator.routes() == ["events", "events"]


def test_a_wait_of_no_time_asks_the_server(operator, listening):
    operator.time_out()
    assert listening.wait(0)[0]["type"] == "timeout"
    assert operator.routes() == ["view"]


def test_a_move_in_another_thread_ends_a_wait_and_so_does_closing(operator, listening, monkeypatch):
    entered, wait = threading.Semaphore(0), stream.Stream.wait
    monkeypatch.setattr(stream.Stream, "wait", lambda *arguments: entered.release() or wait(*arguments))
    monkeypatch.setattr("fairdeal.client.client.LONGEST_WAIT", 2 * PATIENCE)
    waiting, last = in_background(listening.wait, 2 * PATIENCE), listening.player.last
    assert entered.acquire(timeout=PATIENCE)
    assert move(listening) + waiting.result(PATIENCE / 2) == operator.events()[last + 1 :]
    waiting = in_background(listening.wait, 2 * PATIENCE)
    assert entered.acquire(timeout=PATIENCE)
    listening.close()
    assert waiting.exception(PATIENCE / 2).code == "closed"


def test_a_stream_that_ends_with_its_pass_is_followed_by_one_with_a_new_pass(operator, listening, monkeypatch):
    monkeypatch.setattr(stream, "_SOUND_SECONDS", 0)
    move(listening)
    later = now() + following.PASS_MILLISECONDS
    operator.pushed.put(operator.message(now=later))
    operator.pushed.put(None)
    until(lambda: connection_of(listening).is_over)
    operator.time_out()
    assert listening.wait()[0]["type"] == "timeout"
    assert int(operator.requests[-1].headers["Authorization"].split(".")[1]) > later + following.PASS_MILLISECONDS / 2
    assert operator.routes() == ["events", "stream"]


@pytest.mark.parametrize("unread", [3, stream.MOST_UNREAD + 1])
def test_a_program_that_comes_back_late_gets_the_game_as_it_is(operator, listening, unread):
    last, connection = listening.player.last, connection_of(listening)
    operator.time_out()
    for _ in range(unread):
        operator.pushed.put(operator.message())
    if unread <= stream.MOST_UNREAD:
        operator.pushed.put(None)
    until(lambda: connection.is_over)
    assert len(connection.unread) <= 3
    operator.time_out()
    assert listening.wait() == operator.events()[last + 1 :]


def test_the_clock_counts_from_when_a_message_came(operator, listening):
    operator.time_out()
    operator.pushed.put(operator.message(now=1_000_000, table={"deadline": 1_000_000 + 3_600_000}))
    unread = until(lambda: connection_of(listening).unread)
    unread[0] = unread[0]._replace(arrived=unread[0].arrived - 3000)
    listening.wait()
    assert 0 < listening.seconds_left <= 600


def test_a_fork_on_the_stream_is_caught(operator, listening):
    operator.rewind(listening.player.last)
    operator.engine.commit(operator.engine.abort("a second history", now=operator.events()[-1]["at"]))
    operator.pushed.put(operator.message())
    with pytest.raises(Untrusted) as raised:
        listening.wait()
    assert raised.value.caught
    assert listening.evidence_path.exists()


def test_a_frozen_game_on_the_stream_says_so(operator, listening):
    operator.pushed.put(operator.message(state="frozen"))
    with pytest.raises(ServiceError, match="never go on"):
        listening.wait()


def test_a_message_may_come_in_pieces_and_with_other_line_ends(operator, seated):
    operator.time_out()

    def pieces():
        text = (b": hello\n\n" + operator.message().replace(b', "seal"', b',\ndata:"seal"')).replace(b"\n", b"\r\n")
        yield from (text[i : i + 1] for i in range(len(text)))
        operator.pushed.get()

    operator.stream = lambda: Answer(pieces(), 200, EVENT_STREAM)
    assert seated.wait()[0]["type"] == "timeout"
    assert operator.routes() == ["stream"]


BROKEN = {
    "an old node": lambda _: NO_ROUTE,
    "too many": lambda _: Answer({"code": "too_many_views"}, 429, [("Retry-After", "3600")]),
    "dropped": lambda _: DROP,
    "a web page": lambda _: Answer(b"<html>"),
    "cut": lambda operator: Answer(iter([operator.message()[:-9]]), 200, EVENT_STREAM),
    "no JSON": lambda _: Answer(itertools.chain([b"data: <\n\n"], drip(b":\n\n")), 200, EVENT_STREAM),
    "a bad seal": lambda operator: Answer(iter([operator.message(seal="00" * 64)]), 200, EVENT_STREAM),
    "an endless line": lambda _: Answer(itertools.repeat(b"x" * 65536), 200, EVENT_STREAM),
    "an endless message": lambda _: Answer(itertools.repeat(b"data: " + b" " * 65536 + b"\n"), 200, EVENT_STREAM),
    "endless comments": lambda _: Answer(itertools.repeat(b":" * 65536 + b"\n\n"), 200, EVENT_STREAM),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_a_stream_that_fails_gives_way_to_views_and_is_tried_again_later(operator, seated, monkeypatch, fault):
    operator.stream = lambda: BROKEN[fault](operator)
    for routes in (["stream", "view"], ["view"]):
        operator.time_out()
        seated.wait()
        assert is_up_to_date(seated, operator)
        assert operator.routes() == routes
    seated._follower._stream._rest_until = 0
    seated.wait(0.01)
    until(lambda: "stream" in [request.route for request in operator.requests])


def test_a_proxy_that_buffers_the_stream_is_not_waited_for(operator, seated, monkeypatch):
    monkeypatch.setattr(stream, "PROMPT_SECONDS", 0.05)
    operator.stream = lambda: Answer(iter(operator.pushed.get, None), 200, EVENT_STREAM)
    operator.time_out()
    assert seated.wait()[0]["type"] == "timeout"


def test_nor_is_one_that_passes_it_on_a_buffer_at_a_time(operator, listening, monkeypatch):
    monkeypatch.setattr(stream, "PROMPT_SECONDS", 0.05)
    operator.time_out()
    operator.pushed.put(operator.message()[:100])
    assert listening.wait()[0]["type"] == "timeout"
    assert operator.routes() == ["view"]


@pytest.mark.parametrize("dripping", [False, True])
def test_a_stream_that_falls_silent_is_left(operator, listening, monkeypatch, dripping):
    monkeypatch.setattr(stream, "SILENT_SECONDS", 0.2)
    operator.time_out()
    waiting = in_background(listening.wait)
    until(lambda: (dripping and operator.pushed.put(b"x")) or waiting.done())
    assert waiting.result()[0]["type"] == "timeout"
    assert operator.routes() == ["view"]


@pytest.mark.parametrize("answered", [0, 1], ids=["a slow network", "a node that hangs"])
def test_a_move_with_no_answer_is_sent_again_and_either_answer_counts(operator, seated, monkeypatch, answered):
    monkeypatch.setattr(following, "AGAIN_AFTER", (0.05,))
    turns, both, done = itertools.count(), threading.Barrier(2), threading.Event()

    def respond(request):
        turn = next(turns)
        both.wait(PATIENCE)
        return operator.honestly(request) if turn == answered else (done.wait(PATIENCE), DROP)[1]

    operator.respond = respond
    assert move(seated)
    done.set()
    first, second = operator.requests
    assert first.body == second.body


def test_views_are_held_for_a_part_of_a_turn_and_the_wait_goes_on(operator, seated, monkeypatch):
    monkeypatch.setattr(Service, "pause", lambda *_: pytest.fail("the server did hold the view"))
    monkeypatch.setattr(Player, "rules", property(lambda _: type("Short", (), {"turn_seconds": 0.03})))
    operator.stream = lambda: NO_ROUTE

    def respond(request):
        if "wait=0.010" in request.path:
            threading.Event().wait(0.01)
            if sum("wait=" in each.path for each in operator.requests) == 3:
                operator.time_out()
        return operator.honestly(request)

    operator.respond = respond
    assert seated.wait()[0]["type"] == "timeout"


def two_players(server, opened, join, respond):
    """Play a game on the real server, each through a proxy of their own. Returns each client with its requests."""
    table = opened(OperatorClient(server.url, server.token)).create_game(Rules(rounds=3), computers=[1, 3])
    proxies = [opened(Mock(respond)) for _ in table.invites]
    invites = [replace(each, server=proxy.url) for each, proxy in zip(table.invites.values(), proxies, strict=True)]
    clients = [join(invite, patience=PATIENCE) for invite in invites]
    at_once(*(lambda client=client: play(client) for client in clients))
    assert all(client.player.verify() for client in clients)
    return [(client, proxy.requests) for client, proxy in zip(clients, proxies, strict=True)]


def test_a_move_is_one_request_and_watching_is_none(server, opened, join):
    for client, requests in two_players(server, opened, join, lambda request: forward(server.url, request)):
        signed = [event for event in client.player.events() if "sig" in event and event["seat"] == client.player.seat]
        assert sorted(request.route for request in requests[1:]) == ["events"] * len(signed) + ["stream"]


def test_a_server_without_the_stream(server, opened, join):
    def as_released(request):
        if request.route == "stream" or b'"after"' in request.body:
            return NO_ROUTE
        answer = forward(server.url, request)
        return answer._replace(body=answer.body.replace(b',"stream":true', b""))

    for _, requests in two_players(server, opened, join, as_released):
        assert {request.route for request in requests[1:]} == {"events", "view"}
