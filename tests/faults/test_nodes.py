"""Trouble at one table or on one node stays there, the node says so, and nobody loses a turn by it."""

import shutil
import subprocess
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

import psycopg
import pytest
import sqlalchemy as sa

from fairdeal import Rules
from fairdeal_api.store import schema
from tests.faults import mishaps
from tests.faults.crowd import audit, events_of, move, next_move, play
from tests.faults.test_lost_time import RULES, TURN, timeouts
from tests.faults.wire import as_seat, ask, is_healthy
from tests.support.needs import needs
from tests.support.server import free_port
from tests.support.waiting import at_once, in_background, until

on_postgresql = pytest.mark.parametrize("database", ["postgresql"], indirect=True)

GATE = """
CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0
    AS $$BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NEW; END$$;
CREATE TRIGGER gate BEFORE INSERT ON events FOR EACH ROW EXECUTE FUNCTION gate();
SELECT pg_advisory_lock(1)
"""
WAITING = sa.text("SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'")


def deadline(server, client, clock):
    return as_seat(server, client.player, "view", now=clock.now)[1]["table"]["deadline"]


@on_postgresql
def test_a_node_is_paused_inside_a_move(serve, seated, database, clock):
    one, other = serve(database), serve(database)
    client, absent = seated(one, RULES), seated(one, RULES)
    for _ in range(3):
        clock.tick(3000)
    with psycopg.connect(database, autocommit=True) as gate:
        gate.execute(GATE)
        sent = in_background(as_seat, other, client.player, "events", next_move(client))
        until(lambda: gate.execute("SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted").fetchone())
        with mishaps.paused(other):
            gate.execute("SELECT pg_advisory_unlock(1)")
            clock.tick(2000)  # past both deadlines, with the node not yet missed
            assert move(seated(one, Rules(rounds=3, turn_seconds=0)))
            clock.tick(2000)
            until(lambda: deadline(one, absent, clock) > clock.now)
            assert is_healthy(one)
            assert move(client)
            assert not timeouts(one, client)
            assert not timeouts(one, absent), "for all that the server knows, this player was on that node too"
            clock.run_until(lambda: timeouts(one, absent))
    assert sent.result()[0] == 503
    until(lambda: is_healthy(other))
    assert audit(other.backend, client) == "unconfirmed"


@on_postgresql
def test_a_locked_table_waits_alone_and_keeps_its_turn(serve, seated, database, clock):
    server = serve(database)
    locked, absent = seated(server, RULES), seated(server, RULES)
    with psycopg.connect(database) as holder:
        holder.execute("SELECT 1 FROM games WHERE game = %s FOR UPDATE", [locked.player.game])
        refused = in_background(as_seat, server, locked.player, "events", next_move(locked))
        assert is_healthy(serve(database))  # a worker that starts touches no game
        clock.run_until(lambda: timeouts(server, absent))
        assert refused.result()[1]["code"] == "store_away"
        assert is_healthy(server)
    until(lambda: deadline(server, locked, clock) == clock.now + TURN)
    assert not timeouts(server, locked)


@on_postgresql
@pytest.mark.parametrize("is_refused_in_time", [True, False], ids=["refused", "still waiting"])
def test_no_other_node_takes_the_turn_of_a_move_that_met_a_lock(
    serve, seated, database, store, clock, is_refused_in_time
):
    """The other node first looks at the table once the lock is gone, and before the move's own node does."""
    one, other = serve(database), serve(database)
    locked, absent = seated(one, RULES), seated(one, RULES)

    def serving():
        return sum(beat == clock.now for (beat,) in store.read(sa.select(schema.workers.c.beat)))

    def waiting():
        return store.read(WAITING)

    for _ in range(3):
        clock.tick(3000)
        until(lambda: serving() == 2)
    with psycopg.connect(database) as holder, ExitStack() as pause:
        holder.execute("SELECT 1 FROM games WHERE game = %s FOR UPDATE", [locked.player.game])
        pause.enter_context(mishaps.paused(other))
        sent = in_background(as_seat, one, locked.player, "events", next_move(locked))
        until(sent.done if is_refused_in_time else waiting)
        clock.tick(1000)  # to both deadlines
        until(serving)
        with mishaps.paused(one):
            until(lambda: not waiting())
            holder.rollback()
            pause.close()
            until(lambda: timeouts(other, absent))
    assert sent.result()[1]["code"] == "store_away"
    until(lambda: deadline(one, locked, clock) == clock.now + TURN)
    assert not timeouts(one, locked)
    clock.run_until(lambda: timeouts(other, locked))


