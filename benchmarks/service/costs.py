"""What the server spends on a usual table, where four real clients play five rounds, and on a deal of as many."""

import asyncio
import os
import sqlite3
from contextlib import closing
from pathlib import Path

from benchmarks.dealing import FEW, MANY, hand_table
from benchmarks.measure import Result, ratio
from benchmarks.service.load import unlimited_server
from fairdeal import Client, Invite, OperatorClient, blind_1
from fairdeal_api.store.database import SQLITE_FILE
from tests.support.deals import play_round
from tests.support.server import Server

GAMES = 10
ROUNDS_DEALT = 1000


def resident_megabytes(server: Server) -> float:
    return int(_worker_status(server)[23]) * os.sysconf("SC_PAGE_SIZE") / 1e6


async def measure(folder: Path) -> list[Result | str]:
    with unlimited_server(folder / "data") as server:
        operator, events = OperatorClient(server.url, server.token), 0
        seconds, stored, requests = _cpu_seconds(server), _stored_bytes(server), _requests(server)
        for _ in range(GAMES):
            invites = operator.create_game().invites.values()
            events += max(await asyncio.gather(*(asyncio.to_thread(_play, invite, folder) for invite in invites)))
        seconds, stored = _cpu_seconds(server) - seconds, _stored_bytes(server) - stored
        requests = _requests(server) - requests
        five, few, many = (_cpu_for_a_round(server, operator, rounds) for rounds in (5, FEW, MANY))
    return [
        f"A table costs {seconds / GAMES:.2f} s of the worker's CPU and {stored / GAMES / 1000:.0f} KB of store, "
        f"for {events / GAMES:.0f} events and {requests / GAMES:.0f} requests",
        ratio("The worker's CPU for a deal of five rounds, against that table", 5 * five, seconds / GAMES, 0.1),
        ratio(f"The worker's CPU for each of a deal's {MANY} rounds, against {FEW}", many, few, 1.2),
    ]


def _cpu_for_a_round(server: Server, operator: OperatorClient, rounds: int) -> float:
    """Each round is dealt, reshuffled and closed, and a close is answered with the whole record."""
    before = _cpu_seconds(server)
    for _ in range(ROUNDS_DEALT // rounds):
        kept, opening = hand_table(rounds)
        dealer = operator.open_deal(**opening)
        dealer.reveal(kept)
        for round in range(1, rounds + 1):
            play_round(dealer, round)
            dealer.close(round)
        dealer.end()
    return (_cpu_seconds(server) - before) / ROUNDS_DEALT


def _play(invite: Invite, folder: Path) -> int:
    with Client.join(invite, name="Load", folder=folder / "players") as client:
        while not client.player.finished:
            if client.player.due == "move":
                client.move(blind_1(client.player.view()))
            else:
                client.wait()
        return client.player.last + 1


def _worker_status(server: Server) -> list[str]:
    return Path(f"/proc/{server.workers()[0]}/stat").read_text().split()


def _cpu_seconds(server: Server) -> float:
    return sum(map(int, _worker_status(server)[13:15])) / os.sysconf("SC_CLK_TCK")


def _stored_bytes(server: Server) -> int:
    with closing(sqlite3.connect(server.folder / SQLITE_FILE)) as store:
        return int(
            store.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0]
        )


def _requests(server: Server) -> int:
    return server.log.read_text().count('"event": "request"')
