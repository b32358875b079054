"""Real clients who play game after game, whatever befalls the server, and the audit of what they were left with."""

import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from threading import Event

from fairdeal import Client, OperatorClient, Rules, blind_1, verify

PATIENCE = 120
RULES = Rules(rounds=3, turn_seconds=60)


def until(condition, seconds=PATIENCE):
    """The condition's first true value."""
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "what was waited for never came"
        time.sleep(0.02)
    return value


def move(client):
    return client.move(blind_1(client.player.view()))


def play(client, pause=lambda: None):
    while not client.player.finished:
        if client.player.due == "move":
            pause()
            move(client)
        else:
            client.wait()


def audit(backend, client):
    """The verdict on the server's record, against the receipts that this player holds."""
    record, held = backend.record(client.player.game), client.player.evidence()
    return verify(record, keys=[client.player.operator], receipts=held).verdict


def events_of(backend, game):
    return json.loads(backend.record(game))["events"]


class Crowd:
    """Keeps `tables` games in play, by turns of one, two and four players, until `finish`."""

    def __init__(self, url, token, folder, *, tables, think=0.05):
        self.backend = OperatorClient(url, token, patience=PATIENCE)
        self._folder, self._think = folder, think
        self.clients, self._games, self._finishing = [], [], Event()
        self._computers = cycle([(1, 2, 3), (1, 3), ()])
        self._pool = ThreadPoolExecutor(5 * tables)
        self._tables = [self._pool.submit(self._run_table) for _ in range(tables)]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._finishing.set()
        for client in (self.backend, *self.clients):
            client.close()
        self._pool.shutdown()

    def await_progress(self):
        """Until some player has been told of a new event."""
        before = self._heard()
        until(lambda: self._heard() > before)

    def finish(self, others=()):
        """Play the games out, and check each one against each of its players' evidence. Returns the totals."""
        self._finishing.set()
        for table in self._tables:
            table.result()
        assert sorted(game["game"] for game in self.backend.games()) == sorted([*self._games, *others])
        totals = Counter(games=len(self._games))
        for client in self.clients:
            held, stored = json.loads(client.player.evidence()), events_of(self.backend, client.player.game)
            assert held["events"] == stored
            assert stored[-1]["type"] == "end"
            assert not [event for event in stored if event["type"] in ("timeout", "away")]
            assert audit(self.backend, client) == "verified"
            totals.update(players=1, receipts=len(held["receipts"]), events=len(stored) * (client.player.seat == 0))
        return totals

    def _heard(self):
        for table in self._tables:
            if table.done():
                table.result()
        return sum(client.player.last for client in self.clients)

    def _run_table(self):
        while not self._finishing.is_set():
            table = self.backend.create_game(RULES, computers=next(self._computers))
            self._games.append(table.game)
            seats = [self._pool.submit(self._run_seat, invite) for invite in table.invites.values()]
            for seat in seats:
                seat.result()

    def _run_seat(self, invite):
        with Client.join(invite, name="Player", folder=self._folder, patience=PATIENCE) as client:
            self.clients.append(client)
            play(client, lambda: self._finishing.wait(self._think))
