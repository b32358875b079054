"""SQLite's writes in a worker: off the loop, which they would block, and all that are waiting in one commit."""

from typing import Any

import gevent
from gevent.event import AsyncResult
from gevent.queue import SimpleQueue
from gevent.threadpool import ThreadPool
from sqlalchemy.exc import IntegrityError

from fairdeal_api.store.database import Change, Database


class Writer:
    """Calling it returns once the change is durable. Changes that wait together share one wait for the disk."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._thread = ThreadPool(1)
        self._waiting = SimpleQueue()
        gevent.spawn(self._serve)

    def __call__(self, change: Change) -> Any:
        outcome = AsyncResult()
        self._waiting.put((change, outcome))
        return outcome.get()

    def _serve(self) -> None:
        while True:
            self._commit([self._waiting.get(), *(self._waiting.get() for _ in range(self._waiting.qsize()))])

    def _commit(self, batch: list[tuple[Change, AsyncResult]]) -> None:
        results = self._thread.apply(self._attempt, ([change for change, _ in batch],))
        if isinstance(results, IntegrityError) and len(batch) > 1:  # one change's own fault, and all were rolled back
            for alone in batch:
                self._commit([alone])
            return
        for index, (_, outcome) in enumerate(batch):
            if isinstance(results, Exception):
                outcome.set_exception(results)
            else:
                outcome.set(results[index])

    def _attempt(self, changes: list[Change]) -> list[Any] | Exception:
        """An error comes back as a value, since gevent would print it with its text."""
        try:
            return self._database.transact(changes)
        except Exception as error:
            return error
