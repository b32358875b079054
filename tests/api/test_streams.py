"""A seat's stream of views, and the stream of a game's public events."""

import json
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

from tests.api.plain import Api, Seat, digest, ok, refused
from tests.support.server import Server
from tests.support.waiting import PATIENCE, until


class Stream:
    """Iterating gives each message's id and data, until the stream ends."""

    def __init__(self, api, path, headers):
        self._connection = HTTPConnection("127.0.0.1", api.server.port, timeout=PATIENCE)
        self._connection.request("GET", path, headers=headers)
        self.response = self._connection.getresponse()

    def __iter__(self):
        return self

    def __next__(self):
        for line in self.response:
            if line.startswith(b"id: "):
                return int(line[4:]), json.loads(self.response.readline().removeprefix(b"data: "))
        raise StopIteration

    def refusal(self):
        return self.response.status, json.load(self.response)["code"]

    def close(self):
        self.response.close()
        self._connection.close()


@pytest.fixture
def stream():
    with ExitStack() as stack:

        def begin(seat, route="stream", auth=None, **headers):
            headers |= {} if route.startswith("follow") else {"Authorization": auth or seat.ticket()}
            return stack.enter_context(closing(Stream(seat.api, f"/v1/games/{seat.game}/{route}", headers)))

        yield begin


def test_each_seat_is_pushed_its_own_view_on_every_worker(either, stream):
    created = either.open(computers=[2, 3])
    seats = [Seat(either, created, number) for number in (0, 1)]
    assert all(seat.join().ok for seat in seats)
    streams = [(seat, stream(seat, "stream?after=3")) for seat in seats * 4]
    assert {(position, len(view["events"])) for position, view in (next(one) for _, one in streams)} == {(4, 1)}
    assert streams[0][1].response.headers["X-Accel-Buffering"] == "no"
    for seat in seats:
        after = seat.view()["receipt"]["n"]
        ok(seat.reveal())
        for watcher, one in streams:
            position, view = next(one)
            assert view | {"now": 0} == watcher.view(after=after) | {"now": 0}
            assert position == view["receipt"]["n"]
    either.abort(created["game"])
    assert {tuple(view["state"] for _, view in one) for _, one in streams} == {("aborted",)}


def test_a_stream_needs_a_pass_and_ends_with_it(api, stream):
    seat = api.playing()
    for auth in ("Seat", Seat(api, {"game": seat.game}).ticket(), seat.ticket(-1000), f"Bearer {api.server.token}"):
        assert stream(seat, auth=auth).refusal() == (401, "bad_pass")
    assert stream(seat, "stream?after=x").refusal() == (422, "malformed_event")
    brief = until(lambda: (one := stream(seat, auth=seat.ticket(700))).response.status == 200 and one)
    assert len(list(brief)) <= 1
    assert seat.view()["state"] == "playing"


def test_a_move_may_say_in_its_body_what_the_seat_has(api):
    seat = api.playing()
    view = seat.view()
    request, last = seat.move(view), view["receipt"]["n"]
    assert refused(seat.post(request | {"after": str(last)})) == (422, "malformed_event")
    assert ok(seat.post(request | {"after": last}))["events"] == seat.view(after=last)["events"]


def test_anyone_follows_the_public_events(either, stream):
    seat = either.playing()
    record, follower = either.record(seat.game), stream(seat, "follow")
    last, first = next(follower)
    assert first == {"events": record["events"], "seal": record["seal"], "state": "playing"}
    assert next(stream(seat, f"follow?after={last + 9}"))[1] == first | {"events": []}
    assert next(stream(seat, "follow?after=0", **{"Last-Event-ID": str(last - 1)}))[1]["events"] == first["events"][-1:]
    ok(seat.post(seat.move(seat.view())))
    record, later = either.abort(seat.game), [message for _, message in follower]
    assert [event for message in (first, *later) for event in message["events"]] == record["events"]
    assert (later[-1]["seal"], later[-1]["state"]) == (record["seal"], "aborted")
    assert later[0]["events"][0]["prev"] == digest("event", first["events"][-1])
    assert stream(seat, "follow", **{"Last-Event-ID": str(len(record["events"]) - 1)}).response.status == 204


def test_the_caps_are_apart_and_a_caller_who_hangs_up_frees_their_place(tmp_path, stream):
    with Server(tmp_path / "data", options=["--followers", "17", "--proxies", "1"]) as server:
        api = Api(server)
        seat = api.playing()
        held = HTTPConnection("127.0.0.1", server.port)
        path = f"/v1/games/{seat.game}/view?after={seat.view()['receipt']['n']}&wait=30"
        held.request("GET", path, headers={"Authorization": seat.ticket()})
        until(lambda: api.metric("fairdeal_held_views") == 1)
        before, streams = seat.view()["now"], [stream(seat) for _ in range(15)]
        assert stream(seat).refusal() == refused(seat.get(after=999, wait=30)) == (429, "too_many_views")

        def follow(address):
            return stream(seat, "follow", **{"X-Forwarded-For": f"192.0.2.{address}"})

        followers = [follow(1) for _ in range(16)]
        assert follow(1).refusal() == (429, "too_many_followers")
        followers.append(follow(2))
        assert {one.response.status for one in (*streams, *followers)} == {200}
        assert follow(3).refusal() == (429, "too_many_followers")

        for one in (held, *streams, *followers):
            one.close()
        until(lambda: not any(api.metric(f"fairdeal_{name}") for name in ("held_views", "streams", "followers")))
        assert seat.view()["now"] < before + 25_000, "the view was let go by its wait"
        last = [stream(seat), follow(1)]
        assert server.stop() == 0
        assert [len(list(one)) for one in last] == [1, 1]
