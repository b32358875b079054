"""Nobody loses a turn to an outage or to a jump of the clock, and the clock still runs afterwards."""

import time

import pytest

from fairdeal import Rules, blind_1
from tests.faults import mishaps
from tests.faults.crowd import audit, events_of, move, play, until
from tests.faults.wire import as_seat
from tests.support.needs import needs

TURN = 10
DAY = 86400


def timeouts(server, client):
    return [event for event in events_of(server.backend, client.player.game) if event["type"] == "timeout"]


def deadline(client):
    client.wait(0)
    return client.seconds_left


@pytest.mark.parametrize(
    ("database", "outage"),
    [("sqlite", "killed"), ("sqlite", "full"), ("postgresql", "crashed")],
    indirect=["database"],
)
def test_an_outage_longer_than_a_turn(serve, seated, database, outage, request):
    server = serve(database)
    client = seated(server, Rules(rounds=3, turn_seconds=TURN))
    fault = {
        "killed": lambda: mishaps.server_killed(server),
        "full": lambda: mishaps.files_full(server),
        "crashed": lambda: mishaps.database_crashed(request.getfixturevalue("postgres")),
    }[outage]
    with fault():
        began = 1000 * time.time()
        if outage != "killed":
            status, problem = as_seat(
                server, client.player, "events", client.player.move(blind_1(client.player.view()))
            )
            assert (status, problem["code"]) == (503, "store_away")
        time.sleep(TURN + 0.5)
        ended = 1000 * time.time()
    until(lambda: deadline(client))
    assert not [event for event in timeouts(server, client) if began < event["at"] < ended + 1000 * TURN]
    client.leave()
    server.backend.abort(client.player.game, "That is enough")
    client.wait()
    assert audit(server.backend, client) == "unconfirmed"


@pytest.fixture
def clock(database, request, tmp_path, monkeypatch):
    """The store's clock, which is PostgreSQL's own or, with SQLite, the server's."""
    library = needs(mishaps.find_libfaketime(), "libfaketime")
    if not database:
        yield mishaps.FalseClock(library, tmp_path / "time")
        return
    postgres = request.getfixturevalue("postgres")
    false = mishaps.FalseClock(library, postgres.folder / "time")
    with monkeypatch.context() as patched, mishaps.database_crashed(postgres):
        for name, value in false.env.items():
            patched.setenv(name, value)
    yield false
    postgres.stop()
    postgres.start()


def test_the_clock_jumps_forward_and_back(clock, serve, seated, database):
    server = serve(database, env=None if database else clock.env)
    patient = seated(server, Rules(rounds=3, turn_seconds=120))
    clock.shift(DAY)
    until(lambda: server.log.read_text().count("every timer starts again") >= 2)
    until(lambda: deadline(patient))
    assert move(patient)[0]["at"] > 1000 * (time.time() + DAY - 600)

    absent = seated(server, Rules(rounds=3, turn_seconds=TURN))
    jumped = time.monotonic()
    clock.shift(-DAY)
    play(patient)
    assert not timeouts(server, patient)
    assert audit(server.backend, patient) == "verified"

    while not any(event["type"] == "timeout" for event in absent.wait()):
        assert time.monotonic() < jumped + 120, "the turn never ran out"
    assert time.monotonic() - jumped >= TURN - 0.1
    play(absent)
    assert audit(server.backend, absent) == "verified"
