"""Lists one player's games, the newest first, and reads their records: on a server or in folders alike."""

from abc import ABC, abstractmethod
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from os.path import isfile

import msgspec

from fairdeal import OperatorClient, ServiceError, Untrusted
from fairdeal.core import Fault, Json, event_hash
from fairdeal.core.shapes import HASH
from fairdeal.hand import SEATS
from fairdeal.inputs.files import Unavailable
from fairdeal.inputs.text import visible
from fairdeal.verification import KINDS, read_record
from fairdeal_audit.command import AT_A_PROMPT, CommandError, operator_client
from fairdeal_audit.find.player import Listed, Player, spellings
from fairdeal_audit.progress import progress
from fairdeal_audit.scan.accounts import Accounts, read_accounts
from fairdeal_audit.scan.sources import ACCOUNTS_FILE, Folders, Server

PAGE = 100

Copy = tuple[str | None, bytes | Unavailable]
"""A record, or why it could not be had, after its file's name if it has one."""


class Games(ABC):
    @abstractmethod
    def listed(self, player: Player | None, *, since: int | None = None, until: int | None = None) -> Iterator[Listed]:
        """The player's games and deal proofs, or everyone's, that were opened from `since` and before `until`."""

    @abstractmethod
    def copies(self, game: str) -> Iterator[Copy]:
        """Every copy of a game that was listed."""

    def identify(self, known_by: str, typed: str) -> Player:
        """The first spelling that has a game, or else the text without its marks."""
        players = spellings(known_by, typed)
        known = (player for player in players if len(players) == 1 or next(self.listed(player), None))
        return next(known, Player(known_by, visible(typed).strip()))


def named_games(call: Namespace, resources: ExitStack) -> "ServerGames | FolderGames":
    """From a call's `server` and token, or its `folders` and `accounts`."""
    if bool(call.folders) == bool(call.server):
        raise CommandError("name a folder of records, or a server with --server, but not both")
    if not call.server:
        return FolderGames(call.folders, call.accounts)
    if call.accounts:
        raise CommandError("--accounts is for a folder: a server lists its own accounts")
    return ServerGames(resources.enter_context(operator_client(call, AT_A_PROMPT)))


class _Row(msgspec.Struct):
    game: str
    kind: str
    state: str
    opened: int
    closed: int | None
    names: list[str | None]
    accounts: dict[int, str]


class ServerGames(Games):
    def __init__(self, client: OperatorClient) -> None:
        self._client = client

    def listed(self, player: Player | None, *, since: int | None = None, until: int | None = None) -> Iterator[Listed]:
        who = {player.known_by: player.text} if player else {}
        try:
            for found in self._client.games(kind="all", order="newest", limit=PAGE, since=since, until=until, **who):
                row = msgspec.convert(found, _Row, str_keys=True)
                if not HASH.fits(row.game):
                    raise msgspec.ValidationError
                yield Listed(row.game, row.kind, row.opened, row.closed, row.names, row.accounts, row.state == "frozen")
        except msgspec.ValidationError:
            raise CommandError("the server's list of games is not in the form that a fairdeal server gives") from None
        except (ServiceError, Untrusted) as error:
            raise CommandError(f"the server's games cannot be listed: {error}") from None

    def copies(self, game: str) -> Iterator[Copy]:
        return zip([None], Server(self._client, "").read([game]), strict=True)


class FolderGames(Games):
    """Only the first and last events of each file are parsed, and nothing is verified."""

    def __init__(self, names: list[str], accounts_file: str | None = None) -> None:
        folders = Folders(names)
        beside = filter(isfile, (folder / ACCOUNTS_FILE for folder in folders.folders))
        self.accounts: Accounts = {}
        self.accounts_errors: list[CommandError] = []
        for path in [accounts_file] if accounts_file else beside:
            try:
                self.accounts = read_accounts(path) | self.accounts
            except CommandError as error:
                if accounts_file:
                    raise
                self.accounts_errors.append(error)
        self.unread: list[str] = []
        """The files that are not records."""
        self._games: dict[str, Listed] = {}
        self._files: dict[str, list[str]] = {}
        files = sorted(name for name, _ in folders.entries())
        if not files:
            raise CommandError("there is nothing to read: no file there has a name that ends in .json")
        with progress("Reading", len(files)) as step:
            for file, data in zip(files, folders.read(files), strict=True):
                self._add(file, skimmed(data))
                step(1)

    def listed(self, player: Player | None, *, since: int | None = None, until: int | None = None) -> Iterator[Listed]:
        for game in sorted(self._games.values(), key=lambda game: (game.opened, game.game), reverse=True):
            is_in_span = (since is None or game.opened >= since) and (until is None or game.opened < until)
            if is_in_span and (not player or player.seats(game.names, game.accounts)):
                yield game

    def copies(self, game: str) -> Iterator[Copy]:
        files = self._files.get(game, [])
        return zip(files, Folders(()).read(files), strict=True)

    def missing(self, account: str) -> list[str]:
        """The games that the accounts give this account, and that no file holds."""
        return sorted(game for game, seats in self.accounts.items() if account in seats and game not in self._games)

    def _add(self, file: str, game: Listed | None) -> None:
        if not game:
            self.unread.append(file)
            return
        earlier = self._games.get(game.game, game)
        by_seat = {seat: account for seat, account in enumerate(self.accounts.get(game.game, ())) if account}
        self._games[game.game] = max(game, earlier, key=lambda copy: copy.last or 0)._replace(accounts=by_seat)
        self._files.setdefault(game.game, []).append(file)


class _Unparsed(msgspec.Struct):
    """A record has `events`, and a fork file `records`."""

    events: list[msgspec.Raw] = msgspec.field(default_factory=list)
    records: "list[_Unparsed]" = msgspec.field(default_factory=list)


def skimmed(data: bytes | Unavailable) -> Listed | None:
    """What a file claims to be, if it has the form of a record. It has no accounts."""
    if isinstance(data, Unavailable):
        return None
    with suppress(Fault, LookupError, RecursionError, TypeError, ValueError, msgspec.MsgspecError):
        *first, last = _ends(data)
        seated = {event["seat"]: event["name"] for event in first if event.get("type") in ("join", "bot")}
        kind = "deal" if first[0]["rules"]["game"] == KINDS["deal"] else "hand"
        names = msgspec.convert([seated.get(seat) for seat in SEATS if kind == "hand"], list[str | None])
        opened, closed = msgspec.convert((first[0]["at"], last["at"]), tuple[int, int])
        return Listed(event_hash(first[0]), kind, opened, closed, names, {})
    return None


def _ends(data: bytes) -> list[Json]:
    """The opening, the seating and the last event. A fork file's are of its first record."""
    try:
        document = msgspec.json.decode(data, type=_Unparsed)
    except msgspec.DecodeError:  # such as UTF-16, which the verifier's slower reader takes
        events = read_record(data).events
        return [*events[: len(SEATS) + 1], events[-1]]
    unparsed = document.events or document.records[0].events
    return [msgspec.json.decode(event, type=Json) for event in (*unparsed[: len(SEATS) + 1], unparsed[-1])]
