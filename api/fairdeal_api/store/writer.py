"""SQLite's writes in a worker: off the loop, which they would block, and all that are waiting in one commit."""

from collections.abc import Callable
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
        try:
            results = self._database.transact([change for change, _ in batch], self._in_thread)
        except Exception as error:
            for change, outcome in batch:
                if isinstance(error, IntegrityError) and len(batch) > 1:  # one change's own fault undid them all
                    self._commit([(change, outcome)])
                else:
                    outcome.set_exception(error)
        else:
            for (_, outcome), result in zip(batch, results, strict=True):
                outcome.set(result)

    def _in_thread(self, step: Callable[[], object]) -> None:
        """Only the waiting goes there: Python code in a second thread would fight the loop for the interpreter."""

        def attempt() -> Exception | None:
            try:
                step()
            except Exception as error:  # as a value, since gevent would print it
                return error
            return None

        if error := self._thread.apply(attempt):
            raise error
