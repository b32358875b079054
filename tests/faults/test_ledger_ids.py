"""A store that goes back, is frozen or is restored gives its ledger a new id. No origin ever has two trees.

Most of these are the server's own objects on a real store, so that a test can stop between two of their steps.
"""

import shutil
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from fairdeal.ledger import game_digest, leaf_hash, root_of
from fairdeal_api.commands import backups, retention
from fairdeal_api.commands.ledger import catch_up, ledger_for, start
from fairdeal_api.errors import StoreAwayError
from fairdeal_api.settings import Settings
from fairdeal_api.store import feed, leaves, proving, results, schema
from fairdeal_api.store.database import SQLITE_FILE, Database
from fairdeal_api.store.ledger import NewIdDueError
from fairdeal_api.vault import Keyring
from tests.api.plain import Api, refused
from tests.api.sample import FROZEN, copy_of_sample, expected
from tests.faults.test_restoring import roll_back, snapshot
from tests.support.copies import copy_game
from tests.support.ledgers import named, whole_ledger
from tests.support.waiting import at_once, until

ENDED = expected()["games"][0]["game"]


@pytest.fixture
def settings(tmp_path, database, store):
    """Of a store with the released backup's games, and a ledger."""
    folder = copy_of_sample(tmp_path)
    (folder / SQLITE_FILE).unlink()
    settings = Settings(data=str(folder), database=database or "")
    backups.restore(settings, FROZEN / "backup.sqlite3")
    start(settings)
    return settings


def queue_game(store):
    """Another game that has locked and ended, and is not entered yet."""
    [game] = copy_game(store, ENDED, 1)
    results.catch_up(store)
    feed.place_entries(store)
    return game


def stored(store):
    with store.reading() as connection:
        return leaves.between(connection, 0, connection.scalar(sa.select(schema.ledger.c.size)))


def test_a_node_that_was_stopped_notices_that_only_the_ledger_went_back(settings, store):
    keys, saved = Keyring(Path(settings.data)), snapshot(store)
    queue_game(store)
    old = catch_up(ledger_for(store, settings))
    roll_back(store, saved)
    queue_game(store)

    restarted = ledger_for(store, settings)
    assert proving.proofs(restarted, keys, ENDED, "ended") == {}, "the old id is not signed again"
    new = catch_up(restarted)
    assert (new.size, new.origin[:-16]) == (old.size, old.origin[:-16])
    assert new.root != old.root
    assert new.origin != old.origin
    assert new.store_epoch > old.store_epoch, "its games were frozen"
    assert new.origin in proving.proofs(restarted, keys, ENDED, "ended")["closed"]

    roll_back(store, saved)  # to the old id, a second time
    assert ledger_for(store, settings).look().origin not in (old.origin, new.origin)


def test_nothing_is_added_when_the_store_goes_back_just_before_the_write(settings, store, monkeypatch):
    node, saved = ledger_for(store, settings), snapshot(store)
    queue_game(store)
    old = catch_up(node)
    queue_game(store)

    def write(change, **options):
        monkeypatch.undo()
        roll_back(store, saved)
        queue_game(store)
        return store.write(change, **options)

    monkeypatch.setattr(store, "write", write)
    assert not node.enter_placed()
    assert len(stored(store)) == old.size - 2
    with pytest.raises(NewIdDueError):
        store.write(lambda connection: node.enter_games(connection, [1]))
    assert catch_up(node).origin != old.origin


def test_a_node_notices_a_tree_that_another_regrew_and_a_store_from_before_the_start(settings, store, tmp_path):
    blind = Settings(data=str(tmp_path), database=settings.database)
    saved = snapshot(store)
    queue_game(store)
    old = catch_up(ledger_for(store, settings))
    roll_back(store, saved)
    for _ in range(2):
        queue_game(store)
    assert catch_up(ledger_for(store, blind)).origin == old.origin, "a node that never saw the lost entries cannot know"
    assert ledger_for(store, settings).look().origin != old.origin

    off = dict(saved[schema.ledger][0]) | {"origin": "", "named": 0, "size": 0, "root": b"", "position": 0}
    roll_back(store, saved | {schema.ledger: [off], schema.leaves: []})
    again = catch_up(ledger_for(store, settings))
    assert (again.size, again.origin[:-16]) == (old.size - 2, old.origin[:-16])


