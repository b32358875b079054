"""What a usual table costs the server: four real clients play five rounds, each on its stream."""

import asyncio
import os
import sqlite3
from contextlib import closing
from pathlib import Path

from benchmarks.service.load import unlimited_server
from fairdeal import Client, Invite, OperatorClient, blind_1
from fairdeal_api.store.database import SQLITE_FILE
from tests.support.server import Server

GAMES = 10


def resident_megabytes(server: Server) -> float:
    return int(_worker_status(server)[23]) * os.sysconf("SC_PAGE_SIZE") / 1e6


async def measure(folder: Path) -> str:
    with unlimited_server(folder / "data") as server:
        operator, events = OperatorClient(server.url, server.token), 0
        seconds, stored, requests = _cpu_seconds(server), _stored_bytes(server), _requests(server)
        for _ in range(GAMES):
            invites = operator.create_game().invites.values()
            events += max(await asyncio.gather(*(asyncio.to_thread(_play, invite, folder) for invite in invites)))
        seconds, stored = _cpu_seconds(server) - seconds, _stored_bytes(server) - stored
        requests = _requests(server) - requests
    return (
        f"A table costs {seconds / GAMES:.2f} s of the worker's CPU and {stored / GAMES / 1000:.0f} KB of store, "
        f"for {events / GAMES:.0f} events and {requests / GAMES:.0f} requests"
    )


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
