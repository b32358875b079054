"""Finds the record to reply about, and what only the operator says beside it: accounts, other games, refused moves."""

import os
import re
from argparse import Namespace
from contextlib import ExitStack
from functools import cached_property
from os.path import isdir, isfile
from pathlib import Path

from fairdeal import Fault, OperatorClient, ServiceError
from fairdeal.client.fetching import Link
from fairdeal.core import Json
from fairdeal.inputs.files import Source, Unavailable, is_file
from fairdeal.inputs.games import linked_server, named_server, read_game
from fairdeal.inputs.links import read_link
from fairdeal.messages import quoted, safe
from fairdeal_audit.command import AT_A_PROMPT, CommandError, id_prefix, named_record, operator_client, require_extra
from fairdeal_audit.find.commands import fork_scan
from fairdeal_audit.find.player import Player
from fairdeal_audit.find.search import is_violation
from fairdeal_audit.find.sources import FolderGames, Games, ServerGames
from fairdeal_audit.reply.refusals import refused_moves
from fairdeal_audit.scan.sources import ACCOUNTS_FILE


class Sources:
    """`notes` tell the support agent what a reply lacks, and how to add it."""

    def __init__(self, call: Namespace, resources: ExitStack) -> None:
        if call.folder and call.server:
            raise CommandError("name --folder or --server, but not both. For the link beside a folder, give --site")
        if isdir(call.record):  # noqa: PTH112 - this one never raises
            raise CommandError("GAME is one game: give its id, and name the folder with --folder")
        self._call, self._resources = call, resources
        self._folder = FolderGames([call.folder]) if call.folder else None
        self.notes: list[str] = []
        is_pasted = not is_file(call.record)
        if is_pasted and not (call.folder or call.server) and re.fullmatch("[0-9a-f]{64}", call.record):
            raise CommandError("an id does not say where its game is: add --server URL, or --folder FOLDER")
        self.record = _in_folder(call, self._folder) if self._folder and is_pasted else named_record(call)
        site = call.site or call.server
        self.site = named_server(site) if site else linked_server(call.record) if is_pasted else None

    @property
    def is_frozen(self) -> bool:
        return isinstance(self.record, Link) and self.record.is_frozen

    def refuse_to_reassure(self, reply: Json) -> None:
        """One side of a fork verifies alone, so a reply that shows no fault must agree with the folder's copies."""
        if reply["shows_fault"] or reply["outcome"] == "tampered" or not (folder := self._folder or self._export):
            return
        call, data = self._call, self.record.data
        others = [copy for copy in folder.copies(reply["game"]) if copy[1] != data]
        if others and is_violation([(None, data), *others], reply["game"], call.keys):
            scan = fork_scan([*filter(isfile, [call.record]), call.folder or str(Path(call.record).parent)], call)
            raise CommandError(
                "this copy shows no fault alone, but the folder holds another that proves one, so no reply was "
                f"written. Keep the files, tell whoever runs the service, and for the proof run: {scan}"
            )

    def operators_word(self, reply: Json) -> Json:
        """The seat's `refusals` in the round, and the player's `luck`. A fault is never softened with luck."""
        if reply["outcome"] == "tampered":
            return {"refusals": None, "luck": None}
        client = self._client()
        wants_luck = not (reply["shows_fault"] or self._call.no_luck)
        games = (ServerGames(client) if client else self._folder or self._export) if wants_luck else None
        if wants_luck and not games:
            self.notes.append("Their luck is left out: it needs --server with a token, or --folder with an export.")
        return {
            "refusals": self._refusals(client, reply)
            if client and reply["round"] and reply["round"]["revealed"]
            else None,
            "luck": self._luck(games, reply) if games else None,
        }

    def _client(self) -> OperatorClient | None:
        """The token goes only to --server, and never to the site in a link that a player sent."""
        call = self._call
        has_token = call.token_file or os.environ.get("FAIRDEAL_TOKEN")
        return self._resources.enter_context(operator_client(call, AT_A_PROMPT)) if call.server and has_token else None

    @cached_property
    def _export(self) -> FolderGames | None:
        """The export that the record's file lies in."""
        folder = Path(self._call.record).parent
        return FolderGames([str(folder)]) if isfile(self._call.record) and isfile(folder / ACCOUNTS_FILE) else None  # noqa: PTH113

    def _refusals(self, client: OperatorClient, reply: Json) -> list[Json] | None:
        try:
            return list(refused_moves(client, reply["game"], reply["number"], reply["seat"]))
        except (Fault, ServiceError, ValueError) as error:
            if isinstance(error, ServiceError) and error.status in (401, 403):
                raise CommandError(f"the server does not take the token: {error}") from None
            self.notes.append(f"Refused moves are left out: {safe(str(error))}")
            return None

    def _luck(self, games: Games, reply: Json) -> Json | None:
        try:
            require_extra()
        except CommandError as error:
            self.notes.append(f"Their luck is left out: {error}")
            return None
        from fairdeal_audit.luck.recent import account_doubts, recent_luck  # SciPy is slow to import, and may be absent

        if isinstance(games, FolderGames):
            self.notes += [f"Accounts were left out: {error}." for error in games.accounts_errors]
        name = next(seat["name"] for seat in reply["seats"] if seat["seat"] == reply["seat"])
        player = _account(games, reply) or Player("name", name)
        doubts = account_doubts(games, player, reply["game"], name) if player.known_by == "account" else None
        if doubts and doubts.may_be_anothers:
            self.notes.append(
                f"Their luck is left out, since it may be someone else's: this seat signed as {quoted(name)}, and "
                f"{player} has signed as {', '.join(map(quoted, doubts.names[:5]))}. The accounts may have been "
                "edited: compare fairdeal-audit luck --account with luck --name, and get a fresh export."
            )
            return None
        if doubts and doubts.shared:
            self.notes.append(
                f"Other accounts go by {quoted(name)} too. Their luck counts only the games of {player}, all signed "
                "with that name: if those are no namesakes, the accounts were edited and it is incomplete."
            )
        luck = recent_luck(games, player, self._call.keys)
        if not luck:
            self.notes.append(f"Their luck is left out: {player} has no round here that can be checked.")
        return luck and luck | {"known_by": player.known_by}


def _account(games: Games, reply: Json) -> Player | None:
    """The seat's account, if the operator lists one."""
    alongside = games.listed(None, since=reply["opened"], until=reply["opened"] + 1)
    accounts = next((listed.accounts for listed in alongside if listed.game == reply["game"]), {})
    return Player("account", account) if (account := accounts.get(reply["seat"])) else None


def _in_folder(call: Namespace, folder: FolderGames) -> Source:
    text, saw = read_link(call.record)
    game = id_prefix(call.record) or read_game(text)
    found = [listed.game for listed in folder.listed(None) if listed.game.startswith(game)]
    if len(found) > 1:
        raise CommandError(f"{len(found)} ids in the folder start with {game}: fairdeal-audit find gives the whole id")
    if not found:
        damaged = [file for file in folder.unread if game in file]
        raise CommandError(
            f"{quoted(damaged[0])} cannot be read as a record" if damaged else f"the folder has no record of {game}"
        )
    [game] = found
    copies = {data: file for file, data in folder.copies(game) if file and not isinstance(data, Unavailable)}
    if len(copies) != 1:
        raise CommandError(
            f"the folder has {len(copies)} different copies of this game ({', '.join(map(quoted, copies.values()))}): "
            f"name one file as GAME, but first see whether they are a fork: {fork_scan([call.folder], call)}"
        )
    source = Source(*copies.values())
    source.game, source.seen = game, saw
    return source
