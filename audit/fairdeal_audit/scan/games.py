"""Verifies many records on every core, and reduces them to distinct histories. `scan` and `luck` both start here."""

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from os.path import isfile
from pathlib import Path
from typing import Any, get_args

from fairdeal import Verdict
from fairdeal.core import Json
from fairdeal.hand import SEATS
from fairdeal_audit.command import CommandError, operator_client
from fairdeal_audit.scan.accounts import Accounts, check_seats, read_accounts
from fairdeal_audit.scan.deals import DEAL_VERDICTS
from fairdeal_audit.scan.forks import compare_copies
from fairdeal_audit.scan.reuse import find_reuses
from fairdeal_audit.scan.sources import ACCOUNTS_FILE, Folders, Server, file_name
from fairdeal_audit.scan.state import scan_state
from fairdeal_audit.scan.unexported import held_only_by_players, listed_without_record
from fairdeal_audit.scan.verifying import FileVerifier
from fairdeal_audit.scan.workers import Workers, cores

_MOST_JOBS, _MOST_SETUPS = 1024, 200
_NO_KEY = "No --key was named, so nothing is verified: anyone can sign with a key of their own."


def add_source_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folders", nargs="*", metavar="FOLDER", help="folders of records, searched to any depth, or single files")
    add("--accounts", metavar="FILE", help=f"who sat where (default: {ACCOUNTS_FILE} in each FOLDER, or the server's)")
    add("--jobs", type=_jobs, metavar="N", help="how many records to verify at once (default: one for each core)")
    add("--state", metavar="FOLDER", help="where an interrupted run keeps its results (default: your cache folder)")
    add("--fresh", action="store_true", help="start again, without the results of an interrupted run")


def _jobs(text: str) -> int:
    if text not in map(str, range(1, _MOST_JOBS + 1)):
        raise ArgumentTypeError(f"must be a whole number from 1 to {_MOST_JOBS}")
    return int(text)


