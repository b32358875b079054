"""A private PostgreSQL on loopback, which tests may stop and start."""

import os
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path
from typing import Self

from tests.support.server import cleaner, free_port


def find_postgres() -> Path | None:
    """The folder of PostgreSQL's programs, which Debian keeps off the path."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), shutil.which("initdb")]
    return Path(found[0]).resolve().parent if found[0] else None


class Postgres:
    def __init__(self, programs: Path) -> None:
        self.programs, self.port = programs, free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="fairdeal-postgres-"))
        self.user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        self._numbers = count(1)

    def __enter__(self) -> Self:
        if self.user:
            shutil.chown(self.folder, self.user)
        script = '"$1" stop --wait --mode=immediate --pgdata "$2/data"; rm -rf "$2"'
        self._cleaner = cleaner(script, self.programs / "pg_ctl", self.folder, user=self.user, cwd="/")
        options = "--username=fairdeal --auth=trust --encoding=UTF8 --no-locale --no-sync --wal-segsize=1"
        self._run("initdb", *options.split())
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleaner.communicate(b"\n")

    def start(self) -> None:
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories="
        self._run("pg_ctl", "start", "--wait", "--log", str(self.folder / "log"), "--options", options)

    def stop(self) -> None:
        """As a crash would: the next start recovers from the write-ahead log."""
        if (self.folder / "data/postmaster.pid").exists():
            self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def new_database(self) -> str:
        """The address of a new, empty database."""
        import psycopg  # here, since most runs of pytest never need it

        name = f"fairdeal_{next(self._numbers)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def _url(self, name: str) -> str:
        return f"postgresql://fairdeal@127.0.0.1:{self.port}/{name}"

    def _run(self, program: str, *arguments: str) -> None:
        call = [str(self.programs / program), *arguments, "--pgdata", str(self.folder / "data")]
        subprocess.run(call, user=self.user, cwd=self.folder, capture_output=True, check=True)
