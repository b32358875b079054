"""`scan --ledger`: holds an export against a mirror, for the games that either lacks and for those that differ."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from fairdeal.core import LARGEST_INTEGER, Json
from fairdeal.ledger import BadLedger, Checkpoint, Entry, game_digest, root_hash
from fairdeal.messages import quoted
from fairdeal_audit.command import CommandError
from fairdeal_audit.ledger.mirror import held_mirror
from fairdeal_audit.ledger.report import replaced_sentence
from fairdeal_audit.ledger.tally import Table, Tally, by_day
from fairdeal_audit.ledger.updating import kept_forks
from fairdeal_audit.scan.games import ScannedGames
from fairdeal_audit.scan.spreadsheets import game_in, spreadsheet_rows
from fairdeal_audit.tables import ENDINGS, Days, totals

GRACE = 60_000
"""How much older than the mirror's newest entry an event must be, in milliseconds, for its entry to be overdue."""

_MOST_MISSING = 20

Listed = list[tuple[int, Entry]]
"""A game's entries in the ledger, with their positions."""


class History(NamedTuple):
    """One history of a game, with the entries that it should have, and the events that they stand for."""

    game: str
    operator: str
    file: str
    lock: Entry | None
    closing: Entry | None
    tree: Checkpoint | None
    """The one that its own proofs are against."""
    lock_event: int | None
    closing_event: int | None
    """One that was aborted before its lock has only this."""


class Completeness(NamedTuple):
    """`members` are added to the scan's JSON, `forks` to its findings and `notes` to its notes."""

    members: Json
    forks: list[Json]
    notes: list[str]
    days: Days


class LedgerCheck:
    """Made before the records are verified, so that a wrong mirror is refused at once."""

    def __init__(
        self, folder: Path, keys: list[str], since: int | None, until: int | None, resources: ExitStack
    ) -> None:
        self._since, self._until = since, until
        self._window = range(since or 0, LARGEST_INTEGER + 1 if until is None else until)
        if not self._window:
            raise CommandError("--since must be earlier than --until")
        self._mirror = resources.enter_context(held_mirror(folder))
        self._keys, signed = keys or self._mirror.keys, self._mirror.copies[-1].signed
        self._checkpoint = signed.checkpoint
        try:
            signed.check(self._keys)
        except BadLedger as error:
            raise CommandError(
                f"the mirror is of {quoted(self._checkpoint.origin)}, and {error}. "
                "Name every key of that operator's with --key, or name another mirror"
            ) from None
        self._subtrees = {
            copy.checkpoint: self._mirror.checked_tree(copy.checkpoint)[0] for copy in self._mirror.copies
        }

    def hold(self, games: ScannedGames) -> Completeness:
        erased = _erased(games.erased_files)
        histories: dict[str, list[History]] = defaultdict(list)
        for game, operator, file, (lock, closing, tree, *events) in games.ledger_entries():
            entries = lock and Entry(*lock), closing and Entry(*closing)
            tree = tree and Checkpoint(tree[0], tree[1], bytes.fromhex(tree[2]))
            histories[game_digest(game)].append(History(game, operator, file, *entries, tree, *events))
        tally = Tally()
        listed: dict[str, Listed] = {game: [] for game in histories}
        for leaves in self._mirror.leaves(self._checkpoint, "Reading the ledger"):
            for position, entry in tally.add(leaves):
                if entry.game in listed:
                    listed[entry.game].append((position, entry))
        absent, first_missing = self._absent(tally, histories, erased)
        absent["lost"] = Counter(table.ending for table in self._lost(tally) if table.game.hex() not in histories)
        proved = {each.tree: each for held in histories.values() for each in held if each.tree and self._is_ours(each)}
        pairs = [(held, listed[game]) for game, held in histories.items() if listed[game] or self._is_ours(held[0])]
        pairs = [pair for pair in pairs if any(at in self._window for at in _lock_times(*pair))]
        gaps = _gaps((pair for pair in pairs if not _forks(*pair)), tally.newest - GRACE)
        days = by_day(table for table in tally.tables() if table.at in self._window)
        details = {
            "origin": self._checkpoint.origin,
            "size": self._checkpoint.size,
            "since": self._since,
            "until": self._until,
            "tables": totals(days.values()),
            **{why: {ending: counts[ending] for ending in ENDINGS} for why, counts in absent.items()},
            "first_missing": first_missing,
            "cut_short": gaps["cut_short"],
            "ending_unlisted": gaps["ending_unlisted"],
            "too_new": len(gaps["too_new"]),
            "other_origins": sorted({tree.origin for tree in proved} - {tree.origin for tree in self._subtrees}),
            "findings": kept_forks(self._mirror) + tally.findings() + self._other_trees(proved)[:1],
        }
        summary = {"missing": absent["missing"].total(), "erased": absent["erased"].total()}
        members = {"ledger": summary | {"unlisted": gaps["unlisted"]}, "ledger_details": details}
        forks = [fork for pair in pairs for fork in _forks(*pair)[:1]]
        return Completeness(members, forks, list(map(replaced_sentence, self._mirror.copies[:-1])), days)

    def _is_ours(self, history: History) -> bool:
        """With no --key, a stranger's records are read too, and the ledger owes them no entry."""
        return history.operator in self._keys

    def _absent(
        self, tally: Tally, recorded: dict[str, list[History]], erased: set[str]
    ) -> tuple[dict[str, Counter[str]], list[Json]]:
        """The endings of the tables that have no record, by why, and the first few that are missing."""
        absent: dict[str, Counter[str]] = {"missing": Counter(), "erased": Counter()}
        first: list[Json] = []
        for table in tally.tables():
            if table.at in self._window and (game := table.game.hex()) not in recorded:
                absent["erased" if game in erased else "missing"][table.ending] += 1
                if game not in erased and len(first) < _MOST_MISSING:
                    first.append({"digest": game, "locked": table.at, "ending": table.ending})
        return absent, first

    def _lost(self, current: Tally) -> Iterable[Table]:
        """The tables that only a replaced ledger has: a new origin must not be a way to be rid of them."""
        lost: dict[bytes, Table] = {}
        for copy in self._mirror.copies[:-1]:
            tally = Tally()
            for leaves in self._mirror.leaves(copy.checkpoint, "Reading an earlier ledger"):
                tally.add(leaves)
            lost |= {each.game: each for each in tally.tables() if each.game not in current and each.at in self._window}
        return lost.values()

    def _other_trees(self, proved: dict[Checkpoint, History]) -> list[Json]:
        """Where players were shown another tree than the mirror was. One larger than the mirror cannot be compared."""
        return [
            {
                "code": "ledger_fork",
                "origin": tree.origin,
                "sizes": [tree.size, mirrored.size],
                "operators": [history.operator],
                "proof": history.file,
                "message": f"The operator signed two checkpoints of {tree.origin} that cannot both be true: the "
                f"mirror's, and the one in the record of game {history.game}. The two together are the proof.",
            }
            for mirrored, subtrees in self._subtrees.items()
            for tree, history in proved.items()
            if tree.origin == mirrored.origin
            and tree.size <= mirrored.size
            and root_hash(tree.size, subtrees) != tree.root
        ]


