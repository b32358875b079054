import pytest

from fairdeal import Rules
from tests.support.games import SeededGame


@pytest.fixture(scope="session")
def game():
    """A whole game with a computer, and with names and phrases chosen to make trouble."""
    game = SeededGame(1, Rules(rounds=3))
    game.names[:3] = ["سعود 7", "[red]x[/b] :smile:", 'a\u202eb\u2028c\u2066"']
    game.phrases[:3] = ["'; touch made; '$(touch made)`touch made`", '%s %n \\n \\ " !!', "سعود😀\u202e1"]
    game.receipts[0] = []
    return game.start(computers=[3]).play()


@pytest.fixture
def evidence(game, tmp_path):
    path = tmp_path / "evidence.json"
    path.write_bytes(game.file(0))
    return path
