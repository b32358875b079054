"""Nobody loses a turn to an outage or to a jump of the clock, and the clock still runs afterwards."""

import pytest

from fairdeal import Rules
from tests.faults import mishaps
from tests.faults.crowd import audit, events_of, move, next_move, play
from tests.faults.wire import as_seat
from tests.support.waiting import until

RULES = Rules(rounds=3, turn_seconds=10)
TURN, DAY = 10_000, 86_400_000


@pytest.fixture
def postgres(postgres_to_break):
    return postgres_to_break


def timeouts(server, client):
    """The times of the game's timeouts."""
    return [event["at"] for event in events_of(server.backend, client.player.game) if event["type"] == "timeout"]


def await_a_whole_turn(server, client, clock):
    """Until the player has been given all their time again."""
    until(lambda: client.wait(0) or client.seconds_left)
    assert not timeouts(server, client)
    assert as_seat(server, client.player, "view", now=clock.now)[1]["table"]["deadline"] == clock.now + TURN


@pytest.mark.parametrize(
    ("database", "outage"),
    [("sqlite", "killed"), ("sqlite", "full"), ("postgresql", "crashed")],
    indirect=["database"],
)
def test_an_outage_longer_than_a_turn(serve, seated, database, clock, outage, request):
    server = serve(database, env=clock.env)
    client = seated(server, RULES)
    fault = {
        "killed": lambda: mishaps.server_killed(server),
        "full": lambda: mishaps.files_full(server),
        "crashed": lambda: mishaps.database_crashed(request.getfixturevalue("postgres")),
    }[outage]
    with fault():
        for _ in range(11):
            if outage != "killed":
                status, problem = as_seat(server, client.player, "events", next_move(client))
                assert (status, problem["code"]) == (503, "store_away")
            clock.jump(1000)
    ended = clock.now
    await_a_whole_turn(server, client, clock)
    clock.run_until(lambda: client.wait(0))
    assert timeouts(server, client)[0] >= ended + TURN
    client.leave()
    server.backend.abort(client.player.game, "That is enough")
    client.wait()
    assert audit(server.backend, client) == "unconfirmed"


def test_the_clock_jumps_forward_and_back(serve, seated, database, clock):
    server = serve(database, env=clock.env)
    patient = seated(server, RULES)
    until(lambda: "every running turn starts again" in server.log.read_text())
    clock.jump(DAY)
    until(lambda: server.log.read_text().count("every running turn starts again") >= 2)
    await_a_whole_turn(server, patient, clock)
    assert move(patient)[0]["at"] == clock.now

    absent = seated(server, RULES)
    clock.jump(-2 * DAY)
    jumped = clock.now
    until(lambda: server.log.read_text().count("every running turn starts again") >= 3)
    play(patient)
    assert not timeouts(server, patient)
    assert audit(server.backend, patient) == "verified"

    clock.run_until(lambda: any(event["type"] == "timeout" for event in absent.wait(0)))
    assert clock.now >= jumped + TURN
    play(absent)
    assert audit(server.backend, absent) == "verified"
