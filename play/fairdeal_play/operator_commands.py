"""`fairdeal keygen` makes an operator's key pair, and `fairdeal host` opens a private table on a server."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from fairdeal import OperatorClient, new_operator_key, save_operator_key
from fairdeal.hand import SEATS
from fairdeal.inputs.addresses import is_loopback
from fairdeal.inputs.files import read_token
from fairdeal.inputs.games import named_server
from fairdeal.inputs.text import BadInput
from fairdeal.messages import safe
from fairdeal.operator_secrets import PUBLIC_FILE, SECRET_FILE
from fairdeal_play.errors import PATIENCE, CommandError, client_errors
from fairdeal_play.links import page_link
from fairdeal_play.table.narration import house_rules


def keygen(options: Namespace) -> int:
    """Prints the public key, alone, on standard output."""
    folder: Path = options.out
    try:
        key = new_operator_key(options.name)
        save_operator_key(key, folder)
    except ValueError as error:
        raise CommandError(f"--name: {error}, such as tables.example") from None
    except FileExistsError as error:
        raise CommandError(f"{error.filename} is already there. Nothing was written: choose another --out.") from None
    print(key.public)
    print(safe(f"Publish {folder / PUBLIC_FILE}. Keep {folder / SECRET_FILE} secret, and back it up."), file=sys.stderr)
    return 0


def host(options: Namespace) -> int:
    seats = sorted(set(options.computers))
    if len(seats) == len(SEATS):
        raise CommandError("--computers: leave at least one seat for a player")
    server, token = _server(options.server), _token(options.token_file)
    with (
        client_errors(server, if_unreachable=". Start one with fairdeal-server run, or name another with --server."),
        OperatorClient(server, token, allow_http=options.allow_http, patience=PATIENCE) as operator,
    ):
        made = operator.create_game(options.rules, seats)
    print(f"Opened game {made.game[:8]}.", *house_rules(options.rules), sep="\n")
    for seat in SEATS:
        invite = made.invites.get(seat)
        print(f"\nSeat {seat}:\n{safe(str(invite))}" if invite else f"\nSeat {seat}: a computer")
    print("\nSend each player one link, privately: whoever has it can take that seat.")
    print("Each player, you too, then opens theirs in a browser, or runs: fairdeal join LINK")
    print("\nWhen it is over, anyone can check the game at this link, which takes no seat:")
    print(f"  {page_link(server, made.game)}")
    if is_loopback(server):
        print("These links work on this machine only. For others, use --server https://...")
    return 0


def _server(pasted: str | None) -> str:
    text = pasted or f"http://127.0.0.1:{os.environ.get('FAIRDEAL_PORT') or 8108}"
    try:
        return named_server(text)
    except BadInput as error:
        raise CommandError(f"--server: {error}") from None


def _token(path: Path | None) -> str:
    default = Path(os.environ.get("FAIRDEAL_DATA") or "fairdeal-data", "api-token")
    try:
        return read_token(path, default)
    except BadInput as error:
        if error.reason != "no_token":
            raise
        raise CommandError(
            f"there is no operator's token at {default}. Start fairdeal-server run in this folder, "
            "or give --token-file, or set FAIRDEAL_TOKEN."
        ) from None
