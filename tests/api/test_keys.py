"""Keys of both kinds are staged, activated and retired under running nodes, each with a folder of its own."""

import json
import shutil
from contextlib import closing, suppress
from pathlib import Path
from secrets import token_hex

import pytest

from fairdeal_api import vault
from fairdeal_api.commands import backups, keys
from fairdeal_api.errors import CommandError
from fairdeal_api.settings import Settings
from fairdeal_api.store import games, opening, refusals
from fairdeal_api.store.database import SQLITE_FILE, Database
from fairdeal_api.vault import RETIRED_FILE, STORE_KEY_FILE, Keyring, StoreKeys, Vault, seeds_place
from tests.api.plain import Api, Seat, digest, ok, refused
from tests.api.sample import FROZEN, copy_of_sample, expected
from tests.api.test_commands import done
from tests.support.server import Server
from tests.support.waiting import at_once


@pytest.fixture(scope="module")
def nodes(tmp_path_factory, postgres):
    parent, database = tmp_path_factory.mktemp("nodes"), postgres.new_database()
    with (
        Server(parent / "a", database) as first,
        Server(shutil.copytree(first.folder, parent / "b"), database) as other,
    ):
        yield Api(first), Api(other), Settings(data=str(first.folder), database=database)


@pytest.fixture
def sample(tmp_path):
    return Settings(data=str(copy_of_sample(tmp_path)))


def hand_over(name, source, target):
    Path(shutil.copy(source.server.folder / name, target.server.folder / "arriving")).replace(
        target.server.folder / name
    )


def secrets_of(settings):
    """All that a store of the sample's games holds encrypted, as its folder opens it."""
    opened = Vault(Path(settings.data))
    with closing(Database.of(settings)) as store:
        opening.require_store(store)
        opening.claim(store, opened)
        rows = [games.find(store, game["game"]) for game in expected()["games"]]
        seeds = [opened.decrypt(row.seeds, seeds_place(row.game)) for row in rows]
        return seeds, refusals.latest(store, opened, rows[0], rounds_over=3)


def test_a_staged_signing_key_serves_on_a_node_that_has_not_activated_it(nodes):
    first, other, settings = nodes
    old, new = first.server.key, done(first.server.command("rotate", "--stage")).strip()
    assert first.open()["record"]["events"][0]["operator"] == old != new
    with pytest.raises(CommandError, match="--activate"):
        keys.rotate(settings, None)
    hand_over("operator-2.key", first, other)
    keys.rotate(settings, "activate")
    seat = Seat(other, first.open())
    ok(seat.join())
    assert other.record(seat.game)["events"][0]["operator"] == new
    assert other.server.key == old
    assert done(other.server.command("rotate", "--activate")).strip() == other.server.key == new


def test_the_store_key_is_staged_activated_and_retired_in_mid_play(nodes):
    first, other, settings = nodes
    request = {"json": {}, "headers": {"Idempotency-Key": token_hex()}}
    playing, early = first.playing(), ok(first.operator("POST", "/v1/games", **request))
    keys.rotate_store_key(settings, "stage")
    hand_over(STORE_KEY_FILE, first, other)
    keys.rotate_store_key(settings, "activate")
    ok(Seat(other, first.open()).join())
    ok(Seat(first, other.open()).join())
    ok(Seat(first, early, 0).join())

    hand_over(STORE_KEY_FILE, first, other)
    done(first.server.command("rotate", "--store-key", "--retire"))
    hand_over(STORE_KEY_FILE, first, other)
    (first.server.folder / RETIRED_FILE).unlink()
    again = ok(other.operator("POST", "/v1/games", **request))
    assert refused(Seat(first, early, 1).join()) == refused(Seat(other, early, 1).join()) == (403, "bad_invite")
    ok(Seat(other, again, 1).join())
    playing.api = other
    ok(playing.post(playing.move(playing.view())))


def test_an_earlier_backup_needs_the_retired_key_only_while_it_is_restored(sample, tmp_path):
    folder, before = Path(sample.data), secrets_of(sample)
    leaked = (folder / STORE_KEY_FILE).read_text().strip()
    keys.rotate_store_key(sample, None)
    assert secrets_of(sample) == before
    keys.rotate_store_key(sample, "retire")
    assert leaked not in (folder / STORE_KEY_FILE).read_text()
    retired = (folder / RETIRED_FILE).rename(tmp_path / "safe")
    assert secrets_of(sample) == before

    (folder / SQLITE_FILE).unlink()
    with pytest.raises(CommandError, match=RETIRED_FILE):
        backups.restore(sample, FROZEN / "backup.sqlite3")
    retired.rename(folder / RETIRED_FILE)
    backups.restore(sample, FROZEN / "backup.sqlite3")
    (folder / RETIRED_FILE).unlink()
    assert secrets_of(sample) == before


