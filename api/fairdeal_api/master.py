"""The gunicorn process that watches over the workers. `fairdeal-server run` becomes it, settings in the environment."""

import gc
import resource
import sqlite3
from typing import Any

import gevent
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from fairdeal_api import logs
from fairdeal_api.connections import KEEP_ALIVE_SECONDS, SPARE_CONNECTIONS, SPARE_FILES, Worker
from fairdeal_api.settings import Settings
from fairdeal_api.tallies import BOOK

GENERATIONS = 4
"""Of workers that can count at once, since those that a reload replaces take a while to stop."""


class _Logger(Logger):  # type: ignore[misc]
    def access(self, *_: object) -> None:
        """The application logs requests. gunicorn would gather a line's parts even though it writes none."""


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        super().__init__()

    def load_config(self) -> None:
        settings = self._settings
        for name, value in {
            "bind": settings.address,
            "workers": settings.workers,
            "worker_class": Worker,
            "worker_connections": _connections(settings),
            "keepalive": KEEP_ALIVE_SECONDS,
            "graceful_timeout": 15,
            "limit_request_line": 8190,  # the longest ref and account, percent-encoded
            "forwarded_allow_ips": "",  # or a player's SCRIPT_NAME header is trusted when a local proxy passes it on
            "control_socket_disable": True,
            "logger_class": _Logger,
            "logconfig_dict": logs.CONFIG,
            "when_ready": lambda arbiter: _warn_of_wal_reset(settings, arbiter.log),
            "pre_fork": lambda _, worker: BOOK.lend(worker),
            "post_worker_init": _worker_started,
            "child_exit": lambda _, worker: BOOK.take_back(worker),
        }.items():
            self.cfg.set(name, value)

    def load(self) -> object:
        gc.disable()  # until the worker is loaded, which is then a third quicker
        from fairdeal_api import worker

        return worker.load(self._settings)


def _worker_started(worker: Any) -> None:
    from fairdeal_api.worker import release_views_on_stop

    release_views_on_stop(worker)


def _connections(settings: Settings) -> int:
    return settings.held_views + settings.followers + SPARE_CONNECTIONS


def has_wal_reset_bug(version: tuple[int, int, int]) -> bool:
    """Whether this SQLite can lose commits when several processes write: https://sqlite.org/wal.html#walresetbug"""
    return not (version >= (3, 51, 3) or (3, 50, 7) <= version < (3, 51) or (3, 44, 6) <= version < (3, 45))


def _warn_of_wal_reset(settings: Settings, log: Any) -> None:
    is_sqlite = not settings.database or settings.database.startswith("sqlite")
    if is_sqlite and settings.workers > 1 and has_wal_reset_bug(sqlite3.sqlite_version_info):
        log.warning(
            f"SQLite {sqlite3.sqlite_version} has a rare WAL-reset bug that can lose commits when several processes "
            "write: use --workers 1, PostgreSQL, or SQLite 3.51.3 or later (3.50.7 and 3.44.6 are mended too)"
        )


def main() -> None:
    settings = Settings.read({})
    gevent.config.track_greenlet_tree = False  # or each connection keeps the stack that started it
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = max(soft, _connections(settings) + SPARE_FILES)
    resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard == resource.RLIM_INFINITY else min(wanted, hard), hard))
    BOOK.add_sheets(GENERATIONS * settings.workers)
    _Server(settings).run()


if __name__ == "__main__":
    main()
