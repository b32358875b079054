"""Lists the local and online games in the player's folder, and finds the one that a player names.

It verifies no game, and so calls none verified.
"""

import re
from argparse import Namespace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from fairdeal.client.saved_seats import EVIDENCE_SUFFIX, STATE_SUFFIX, SeatFiles, default_folder
from fairdeal.core import MOST_BYTES, Fault, Json, read_json
from fairdeal.hand import SEATS
from fairdeal.hand.events import check_event
from fairdeal.inputs.addresses import unwrapped
from fairdeal.inputs.games import read_game
from fairdeal.inputs.text import BadInput, ascii_digits, cleaned
from fairdeal.messages import quoted, safe
from fairdeal_play.errors import CommandError
from fairdeal_play.ledger import ledger_lines, settle
from fairdeal_play.links import page_link
from fairdeal_play.local_game import SEAT, SUFFIX, LocalGame

_FILE_NAME = re.compile(rf"[0-9a-f]{{64}}-([0-3]\.(seat|json)|{SEAT}\.local)")
_BEST_LAST = (EVIDENCE_SUFFIX, STATE_SUFFIX, SUFFIX)
_CLOSED = {"end": "ended", "abort": "aborted"}
_STATES = {"playing": "unfinished", "ended": "finished", "aborted": "stopped", "caught": "OPERATOR CAUGHT"}


class SavedGame(NamedTuple):
    """One seat of one game, as its files describe it. `names` are as the table shows them."""

    path: Path
    """The file that it was read from."""
    state: str
    """`waiting`, `playing`, `ended`, `aborted`, `caught` or `damaged`."""
    opened: int = 0
    """Unix milliseconds."""
    names: tuple[str | None, ...] = ()
    server: str | None = None
    """None unless there is an online seat to resume."""
    damage: str | None = None
    ledger: tuple[str, ...] = ()
    """What to say of the game in its operator's ledger."""
    is_unsettled: bool = False

    @property
    def game(self) -> str:
        return self.path.stem[:64]

    @property
    def seat(self) -> int:
        return int(self.path.stem[-1])

    @property
    def evidence(self) -> Path | None:
        path = self.path.with_suffix(EVIDENCE_SUFFIX)
        return path if path.exists() else None

    @property
    def is_local(self) -> bool:
        return self.path.suffix == SUFFIX

    @property
    def label(self) -> str:
        """What `fairdeal resume` takes."""
        return self.game[:8] + ("" if self.is_local else f"-{self.seat}")

    @property
    def can_go_on(self) -> bool:
        """The client writes the evidence of an unfinished game only while it is frozen or lost."""
        return self.state in ("waiting", "playing") and not self.evidence


def list_games(_: Namespace) -> int:
    folder = default_folder()
    if not (found := saved_games(folder)):
        print(safe(f"No games are saved in {folder}. Start one with fairdeal play."))
        return 0
    if unsettled := [SeatFiles(folder, saved.game, saved.seat) for saved in found if saved.is_unsettled]:
        settle(unsettled)
        found = saved_games(folder)
    print(safe(f"Saved in {folder}:"), end="\n\n")
    for saved in found:
        if saved.damage:
            print(safe(f"{saved.label:<12}damaged: {saved.path.name} cannot be used: {saved.damage}"))
        else:
            print(f"{saved.label:<12}{_when(saved.opened):<18}{_state(saved):<12} {_where(saved)}")
        if saved.server:
            print(f"  check: {page_link(saved.server, saved.game, saw_fault=saved.state == 'caught')}")
        if saved.evidence and not (saved.damage and saved.evidence == saved.path):
            print(f"  evidence: {saved.evidence.name}")
        for proof in sorted(folder.glob(f"{saved.path.stem}.caught-*")):
            print(safe(f"  evidence: {proof.name}"))
        for line in saved.ledger:
            print(safe(f"  {line}"))
    print("\nTo play on, or to see a finished game's verdict: fairdeal resume GAME")
    return 0


