"""A wrong call gets one clear line and status 2, never a traceback."""

import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from fairdeal_api import cli
from fairdeal_api.settings import Settings
from tests.api.plain import NO_GAME, Api
from tests.api.sample import FROZEN, copy_of_sample, expected
from tests.support.server import COMMAND, Server, free_port
from tests.support.waiting import PATIENCE


@pytest.fixture
def fails(tmp_path):
    """Runs the command beside a copy of the sample, and returns its complaint."""
    env = Server(copy_of_sample(tmp_path)).env | {"FAIRDEAL_DATA": "data", "FAIRDEAL_PORT": str(free_port())}

    def run(*arguments):
        result = subprocess.run(
            [COMMAND, *arguments], cwd=tmp_path, env=env, capture_output=True, text=True, timeout=PATIENCE
        )
        assert (result.returncode, result.stdout) == (2, ""), result.stderr
        [line] = result.stderr.splitlines()
        return line

    return run


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("run --port 80x", "--port (FAIRDEAL_PORT) must be a whole number"),
        ("run --database=", "--database is empty"),
        ("run --database mysql://u:hunter2@127.0.0.1/x", "--database must be"),
        ("run --database postgresql:///x?host=127.0.0.1&port=x", "--database must be"),
        ("run --name other", "name is fixed"),
        ("run --webhook ftp://backend.example/hunter2", "--webhook"),
        ("run --data new --name a+b", "--name"),
        ("run --data data/api-token", "api-token"),
        ("run --data new --database sqlite:///data/fairdeal.sqlite3", "does not hold them"),
        ("rotate --data nowhere", "check --data"),
        ("migrate --data nowhere", "check --data"),
        ("freeze --data nowhere", "there is no store"),
        ("backup data/api-token", "already there"),
        ("backup nowhere/file", "no folder"),
        ("restore nothing", "nothing: No such file"),
        ("restore data/api-token", "not a fairdeal backup"),
        ("export data/api-token", "api-token"),
        ("rotate --retire", "is for --store-key"),
        ("erase --before 2999-01-01 --yes", "in the future"),
        ("erase --before 2020-01-31", "0 of the store's 3 games closed before 2020-01-31 00:00:00 UTC"),
        ("erase 0123abcd", "64 digits"),
        (f"erase {NO_GAME}", "no game with this id"),
    ],
)
def test_a_wrong_call(fails, call, words):
    complaint = fails(*call.split())
    assert words in complaint
    assert "hunter2" not in complaint


def test_a_stray_argument_is_repeated_as_text(capsys):
    with pytest.raises(SystemExit):
        cli.main(["key", "stray\x1b[2J"])
    complaint = capsys.readouterr().err
    assert "stray" in complaint
    assert "\x1b" not in complaint


def test_a_port_that_is_in_use(fails):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in fails("run", "--port", str(taken.getsockname()[1]))


def test_a_postgresql_that_does_not_answer(fails):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        complaint = fails("run", "--database", f"postgresql://u:hunter2@127.0.0.1:{deaf.getsockname()[1]}/x")
    assert "the store cannot be used" in complaint
    assert "hunter2" not in complaint


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("store.key", b"0" * 64, "does not open the store"),
        ("store.key", b"0" * 63, "64 hex digits"),
        ("api-token", b"short", "at least 16"),
        ("api-token", ("a" * 32).encode("utf-16"), "UTF-8"),
        ("operator.pub", b"", "public keys"),
        ("operator-2.key", b"", "not an unencrypted Ed25519 key"),
        ("fairdeal.sqlite3", b"text" * 100, "not a database"),
    ],
    ids=lambda value: value if isinstance(value, str) else len(value),
)
def test_a_file_that_does_not_fit(fails, tmp_path, name, content, words):
    (tmp_path / "data" / name).write_bytes(content)
    assert words in fails("run")


def test_a_newer_store_is_left_alone(fails, tmp_path):
    store = tmp_path / "data/fairdeal.sqlite3"
    with closing(sqlite3.connect(store)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = 'later'")
    before = store.read_bytes()
    assert all("newer fairdeal" in fails(command) for command in ("run", "migrate"))
    assert store.read_bytes() == before


@pytest.mark.parametrize("damage", ["cut", "event", "seeds"])
def test_a_damaged_backup_changes_nothing(fails, tmp_path, damage):
    whole = (FROZEN / "backup.sqlite3").read_bytes()
    with closing(sqlite3.connect(tmp_path / "data/fairdeal.sqlite3")) as connection:
        [[seeds]] = connection.execute("SELECT seeds FROM games WHERE game = ?", [expected()["games"][-1]["game"]])
    damaged = {
        "cut": whole[: len(whole) // 2],
        "event": whole.replace(b'"dealer":', b'"dealex":'),
        "seeds": whole.replace(seeds, seeds[::-1]),
    }
    (tmp_path / "damaged").write_bytes(damaged[damage])
    (tmp_path / "data/fairdeal.sqlite3").unlink()
    assert "damaged" in fails("restore", "damaged")
    assert not (tmp_path / "data/fairdeal.sqlite3").exists()


def test_the_missing_extra_is_named(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "gunicorn", None)
    assert cli.main(["key"]) == 2
    assert "pip install '.[server]'" in capsys.readouterr().err


@pytest.mark.parametrize("call", ["erase", f"erase {NO_GAME} --before 2020-01-31", "erase --before 2020 --yes"])
def test_an_erasure_that_is_not_clear_is_refused(call, capsys):
    with pytest.raises(SystemExit, match="2"):
        cli.main(call.split())
    assert "--before" in capsys.readouterr().err.splitlines()[-1]


def after(preparation, *arguments, **options):
    """The command, in an interpreter that has first been made to look like another."""
    script = f"import sys, sqlite3; {preparation}; from fairdeal_api.cli import main; sys.exit(main())"
    call = [sys.executable, "-c", script, *arguments]
    return subprocess.run(call, capture_output=True, text=True, timeout=PATIENCE, **options)


def test_windows_is_refused_and_still_gets_help():
    run, helped = (after("sys.modules['fcntl'] = None", argument) for argument in ("run", "--help"))
    assert (run.returncode, "does not run on Windows" in run.stderr) == (2, True)
    assert (helped.returncode, "restore" in helped.stdout) == (0, True)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("run", "3.35 or later is needed: use"),
        ("backup file --database postgresql://127.0.0.1/x", "needed for backup and restore"),
        ("run --database postgresql://127.0.0.1/x --host ..", "--host"),
        ("key", "check --data"),
    ],
)
def test_an_old_sqlite_stops_only_what_needs_it(tmp_path, call, words):
    result = after("sqlite3.sqlite_version_info = 3, 34, 1", *call.split(), cwd=tmp_path)
    assert (result.returncode, words in result.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_a_flag_wins_over_its_variable(monkeypatch):
    monkeypatch.setenv("FAIRDEAL_RATE", "7")
    assert (Settings.read({}).rate, Settings.read({"rate": "0"}).rate) == (7, 0)


def test_a_folder_from_keygen_is_no_wrong_call(tmp_path):
    folder = tmp_path / "data"
    subprocess.run([COMMAND.with_name("fairdeal"), "keygen", "--name", "mine", "--out", folder], check=True)
    key = (folder / "operator.pub").read_text().strip()
    with Server(folder) as server:
        assert Api(server).open()["record"]["events"][0]["operator"] == key
