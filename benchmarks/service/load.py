"""A load generator that costs far less than the server: bare HTTP, and players who only draw and discard."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import Any, Self

import msgspec.json

from fairdeal.core import Json, Signer
from fairdeal.hand.events import player_commitment
from tests.support.server import Server

IDLE_SECONDS = 3
"""The server closes a connection that has been idle for a little longer."""


def unlimited_server(folder: Path, database: str | None = None) -> Server:
    return Server(folder, database, options=["--rate", "1000000"])


class Connection:
    def __init__(self, port: int) -> None:
        self._port = port
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        self._used = 0.0

    async def call(self, path: str, authorization: str, body: Json | None = None) -> Any:
        if not self._streams or time.monotonic() - self._used > IDLE_SECONDS:
            self.close()
            self._streams = await asyncio.open_connection("127.0.0.1", self._port)
        reader, writer = self._streams
        data = b"" if body is None else msgspec.json.encode(body)
        head = f"{'GET' if body is None else 'POST'} {path} HTTP/1.1\r\nHost: bench\r\nAuthorization: {authorization}"
        writer.write(f"{head}\r\nContent-Type: application/json\r\nContent-Length: {len(data)}\r\n\r\n".encode() + data)
        headers = await reader.readuntil(b"\r\n\r\n")
        answer = await reader.readexactly(int(headers.partition(b"Content-Length: ")[2].split()[0]))
        if not headers.startswith(b"HTTP/1.1 20"):
            raise RuntimeError(f"{path}: {answer!r}")
        self._used = time.monotonic()
        return msgspec.json.decode(answer)

    async def stream(self, path: str, authorization: str) -> AsyncIterator[Any]:
        """Each message's data. Under HTTP/1.0, as nginx asks by default, nothing is chunked."""
        reader, writer = self._streams = await asyncio.open_connection("127.0.0.1", self._port)
        writer.write(f"GET {path} HTTP/1.0\r\nAuthorization: {authorization}\r\n\r\n".encode())
        async for line in reader:
            if line.startswith(b"data: "):
                yield msgspec.json.decode(line[6:])

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()
            self._streams = None


class Table:
    """Four players at a table of seven rounds with no clock, which lasts about 4,300 events."""

    def __init__(self, connection: Connection, game: str) -> None:
        self.connection, self.game = connection, game
        self.signers = [Signer(os.urandom(32)) for _ in range(4)]
        expires = time.time_ns() // 1_000_000 + 3_000_000
        self.passes = [
            f"Seat {seat}.{expires}.{signer.sign('view', [game, seat, expires])}"
            for seat, signer in enumerate(self.signers)
        ]
        self.view: Json = {"receipt": {"n": -1}}

    @classmethod
    async def dealt(cls, server: Server) -> Self:
        connection = Connection(server.port)
        made = await connection.call("/v1/games", f"Bearer {server.token}", {"rules": {"rounds": 7, "turn_seconds": 0}})
        table, seed = cls(connection, made["game"]), os.urandom(32).hex()
        for seat, signer in enumerate(table.signers):
            join = {
                "name": "Load",
                "key": signer.key.hex(),
                "commitment": player_commitment(table.game, seat, seed, ""),
            }
            await table.send({"type": "join", "seat": seat, **join}, table.game, invite=made["invites"][str(seat)])
        lock = table.view["receipt"]["head"]
        for seat in range(4):
            await table.send({"type": "reveal", "seat": seat, "seed": seed, "phrase": ""}, lock)
        return table

    @property
    def last(self) -> int:
        last: int = self.view["receipt"]["n"]
        return last

    async def send(self, body: Json, anchor: str, **more: str) -> None:
        seat = body["seat"]
        request = {
            "event": {**body, "sig": self.signers[seat].sign("player", [anchor, body])},
            "anchor": anchor,
            **more,
        }
        path = f"/v1/games/{self.game}/events?after={self.last}"
        self.view = await self.connection.call(path, self.passes[seat], request)

    async def next_move(self) -> Json:
        table, seat = self.view["table"], self.view["table"]["turn"]
        if table["first_turn"]:
            self.view = await self.connection.call(f"/v1/games/{self.game}/view?after={self.last}", self.passes[seat])
        elif not table["drawn"]:
            return {"type": "draw", "seat": seat}
        return {"type": "play", "seat": seat, "take": False, "steps": [], "discard": self.view["receipt"]["hand"][0]}

    async def move(self) -> float:
        """Make the next move, and return the seconds that it took."""
        body = await self.next_move()
        start = time.perf_counter()
        await self.send(body, self.view["receipt"]["head"])
        return time.perf_counter() - start


def percentile(values: Sequence[float], percent: int) -> float:
    return sorted(values)[len(values) * percent // 100]