def find_game(pasted: str) -> SavedGame:
    """The saved game that the text names, or without any text the newest unfinished one."""
    games = saved_games(default_folder())
    if not pasted:
        if unfinished := [saved for saved in games if saved.can_go_on]:
            return unfinished[-1]
        raise CommandError("no saved game is unfinished. Start one with fairdeal play, or see fairdeal games.")
    text = ascii_digits(cleaned(pasted)).lower()
    game = _id_or_its_start(pasted, text)
    found = [saved for saved in games if saved.game.startswith(game)]
    # A label or a file's name asks for its seat. An invite may be a friend's, so it only chooses between seats.
    if seat := re.search(rf"{game}([-.])([0-9])(?![0-9])", text):
        in_seat = [saved for saved in found if saved.seat == int(seat[2])]
        if in_seat or seat[1] == "-":
            found, game = in_seat, seat[0]
    if len(found) > 1:
        raise CommandError(f"{game} could be any of {', '.join(saved.label for saved in found)}")
    if not found:
        raise CommandError(f"no saved game starts with {game}. See fairdeal games.")
    return found[0]


def _id_or_its_start(pasted: str, text: str) -> str:
    """Among other words, a start has at least the eight digits of a label. A link must hold the whole id."""
    if alone := re.fullmatch("([0-9a-f]{1,64})(-[0-9]?)?", unwrapped(text)):
        return alone[1]
    try:
        return read_game(pasted)
    except BadInput as error:
        starts: set[str] = set(re.findall("(?<![0-9a-z])[0-9a-f]{8,63}(?![0-9a-z])", text))
        if error.reason != "short_id" or "://" in text or not starts:
            raise CommandError(f"{error}. See fairdeal games.") from None
    if len(starts) > 1:
        raise BadInput("two_games")
    return starts.pop()


def saved_games(folder: Path) -> list[SavedGame]:
    """Every seat that has a file in the folder, the oldest game first."""
    paths = [path for path in folder.iterdir() if _FILE_NAME.fullmatch(path.name)] if folder.is_dir() else []
    best = {path.stem: path for path in sorted(paths, key=lambda path: _BEST_LAST.index(path.suffix))}
    return sorted(map(_read, best.values()), key=lambda saved: (saved.opened, not saved.is_local, saved.path))


def _read(path: Path) -> SavedGame:
    try:
        if path.suffix == EVIDENCE_SUFFIX:
            with path.open("rb") as file:
                return _summary(path, read_json(file.read(MOST_BYTES + 1)))
        if path.suffix == SUFFIX:
            player = LocalGame.read(path).player
            return SavedGame(path, "ended" if player.finished else "playing", player.events()[0]["at"])
        seat = SeatFiles(path.parent, path.stem[:64], int(path.stem[-1])).read()
        saved = _summary(path, {"events": seat.player.events()})
        saved = saved._replace(ledger=tuple(ledger_lines(seat)), is_unsettled=seat.is_unsettled)
        return saved._replace(server=seat.server, state="caught" if seat.player.caught else saved.state)
    except OSError as error:
        return SavedGame(path, "damaged", damage=f"the system says '{error.strerror}'")
    except (Fault, ValueError) as error:
        return SavedGame(path, "damaged", damage=str(error))


def _summary(path: Path, evidence: object) -> SavedGame:
    match evidence:
        case {"events": [{"type": "open"} as first, *_] as events} if all(type(event) is dict for event in events):
            seated = [event for event in events[:5] if event.get("type") in ("join", "bot")]
            for event in (first, *seated):
                check_event(event)
            names = {event["seat"]: _name(event) for event in seated}
            unfinished = "playing" if any(event.get("type") == "deal" for event in events) else "waiting"
            state = _CLOSED.get(str(events[-1].get("type")), unfinished)
            return SavedGame(path, state, first["at"], tuple(map(names.get, SEATS)))
    raise ValueError("it is not a game's record")


def _name(seated: Json) -> str:
    return f"Computer {seated['seat']}" if seated["type"] == "bot" else quoted(seated["name"])


def _state(saved: SavedGame) -> str:
    if saved.state in ("waiting", "playing") and saved.server and not saved.can_go_on:
        return "frozen/lost"
    return _STATES.get(saved.state, saved.state)


def _where(saved: SavedGame) -> str:
    if saved.is_local:
        return "on this device"
    others = [name for seat, name in enumerate(saved.names) if name and seat != saved.seat]
    return safe(saved.server or "evidence only") + (f"\n  with {', '.join(others)}" if others else "")


def _when(milliseconds: int) -> str:
    try:
        return f"{datetime.fromtimestamp(milliseconds / 1000):%Y-%m-%d %H:%M}"
    except (OSError, OverflowError, ValueError):  # the operator's clock, which can say anything
        return "no date"
