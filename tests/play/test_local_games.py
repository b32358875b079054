"""`fairdeal play`, `resume` and `games`, as installed."""

import json
import shutil
import stat
import subprocess

import pytest

from fairdeal import Rules
from tests.play.command import BIN, FOLLOW_HINTS, environment, flowing, printed_command, run
from tests.support.needs import needs
from tests.support.waiting import until


def test_a_game_is_left_resumed_and_verified_under_the_chosen_rules(home):
    options = "--rounds 3 --opening 71 --joker-points 15 --no-rising --no-hand-doubles --joker-swap --no-hand-needs-bar"
    left = run(home, "play", *options.split(), "--turn-seconds", 600, "--phrase", "صباح", typed="hint\nok\n")
    assert left.returncode == 0
    assert "public for good" in left.stdout
    assert "unfinished" in run(home, "games").stdout

    done = run(home, *printed_command(left.stdout, "fairdeal resume")[1:], typed=FOLLOW_HINTS)
    assert done.returncode == 0
    assert "\nVERIFIED" in done.stdout
    assert "a key of its own" in flowing(done.stdout)
    program, *arguments = printed_command(done.stdout, "fairdeal-verify")
    report = json.loads(run(home, *arguments, "--json", program=program).stdout)
    assert report["verdict"] == "verified"
    checked = flowing(run(home, *arguments, program=program).stdout)
    assert "proves nothing to anyone else" in checked
    assert '"Player", Computer 1, Computer 2, Computer 3' in checked
    switched = {"rising": False, "hand_doubles": False, "joker_swap": True, "hand_needs_bar": False}
    assert report["rules"] == Rules(rounds=3, opening=71, joker_points=15, turn_seconds=600, **switched).to_dict()
    assert " finished" in run(home, "games").stdout
    assert {stat.S_IMODE(path.stat().st_mode) for path in home.iterdir()} == {0o600}


def test_the_frozen_game_plays_on_and_a_refusal_loses_nothing(home, frozen):
    typed = "draw\n10c 8c 9c 7c\nx kh\nmeld 2s 3d 5d\nadd qd\njs jh jd\nundo\nleave\nx kh\nback\njs jh jd\nx kh\n"
    # This game has ten seconds a turn, which a busy machine could use up.
    clock_stopped = "from fairdeal_play import cli, local_game; local_game.now = lambda: 4 * 10**12; cli.main()"
    told = flowing(run(home, "-c", clock_stopped, "resume", typed=typed, program="python").stdout)
    for sentence in (
        "a turn has one draw",
        "Opening: 34 against the bar of 51, 17 short.",
        "Not allowed: this opening is worth 34, and the bar is 51.",
        "neither a set",
        "no place for Q♦",
        "You are away",
        "Opening: 64 against the bar of 51, enough to open.",
        "You drew, laid 7♣ 8♣ 9♣ 10♣, laid J♠ J♥ J♦, discarded K♥.",
    ):
        assert sentence in told


def test_suits_are_letters_where_the_output_has_no_symbols(home, frozen):
    assert "7C 8C 9C 10C" in run(home, "resume", PYTHONIOENCODING="ascii").stdout


@pytest.mark.parametrize("change", [(b'"seeds":["', b'"seeds":["00'), (b"local/1", b"local/2"), (b'"player"', b"")])
def test_a_damaged_game_is_named_and_is_not_fatal(home, frozen, change):
    frozen.write_bytes(frozen.read_bytes().replace(*change, 1))
    listed, resumed = run(home, "games"), run(home, "resume", frozen.name[:8])
    assert (listed.returncode, resumed.returncode) == (0, 2)
    assert f"damaged: {frozen.name}" in listed.stdout
    assert frozen.name in resumed.stderr


@pytest.mark.parametrize(
    "call", ["play --turn-seconds 5", f"play --name {'x' * 33}", "resume", "join nonsense", "host"]
)
def test_a_wrong_call_says_so_and_saves_nothing(home, call):
    done = run(home, *call.split())
    assert (done.returncode, done.stderr[:10]) == (2, "fairdeal: ")
    assert not home.exists()


def test_on_a_terminal_the_clock_runs_under_the_typing_and_ctrl_c_keeps_the_game(home, tmp_path):
    def tmux(*words):
        call = [needs(shutil.which("tmux"), "tmux"), "-u", "-f", "/dev/null", "-S", "socket", *words]
        return subprocess.run(
            call, env=environment(home), cwd=tmp_path, capture_output=True, check=True
        ).stdout.decode()

    def shown(wanted):
        return until(lambda: wanted(text := tmux("capture-pane", "-p")) and text)

    tmux("new", "-d", "-x", "80", "-y", "24", f"'{BIN}/fairdeal' play --turn-seconds 600; echo status $?; cat")
    try:
        shown(lambda text: "public for good" in text and "nickname" in text)
        tmux("send", "South", "Enter", "my words", "Enter")
        shown(lambda text: "Your turn" in text)
        tmux("send", "hi")
        before = shown(lambda text: "> hi" in text and "Clock" in text).splitlines()[0]
        assert "> hi" in shown(lambda text: "Clock" in text and text.splitlines()[0] != before)
        tmux("send", "nt", "Enter")
        shown(lambda text: "Hint: " in text)
        tmux("send", "C-c")
        assert "To come back: fairdeal resume" in shown(lambda text: "status 130" in text)
    finally:
        tmux("kill-server")
    assert "unfinished" in run(home, "games").stdout
