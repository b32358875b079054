"""Plays a client's seat."""

import subprocess
import sys
from pathlib import Path

from fairdeal import blind_1

EXAMPLE = Path(__file__).parents[2] / "examples/play_online.py"


def move(client):
    return client.move(blind_1(client.player.view()))


def play(client):
    """To the end. Returns every event that the client reported."""
    events = []
    while not client.player.finished:
        events += move(client) if client.player.due == "move" else client.wait()
    return events + client.wait()


def start_example(invite):
    call = [sys.executable, EXAMPLE, str(invite)]
    return subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
