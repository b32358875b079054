"""`backup`, `restore`, `export` and `erase` beside play and each other, and when they are cut short."""

import csv
import json
import resource
import signal
import sqlite3
import subprocess
import sys
import tracemalloc
from contextlib import closing
from pathlib import Path
from secrets import token_hex
from types import SimpleNamespace

import pytest
import sqlalchemy as sa

from fairdeal_api.commands import backups, retention
from fairdeal_api.errors import CommandError, ProblemError
from fairdeal_api.settings import Settings
from fairdeal_api.store import batches, copying, erasing, games, opening, refusals, schema
from fairdeal_api.store.database import SQLITE_FILE, Database
from fairdeal_api.store.listing import Filters
from fairdeal_api.vault import Vault
from tests.api.plain import Api, now, ok, refused
from tests.api.sample import FROZEN, copy_of_sample, expected
from tests.api.test_commands import done
from tests.support.copies import copy_game
from tests.support.server import COMMAND, Server
from tests.support.waiting import PATIENCE, at_once, until

ENDED, ABORTED, UNFINISHED = (game["game"] for game in expected()["games"])
COPIES = 2 * batches.MOST_GAMES


@pytest.fixture
def settings(tmp_path, database):
    """The sample's secrets, with no store yet."""
    (copy_of_sample(tmp_path) / SQLITE_FILE).unlink()
    return Settings(data=str(tmp_path / "data"), database=database or "")


@pytest.fixture(scope="module")
def plain_copy(tmp_path_factory):
    """The sample's store, with many more of its unfinished game."""
    path = copy_of_sample(tmp_path_factory.mktemp("plain")) / SQLITE_FILE
    with closing(Database.at(path)) as store:
        opening.upgrade(store)
        copy_game(store, UNFINISHED, COPIES)
    return path


def settings_of(api):
    return Settings(*api.server.store[1::2])


def change(store, statement):
    store.write(lambda connection: connection.execute(statement))


def state_of(store, game):
    return store.read(sa.select(schema.games.c.state).filter_by(game=game))[0].state


def when_resting(monkeypatch, module, act):
    """Call `act` wherever the module would sleep."""
    monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=module.time.monotonic, sleep=lambda _: act()))


def exported(folder):
    with (folder / "accounts.csv").open(encoding="utf-8-sig", newline="") as file:
        return {path.stem for path in folder.glob("*.json")}, list(csv.reader(file))[1:]


def test_a_restore_and_an_erasure_by_date_leave_room_for_play(settings, store, plain_copy, monkeypatch):
    opening.upgrade(store)
    with Server(Path(settings.data), settings.database) as server:
        api = Api(server)
        seat, seen = api.playing(), []

        def move():
            ok(seat.post(seat.move(seat.view())))
            seen.append(copying.count_states(store))
            if len(seen) == 1:
                raise KeyboardInterrupt

        when_resting(monkeypatch, batches, move)
        with pytest.raises(KeyboardInterrupt):
            backups.restore(settings, plain_copy)
        assert 0 < seen[0].total() - 1 <= batches.MOST_GAMES
        backups.restore(settings, plain_copy)
        assert seen[-1] == {"playing": 1, "ended": 1, "aborted": 1, "erased": 1, "frozen": 1 + COPIES}
        assert {states["playing"] for states in seen} == {1}
        assert store.read(sa.select(sa.func.count(), sa.func.sum(schema.games.c.length))) == [
            (seen[-1].total(), store.read(sa.select(sa.func.count()).select_from(schema.events))[0][0])
        ]

        del seen[1:]
        retention.erase_before(settings, now(), confirmed=True)
        assert len({states["erased"] for states in seen[1:]}) > 2
        assert seen[-1] == {"playing": 1, "erased": 4 + COPIES}
        assert not list(server.folder.glob("fairdeal-draft-*"))


def test_restores_at_once_add_each_game_once(settings, store, plain_copy):
    backups.restore(settings, FROZEN / "backup.sqlite3")
    at_once(*[lambda: backups.restore(settings, plain_copy)] * 2)
    assert copying.count_states(store).total() == 4 + COPIES
    assert len(store.read(sa.select(schema.summaries))) == 3 + COPIES


