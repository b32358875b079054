"""The server's time, carried forward by a clock that nobody sets."""

import time

_LATEST = 2**52


class ServerClock:
    """Until the server has told the time, the local clock stands in."""

    def __init__(self) -> None:
        self._ahead = time.time() - time.monotonic()

    def now(self) -> int:
        """Unix milliseconds."""
        return round(1000 * (time.monotonic() + self._ahead))

    def set(self, now: object) -> bool:
        """Take the server's `now`, and say whether it was a time at all."""
        if type(now) is not int or not 0 <= now <= _LATEST:
            return False
        self._ahead = now / 1000 - time.monotonic()
        return True
