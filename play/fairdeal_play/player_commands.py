"""`fairdeal play`, `join` and `resume`: each gets the player a seat, and hands it to the table."""

import shlex
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from functools import partial
from unicodedata import category

from fairdeal import Client, Invite, Player, Rules, ServiceError, Untrusted
from fairdeal.client.http import Service, answer
from fairdeal.client.saved_seats import SeatFiles, default_folder
from fairdeal.hand.events import NAME, PHRASE
from fairdeal.messages import safe
from fairdeal_play.errors import PATIENCE, CommandError, client_errors
from fairdeal_play.ledger import ledger_lines, settle
from fairdeal_play.links import page_link
from fairdeal_play.local_game import LocalGame
from fairdeal_play.saved_games import find_game
from fairdeal_play.table.connection import is_loss
from fairdeal_play.table.narration import house_rules
from fairdeal_play.table.run import run_table
from fairdeal_play.table.verdict import print_verdict, say

DEFAULT_NAME = "Player"

_NAME_RULE = "a name is 1 to 32 characters, on one line"
_PHRASE_RULE = "a phrase is up to 64 characters, on one line"


def play(options: Namespace) -> int:
    print("Hand Saudi against three computers. This device deals, with a key of its own.")
    print(*house_rules(options.rules), "", sep="\n")
    name, phrase = _name_and_phrase(options.name, options.phrase)
    return run_table(LocalGame.new(default_folder(), options.rules, name=name, phrase=phrase), plain=options.plain)


def join(options: Namespace) -> int:
    invite = Invite.parse(options.link)
    files = SeatFiles(default_folder(), invite.game, invite.seat)
    if files.state.exists():
        print("You already hold this seat, so you are going back to it.")
        connect = partial(Client.join, invite, name=DEFAULT_NAME)
    else:
        rules = _offered_rules(invite, allow_http=options.allow_http)
        print(safe(f"Seat {invite.seat} of game {invite.game[:8]}, at {invite.server}"), *house_rules(rules), sep="\n")
        print(f"The operator's key, which should be the one that it publishes:\n  {invite.operator}")
        print(f"When it is over, anyone can check the game at:\n  {page_link(invite.server, invite.game)}\n")
        name, phrase = _name_and_phrase(options.name, options.phrase)
        connect = partial(Client.join, invite, name=name, phrase=phrase, rules=rules)
    return _play_online(connect, files, invite.server, options)


def resume(options: Namespace) -> int:
    folder, saved = default_folder(), find_game(options.game)
    if saved.damage:
        raise CommandError(f"{saved.path} cannot be used: {saved.damage}")
    if saved.is_local:
        return run_table(LocalGame.resume(folder, saved.game), plain=options.plain)
    if not saved.server:
        command = f"fairdeal-verify {shlex.quote(str(saved.path))} --key KEY"
        raise CommandError(f"only the evidence of this game is here. Check it, with the operator's key: {command}")
    files = SeatFiles(folder, saved.game, saved.seat)
    return _play_online(partial(Client.resume, saved.game, saved.seat), files, saved.server, options)


def _play_online(connect: Callable[..., Client], files: SeatFiles, server: str, options: Namespace) -> int:
    with client_errors(server, if_unreachable=". Nothing is lost: run the same command again later."):
        try:
            client = connect(allow_http=options.allow_http, patience=PATIENCE)
        except Untrusted:
            if files.state.exists() and (player := files.load().player).caught:
                return print_verdict(player, files.evidence, server)
            raise
        except ServiceError as error:
            if not is_loss(error, files.evidence):
                raise
            status = print_verdict(files.load().player, files.evidence, server, loss=error)
            _tell_of_ledger(files)
            return status
    status = run_table(client, plain=options.plain, server=server, allow_http=options.allow_http)
    _tell_of_ledger(files)
    return status


def _tell_of_ledger(files: SeatFiles) -> None:
    """After the verdict, which it never changes. Nobody who leaves a game in play is kept waiting."""
    saved = files.load()
    if files.evidence.exists() and saved.has_ledger_claim and (saved.is_unsettled or saved.notes.origin):
        settle([files])
        saved = files.load()
    for line in ledger_lines(saved):
        say(line)


def _offered_rules(invite: Invite, *, allow_http: bool) -> Rules:
    """From the record, once it proves to be the link's game and operator, with this seat still free."""
    with (
        client_errors(invite.server),
        closing(Service(invite.server, allow_http=allow_http, patience=PATIENCE)) as service,
    ):
        record = answer(service.record(invite.game))
        visitor = Player.new(record, game=invite.game, operator=invite.operator, seat=invite.seat, name=DEFAULT_NAME)
    if visitor.finished:
        raise CommandError("this game is over: ask for a new link")
    return visitor.rules


def _name_and_phrase(name: str | None, phrase: str | None) -> tuple[str, str]:
    """Asks for what the options left out, but only at a terminal: every piped line is for the table."""
    if name is not None and not NAME.fits(name := _trimmed(name)):
        raise CommandError(f"--name: {_NAME_RULE}")
    if phrase is not None and not PHRASE.fits(phrase := _trimmed(phrase)):
        raise CommandError(f"--phrase: {_PHRASE_RULE}")
    print("Your name and phrase go into the game's record, and are public for good.")
    if sys.stdin and sys.stdin.isatty():
        if name is None:
            name = _ask(f"A nickname [{DEFAULT_NAME}]: ", NAME.fits, _NAME_RULE)
        if phrase is None:
            phrase = _ask("Any words of your own, to mix into the shuffle [none]: ", PHRASE.fits, _PHRASE_RULE)
    return name or DEFAULT_NAME, phrase or ""


def _ask(question: str, fits: Callable[[str], object], rule: str) -> str:
    while True:
        try:
            answer = _trimmed(input(question))
        except UnicodeDecodeError:
            answer = "\n"
        except (EOFError, KeyboardInterrupt):
            print("\nNo seat was taken. Run the same command to start again.")
            raise KeyboardInterrupt from None
        if not answer or fits(answer):
            return answer
        print(f"Try again: {rule}.")


def _trimmed(text: str) -> str:
    """Without spaces and invisible marks at its ends, but for the two that can end a flag emoji or a word."""
    chars = set(text) - {"\N{CANCEL TAG}", "\N{ZERO WIDTH JOINER}"}
    return text.strip("".join(char for char in chars if char.isspace() or category(char) == "Cf"))