def test_a_restore_brings_back_nothing_that_the_store_has_dropped(settings, store):
    backups.restore(settings, FROZEN / "backup.sqlite3")
    change(store, sa.delete(schema.accounts))
    retention.erase(settings, ABORTED)
    backups.restore(settings, FROZEN / "backup.sqlite3")
    assert (store.read(sa.select(schema.accounts)), state_of(store, ABORTED)) == ([], "erased")


@pytest.mark.parametrize("is_forked", [False, True])
def test_a_restore_lengthens_a_game_only_along_its_own_history(settings, store, capsys, is_forked):
    backups.restore(settings, FROZEN / "backup.sqlite3")
    whole, events = games.find(store, ENDED), schema.events
    change(store, sa.delete(events).where(events.c.game_id == whole.id, events.c.n >= 10))
    change(store, sa.update(schema.games).filter_by(id=whole.id).values(length=10, state="playing"))
    if is_forked:
        change(store, sa.update(events).filter_by(game_id=whole.id, n=9).values(body='{"at":1}'))
    backups.restore(settings, FROZEN / "backup.sqlite3")
    row = games.find(store, ENDED)
    assert (row.state, len(games.bodies(store, row))) == (("frozen", 10) if is_forked else ("ended", whole.length))
    assert ("other events" in capsys.readouterr().err) == is_forked


def test_a_backup_holds_every_row_and_never_many_in_memory(settings, store, tmp_path):
    backups.restore(settings, FROZEN / "backup.sqlite3")
    copy_game(store, ENDED, 30_000 // games.find(store, ENDED).length)
    change(store, sa.insert(schema.workers).values(name="one", beat=1, operator="key"))
    tracemalloc.start()
    backups.backup(settings, tmp_path / "backup")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / "backup").stat().st_size / 2
    with closing(Database.at(tmp_path / "backup")) as saved:
        assert saved.read(sa.select(schema.workers)) == []
        for table in (schema.operation, schema.events, schema.accounts, schema.refusals):
            query = sa.select(table).order_by(*table.primary_key)
            assert saved.read(query) == store.read(query) != []