class ScannedGames:
    """Reads all that a call names. Its methods work until `resources` is closed.

    If an exception closes that, the same call later goes on from where this one stopped.
    """

    def __init__(
        self,
        call: Namespace,
        resources: ExitStack,
        forks: Path | None = None,
        *,
        for_ledger: bool = False,
        part_of_server: Server | None = None,
    ) -> None:
        if bool(call.folders) == bool(call.server):
            raise CommandError("name a folder of records, or a server with --server, but not both")
        client = resources.enter_context(operator_client(call)) if call.server and not part_of_server else None
        source = part_of_server or (Server(client, call.server) if client else Folders(call.folders))
        self._key_named, self._folders = bool(call.keys), source.folders
        self._accounts: dict[Path | str, Accounts] = {}
        self.accounts_errors: list[CommandError] = []
        self.notes = [] if call.keys else [_NO_KEY]
        if call.accounts:
            self._accounts[call.accounts] = read_accounts(call.accounts)
        else:
            self._find_accounts(source.folders)
        state = scan_state(
            source.identity, call.keys, call.state, fresh=call.fresh, for_ledger=for_ledger, notes=self.notes
        )
        self._db = resources.enter_context(state)
        verifier = FileVerifier(self._db, source, for_ledger=for_ledger)
        if not (verifier.files or for_ledger):  # a ledger can show what an empty export lacks
            resources.close()  # so that the empty state is removed
            where = "the server has no games" if call.server else "no file there has a name that ends in .json"
            raise CommandError(f"there is nothing to read: {where}")
        with Workers(call.jobs or cores()) as workers:
            workers.start(verifier.files)
            verifier.verify_all(workers, call.keys)
            self._violations_and_forks = compare_copies(self._db, workers, forks)
        self.files, self.resumed, self.passed_over = verifier.files, verifier.resumed, source.passed_over
        self.erased_files = source.erased_files
        self._check_seats(is_named=bool(call.accounts))

    def verdicts(self) -> dict[str, int]:
        """Each history of a game of Hand counts once, and so does each bad file."""
        counts = self._verdicts("hand")
        counts.update(file["verdict"] for file in self.bad_files())
        return {verdict: counts[verdict] for verdict in get_args(Verdict)}

    def deal_verdicts(self) -> dict[str, int]:
        counts = self._verdicts("deal")
        return {verdict: counts[verdict] for verdict in DEAL_VERDICTS}

    def doubts(self, kind: str) -> dict[str, int]:
        """How many unconfirmed histories of this kind have each reason."""
        rows = self._db.execute(
            """SELECT findings FROM histories JOIN results ON id = result
            WHERE histories.verdict = 'unconfirmed' AND kind = ?""",
            [kind],
        )
        doubts = Counter(doubt["code"] for (findings,) in rows for doubt in json.loads(findings))
        del doubts["rule_broken"]  # a note, which is among the warnings
        return dict(sorted(doubts.items()))

    def deal_setups(self) -> Json:
        """The commonest `setups`, each with its `count` of deals, and the number of `other_setups`."""
        rows = self._db.execute(
            """SELECT setup, count(*), count(*) OVER () FROM histories JOIN results ON id = result
            WHERE setup NOT NULL GROUP BY setup ORDER BY count(*) DESC, setup LIMIT ?""",
            [_MOST_SETUPS],
        ).fetchall()
        setups = [json.loads(setup) | {"count": count} for setup, count, _ in rows]
        return {"setups": setups, "other_setups": rows[0][2] - len(rows) if rows else 0}

    def sound(self, kind: str | None = None) -> Iterator[tuple[Json, dict[int, str]]]:
        """Facts and accounts of each record, or each of one kind, with no violation or fork, in the order opened."""
        for game, facts, listed in self._db.execute(
            """SELECT game, facts, (SELECT accounts FROM files WHERE files.digest = results.digest)
            FROM histories JOIN results ON id = result WHERE is_sound AND kind = coalesce(?, kind)
            ORDER BY opened, game""",
            [kind],
        ):
            by_seat = self._accounts_in(game, listed)
            yield json.loads(facts), {seat: account for seat, account in enumerate(by_seat) if account is not None}

    def histories(self) -> Iterator[Json]:
        """Each history's verdict, with its longest copy's file, kind, names, setup and findings, oldest first."""
        for game, verdict, file, kind, names, setup, findings in self._db.execute(
            """SELECT game, histories.verdict, (SELECT min(name) FROM files WHERE files.digest = results.digest),
            kind, names, setup, findings FROM histories JOIN results ON id = result ORDER BY opened, game, head"""
        ):
            about = {
                "game": game,
                "kind": kind,
                "verdict": verdict,
                "file": file_name(file),
                "names": json.loads(names),
            }
            yield {**about, "setup": setup and json.loads(setup), "findings": json.loads(findings)}

    def tables(self) -> Iterator[Json]:
        """Who sat where in each history, sound or not, with its verdict and when it was opened."""
        for game, kind, verdict, is_sound, opened, names, setup, listed in self._db.execute(
            """SELECT game, kind, histories.verdict, is_sound, opened, names, setup,
            (SELECT accounts FROM files WHERE files.digest = results.digest)
            FROM histories JOIN results ON id = result"""
        ):
            by_seat = self._accounts_in(game, listed)
            about = {"game": game, "kind": kind, "verdict": verdict, "is_sound": is_sound, "opened": opened}
            seats = json.loads(setup)["seats"] if setup else len(SEATS)
            yield about | {"seats": seats, "names": json.loads(names), "accounts": by_seat}

    def games_of(self, account: str) -> set[str]:
        """The games that the accounts files give this account, whether or not their records are there."""
        return {game for known in self._accounts.values() for game, seats in known.items() if account in seats}

    def ledger_entries(self) -> Iterator[tuple[str, str, str, list[Any]]]:
        """Each history's game, operator and file, with what `summarise` kept of it for the ledger."""
        for game, operator, file, entries in self._db.execute(
            """SELECT game, operator, (SELECT min(name) FROM files WHERE files.digest = results.digest), entries
            FROM histories JOIN results ON id = result JOIN ledger_entries USING (result) ORDER BY game, head"""
        ):
            yield game, operator, file_name(file), json.loads(entries)

    def add_forks(self, forks: list[Json]) -> None:
        """Forks from a ledger. A game counts as one fork, and leaves the statistics."""
        known = {proof["games"][0] for proof in self._violations_and_forks if proof["code"] == "fork"}
        self._violations_and_forks += [fork for fork in forks if fork["games"][0] not in known]
        self._db.executemany(
            "UPDATE histories SET is_sound = 0 WHERE result IN (SELECT id FROM copies WHERE game = ?)",
            [fork["games"] for fork in forks],
        )

    def bad_files(self) -> Iterator[Json]:
        for name, verdict, findings in self._db.execute(
            """SELECT name, coalesce(files.verdict, results.verdict), coalesce(files.findings, results.findings)
            FROM files LEFT JOIN results USING (digest) WHERE game IS NULL ORDER BY name"""
        ):
            yield {"file": file_name(name), "verdict": verdict, **json.loads(findings)[0]}

    def findings_and_warnings(self) -> tuple[list[Json], list[Json]]:
        """Proofs against the operator; and rules visibly broken, followed by what players reused."""
        reuses = find_reuses(self._db, key_named=self._key_named)
        proofs = self._violations_and_forks + [reuse for reuse in reuses if reuse["code"] == "reused_seed"]
        proofs.sort(key=lambda proof: (proof["code"], proof["games"], proof["files"], proof["message"]))
        return proofs, [*self._broken_rules(), *(reuse for reuse in reuses if reuse["code"] != "reused_seed")]

    def unexported(self) -> list[Json]:
        """Warnings of games that the export lacks."""
        held = held_only_by_players(self._db, self._folders, key_named=self._key_named)
        return [*listed_without_record(self._db, self._accounts), *held]

    def file_of(self, game: str) -> str:
        """The longest copy of a sound game. From a server, that is its id."""
        [(name,)] = self._db.execute(
            """SELECT min(name) FROM copies JOIN histories ON result = id JOIN results USING (id)
            JOIN files USING (digest) WHERE copies.game = ?""",
            [game],
        )
        return file_name(name)

    def _accounts_in(self, game: str, listed: str) -> Sequence[str | None]:
        """By seat: from the first file of accounts that has the game, or else as the server `listed` them."""
        return next((known[game] for known in self._accounts.values() if game in known), json.loads(listed))

    def _verdicts(self, kind: str) -> Counter[str]:
        counts = "SELECT histories.verdict, count(*) FROM histories JOIN results ON id = result WHERE kind = ?"
        return Counter(dict(self._db.execute(f"{counts} GROUP BY 1", [kind])))

    def _broken_rules(self) -> Iterator[Json]:
        """One warning for each game in which any copy shows one, unless the game is already a violation."""
        violations = {proof["games"][0] for proof in self._violations_and_forks if proof["code"] == "violation"}
        for game, operator, findings, file in self._db.execute(
            """SELECT game, operator, results.findings, min(name) FROM results JOIN files USING (digest)
            WHERE instr(results.findings, '{"code": "rule_broken"') GROUP BY game ORDER BY game"""
        ):
            if game not in violations:
                yield {**json.loads(findings)[-1], "games": [game], "operators": [operator], "files": [file_name(file)]}

    def _find_accounts(self, folders: Iterable[Path]) -> None:
        for path in filter(isfile, (folder / ACCOUNTS_FILE for folder in folders)):
            try:
                self._accounts[path] = read_accounts(path)
            except CommandError as error:
                self._leave_out_accounts(error)

    def _check_seats(self, *, is_named: bool) -> None:
        for path, accounts in list(self._accounts.items()):
            rows = self._db.execute("SELECT game, setup FROM histories JOIN results ON id = result WHERE is_sound")
            tables = ((game, json.loads(setup)["seats"] if setup else len(SEATS)) for game, setup in rows)
            try:
                check_seats(path, accounts, tables)
            except CommandError as error:
                if is_named:
                    raise
                del self._accounts[path]
                self._leave_out_accounts(error)

    def _leave_out_accounts(self, error: CommandError) -> None:
        """A file that the user did not name never stops the records from being checked."""
        self.accounts_errors.append(error)
        self.notes.append(f"Accounts were left out: {error}.")
