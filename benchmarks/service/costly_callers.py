"""An honest move beside a caller with no pass, for each kind of request that costs a worker much."""

import asyncio
import itertools
import multiprocessing
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import mean

from benchmarks.measure import Result
from benchmarks.service.load import Table
from fairdeal_api.routes.bodies import MOST_BYTES
from tests.support.server import Server

CONNECTIONS = 16
"""Of each sort: kept, and fresh for each request."""
LONG_GAME_EVENTS = 4000
MOVES, PAUSE_SECONDS = 100, 0.015
"""Each seat stays within the default rate limit."""
SETTLING_SECONDS = 0.5


async def measure(folder: Path) -> Result:
    """Means are compared, so that one move that waits long counts. The caller has the player's own address."""
    figures = []
    with Server(folder / "data") as server:
        long_game = await Table.dealt(server)
        while long_game.last < LONG_GAME_EVENTS:
            await long_game.move()
        for kind, request in requests(long_game.game).items():
            server.start()  # anew, with nothing left of the last kind
            table = await Table.dealt(server)
            alone = await _mean_move(table)
            with calling(server.port, request):
                await asyncio.sleep(SETTLING_SECONDS)
                beside = await _mean_move(table)
            figures.append((beside / alone, kind, beside, alone))
    figures.sort(reverse=True)
    worst, kind, beside, alone = figures[0]
    detail = f"{beside * 1000:.1f} ms against {alone * 1000:.1f} ms with {kind}, the worst of {len(figures)} kinds"
    return Result(f"An honest move beside {2 * CONNECTIONS} connections with no pass, against alone", worst, 2, detail)


def requests(game: str) -> dict[str, bytes]:
    """What the caller sends, by kind."""
    events = f"POST /v1/games/{game}/events"
    made_up = f"Authorization: Seat 0.{time.time_ns() // 1_000_000 + 3_000_000}.{'1' * 64}{'0' * 64}"

    def request(line: str, *headers: str, body: str = "") -> bytes:
        return "\r\n".join([f"{line} HTTP/1.1", "Host: bench", *headers, "", body]).encode()

    def post(body: str) -> bytes:
        return request(events, made_up, "Content-Type: application/json", f"Content-Length: {len(body)}", body=body)

    def chunked(body: str) -> bytes:
        return request(events, made_up, "Content-Type: application/json", "Transfer-Encoding: chunked", body=body)

    def filled(start: str, item: str, end: str) -> bytes:
        return post(start + ",".join([item] * ((MOST_BYTES - len(start + end)) // (len(item) + 1))) + end)

    play = f'{{"anchor":"{game}","event":{{"type":"play","seat":0,"take":false,"discard":"AS","sig":"{"0" * 128}"'
    return {
        "64 KiB of numbers": filled('{"event":[', "1e1", "]}"),
        "999 unknown members": post("{" + ",".join(f'"{number:x}":0' for number in range(999)) + "}"),
        "64 KiB of nested lists": filled('{"event":[', "[" * 40 + "]" * 40, "]}"),
        "64 KiB of objects": filled('{"event":[', "{}", "]}"),
        "64 KiB of steps": filled(play + ',"steps":[', '{"do":"swap","meld":1,"card":"AS"}', "]}}"),
        "64 KiB of unknown members": post("{" + ",".join(f'"{number:x}":0' for number in range(7500)) + "}"),
        "chunks of one byte": chunked("1\r\n \r\n" * MOST_BYTES + "0\r\n\r\n"),
        "many trailers": chunked("0\r\n" + "_:\r\n" * 150_000 + "\r\n"),
        "a body that is never read": request("POST /none", "Content-Length: 4000000", body=" " * 4_000_000),
        "long headers": request("GET /healthz", *[f"X-{number}: {'x' * 8000}" for number in range(90)]),
        "many headers": request("GET /healthz", *["_:"] * 150_000),
        "a long Accept-Encoding": request("GET /verify", *[f"Accept-Encoding: {'a,' * 4000}"] * 7),
        "a long query": request(f"GET /v1/games/{game}/view?{'a&' * 3900}", made_up),
        "what is not HTTP": b"?\r\n\r\n",
        "a long game's record": request(f"GET /v1/games/{game}"),
        "made-up passes": request(f"GET /v1/games/{game}/view", made_up),
        "made-up tokens": request("GET /v1/games", "Authorization: Bearer guess"),
        "preflights": request(f"OPTIONS /v1/games/{game}/events"),
        **{path: request(f"GET {path}") for path in ("/verify", "/openapi.json", "/healthz", "/join", "/none")},
    }


@contextmanager
def calling(port: int, request: bytes) -> Iterator[None]:
    """The caller is another process, so that it takes no time from the player's."""
    caller = multiprocessing.get_context("fork").Process(target=_call, args=(port, request), daemon=True)
    caller.start()
    try:
        yield
        if not caller.is_alive():
            raise RuntimeError("the costly caller stopped")
    finally:
        caller.kill()
        caller.join()


def _call(port: int, request: bytes) -> None:
    async def repeat(is_kept: bool) -> None:
        while True:
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            with suppress(ConnectionError, asyncio.IncompleteReadError):
                for _ in itertools.count() if is_kept else [0]:
                    writer.write(request)
                    headers = await reader.readuntil(b"\r\n\r\n")
                    await reader.readexactly(int(headers.partition(b"Content-Length: ")[2].split()[0]))
            writer.transport.abort()

    async def together() -> None:
        await asyncio.gather(*(repeat(is_kept) for is_kept in [True, False] * CONNECTIONS))

    asyncio.run(together())


async def _mean_move(table: Table) -> float:
    seconds = []
    for _ in range(MOVES):
        seconds.append(await table.move())
        await asyncio.sleep(PAUSE_SECONDS)
    return mean(seconds)