def test_a_backup_that_is_cut_short_leaves_nothing(tmp_path, plain_copy):
    (tmp_path / "out").mkdir()
    call = [COMMAND, "backup", tmp_path / "out/backup", "--data", plain_copy.parent]
    room = plain_copy.stat().st_size // 2
    full = subprocess.run(
        call,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert (full.returncode, f"could not make {tmp_path}/out/backup" in full.stderr) == (2, True)
    assert not list((tmp_path / "out").iterdir())


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_restore_that_is_stopped_leaves_no_draft(tmp_path, stop):
    folder = copy_of_sample(tmp_path)
    with closing(sqlite3.connect(folder / SQLITE_FILE)) as writer:
        writer.execute("BEGIN IMMEDIATE")  # which keeps the restore from ending
        restore = subprocess.Popen([COMMAND, "restore", FROZEN / "backup.sqlite3", "--data", folder])
        until(lambda: list(folder.glob("fairdeal-draft-*/backup")))
        restore.send_signal(stop)
    assert restore.wait(PATIENCE) == 128 + stop
    assert not list(folder.glob("fairdeal-draft-*"))


STOPPED_IN_A_CALLBACK = """
import signal, sys, weakref
from fairdeal_api.cli import main
waiting = [True]
def on_opening(event, arguments):
    if waiting and event == "open" and "fairdeal-draft-" in str(arguments[0]):
        waiting.clear()
        weakref.finalize(set(), signal.raise_signal, {stop})
sys.addaudithook(on_opening)
sys.exit(main())
"""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_that_lands_in_a_weak_references_callback_still_stops(tmp_path, stop):
    folder, script = copy_of_sample(tmp_path), STOPPED_IN_A_CALLBACK.format(stop=int(stop))
    call = [sys.executable, "-c", script, "restore", FROZEN / "backup.sqlite3", "--data", folder]
    restore = subprocess.run(call, capture_output=True, text=True, timeout=PATIENCE)
    assert (restore.returncode, restore.stdout, restore.stderr) == (128 + stop, "", "")
    assert not list(folder.glob("fairdeal-draft-*"))


def test_an_erasure_beside_a_backup_says_that_it_is_unfinished(api, monkeypatch, request):
    account, seat, settings = token_hex(), api.playing(), settings_of(api)
    game = api.open(accounts={"0": account})["game"]
    api.abort(game)

    def in_files():
        return any(account.encode() in file.read_bytes() for file in api.server.folder.iterdir())

    def note_wait(_, cursor, statement, *__):
        if "wal_checkpoint" in statement:
            waits.update(cursor.execute("PRAGMA busy_timeout").fetchall())

    waits = set()
    sa.event.listen(sa.Engine, "before_cursor_execute", note_wait)
    request.addfinalizer(lambda: sa.event.remove(sa.Engine, "before_cursor_execute", note_wait))
    with closing(Database.of(settings)) as store, store.snapshot() as backup, monkeypatch.context() as patch:
        backup.execute(sa.select(schema.operation)).all()
        patch.setattr(erasing, "READERS_PATIENCE_SECONDS", 0.2)
        when_resting(patch, erasing, lambda: ok(seat.post(seat.move(seat.view()))))
        with pytest.raises(CommandError, match=r"not yet erased.*run the same command again"):
            retention.erase(settings, game)
    assert waits == {(0,)}, "a checkpoint that waits for a reader keeps every move out"
    assert (in_files(), refused(api.call("GET", f"/v1/games/{game}"))) == (True, (410, "erased"))
    assert "Erased" in done(api.server.command("erase", game))
    assert not in_files()
    with pytest.raises(ProblemError, match="erased"):
        retention.erase(settings, game)


def test_an_erasure_by_date_goes_by_the_closing_and_asks_first(settings, store):
    backups.restore(settings, FROZEN / "backup.sqlite3")
    closed = json.loads(games.bodies(store, games.find(store, ENDED))[-1])["at"]
    with pytest.raises(CommandError, match="in the future"):
        retention.erase_before(settings, now() + 3_600_000, confirmed=True)
    with pytest.raises(CommandError, match=r"1 of the store's 3 games closed before 20.* UTC.*--yes"):
        retention.erase_before(settings, closed + 1, confirmed=False)
    retention.erase_before(settings, closed, confirmed=True)
    assert state_of(store, ENDED) == "ended"
    row = games.find(store, ENDED)
    retention.erase_before(settings, closed + 1, confirmed=True)
    assert [state_of(store, game) for game in (ENDED, ABORTED, UNFINISHED)] == ["erased", "aborted", "frozen"]
    refusals.keep(store, Vault(Path(settings.data)), row, {"seat": 0, "round": 1})  # as a worker that is behind would
    for table in (schema.events, schema.accounts, schema.refusals, schema.summaries, schema.terms):
        assert store.read(sa.select(table).filter_by(game_id=row.id)) == []


def test_an_export_skips_a_game_that_is_erased_meanwhile(either, tmp_path, monkeypatch):
    ref, settings, write = token_hex(), settings_of(either), retention._write_record
    first, erased, last = (either.open(ref=ref, accounts={"0": f"u{n}"})["game"] for n in range(3))
    either.abort(erased)

    def write_then_erase(path, *contents):
        write(path, *contents)
        if path.stem == first:
            retention.erase(settings, erased)

    monkeypatch.setattr(retention, "_write_record", write_then_erase)
    retention.export(settings, tmp_path, Filters(ref=ref))
    assert exported(tmp_path) == ({first, last}, [[first, "0", "u0"], [last, "0", "u2"]])


def test_accounts_csv_follows_the_records_and_the_store(settings, store, tmp_path):
    backups.restore(settings, FROZEN / "backup.sqlite3")
    folder = tmp_path / "export"
    folder.mkdir()
    (folder / f"{ABORTED}.json").symlink_to("x" * 300)
    with pytest.raises(OSError, match="too long"):
        retention.export(settings, folder, Filters())
    (folder / f"{ABORTED}.json").unlink()
    assert exported(folder) == ({ENDED}, [[ENDED, "0", "سعود"]])
    change(store, sa.delete(schema.accounts))
    retention.export(settings, folder, Filters())
    assert exported(folder) == ({ENDED, ABORTED, UNFINISHED}, [])
