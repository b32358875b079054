"""Games that a restore or an erasure takes from under their players, and answers that only seem to say so."""

import shutil
from dataclasses import replace
from functools import partial

import pytest

from fairdeal import Client, OperatorClient, Rules, ServiceError, verify
from fairdeal_play.saved_games import saved_games
from tests.client.mock import Answer, Mock, forward
from tests.client.playing import move, play
from tests.play.command import flowing, printed_command, run
from tests.support.server import Server

NO_SUCH_GAME, BAD_PASS = Answer({"code": "no_such_game"}, 404), Answer({"code": "bad_pass"}, 401)


def assert_told(client, invite, code):
    """By every way in, each of which saves the evidence anew. The client is left closed."""
    held = client.player.evidence()
    resume, join = partial(Client.resume, invite.game, invite.seat), partial(Client.join, invite, name="Again")
    for call in (client.wait, partial(client.wait, 0), partial(move, client), resume, join):
        if call is resume:
            assert client.seconds_left is None
            client.close()
        if call in (resume, join):
            client.evidence_path.unlink()
        with pytest.raises(ServiceError, match=r"this game is lost.*evidence is saved") as raised:
            call()
        assert raised.value.code == code
        assert client.evidence_path.read_bytes() == held
    assert verify(held, keys=[invite.operator]).verdict == "unconfirmed"


def test_a_restore_and_then_an_erasure(tmp_path, opened, join, home):
    server = opened(Server(tmp_path / "data"))
    proxy = opened(Mock(lambda request: forward(server.url, request)))
    backend = opened(OperatorClient(server.url, server.token))

    def invite():
        return replace(backend.create_game(Rules(rounds=3), computers=[1, 2, 3]).invites[0], server=proxy.url)

    joined_since, unused = invite(), invite()
    assert server.command("backup", tmp_path / "backup").returncode == 0
    opened_since = invite()
    clients = [join(each) for each in (joined_since, opened_since)]
    for client in clients:
        move(client)
    server.kill()
    shutil.copytree(server.folder, tmp_path / "new", ignore=shutil.ignore_patterns("*.sqlite3*"))
    server = Server(tmp_path / "new")
    assert server.command("restore", tmp_path / "backup").returncode == 0
    opened(server)

    assert_told(clients[0], joined_since, "frozen")
    assert_told(clients[1], opened_since, "no_such_game")
    with pytest.raises(ServiceError, match=r"never go on$"):
        join(unused)
    assert len(saved_games(home)) == 2
    for call, headline in ((("join", joined_since), "FROZEN"), (("resume", opened_since.game), "LOST")):
        told = run(home, *call)
        assert told.returncode == 3
        assert f"{headline}, NOT VERIFIED: this game is lost" in told.stdout
        assert printed_command(told.stdout, "fairdeal-verify")[1].startswith(str(home))

    assert server.command("erase", joined_since.game).returncode == 0
    told = run(home, "resume", joined_since.game)
    assert told.returncode == 3
    assert "LOST, NOT VERIFIED: this game is lost: the server says that it was erased" in flowing(told.stdout)


@pytest.mark.parametrize(
    "said",
    [BAD_PASS, Answer({"code": "frozen"}, 409), Answer({"code": "key_retired"}, 410)],
    ids=["release 1.0.0", "later releases", "a retired key"],
)
def test_a_seat_that_the_record_no_longer_has(operator, join, said):
    client = join(operator.invite())
    move(client)
    operator.rewind(4)
    operator.respond = lambda request: said if "?" in request.path else operator.honestly(request)
    assert_told(client, operator.invite(), "frozen")


def test_an_erased_game(operator, join):
    client = join(operator.invite())
    move(client)
    operator.respond = lambda _: Answer({"code": "erased"}, 410)
    assert_told(client, operator.invite(), "erased")


@pytest.mark.parametrize("stray", [NO_SUCH_GAME, BAD_PASS], ids=["404", "401"])
def test_one_stray_answer_goes_unnoticed(operator, join, stray):
    client = join(operator.invite())
    client.wait()
    for call in (partial(client.wait, 0), partial(move, client)):
        answers = [stray]
        operator.respond = lambda request, left=answers: left.pop() if left else operator.honestly(request)
        call()
        assert not answers
        assert not client.evidence_path.exists()


@pytest.mark.parametrize("said", [BAD_PASS, Answer(b"<html>", 401), Answer(b"<html>", 404)])
def test_a_seat_that_the_record_has_is_not_called_lost(operator, join, said):
    client = join(operator.invite())
    client.wait()
    operator.respond = lambda request: said if "?" in request.path else operator.honestly(request)
    with pytest.raises(ServiceError) as raised:
        client.wait()
    assert raised.value.status == said.status
    assert not client.evidence_path.exists()


def test_a_game_that_the_server_finds_again_goes_on(operator, join, home):
    client = join(operator.invite())
    client.wait()
    operator.respond = lambda _: NO_SUCH_GAME
    with pytest.raises(ServiceError, match="lost"):
        client.wait()
    assert not saved_games(home)[0].can_go_on
    operator.respond = operator.honestly
    client.wait(0)
    assert saved_games(home)[0].can_go_on
    play(client)
    assert client.player.verify()


def test_the_table_closes_on_a_game_that_is_lost_in_mid_turn(operator, home):
    def respond(request):
        return NO_SUCH_GAME if operator.sent("draw") or operator.sent("play") else operator.honestly(request)

    operator.respond = respond
    told = run(home, "join", operator.invite(), typed="hint\nok\n" * 3)
    assert told.returncode == 3
    assert "LOST, NOT VERIFIED" in told.stdout
    assert "try again" not in told.stdout
    operator.respond = operator.honestly
    assert "Your seat is kept" in run(home, *printed_command(told.stdout, "fairdeal resume")[1:]).stdout
