"""What the server sends, logs and stores gives away no unrevealed seed and no hidden card."""

import json
import re
from base64 import b64encode, urlsafe_b64encode

import pytest

from fairdeal import DECK, Client, OperatorClient, Rules
from fairdeal.core import Signer
from fairdeal_api.store import games
from fairdeal_api.vault import Vault, seeds_place
from tests.client.mock import Mock, forward
from tests.faults.crowd import move
from tests.faults.wire import as_seat, ask, metrics
from tests.support.needs import needs
from tests.support.postgres import Postgres, find_postgres

RULES = Rules(rounds=3, turn_seconds=0)
CARD = re.compile(rf"(?<![\w.:-])({'|'.join(map(re.escape, set(DECK)))})(?![\w.:-])")


@pytest.fixture
def postgres():
    """A new one, since the whole of its write-ahead log is searched."""
    with Postgres(needs(find_postgres(), "PostgreSQL")) as running:
        yield running


def spellings(seed):
    """Pieces of a seed, one of which is in any copy of it, however that is aligned or split between pages."""
    raw = bytes.fromhex(seed)
    for piece in (raw[:24], raw[36:60], raw[72:]):
        for form in (piece, piece.hex().encode(), piece.hex().upper().encode()):
            yield form
            yield from (encode(form[skip:][:21]) for skip in range(3) for encode in (b64encode, urlsafe_b64encode))
        yield piece.hex().encode().hex().encode()


def holds(data, seed):
    return any(spelling in data for spelling in spellings(seed))


@pytest.mark.parametrize("lead", [b"", b"x", b"xy"])
def test_the_search_finds_a_seed_in_any_spelling(lead):
    raw = bytes(range(100, 196))
    for form in (raw, raw.hex().encode(), raw.hex().upper().encode()):
        for encode in (bytes, b64encode, urlsafe_b64encode):
            assert holds(encode(lead + form + b"end"), raw.hex())
            assert not holds(encode(lead + form + b"end"), raw[::-1].hex())


def stored_bytes(server, database, request):
    folders = [server.folder]
    if database:
        with request.getfixturevalue("store").reading() as connection:
            connection.exec_driver_sql("CHECKPOINT")
            number = connection.exec_driver_sql(
                "SELECT oid FROM pg_database WHERE datname = current_database()"
            ).scalar()
        data = request.getfixturevalue("postgres").folder / "data"
        folders += [data / "base" / str(number), data / "pg_wal", data / "pg_notify"]
    # SQLite's log is read before its database, or a page that moved between the two reads would be missed.
    files = [file for folder in folders for file in sorted(folder.iterdir(), reverse=True) if file.is_file()]
    return b"".join(file.read_bytes().rstrip(b"\0") for file in files)


def refuse_a_move(server, client):
    """Discards a card that the seat does not hold. Returns the signature, which is found nowhere else."""
    player = client.player
    absent = next(card for card in DECK if card not in player.view().hand)
    body = {"type": "play", "seat": 0, "take": False, "steps": [], "discard": absent}
    anchor = player.leave()["anchor"]
    sig = Signer(bytes.fromhex(json.loads(player.save())["identity"]["secret"])).sign("player", [anchor, body])
    status, problem = as_seat(server, player, "events", {"event": {**body, "sig": sig}, "anchor": anchor})
    assert (status, problem["code"]) == (422, "illegal_move")
    return sig, json.dumps(problem).encode()


def test_a_whole_game(serve, database, store, opened, tmp_path, request):
    server, answers = serve(database), []

    def respond(asked):
        answers.append((answer := forward(server.url, asked)).body)
        return answer

    proxy = opened(Mock(respond))
    backend = opened(OperatorClient(proxy.url, server.token))
    invite = backend.create_game(RULES, computers=[1, 2, 3]).invites[0]
    sealed = games.find(store, invite.game).seeds
    seeds = Vault(server.folder).decrypt(sealed, seeds_place(invite.game)).decode().split()
    client = opened(Client.join(invite, name="Player", folder=tmp_path / "players"))

    def scored():
        return sum(event["type"] == "score" for event in client.player.events(after=0))

    def search():
        """Each place holds the seeds of the rounds that are over, or none, and never another."""
        over, backup = scored(), tmp_path / f"backup-{client.player.last}"
        backend.record(invite.game), list(backend.games()), backend.keys()
        answers.append(ask(server, "/healthz")[1])
        assert [refusal["event"]["sig"] for refusal in backend.refusals(invite.game)] == [
            sig for round, sig in refused.items() if round < over
        ]
        assert server.command("backup", backup).returncode == 0
        at_rest = [stored_bytes(server, database, request), backup.read_bytes()]
        for place in (b"".join(answers), *at_rest):
            assert [holds(place, seed) for seed in seeds] == [round < over for round in range(len(seeds))]
        for place in (server.log.read_bytes(), metrics(server).encode()):
            assert not any(holds(place, seed) for seed in seeds)
        for place in at_rest:
            assert sealed[:32] in place
            assert not any(holds(place, sig + sig[:64]) for sig in refused.values())
            assert b"illegal_move" not in place

    refused = {}
    while not client.player.finished:
        if scored() not in refused:
            refused[scored()], problem = refuse_a_move(server, client)
            answers.append(problem)
            search()
        move(client)
    search()

    said = server.log.read_text() + metrics(server)
    passes = {asked.headers.get("Authorization", "").split(".")[-1].split(" ")[-1] for asked in proxy.requests} - {""}
    assert server.token in passes
    assert any(len(secret) == 128 for secret in passes), "no seat's pass was seen"
    assert invite.game in said
    assert not [secret for secret in (*passes, invite.token, *refused.values()) if secret in said]
    assert CARD.search(answers[-2].decode() + backend.record(invite.game).decode())
    assert not CARD.search(said)
