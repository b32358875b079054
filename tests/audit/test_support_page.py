"""The commands of docs/operators/support.md, run as they are written against a real server with the read-only token."""

import re
import shlex
import shutil
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from fairdeal_audit.cli import main
from tests.api.plain import Api, ok
from tests.audit.calls import call
from tests.audit.replies import replied

PAGE = Path(__file__).parents[2] / "docs/operators/support.md"


@pytest.fixture(scope="module")
def desk(server, tmp_path_factory):
    """A support agent's folder, and a finished game in whose round 3 a move was refused."""
    folder, api = tmp_path_factory.mktemp("desk"), Api(server)
    seat = api.playing(ref="complaint", accounts={"0": "complainant"})
    view = seat.view()
    while view["table"]["round"] < 3:
        view = ok(seat.post(seat.move(view)))
    assert not seat.post(seat.illegal(view)).ok
    assert seat.play_out()
    assert server.command("token", "--support").returncode == 0
    assert server.command("export", folder / "games", "--ref", "complaint").returncode == 0
    for name in ("support-token", "operator.pub"):
        shutil.copy(server.folder / name, folder)
    return folder, seat.game, api.record(seat.game)["events"][0]["at"]


def test_the_pages_commands_lead_from_a_name_to_a_reply(server, desk, monkeypatch, capsys):
    folder, game, opened = desk
    day = datetime.fromtimestamp(opened // 1000, ZoneInfo("Asia/Riyadh")).date()
    text = re.sub(r"\\\n +", "", PAGE.read_text("utf-8")).replace("https://tables.example", server.url)
    text = text.replace("GAME", game).replace("--day yesterday", f"--day {day}")
    commands = [shlex.split(line) for line in re.findall("^ +fairdeal-audit (.*)", text, re.MULTILINE)]
    monkeypatch.chdir(folder)
    found = call(*commands[0])
    statuses, (reply, from_export, told, table) = zip(
        *((main(command), capsys.readouterr()) for command in commands[1:]), strict=True
    )
    assert statuses == (0, 0, 0, 0)
    assert f"fairdeal-audit {shlex.join(commands[1])}\n" in found.stdout
    link = f"{server.url}/verify#game={game}&round=3"
    assert reply.out.splitlines()[-1] == from_export.out.splitlines()[-1] == link
    assert "رفض لك حركة واحدة" in reply.out
    assert "في 3 توزيعات" in reply.out
    assert "in 3 deals" in from_export.out
    assert "سبب الرفض" in (folder / f"reply-{game[:8]}-round3-seat0-ar.html").read_text("utf-8")
    assert "opens only on this computer" in reply.err
    assert told.out.startswith("تم التحقّق")
    assert "The table after event 12" in table.out


def test_a_missing_token_leaves_the_luck_out_and_a_wrong_one_is_an_error(server, desk, tmp_path, monkeypatch):
    asked = (desk[1], "--round", 2, "--seat", 0, "--server", server.url, "--key", server.key)
    monkeypatch.delenv("FAIRDEAL_TOKEN", raising=False)
    done = replied(tmp_path, *asked)
    assert (done.status, "luck" in done.chat, "Their luck is left out" in done.advice) == (0, False, True)
    monkeypatch.setenv("FAIRDEAL_TOKEN", "not-the-servers-token")
    done = replied(tmp_path, *asked)
    assert (done.status, done.page, "does not take the token" in done.advice) == (2, "", True)
