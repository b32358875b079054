"""Holds the accounts, which are the operator's word, against the names that players signed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from fairdeal.core import Json
from fairdeal.inputs.names import folded
from fairdeal.messages import quoted
from fairdeal_audit.reports import counted
from fairdeal_audit.scan.rows import EVERYONE, PEOPLE, GameRows, Player, Roster

MOST_NAMED, MOST_GAMES = 5, 20

_MESSAGES = {
    "account_with_several_names": "The account {one} is listed for {several}. People change their names, but the "
    "accounts may have been edited.",
    "name_with_several_accounts": "The name {one} was signed under {several}. Several people may share a name, but one "
    "may be changing accounts, or the accounts may have been edited.",
    "accounts_crossed": "The account {one} is listed for the name {name}, but looks like the name {other}, which has "
    "another account. Two accounts may have been swapped.",
}


class Identities:
    """By account and by name, how many seats each had with each of the other. A seat with no account has None."""

    def __init__(self, rows: GameRows) -> None:
        self._rows = rows
        self.names: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
        self.accounts: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
        for (name, account), seats in rows.signed().items():
            self.names[account][name] = self.accounts[name][account] = seats
        self._crossed = self._crossed_accounts()

    def rosters(self) -> list[Roster]:
        """Players by account, and again by name wherever the two differ. A swapped account is not believed."""
        by_account = [
            Player("name", name) if account is None or account in self._crossed else Player("account", account)
            for name, account in self._rows.signatures
        ]
        rosters = [Roster(self._rows, by_account, {EVERYONE, PEOPLE, *by_account})]
        if shared := {Player("name", name) for name in self.accounts if self._is_entangled(name)}:
            rosters.append(Roster(self._rows, [Player("name", name) for name, _ in self._rows.signatures], shared))
        return rosters

    def _is_entangled(self, name: str) -> bool:
        account, *others = self.accounts[name]
        return bool(others) or (account is not None and len(self.names[account]) > 1)

    def of(self, player: Player) -> Json:
        """The commonest `names` and `accounts` of a player, and how many there are of each."""
        names = self.names[player.id] if player.known_by == "account" else Counter([player.id])
        accounts = self.accounts[player.id] if player.known_by == "name" else Counter([player.id])
        if player.known_by == "group":
            return {"names": [], "accounts": [], "of_names": 0, "of_accounts": 0}
        listed = [account for account, _ in accounts.most_common() if account is not None]
        found = {"names": [name for name, _ in names.most_common(MOST_NAMED)], "accounts": listed[:MOST_NAMED]}
        return found | {"of_names": len(names), "of_accounts": len(listed)}

    def warnings(self) -> list[Json]:
        """Each has the first `games` of the less usual pairings."""
        found = list(self._disagreements())
        wanted = {self._rows.signatures[pair] for _, odd in found for pair in odd}
        games, seats = np.nonzero(np.isin(self._rows.seating, list(wanted)))
        played: defaultdict[int, list[int]] = defaultdict(list)
        for game, signature in zip(games.tolist(), self._rows.seating[games, seats].tolist(), strict=True):
            if len(played[signature]) < MOST_GAMES:
                played[signature].append(game)
        for warning, odd in found:
            first = sorted({game for pair in odd for game in played[self._rows.signatures[pair]]})[:MOST_GAMES]
            warning |= {"games": list(map(self._rows.game_id, first)), "files": [], "operators": []}
            warning["of_games"] = sum(self.accounts[name][account] for name, account in odd)
        return [warning for warning, _ in found]

    def _disagreements(self) -> Iterator[tuple[Json, list[tuple[str, str | None]]]]:
        for account, other in self._crossed.items():
            [(name, _)] = self.names[account].most_common(1)
            about = {"one": quoted(account), "name": quoted(name), "other": quoted(other)}
            yield self._warning("accounts_crossed", Player("account", account), **about), [(name, account)]
        for listed, names in self.names.items():
            if listed is not None and len(set(map(folded, names))) > 1:
                player, several = Player("account", listed), _several(names.most_common(), "name")
                warning = self._warning("account_with_several_names", player, one=quoted(listed), several=several)
                yield warning, [(name, listed) for name, _ in names.most_common()[1:]]
        for name, seats in self.accounts.items():
            accounts = [(account, count) for account, count in seats.most_common() if account is not None]
            if len(accounts) > 1:
                player, several = Player("name", name), _several(accounts, "account")
                warning = self._warning("name_with_several_accounts", player, one=quoted(name), several=several)
                yield warning, [(name, account) for account, _ in accounts[1:]]

    def _warning(self, code: str, player: Player, **words: str) -> Json:
        return {"code": code, "players": [player.id], **self.of(player), "message": _MESSAGES[code].format(**words)}

    def _crossed_accounts(self) -> dict[str, str]:
        """Pairs of accounts that each look like the other's name, where accounts mostly look like their own names.

        Each comes with the name that it looks like.
        """
        names = _by_unique_word(self.accounts)
        like: defaultdict[str, set[str]] = defaultdict(set)
        for word, account in _by_unique_word(filter(None, self.names)).items():
            if word in names:
                like[account].add(names[word])
        astray = {account: min(found) for account, found in like.items() if found.isdisjoint(self.names[account])}
        swapped = {
            account: name
            for account, name in astray.items()
            if any(astray.get(other or "") in self.names[account] for other in self.accounts[name])
        }
        return swapped if 2 * len(astray) <= len(like) else {}


def _by_unique_word(texts: Iterable[str]) -> dict[str, str]:
    """Each run of letters or of digits that only one of the texts has, with that text."""
    owners: dict[str, str | None] = {}
    for text in texts:
        for word in {folded(part).lstrip("0") for part in re.findall(r"\d+|[^\W\d_]+", text)}:
            owners[word] = None if word in owners else text
    return {word: text for word, text in owners.items() if text is not None}


def _several(seats: list[tuple[str, int]], noun: str) -> str:
    listed = ", ".join(f"{quoted(text)} in {counted(count, 'game')}" for text, count in seats[:MOST_NAMED])
    return f"{counted(len(seats), noun)}: {listed}{', and more' if len(seats) > MOST_NAMED else ''}"
