"""`fairdeal host` and `join`, as installed, against a real server and against one that misbehaves."""

import json
import re
from functools import partial
from pathlib import Path

from fairdeal import Client, Invite, OperatorClient
from fairdeal.core import signer_of
from fairdeal.hand.events import new_receipt
from tests.client.mock import now
from tests.play.command import FOLLOW_HINTS, flowing, printed_command, run
from tests.support.server import Server
from tests.support.waiting import at_once, until


def links(output):
    return re.findall(r"^http\S+$", output, re.MULTILINE)


def test_the_guide_leads_to_a_verified_game(tmp_path):
    page = (Path(__file__).parents[2] / "docs/players/playing.md").read_text("utf-8")
    start, host, join, check, games = (block.split() for block in re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    assert (start, join, check) == (
        ["fairdeal-server", "run"],
        ["fairdeal", "join", "LINK"],
        ["fairdeal-verify", "EVIDENCE", "--key", "KEY"],
    )
    homes = [tmp_path / "south", tmp_path / "north"]
    with Server(tmp_path / "fairdeal-data") as server:
        hosted = run(homes[0], *host[1:], FAIRDEAL_PORT=str(server.port)).stdout
        invites = links(hosted)
        page = f"{server.url}/verify#game={Invite.parse(invites[0]).game}"
        assert page in hosted.split()
        joins = [
            partial(run, home, join[1], link, "--name", home.name) for home, link in zip(homes, invites, strict=True)
        ]
        for sit_down in joins:  # one at a time, since a table shows a latecomer only the last moves
            output = sit_down().stdout
            assert output.index("3 rounds") < output.index(server.key) < output.index("took seat")
            assert page in output.split()
        outputs = [done.stdout for done in at_once(*(partial(each, typed=FOLLOW_HINTS) for each in joins))]
        assert run(homes[0], outputs[0].split()[-1], "--key", server.key, program=check[0]).returncode == 0
    for home, output in zip(homes, outputs, strict=True):
        assert "\nVERIFIED" in output
        _, evidence, _, key = printed_command(output, check[0])
        assert key == server.key
        assert run(home, evidence, "--key", key, program=check[0]).returncode == 0
        listed = run(home, *games[1:]).stdout
        assert {Path(evidence).name, page} <= set(listed.split())
        assert "Computer 3" in listed


def test_a_player_leaves_and_comes_back_and_is_told_of_a_stopped_game(home, tmp_path, server):
    options = ["--server", server.url, "--computers", 1, 3, "--turn-seconds", 0]
    hosted = run(home, "host", *options, FAIRDEAL_TOKEN=server.token)
    mine, theirs = links(hosted.stdout)
    with Client.join(theirs, name="[red]You\u202e", folder=tmp_path / "other") as other:
        waiting = run(home, "join", mine)
        until(lambda: other.wait(1) and other.player.table()["phase"] == "playing")
        assert "Your seat is kept" in waiting.stdout
        assert '"[red]You\\u202e"' in waiting.stdout
        assert "You left" in run(home, *printed_command(waiting.stdout, "fairdeal resume")[1:], typed="leave\n").stdout
        assert "You came back" in run(home, "join", mine, typed="back\n").stdout
        assert "already taken" in run(tmp_path / "third", "join", mine).stderr
        with OperatorClient(server.url, server.token) as backend:
            backend.abort(other.player.game, "closing time إغلاق")
    stopped = run(home, "resume")
    assert stopped.returncode == 3
    assert "STOPPED, NOT VERIFIED" in stopped.stdout
    assert "closing time" in flowing(stopped.stdout)
    assert "\\u200e" not in stopped.stdout
    assert "stopped" in run(home, "games").stdout


def test_a_frozen_game_says_so(home, operator):
    run(home, "join", operator.invite())
    operator.extra = {"state": "frozen"}
    frozen = run(home, "resume")
    assert frozen.returncode == 3
    assert "FROZEN, NOT VERIFIED" in frozen.stdout
    assert "frozen" in run(home, "games").stdout


def test_an_operator_who_forks_the_game_is_caught_every_time_it_is_opened(home, operator):
    honestly = operator.respond

    def forking(request):
        if request.event.get("type") == "play":
            operator.rewind(len(operator.events()) - 1)
            operator.engine.commit(operator.engine.abort("a second history", now=now()))
            request = request._replace(method="GET", path=re.sub(r"after=\d+", "after=-1", request.path))
        return honestly(request)

    operator.respond = forking
    for call in (("join", operator.invite()), ("resume", operator.engine.game[:8])):
        caught = run(home, *call, typed=FOLLOW_HINTS)
        assert caught.returncode == 1
        assert "OPERATOR CAUGHT" in caught.stdout
        assert "VERIFIED" not in caught.stdout
        assert caught.stdout.split()[-1].endswith(f"/verify#saw=fault&game={operator.engine.game}")
    listed = run(home, "games").stdout
    assert "CAUGHT" in listed
    assert caught.stdout.split()[-1] in listed.split()


def test_a_fork_that_no_receipt_shows_is_saved_as_one_file(home, operator):
    """The player has seen only the public record of the first history, which comes with no receipt."""
    honestly = operator.respond

    def forking(request):
        if request.event.get("type") == "join":
            operator.rewind(1)
            operator.seat_computers(1, 2, 3, name="Another")
        return honestly(request)

    operator.respond = forking
    caught = run(home, "join", operator.invite())
    assert caught.returncode == 1
    program, *arguments = printed_command(caught.stdout, "fairdeal-verify")
    assert json.loads(run(home, *arguments, "--json", program=program).stdout)["findings"][0]["code"] == "fork"
    assert Path(arguments[0]).name in run(home, "games").stdout


def test_the_last_answer_of_a_finished_game_cannot_hide_a_false_receipt(home, operator):
    """The record is then a whole and honest one, and only the receipt shows the fault."""
    honestly = operator.respond

    def lying(request):
        answer = honestly(request)
        if operator.engine.finished and "receipt" in answer.body:
            shown = {name: answer.body["receipt"][name] for name in ("game", "seat", "key", "n", "head")}
            answer.body["receipt"] = new_receipt(signer_of(operator.key), **shown, hand=["JK"])
        return answer

    operator.respond = lying
    caught = run(home, "join", operator.invite(), typed=FOLLOW_HINTS)
    assert caught.returncode == 1
    assert "VERIFIED" not in caught.stdout
    program, *arguments = printed_command(caught.stdout, "fairdeal-verify")
    assert json.loads(run(home, *arguments, "--json", program=program).stdout)["verdict"] == "violation"
    received = run(home, caught.stdout.split()[-1], *arguments[1:], program=program)
    assert received.returncode == 2
    assert "Ask the sender for their evidence file" in flowing(received.stdout)
