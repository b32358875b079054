"""Backups, restores, stores that go back and keys that change, with games in play. None makes a `violation`."""

import re
import shutil

import pytest
import sqlalchemy as sa

from fairdeal import Rules, ServiceError
from fairdeal_api.store import schema
from tests.faults.crowd import Crowd, audit, events_of, move, next_move, play
from tests.faults.wire import as_seat, ask, held_views
from tests.support.server import Server
from tests.support.waiting import in_background, until

RULES = Rules(rounds=3, turn_seconds=3600)


def run(server, *command):
    done = server.command(*command)
    assert done.returncode == 0, done.stderr
    return done.stdout


def states(server):
    return {game["game"]: game["state"] for game in server.backend.games()}


def assert_frozen(server, client):
    """The player holds receipts for more than the store has, and nothing can be added to contradict them."""
    before = events_of(server.backend, client.player.game)
    assert len(before) <= client.player.last
    status, problem = as_seat(server, client.player, "events", next_move(client))
    assert (status, problem["code"]) == (409, "frozen")
    with pytest.raises(ServiceError, match="409 frozen"):
        server.backend.abort(client.player.game, "Closing")
    assert events_of(server.backend, client.player.game) == before
    assert audit(server.backend, client) == "unconfirmed"


def snapshot(store):
    with store.snapshot() as connection:
        return {table: connection.execute(sa.select(table)).mappings().all() for table in schema.metadata.sorted_tables}


def roll_back(store, saved):
    """As the database's own tools would, with every deadline long past."""

    def change(connection):
        if not store.is_sqlite:
            connection.exec_driver_sql("LOCK TABLE operation, games, events")
        for table in reversed(saved):
            connection.execute(sa.delete(table))
        for table, rows in saved.items():
            for row in rows:
                connection.execute(sa.insert(table), dict(row))
        connection.execute(sa.update(schema.games).where(schema.games.c.due.is_not(None)).values(due=1))
        connection.execute(sa.update(schema.operation).values(beat=schema.NOW))
        if store.is_sqlite:
            connection.exec_driver_sql("UPDATE sqlite_sequence SET seq = (SELECT max(id) FROM events)")

    store.write(change)


@pytest.mark.parametrize(
    ("database", "target"), [("sqlite", "postgresql"), ("postgresql", "sqlite")], indirect=["database"]
)
def test_a_backup_and_a_rotation_in_mid_play_then_a_restore(serve, seated, database, target, postgres, tmp_path):
    server = serve(database)
    finished, unfinished = seated(server, RULES), seated(server, RULES)
    play(finished)
    with Crowd(server.url, server.token, tmp_path / "crowd", tables=2, think=0.3) as crowd:
        crowd.await_progress()
        run(server, "backup", tmp_path / "backup")
        crowd.await_progress()
        new_key = run(server, "rotate").strip()
        crowd.await_progress()
        crowd.finish(others=[finished.player.game, unfinished.player.game])
    move(unfinished)
    assert unfinished.player.operator != new_key == seated(server, RULES).player.operator
    server.kill()

    shutil.copytree(server.folder, tmp_path / "new", ignore=shutil.ignore_patterns("*.sqlite3*"))
    new = postgres.new_database() if target == "postgresql" else None
    run(Server(tmp_path / "new", new), "restore", tmp_path / "backup")
    restored = serve(new, folder="new")
    assert audit(restored.backend, finished) == "verified"
    assert_frozen(restored, unfinished)
    kept = states(restored)
    verdicts = [(kept[c.player.game], audit(restored.backend, c)) for c in crowd.clients if c.player.game in kept]
    assert verdicts
    assert set(verdicts) <= {("frozen", "unconfirmed"), ("ended", "verified")}
    assert move(seated(restored, RULES))


def test_a_store_goes_back_under_a_running_server(serve, seated, database, store):
    server = serve(database)
    forgotten = seated(server, RULES)
    saved = snapshot(store)
    move(forgotten)
    server.kill()
    server.start()  # so the game that loses events is one that no worker has in hand
    lost = seated(server, RULES)
    play(lost)
    other = serve(database)
    until(lambda: "every running turn starts again" in other.log.read_text())
    roll_back(store, saved)

    until(lambda: re.search("went back|timer ran out", server.log.read_text() + other.log.read_text()))
    assert states(server) == {forgotten.player.game: "frozen"}
    assert_frozen(server, forgotten)
    assert ask(server, f"/v1/games/{lost.player.game}")[0] == 404
    for node in (server, other):
        until(lambda node=node: "the store went back" in node.log.read_text())

    client = seated(server, RULES)
    held = in_background(as_seat, other, client.player, f"view?after={client.player.last}&wait=30")
    until(lambda: held_views(other))
    first = move(client)[0]
    assert held.result()[1]["now"] < first["at"] + 20_000, "the other node no longer hears of new events"


def test_an_old_key_is_retired(serve, seated, database, tmp_path):
    server = serve(database)
    client = seated(server, RULES)
    run(server, "backup", tmp_path / "backup")
    run(server, "rotate")
    play(client)
    assert server.stop() == 0
    (server.folder / "operator.key").unlink()
    server.start()
    assert audit(server.backend, client) == "verified"
    keys = server.backend.keys()
    assert [key["current"] for key in keys] == [False, True]
    assert move(seated(server, RULES))

    if not database:  # the backup holds the game unfinished, with the seal that no key is left to make
        shutil.copytree(server.folder, tmp_path / "new", ignore=shutil.ignore_patterns("*.sqlite3*"))
        run(Server(tmp_path / "new"), "restore", tmp_path / "backup")
        restored = serve(None, folder="new")
        assert states(restored) == {client.player.game: "frozen"}
        assert audit(restored.backend, client) == "unconfirmed"
        assert move(seated(restored, RULES))
