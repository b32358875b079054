"""The folder in which a player's seats are saved: where it is, and each seat's files."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from fairdeal.client.history import MOST_STATE_BYTES, read_state
from fairdeal.client.ledger_notes import ALL_ENTRIES, LedgerCheck, Notes
from fairdeal.client.player import Player, history_of
from fairdeal.core import Fault, Json, Untrusted, file_bytes
from fairdeal.core.shapes import HASH
from fairdeal.files import make_private, write_private
from fairdeal.hand import Policies, Rules
from fairdeal.hand.events import SEAT
from fairdeal.inputs.addresses import server_address
from fairdeal.inputs.invite import Invite
from fairdeal.messages import quoted

Folder = str | os.PathLike[str] | None

SEAT_FORMAT = "fairdeal-seat/1"
STATE_SUFFIX = ".seat"
EVIDENCE_SUFFIX = ".json"
LOCAL_OPERATOR = "this-device"
"""The name in the key with which a player's own device deals a local game."""


def default_folder() -> Path:
    """`$FAIRDEAL_HOME`, or else fairdeal's part of the user's data folder."""
    if home := os.environ.get("FAIRDEAL_HOME"):
        return Path(home).expanduser()
    from platformdirs import user_data_path

    return user_data_path("fairdeal", appauthor=False)


def read_state_file(path: Path, format: str) -> Json:
    with path.open("rb") as file:
        return read_state(file.read(MOST_STATE_BYTES + 1), format)


@dataclass
class SavedSeat:
    """What a seat's state file holds: a player, and where it plays."""

    server: str
    invite: str = field(repr=False)
    player: Player
    notes: Notes = field(default_factory=Notes)

    @property
    def entries_due(self) -> int:
        """How many entries the game should have in a ledger by now."""
        log = history_of(self.player).game.log
        return 1 + log.is_closed if log.lock else 0

    @property
    def entries_proved(self) -> int:
        return len(history_of(self.player).ledger.texts)

    @property
    def proved_origin(self) -> str | None:
        """That of the proofs which are kept. The operator's may have changed since."""
        return history_of(self.player).ledger.origin

    @property
    def has_ledger_claim(self) -> bool:
        """Whether the game is this player's, has locked or still may, and could get better proofs than it has."""
        player = self.player
        is_complete = self.notes.asked == self.entries_proved == ALL_ENTRIES and history_of(player).ledger.is_cosigned
        return player.seated and not (player.caught or is_complete or (player.finished and not self.entries_due))

    @property
    def is_unsettled(self) -> bool:
        return self.has_ledger_claim and not self.notes.are_settled(self.entries_due, self.entries_proved)

    def ledger_check(self) -> LedgerCheck:
        with self.player.mutex:
            return self.notes.check(self.entries_due, self.entries_proved)

    def take_invite(self, invite: Invite, rules: Rules | None) -> None:
        """Anyone can write a link for a known game and seat, so a later one never changes where passes are sent."""
        if invite.operator != self.player.operator:
            raise Untrusted("wrong_operator", "wrong_operator")
        if invite.server != self.server:
            raise ValueError(f"this seat was taken at {quoted(self.server)}, and the link names another server")
        if rules and rules != self.player.rules:
            raise Untrusted("wrong_game", "other_rules")
        self.invite = invite.token


class SeatFiles:
    """The files of one seat in one game, which one process holds at a time."""

    def __init__(self, folder: Folder, game: str, seat: int) -> None:
        from filelock import FileLock

        if not HASH.fits(game) or not SEAT.fits(seat):
            raise ValueError("a game's id is 64 hex digits, and a seat is 0, 1, 2 or 3")
        self._game, self._seat = game, seat
        stem = (default_folder() if folder is None else Path(folder).expanduser()).absolute() / f"{game}-{seat}"
        self.state = stem.with_suffix(STATE_SUFFIX)
        self.evidence = stem.with_suffix(EVIDENCE_SUFFIX)
        self.caught_answer = stem.with_suffix(".caught-answer.json")
        self.caught_record = stem.with_suffix(".caught-record.json")
        self.caught_fork = stem.with_suffix(".caught-fork.json")
        self._lock = FileLock(stem.with_suffix(".lock"), mode=0o600, thread_local=False)

    def hold(self) -> Self:
        """Two processes with one seed could each reveal it for a different lock."""
        from filelock import Timeout

        make_private(self.state.parent)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise BlockingIOError("this seat is open in another program or window: close that one first") from None
        for draft in self.state.parent.glob(f".{self.state.stem}.*.tmp"):
            draft.unlink()
        return self

    def close(self) -> None:
        self._lock.release()

    def write(self, saved: SavedSeat) -> None:
        members = {"server": saved.server, "invite": saved.invite, "ledger": saved.notes._asdict()}
        head = file_bytes({"format": SEAT_FORMAT, **members})
        write_private(self.state, head.removesuffix(b"}\n") + b',"player":' + saved.player.save().rstrip() + b"}\n")

    def load(self, policies: Policies | None = None) -> SavedSeat:
        """Anything but the state file of this game and seat is a `ValueError`."""
        try:
            return self.read(policies)
        except (Fault, ValueError) as error:
            raise ValueError(f"{quoted(str(self.state))} cannot be used: {error}") from None

    def read(self, policies: Policies | None = None) -> SavedSeat:
        """As `load`, but the error does not name the file, and may be a `Fault`."""
        match read_state_file(self.state, SEAT_FORMAT):
            case {"server": str(server), "invite": str(invite), "player": dict(document), **others}:
                player = Player.load(file_bytes(document), policies=policies)
                if (player.game, player.seat) != (self._game, self._seat):
                    raise ValueError("it holds another game or seat than its name says")
                saved = SavedSeat(server_address(server), invite, player)
                saved.notes = Notes.read(others.get("ledger"), Notes(asked=saved.entries_due))  # from before ledgers
                return saved
        raise ValueError("a part is missing or damaged")
