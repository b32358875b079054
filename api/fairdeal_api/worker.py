"""One worker process. It is imported only after gevent has patched the standard library, as psycopg needs."""

import gc
import time
from pathlib import Path
from typing import Any

import gevent
from flask import Flask

from fairdeal_api.hosting.background import Background
from fairdeal_api.hosting.host import Host
from fairdeal_api.routes.app import create_app
from fairdeal_api.settings import Settings
from fairdeal_api.store.database import Database, GroupCommit
from fairdeal_api.vault import Vault


def load(settings: Settings) -> Flask:
    database = Database.of(settings)
    if database.is_sqlite:
        database.writer = GroupCommit(database)
        database.sqlite_setup.append("cache_size=-256")  # KiB. A request reads few pages, and the system keeps them too
    host = Host(database, Vault(Path(settings.data)), settings)
    Background(host).start()
    app = create_app(host)
    # A full collection walks every held view and stalls them all, so it skips what is loaded by now, and is rare.
    gc.freeze()
    gc.set_threshold(700, 10, 500)
    gc.enable()
    return app


def release_views_on_stop(worker: Any) -> None:
    """Answer held views and end streams as soon as the worker is told to stop, so that it need not wait for them."""

    def watch() -> None:
        while worker.alive:
            time.sleep(0.1)
        host: Host = worker.wsgi.extensions["host"]
        host.stopping = True
        host.wake_all()
        host.rollbacks.save()

    gevent.spawn(watch)
