"""`explain` and `dispute` are for games of Hand. Given a deal proof, they say so and what to run."""

import json

import pytest

from tests.audit.calls import call, saved
from tests.audit.deals import KEY, SeededDeal
from tests.audit.test_scan import played, record


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, deal, game = tmp_path_factory.mktemp("files"), SeededDeal(1).ended(), played(0)
    saved(folder / "deal", deal.file())
    saved(folder / "notes", {"format": "fairdeal/1 seen", "game": deal.game, "seat": 0, "secret": None, "rounds": []})
    saved(folder / "game", game.file())
    saved(folder / "crooked", record([*game.events, game.events[-1]]))
    return folder


@pytest.mark.parametrize(
    ("command", "what", "advice"),
    [
        ("explain deal --round 1", "this is a deal proof", "fairdeal-verify RECORD --key KEY --round N"),
        ("dispute deal --claim notes --out reply.html", "the record is a deal proof", "--receipts NOTES"),
        ("dispute game --claim notes", "the claim is an app's notes", "fairdeal-audit scan RECORD COPY"),
    ],
)
def test_a_deal_is_named_and_nobody_is_accused(folder, command, what, advice):
    done = call(*command.split(), "--key", KEY.public, cwd=folder)
    assert (done.returncode, done.stdout) == (2, "")
    assert what in done.stderr
    assert advice in done.stderr
    assert not (folder / "reply.html").exists()


def test_a_deal_as_the_claim_does_not_hide_a_games_violation(folder):
    done = call("dispute", "crooked", "--claim", "deal", "--key", KEY.public, "--json", cwd=folder)
    assert (done.returncode, json.loads(done.stdout)["outcome"]) == (1, "proof")
