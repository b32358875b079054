"""A store that goes back by other tools than ours, or is not the data folder's. No second history is ever signed."""

import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
import sqlalchemy as sa

from fairdeal import Rules, ServiceError
from fairdeal_api.errors import ProblemError
from fairdeal_api.hosting.host import Host
from fairdeal_api.settings import Settings
from fairdeal_api.store import schema
from fairdeal_api.store.database import SQLITE_FILE
from fairdeal_api.vault import Vault
from tests.faults.crowd import move, next_move
from tests.faults.test_restoring import assert_frozen, roll_back, run, snapshot, states
from tests.faults.wire import as_seat, ask, is_healthy
from tests.support.server import Server
from tests.support.waiting import until

RULES = Rules(rounds=3, turn_seconds=3600)


def test_pg_restore_under_a_running_server_one_step_at_a_time(serve, seated, postgres, tmp_path):
    database = postgres.new_database()
    server = serve(database)
    client = seated(server, RULES)

    def tool(name, *options):
        subprocess.run([postgres.programs / name, "--dbname", database, *options], check=True)

    tool("pg_dump", "--format=custom", "--file", tmp_path / "dump")
    move(client)
    late = seated(server, RULES)
    tool("psql", "--quiet", "--command", "DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    for section in ("pre-data", "data"):
        tool("pg_restore", f"--section={section}", tmp_path / "dump")
        assert not is_healthy(server)
        assert ask(server, "/v1/games", {}, f"Bearer {server.token}")[0] == 503
        for player in (client, late):
            assert as_seat(server, player.player, "events", next_move(player))[0] == 503
    tool("pg_restore", "--section=post-data", tmp_path / "dump")
    until(lambda: is_healthy(server) and states(server) == {client.player.game: "frozen"})
    assert_frozen(server, client)

    again = seated(server, RULES)
    tool("pg_dump", "--format=custom", "--file", tmp_path / "dump")
    move(again)
    tool("pg_restore", "--clean", tmp_path / "dump")
    until(lambda: is_healthy(server) and set(states(server).values()) == {"frozen"})
    assert_frozen(server, again)
    assert move(seated(server, RULES))


def test_games_that_come_back_after_the_rollback_was_dealt_with(serve, seated, database, store):
    server = serve(database)
    client = seated(server, RULES)
    saved = snapshot(store)
    move(client)
    roll_back(store, {table: rows if table is schema.operation else [] for table, rows in saved.items()})
    until(lambda: "the store went back" in server.log.read_text())
    del saved[schema.operation]
    roll_back(store, saved)
    assert_frozen(server, client)
    until(lambda: states(server) == {client.player.game: "frozen"})


def test_no_append_slips_in_before_the_next_check(serve, seated, database, store):
    """The test is a node that has seen the game as it was in the backup, and none of its later events."""
    server = serve(database)
    client, other = seated(server, RULES), seated(server, RULES)
    host = Host(store, Vault(server.folder), Settings())
    saved = snapshot(store)
    with host.game(client.player.game) as live:
        move(client)
        move(other)
        host.check_store()
        server.kill()
        roll_back(store, saved)
        with pytest.raises(ProblemError, match="frozen"):
            live.act(lambda: live.engine.abort("Closing", now=live.row.now))
    assert snapshot(store)[schema.events] == saved[schema.events]


def test_a_store_that_went_back_while_the_node_was_stopped(serve, seated, database, store):
    server = serve(database)
    client = seated(server, RULES)
    saved = snapshot(store)
    move(client)
    assert server.stop() == 0
    stopped_longer = shutil.copytree(server.folder, server.folder.with_name("other"), ignore=lambda *_: {SQLITE_FILE})
    roll_back(store, saved)
    server.start()
    assert_frozen(server, client)

    later = seated(server, RULES)
    Host(store, Vault(stopped_longer), Settings()).check_store()
    assert move(later), "a rollback is dealt with once"


def test_a_sqlite_file_that_is_replaced_takes_no_more_moves(serve, seated, tmp_path):
    server = serve(None)
    client, path = seated(server, RULES), server.folder / SQLITE_FILE
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(tmp_path / "copy")) as copy:
        source.backup(copy)
    move(client)
    for file in server.folder.glob(f"{SQLITE_FILE}-*"):
        file.unlink()
    (tmp_path / "copy").replace(path)
    until(lambda: not is_healthy(server))
    assert as_seat(server, client.player, "events", next_move(client))[0] == 503
    server.stop()
    server.start()
    assert_frozen(server, client)


def test_a_player_who_joined_since_the_backup_is_told_that_the_game_is_frozen(serve, join, store, database):
    server = serve(database)
    invite = server.backend.create_game(RULES).invites[0]
    saved = snapshot(store)
    client = join(invite)
    client.wait(0)
    server.kill()
    for memory in server.folder.glob("*.seen"):
        memory.unlink()  # as on a new node, which cannot notice
    roll_back(store, saved)
    epoch = store.read(sa.select(schema.operation.c.epoch))
    assert "frozen: 1" in run(server, "freeze")
    assert store.read(sa.select(schema.operation.c.epoch)) > epoch
    server.start()
    assert as_seat(server, client.player, "view")[1]["code"] == "frozen"
    with pytest.raises(ServiceError, match="never go on"):
        client.wait(0)
    assert client.evidence_path.exists()


def test_a_data_folder_knows_its_store(serve, postgres, tmp_path):
    folder, database = tmp_path / "data", postgres.new_database()

    def refusal(database=None):
        result = Server(folder, database).command("run", "--port", str(on_sqlite.port))
        assert result.returncode == 2
        return result.stderr

    on_sqlite = serve(None)
    on_sqlite.stop()
    assert "there is none at" in refusal(database)
    run(on_sqlite, "backup", tmp_path / "backup")
    run(Server(folder, database), "restore", tmp_path / "backup")
    serve(database).stop()
    assert "a store elsewhere" in refusal()
    for file in folder.glob(f"{SQLITE_FILE}*"):
        file.unlink()
    assert "check --database" in refusal()
    for memory in folder.glob("*.seen"):
        memory.unlink()  # as the first release left it
    assert "give --database" in refusal()
    assert not (folder / SQLITE_FILE).exists()
