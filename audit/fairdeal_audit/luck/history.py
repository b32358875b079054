"""Picks one player's hands out of everyone's games and deal proofs."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import normalize

from fairdeal.core import Json
from fairdeal.hand import SEATS
from fairdeal.inputs.names import match_name
from fairdeal.inputs.text import BadInput, visible
from fairdeal.messages import quoted
from fairdeal_audit.find.player import Player, spellings
from fairdeal_audit.find.sources import skimmed
from fairdeal_audit.luck.measures import SIZES, USUAL_BAR, Deal
from fairdeal_audit.reports import clock, counted
from fairdeal_audit.scan.deals import HAND_DECK
from fairdeal_audit.scan.facts import hands
from fairdeal_audit.scan.games import ScannedGames
from fairdeal_audit.scan.sources import Folders


@dataclass
class PlayerHistory:
    """One player's deals. They are `known_by` their account, name or seat. The numbers count records of both kinds."""

    known_by: str
    player: str
    since: int | None = None
    on_server: bool = False
    """Then the source holds only this player's games."""
    suggestion: str | None = None
    deals: list[Deal] = field(default_factory=list)
    searched: int = 0
    with_accounts: int = 0
    joined: int = 0
    played: int = 0
    in_several_seats: int = 0
    proofs: dict[str, int] = field(default_factory=lambda: dict.fromkeys(("used", "deals", "no_player_secret"), 0))
    """The deal proofs used, the player's hands in those, and how many of them no player's secret protected."""
    proofs_left_out: dict[str, int] = field(
        default_factory=lambda: dict.fromkeys(("other_deck", "hand_size", "no_names"), 0)
    )
    signed_names: Counter[str] = field(default_factory=Counter)
    verdicts: dict[str, Counter[str]] = field(default_factory=lambda: {"hand": Counter(), "deal": Counter()})
    """Of this player's records, by kind. A bad file counts as Hand's, as in a scan."""
    left_out: dict[str, int] = field(default_factory=lambda: {"bad_files": 0, "unsound_records": 0})
    unplaced_files: int = 0
    """Bad files that do not say whose they are."""
    missing: int = 0
    """Games that the accounts give this player, and that no file holds."""
    newest: int = 0
    """When the player's last game was opened."""

    def search(self, games: ScannedGames) -> None:
        self._identify({player for table in games.tables() for player in self._at(table)})
        wanted = normalize("NFC", self.player)
        earlier = {table["game"] for table in games.tables() if not self._is_in_time(table["opened"])}
        self._count_own(games, wanted)
        for facts, accounts in games.sound():
            if facts["game"] in earlier:
                continue
            self.searched += 1
            self.with_accounts += bool(accounts)
            if _is_deal(facts) and self.known_by == "name":
                self.proofs_left_out["no_names"] += 1
            if seats := [seat for seat, player in self._players(facts, accounts).items() if player == wanted]:
                dealt = self._from_deal_proof(facts, seats[0]) if _is_deal(facts) else game_deals(facts, seats[0])
                self.joined += 1
                self.played += bool(dealt)
                self.in_several_seats += len(seats) > 1
                self.deals += dealt
                if not _is_deal(facts) and (name := facts["names"][seats[0]]):
                    self.signed_names[name] += 1

    def why_empty(self) -> str:
        who = f"seat {self.player}" if self.known_by == "seat" else f"the {self.known_by} {quoted(self.player)}"
        if self.joined:
            rounds = "that can be measured" if any(self.proofs_left_out.values()) else "whose seed is revealed"
            return f"{who} sat in {counted(self.joined, 'game')}, but in no round {rounds}"
        if self.since is not None and not self.suggestion:
            return f"{who} has no game that was opened from {clock(self.since)} on, and can be used"
        if any(self.left_out.values()):
            return f"{who} has no record that can be used"
        if self.known_by == "account" and self.searched and not self.with_accounts:
            return "no accounts are known for these games: give --accounts FILE, or use --name or --seat"
        return self.suggestion or f"no player has {who} in the {counted(self.searched, 'game')} that could be used"

    def _count_own(self, games: ScannedGames, wanted: str) -> None:
        listed = games.games_of(self.player) if self.known_by == "account" else set()
        absent = set(listed)
        for table in games.tables():
            absent.discard(table["game"])
            if wanted in self._at(table) and self._is_in_time(table["opened"]):
                self.verdicts[table["kind"]][table["verdict"]] += 1
                self.left_out["unsound_records"] += not table["is_sound"]
                self.newest = max(self.newest, table["opened"])
        for bad in games.bad_files():
            claimed = None if self.on_server else skimmed(next(Folders(()).read([bad["file"]])))
            ids = {Path(bad["file"]).stem, *([claimed.game] if claimed else [])}
            absent -= ids
            if claimed and not self._is_in_time(claimed.opened):
                continue
            is_named = claimed and self.known_by == "name" and Player("name", self.player).seats(claimed.names, {})
            if self.on_server or self.known_by == "seat" or ids & listed or is_named:
                self.verdicts["hand"][bad["verdict"]] += 1
                self.left_out["bad_files"] += 1
            elif not claimed:
                self.unplaced_files += 1
        self.missing = len(absent) if self.since is None else 0

    def _is_in_time(self, opened: int) -> bool:
        return self.since is None or opened >= self.since

    def _at(self, table: Json) -> set[str]:
        """Everyone at one of `ScannedGames.tables`."""
        known = {"seat": map(str, range(table["seats"])), "name": table["names"], "account": table["accounts"]}
        return {normalize("NFC", player) for player in known[self.known_by] if player is not None}

    def _from_deal_proof(self, facts: Json, seat: int) -> list[Deal]:
        """Only the hands: nothing in a deal proof says who drew a card, a dealer's extra one included."""
        if facts["deck_name"] != HAND_DECK:
            self.proofs_left_out["other_deck"] += 1
            return []
        if facts["hand"] not in SIZES:
            self.proofs_left_out["hand_size"] += 1
            return []
        if facts["hands"]:
            self.proofs["used"] += 1
            self.proofs["deals"] += len(facts["hands"])
            self.proofs["no_player_secret"] += "no_player_secret" in facts["watched"]
        return [Deal.of(by_seat[seat].split(), USUAL_BAR) for by_seat in facts["hands"]]

    def _players(self, facts: Json, accounts: Mapping[int, str]) -> dict[int, str]:
        """By seat, in one form however its accents were stored. A computer's seat in a game has no name or account."""
        seats = range(facts["seats"]) if _is_deal(facts) else SEATS
        if self.known_by == "seat":
            return {seat: str(seat) for seat in seats}
        names = {seat: name for seat, name in enumerate(facts.get("names", ())) if name is not None}
        known = names if self.known_by == "name" else accounts
        return {seat: normalize("NFC", known[seat]) for seat in (seats if _is_deal(facts) else names) if seat in known}

    def _identify(self, players: set[str]) -> None:
        """Settle which one player was meant. A name may be spelled loosely, and an account only pasted with marks."""
        if normalize("NFC", self.player) in players:
            return
        self.player = visible(self.player).strip()
        if self.known_by == "account":
            forms = (form.text for form in spellings("account", self.player))
            self.player = next((form for form in forms if form in players), self.player)
        elif self.known_by == "name":
            try:
                self.player = match_name(self.player, players)
            except BadInput as error:
                self.suggestion = None if error.reason == "no_such_name" else str(error)


def _is_deal(facts: Json) -> bool:
    return facts.get("kind") == "deal"


def game_deals(facts: Json, seat: int) -> list[Deal]:
    return [
        Deal.of(hands(round)[seat], facts["opening"], as_dealer=round["dealer"] == seat) for round in facts["rounds"]
    ]