@on_postgresql
@pytest.mark.parametrize("rotation", [(), ("--store-key",)], ids=["signing", "store"])
def test_a_node_that_lacks_a_new_key_says_so_and_costs_no_turn(serve, seated, database, clock, tmp_path, rotation):
    one = serve(database)
    shutil.copytree(one.folder, tmp_path / "other")
    other = serve(database, folder="other")
    assert one.command("rotate", *rotation).returncode == 0
    if not rotation:
        until(lambda: not is_healthy(other))  # before any game has the key
    client = seated(one, RULES)
    assert ask(other, "/healthz")[0] == 503
    for _ in range(5):
        assert as_seat(other, client.player, "events", next_move(client))[1]["code"] == "key_missing"
        until(lambda: deadline(one, client, clock) == clock.now + TURN)
        clock.tick(3000)
    assert not timeouts(one, client)
    assert is_healthy(one)
    for file in [*one.folder.glob("*.key"), one.folder / "operator.pub"]:
        shutil.copy(file, other.folder)
    until(lambda: is_healthy(other))
    assert as_seat(other, client.player, "events", next_move(client))[0] == 200


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_timers_run_out_although_outages_come_more_often(serve, seated, database, clock):
    server = serve(database, "--idle-seconds", "12", "--seating-seconds", "12", env=clock.env)
    idle, slow = seated(server, Rules(rounds=3, turn_seconds=0)), seated(server, RULES)
    server.backend.create_game()
    for spell in range(1, 6):
        clock.tick(3000)
        clock.tick(3000)
        assert spell == 5 or not timeouts(server, slow)
        assert spell > 1 or not list(server.backend.games(state="aborted"))
        if spell == 1:
            server.start()
        clock.tick(60_000)
    until(lambda: timeouts(server, slow) and len(list(server.backend.games(state="aborted"))) == 2)
    assert events_of(server.backend, idle.player.game)[-1]["reason"] == "Nobody moved for too long"


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_a_stranger_makes_the_server_replay_nothing(serve, seated, database, store):
    """The game's last event is damaged, so a replay would be a 500."""
    server = serve(database)
    client, other = seated(server, RULES), seated(server, RULES)
    spoil = sa.update(schema.events).filter_by(game_id=1, n=client.player.last).values(body="{}")
    store.write_alone(spoil)
    server.start()
    stranger = other.player.authorization(0)
    for route, body in [("view", None), ("stream", None), ("events", next_move(client))]:
        assert ask(server, f"/v1/games/{client.player.game}/{route}", body, stranger)[0] == 401
    assert as_seat(server, client.player, "view")[0] == 500
    assert move(other)
    assert is_healthy(server)


@on_postgresql
def test_two_nodes_behind_pgbouncer_in_transaction_mode(serve, join, database, postgres, opened):
    program, port = needs(shutil.which("pgbouncer", path="/usr/sbin:/usr/bin:/usr/local/bin"), "PgBouncer"), free_port()
    (settings := postgres.folder / f"pgbouncer-{port}.ini").write_text(
        f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=fairdeal\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\n"
    )
    pooler = opened(subprocess.Popen([program, settings], user=postgres.user, stderr=subprocess.PIPE, text=True))
    try:
        assert any("process up" in line for line in pooler.stderr)
        in_background(pooler.stderr.read)
        one, other = (serve(database.replace(f":{postgres.port}/", f":{port}/")) for _ in range(2))
        until(lambda: all("this worker polls" in node.log.read_text() for node in (one, other)))
        invites = one.backend.create_game(replace(RULES, turn_seconds=0), computers=[2, 3]).invites
        clients = [join(invites[0]), join(replace(invites[1], server=other.url))]
        at_once(*(partial(play, client) for client in clients))
        assert [audit(one.backend, client) for client in clients] == ["verified"] * 2
        assert not any('"level": "error"' in node.log.read_text() for node in (one, other))
    finally:
        pooler.kill()
