"""Lists and reads a scan's records: from files and folders, or from a server."""

import os
import stat
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from fairdeal import OperatorClient, ServiceError, Untrusted
from fairdeal.core import MOST_BYTES, Json
from fairdeal.core.shapes import HASH
from fairdeal.deal.events import MOST_SEATS
from fairdeal.inputs.files import Unavailable
from fairdeal.messages import quoted
from fairdeal_audit.command import CommandError

ACCOUNTS_FILE, ERASED_FILE = "accounts.csv", "erased.csv"

_EXPECTED = (ACCOUNTS_FILE, ERASED_FILE, "operator.pub")
_FETCHES_AT_ONCE = 4

Entry = tuple[str, list[str | None]]
"""A file's path or, from a server, a game's id with its accounts by seat."""


def read_file(name: str) -> bytes:
    """Never waits on a pipe or a device, and never reads more than it takes to know that a file is too large."""
    try:
        about = Path(name).stat()
        if not stat.S_ISREG(about.st_mode):
            what = "a folder that cannot be listed" if stat.S_ISDIR(about.st_mode) else "not an ordinary file"
            raise Unavailable(f"it is {what}")
        with open(name, "rb", opener=lambda path, flags: os.open(path, flags | getattr(os, "O_NONBLOCK", 0))) as file:
            return file.read(min(about.st_size, MOST_BYTES) + 1) or b""
    except OSError as error:
        raise Unavailable(f"the system says '{error.strerror}'") from None


def file_name(stored: bytes) -> str:
    """A file's name, from the bytes that the database holds, as text that can be written anywhere."""
    return stored.decode(errors="backslashreplace")


class Folders:
    """Every `*.json` beneath the folders, and every file that is named itself, each once."""

    def __init__(self, names: Iterable[str]) -> None:
        self.passed_over = 0
        self.erased_files: list[str] = []
        """Whole once `entries` has been gone through."""
        self.paths = []
        for name in names:
            if not os.path.lexists(name):
                raise CommandError(f"there is no folder or file named {quoted(name)}")
            self.paths.append(Path(name))
        self.folders = [path for path in self.paths if os.path.isdir(path)]  # noqa: PTH112 - this one never raises
        self.identity = sorted({os.path.realpath(path) for path in self.paths})

    def entries(self) -> Iterator[Entry]:
        walked: set[str] = set()
        for folder in self.folders:
            yield from self._walk(str(folder), walked)
        named = set()
        for path in self.paths:
            if path.name == ERASED_FILE:
                self.erased_files.append(str(path))
            parent = os.path.realpath(path.parent)
            was_walked = parent in walked and _is_record_name(path.name)
            if was_walked or (parent, path.name) in named or path in self.folders or path.name in _EXPECTED:
                continue
            named.add((parent, path.name))
            yield str(path), []

    def read(self, names: Iterable[str]) -> Iterator[bytes | Unavailable]:
        for name in names:
            try:
                yield read_file(name)
            except Unavailable as why:
                yield why

    def _walk(self, top: str, walked: set[str]) -> Iterator[Entry]:
        """A link to a folder is passed over: it could lead anywhere, or in a circle."""
        waiting = [top]
        while waiting:
            folder = waiting.pop()
            if (real := os.path.realpath(folder)) in walked:
                continue
            walked.add(real)
            try:
                with os.scandir(folder) as listing:
                    for item in listing:
                        if item.name.lower() == ERASED_FILE and item.is_file():
                            self.erased_files.append(item.path)
                        if item.name.startswith(".") or item.name.lower() in _EXPECTED:
                            continue
                        if item.is_dir(follow_symlinks=False):
                            waiting.append(item.path)
                        elif _is_record_name(item.name):
                            yield item.path, []
                        else:
                            self.passed_over += 1
            except OSError:
                yield folder, []


def _is_record_name(name: str) -> bool:
    return name.lower().endswith(".json") and not name.startswith(".")


class Server:
    """Every game and deal that a server lists."""

    passed_over = 0
    folders = erased_files = ()

    def __init__(self, client: OperatorClient, address: str) -> None:
        self._client = client
        self.identity = [address]

    def entries(self) -> Iterator[Entry]:
        try:
            for listed in self._listed():
                game, accounts = listed.get("game"), listed.get("accounts") or {}
                if not (HASH.fits(game) and type(accounts) is dict):
                    raise CommandError("the server's list of games is not in the form that a fairdeal server gives")
                by_seat = [accounts.get(str(seat)) for seat in range(MOST_SEATS)]
                yield str(game), [account if type(account) is str else None for account in by_seat]
        except (ServiceError, Untrusted) as error:
            raise CommandError(f"the server's games cannot be listed: {error}") from None

    def read(self, names: Iterable[str]) -> Iterator[bytes | Unavailable]:
        """In order, fetched a few ahead."""
        threads = ThreadPoolExecutor(_FETCHES_AT_ONCE)
        ahead: deque[Future[bytes | Unavailable]] = deque()
        try:
            for name in names:
                ahead.append(threads.submit(self._fetch, name))
                if len(ahead) > 2 * _FETCHES_AT_ONCE:
                    yield ahead.popleft().result()
            while ahead:
                yield ahead.popleft().result()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _listed(self) -> Iterator[Json]:
        """A server from before deal proofs has none, and refuses to be asked for them."""
        try:
            yield from self._client.games(kind="all", limit=1000)
        except ServiceError as error:
            if error.status != 422 or "kind" not in str(error):
                raise
            yield from self._client.games(limit=1000)

    def _fetch(self, game: str) -> bytes | Unavailable:
        try:
            return self._client.record(game)
        except Untrusted as error:
            return Unavailable(str(error).rstrip("."))
        except ServiceError as error:
            if error.status in (None, 429, 502, 503, 504):
                raise CommandError(f"the server stopped answering: {error}. Run the same command to go on") from None
            return Unavailable(str(error))