def _erased(paths: Iterable[str]) -> set[str]:
    """A list that cannot be read stops the scan, since its games would otherwise be called missing."""
    digests: set[str] = set()
    for path in paths:
        with spreadsheet_rows(path, ["game"]) as rows:
            digests.update(game_digest(game_in(game)) for (game,), _ in rows)
    return digests


def _lock_times(histories: list[History], listed: Listed) -> Iterator[int]:
    yield from (history.lock.at for history in histories if history.lock)
    yield from (entry.at for _, entry in listed if entry.kind == "locked")


def _gaps(pairs: Iterable[tuple[list[History], Listed]], overdue: int) -> dict[str, list[str]]:
    """The ids of the games whose records say more than the ledger does, or less."""
    gaps: dict[str, list[str]] = {"unlisted": [], "ending_unlisted": [], "cut_short": [], "too_new": []}
    for histories, listed in pairs:
        game = histories[0].game
        if not listed:
            if any(history.lock and history.lock.at < overdue for history in histories):
                gaps["unlisted"].append(game)
            elif any(history.lock for history in histories):
                gaps["too_new"].append(game)
        elif not any(history.lock for history in histories):
            gaps["cut_short"].append(game)
        elif all(entry.kind == "locked" for _, entry in listed):
            if any(history.closing and history.closing.at < overdue for history in histories):
                gaps["ending_unlisted"].append(game)
        elif all(history.closing_event is None for history in histories):
            gaps["cut_short"].append(game)
    return {gap: sorted(games) for gap, games in gaps.items()}


def _forks(histories: list[History], listed: Listed) -> list[Json]:
    """A record that only stops early contradicts no entry. One that closed without a lock contradicts them all."""
    forks = []
    for history in histories:
        for position, entry in listed:
            is_lock = entry.kind == "locked" and history.lock
            own, event = (history.lock, history.lock_event) if is_lock else (history.closing, history.closing_event)
            if event is not None and own != entry:
                message = (
                    f"The operator sealed one history of this game and signed another into its ledger: event {event} "
                    f"contradicts entry {position} ({entry.kind}). The record and the mirror together are the proof."
                )
                about = {"games": [history.game], "operators": [history.operator], "files": [history.file]}
                forks.append({"code": "fork", **about, "event": event, "entry": position, "message": message})
    return forks
