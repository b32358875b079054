"""Writes the log: one JSON object to a line on standard error. No secret, pass, body or card is ever handed to it."""

import json
import logging
import os
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from fairdeal_api.errors import CommandError, StoreAwayError

_logger = logging.getLogger("fairdeal")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        event = record.getMessage()
        if event.startswith(("Invalid request", "Error handling request")):
            event = "a request could not be handled"  # gunicorn quotes the line or header, which may be a pass
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "pid": record.process,
            "event": event,
            **getattr(record, "facts", {}),
        }
        if record.exc_info and record.exc_info[1]:
            line |= _described(record.exc_info[1])
        return json.dumps(line)


class _StandardError(logging.Handler):
    """Writes each line at once, or loses it. On a full disk, `sys.stderr` would hoard lines and fail the exit."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            os.write(2, f"{self.format(record)}\n".encode())


CONFIG = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": JsonFormatter}},
    "handlers": {"stderr": {"()": _StandardError, "formatter": "json"}},
    "root": {"level": "WARNING", "handlers": ["stderr"]},
    "loggers": {
        "fairdeal": {"level": "INFO"},
        "gunicorn.error": {"level": "INFO", "propagate": True},
        "gunicorn.access": {"level": "WARNING"},
    },
}


def log(event: str, **facts: Any) -> None:
    if _logger.isEnabledFor(logging.INFO):  # `info` would also search the stack for its caller
        _logger.handle(_logger.makeRecord(_logger.name, logging.INFO, "", 0, event, (), None, extra={"facts": facts}))


def log_failure(event: str, error: BaseException, **facts: Any) -> None:
    _logger.error(event, extra={"facts": facts | _described(error)})


def _described(error: BaseException) -> dict[str, Any]:
    """An unforeseen error's text could hold anything, so it gives only its class and where it was raised."""
    if isinstance(error, CommandError | StoreAwayError | OSError):
        return {"error": type(error).__name__, "cause": str(error)}
    frames = traceback.extract_tb(error.__traceback__)
    return {"error": type(error).__name__, "at": [f"{Path(at.filename).name}:{at.lineno}" for at in frames[-8:]]}
