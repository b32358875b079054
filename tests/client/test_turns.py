"""Moves that race with other events, and the clock."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from fairdeal import Play, Refused, ServiceError, verify
from tests.client.mock import DROP, Operator, now
from tests.client.playing import move


@pytest.fixture
def pair(opened, join):
    """An operator, the client that is to move, and the other one."""
    operator = opened(Operator(computers=(2, 3)))
    clients = [join(operator.invite(seat)) for seat in (0, 1)]
    for client in (*clients, *clients):
        client.wait(0)
    return operator, *sorted(clients, key=lambda client: client.player.due != "move")


def test_a_move_overtaken_by_a_seat_leaving_is_signed_again(pair):
    operator, mover, other = pair
    other.leave()
    first, second, *_ = move(mover)
    assert (first["type"], second["seat"]) == ("away", mover.player.seat)
    assert len(operator.sent(second["type"])) == 2
    assert other.leave() == []
    assert "back" in [event["type"] for event in other.come_back()]


def test_leaving_is_signed_again_after_any_event(pair):
    _, mover, other = pair
    move(mover)
    other.leave()
    assert other.player.table()["away"][other.player.seat]


def test_a_late_move_is_not_played_in_the_next_turn(operator, join):
    client = join(operator.invite())
    client.wait()
    operator.engine.commit(operator.engine.time_out(now=now() + 100_000))
    with pytest.raises(Refused) as raised:
        move(client)
    assert raised.value.reason == "turn_is_over"
    assert client.player.due == "move"
    assert len(operator.sent("draw") + operator.sent("play")) == 1
    assert client.wait()[0]["type"] == "timeout"


def test_what_the_rules_forbid_is_never_sent(pair):
    operator, mover, other = pair
    sent = len(operator.requests)
    for call in (lambda: other.move(Play(other.player.view().hand[0])), mover.come_back):
        with pytest.raises(Refused):
            call()
    assert len(operator.requests) == sent


def test_the_time_left_is_by_the_servers_clock(operator, join):
    operator.extra = {"now": 5_000_000, "table": {"deadline": 5_000_000 + 3_600_000}}
    client = join(operator.invite())
    assert 3000 < client.seconds_left <= 3600
    operator.extra = {"table": {"deadline": "soon"}}
    move(client)
    assert client.seconds_left is None


def test_a_deadline_that_is_no_time_is_ignored(operator, join):
    operator.extra = {"table": {"deadline": 1e300}, "now": [1]}
    assert join(operator.invite()).seconds_left is None


@pytest.mark.parametrize("lost", [False, True])
def test_a_frozen_game_says_so_and_leaves_its_evidence(operator, join, lost):
    client, backed_up = join(operator.invite()), len(operator.events())
    move(client)
    if lost:
        operator.rewind(backed_up)
    operator.extra = {"state": "frozen"}
    for call in (client.wait, lambda: move(client)):
        with pytest.raises(ServiceError, match="never go on"):
            call()
    assert client.seconds_left is None
    assert verify(client.evidence_path.read_bytes(), keys=[operator.key.public]).verdict == "unconfirmed"


def test_closing_ends_a_wait_in_another_thread(operator, join):
    client, held, done = join(operator.invite()), threading.Event(), threading.Event()
    client.wait()
    operator.respond = lambda _: (held.set(), done.wait(60), DROP)[-1]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(client.wait)
        assert held.wait(30)
        client.close()
        assert waiting.exception().code == "closed"
    done.set()