def test_a_node_that_saw_only_a_lost_event_adds_nothing_under_the_old_id(settings, store, monkeypatch):
    """Another node may have entered that game, and published it."""
    node = ledger_for(store, settings)
    queue_game(store)
    saved, old = snapshot(store), node.look()
    queue_game(store)

    def write(change, **options):
        monkeypatch.undo()
        roll_back(store, saved)
        return store.write(change, **options)

    monkeypatch.setattr(store, "write", write)
    assert not node.enter_placed()
    assert len(stored(store)) == old.size
    assert node.check().origin != old.origin


def test_a_ledger_with_rows_missing_is_not_added_to(settings, store):
    store.write(lambda connection: connection.execute(sa.delete(schema.leaves)))
    queue_game(store)
    node = ledger_for(store, settings)
    with pytest.raises(StoreAwayError, match="do not make up its tree"):
        node.enter_placed()
    assert proving.proofs(node, Keyring(Path(settings.data)), ENDED, "ended") == {}


def test_a_backup_carries_every_entry_even_of_a_game_erased_before_it_was_entered(settings, store, tmp_path, capsys):
    erased, unentered = copy_game(store, ENDED, 2)
    retention.erase(settings, erased)
    entries, origins = stored(store), [ledger_for(store, settings).look().origin]
    assert [game_digest(erased).encode() in entry for entry in entries[-2:]] == [True, True]
    backups.backup(settings, tmp_path / "backup")

    elsewhere = Settings(data=settings.data, database=f"sqlite:///{tmp_path / 'new'}")
    for target in (elsewhere, settings):
        backups.restore(target, tmp_path / "backup")
        with closing(Database.of(target)) as database:
            assert stored(database)[:-2] == entries
            assert all(game_digest(unentered).encode() in entry for entry in stored(database)[-2:])
            origins.append(ledger_for(database, target).look().origin)
        assert origins[-1] in capsys.readouterr().out
    backups.freeze(settings)
    origins.append(capsys.readouterr().out.split()[-1])
    start(settings)
    assert origins[-1] in capsys.readouterr().out, "starting again changes nothing"

    with closing(Database.at(shutil.copy(tmp_path / "backup", tmp_path / "served"))) as misused:
        (tmp_path / "forgetful").mkdir()
        origins.append(ledger_for(misused, Settings(data=str(tmp_path / "forgetful"))).look().origin)
    assert len(set(origins)) == 5


def test_writers_who_race_each_other_and_a_restore_make_each_entry_once(settings, store, tmp_path):
    before = stored(store)
    backups.backup(settings, tmp_path / "backup")
    copy_game(store, ENDED, 250)
    heads = []

    def work():
        with closing(Database.of(settings)) as database:
            node = ledger_for(database, settings)

            def is_done():
                results.catch_up(database)
                feed.place_entries(database)
                node.enter_placed()
                heads.append(node.look())
                return heads[-1].size >= len(before) + 500

            until(is_done)

    at_once(work, work, lambda: backups.restore(settings, tmp_path / "backup"))
    entries = stored(store)
    assert (entries[: len(before)], len(set(entries)), len(entries)) == (before, len(before) + 500, len(before) + 500)
    hashes = list(map(leaf_hash, entries))
    assert all(head.root == root_of(hashes[: head.size]) for head in heads)
    assert ledger_for(store, settings).look().store_epoch == heads[0].store_epoch, "no rollback was imagined"


def test_a_running_server_drops_the_old_id(settings, store, serve, database):
    server = serve(database)
    api, old, entries = Api(server), named(server), whole_ledger(server)
    saved = snapshot(store)
    api.abort(api.playing().game)
    until(lambda: len(whole_ledger(server)) == len(entries) + 2)
    roll_back(store, saved)
    for path in ("checkpoint", "tile/0/000.p/1"):
        assert refused(api.call("GET", f"/v1/ledger/{old['id']}/{path}")) == (404, "no_ledger")
    assert whole_ledger(server) == entries
    assert named(server)["origin"] in api.record(ENDED)["ledger"]["closed"]
    assert named(server)["origin"] in server.log.read_text()