@pytest.mark.parametrize("writes", range(5))
def test_a_rotation_that_stops_after_any_write_loses_nothing(sample, monkeypatch, writes):
    before, write, left = secrets_of(sample), vault.write_atomically, iter(range(writes))

    def write_or_stop(*arguments, **options):
        if next(left, None) is None:
            raise KeyboardInterrupt
        write(*arguments, **options)

    with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr(vault, "write_atomically", write_or_stop)
        patch.setattr("fairdeal_api.store.batches.time.sleep", write_or_stop)
        keys.rotate_store_key(sample, None)
        keys.rotate_store_key(sample, "retire")
        pytest.fail("it was not stopped")
    assert secrets_of(sample) == before
    for step in ("stage", "activate", "retire"):
        keys.rotate_store_key(sample, step)
    Path(sample.data, RETIRED_FILE).unlink()
    assert secrets_of(sample) == before


def test_rotations_at_once_keep_every_key(sample):
    at_once(*[lambda: keys.rotate(sample, None), lambda: keys.rotate_store_key(sample, None)] * 4)
    ring = Keyring(Path(sample.data))
    assert len({ring.find(public).public for public in ring.public()}) == 2 + 4
    assert len(set(StoreKeys(ring.folder).used)) == 1 + 4


def test_retiring_says_when_a_key_is_lacking(sample):
    path = Path(sample.data, STORE_KEY_FILE)
    keys.rotate_store_key(sample, None)
    with closing(Database.of(sample)) as store:
        store.write(lambda connection: connection.exec_driver_sql("UPDATE refusals SET body = x'00'"))
    with pytest.raises(CommandError, match="no key here opens 1 of"):
        keys.rotate_store_key(sample, "retire")
    assert StoreKeys(path.parent).retired


def test_store_keys_are_read_as_windows_saves_them(sample):
    path = Path(sample.data, STORE_KEY_FILE)
    for step in (None, "stage"):
        keys.rotate_store_key(sample, step)
    clean = StoreKeys(path.parent)
    path.write_text(f"{path.read_text()}\n", "utf-8-sig", newline="\r\n")
    assert (StoreKeys(path.parent).used, StoreKeys(path.parent).staged) == (clean.used, clean.staged)
    assert (len(clean.used), len(clean.staged)) == (2, 1)


@pytest.mark.parametrize(
    ("rotate", "steps", "words"),
    [
        (keys.rotate, ["activate"], "no key is staged"),
        (keys.rotate_store_key, ["activate"], "no key is staged"),
        (keys.rotate_store_key, ["stage", None], "--activate"),
        (keys.rotate_store_key, ["stage", "retire"], "no earlier key"),
    ],
)
def test_a_step_out_of_order_is_refused(sample, rotate, steps, words):
    for step in steps[:-1]:
        rotate(sample, step)
    with pytest.raises(CommandError, match=words):
        rotate(sample, steps[-1])


def test_the_frozen_folder_with_rotated_keys_and_its_backup_open_whole(tmp_path, postgres):
    frozen = FROZEN.with_name("rotated")
    sample = json.loads((frozen / "expected.json").read_bytes())
    aborted, waiting, playing = sample["games"]
    with Server(shutil.copytree(frozen / "test-only-data", tmp_path / "data")) as server:
        api = Api(server)
        assert api.listed() == [game | {"kind": "hand", "open_table": False} for game in sample["games"]]
        assert [digest("record", api.record(game["game"])) for game in sample["games"]] == sample["records"]
        entries = [entry if entry["erased"] else entry | {"open_table": False} for entry in sample["entries"]]
        assert (api.feed()[0], api.feed(sample["cursor"])[0]) == (entries, [])
        assert refused(api.call("GET", f"/v1/games/{sample['erased']}")) == (410, "erased")
        support = f"Bearer {(server.folder / 'support-token').read_text().strip()}"
        assert ok(api.call("GET", f"/v1/games/{aborted['game']}/refusals", support))["refusals"] == sample["refusals"]
        ok(Seat(api, waiting | {"invites": sample["test_only_invites"]}).join())
        seat = Seat(api, playing, secret=sample["test_only_seat_secret"])
        view = seat.view()
        assert view["receipt"] == sample["receipt"]
        ok(seat.post(seat.move(view)))
    opened = Vault(server.folder)
    assert (opened.keys.staged().public, len(StoreKeys(server.folder).staged)) == (sample["staged_key"], 1)

    settings = Settings(data=str(server.folder), database=postgres.new_database())
    backups.restore(settings, frozen / "backup.sqlite3")
    with closing(Database.of(settings)) as store:
        rows = [games.find(store, game["game"]) for game in (aborted, waiting)]
        records = [json.loads(games.record_of(store, opened.keys, row)) for row in rows]
        assert [digest("record", record) for record in records] == sample["records"][:2]
        assert refusals.latest(store, opened, games.find(store, aborted["game"]), rounds_over=3) == sample["refusals"]
