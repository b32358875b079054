"""Checkpoints go to witnesses that are well, hang, fail, lie, lose their state or have seen another tree."""

from contextlib import ExitStack

import pytest

from fairdeal.ledger import listing_of
from fairdeal_api.errors import CommandError
from fairdeal_api.hosting.witness_setup import witnesses_in
from fairdeal_api.settings import Settings
from fairdeal_api.store import cosignatures
from fairdeal_api.store.ledger_head import Head
from tests.api.plain import Api
from tests.api.sample import copy_of_sample, expected
from tests.api.test_ledger import proved
from tests.faults.test_restoring import run
from tests.support.ledgers import checkpoint_of, fill_ledger
from tests.support.server import Server
from tests.support.waiting import until
from tests.support.witness import Cosigner, Witness

KEY, OTHER_KEY = Cosigner("w1").key, Cosigner("w2").key


def test_witnesses_in_every_mood(tmp_path):
    with ExitStack() as stack:
        names = ("well", "hang", "fail", "cosign_wrongly", "forgets", "has_another")
        witnesses = {name: stack.enter_context(Witness(expected()["keys"][:1], name)) for name in names}
        for mood in names[1:4]:
            witnesses[mood].mood = mood
        flags = [part for witness in witnesses.values() for part in ("--witness", witness.argument)]
        server = Server(copy_of_sample(tmp_path), options=[*flags, "--workers", "2", "--witness-seconds", "0"])
        origin = run(server, "ledger", "start").split()[-1]
        witnesses["has_another"].latest[origin] = (1, bytes(32))
        api = Api(stack.enter_context(server))

        def served():
            signed = checkpoint_of(server)
            cosigners = signed.check([server.key], [witness.key for witness in witnesses.values()]).witnesses
            assert len(signed.signatures) == 2 + len(cosigners), "a bad cosignature was published"
            return signed.checkpoint.size, {key.split("+")[0] for key in cosigners}

        def gauge(name, witness):
            return api.metric(f'fairdeal_witness_{name}{{witness="{witness}+')

        size, cosigners = until(lambda: (found := served())[1] and found)
        assert cosigners == {"well", "forgets"}, "they know only the key from before the rotation"
        assert (gauge("lag", "well"), gauge("failures", "well")) == (0, 0)
        assert all(gauge("lag", name) == size and gauge("failures", name) for name in set(names) - cosigners)

        for witness in witnesses.values():
            witness.mood = "well"
        until(lambda: served() == (size, set(names[:-1])))
        assert len(witnesses["well"].requests) == 1, "one that is up to date is not asked again"
        witnesses["forgets"].latest.clear()
        fill_ledger(server, 300)
        until(lambda: served() == (300, set(names[:-1])))
        assert witnesses["forgets"].statuses == [200, 409, 200]
        assert set(witnesses["has_another"].statuses) == {409, 422}
        assert "does not follow from" in server.log.read_text()
        assert not any(witness.url in server.log.read_text() for witness in witnesses.values())

        for witness in witnesses.values():
            witness.mood = "fail"
        fill_ledger(server, 301)
        until(lambda: served() == (301, set()))
        record = api.record(expected()["games"][0]["game"])
        listing = listing_of(record["events"], record["ledger"], witnesses=[witnesses["well"].key])
        assert (listing.checkpoint.size, listing.witnessed) == (300, True)


def test_two_nodes_keep_to_one_quota_and_serve_what_is_cosigned(tmp_path, postgres):
    with Witness(expected()["keys"]) as witness:
        folder, database = copy_of_sample(tmp_path), postgres.new_database()
        env = {"FAIRDEAL_WITNESS": witness.argument, "FAIRDEAL_WITNESS_SECONDS": "3600"}
        with Server(folder, database, env=env) as server, Server(folder, database, env=env) as other:
            run(server, "ledger", "start")
            api = Api(server)
            first = api.playing().game
            until(lambda: checkpoint_of(other).check([server.key], [witness.key]).witnesses)
            api.abort(first)
            record = proved(api, first, "locked", "closed")
            listing = listing_of(record["events"], record["ledger"], witnesses=[witness.key])
            assert (listing.checkpoint.size, listing.witnessed) == (2, False)
            assert [checkpoint_of(node).checkpoint.size for node in (server, other)] == [1, 1]
            assert witness.statuses == [200]


def test_a_cosigned_checkpoint_is_not_served_for_ever_once_nobody_asks():
    head = Head("", 0, 0, 9, b"", 0, '{"w": {"cosigned": 5}}', 0, 60_000, "", 0, 60_000, 0)
    assert cosignatures.is_any_answering(head)
    assert not cosignatures.is_any_answering(head._replace(now=71_000))


def test_a_variable_names_several(monkeypatch):
    monkeypatch.setenv("FAIRDEAL_WITNESS", f"{KEY} https://a.example/\n{OTHER_KEY} http://b.example/w")
    urls = [url.geturl() for url in witnesses_in(Settings.read({})).values()]
    assert urls == ["https://a.example/add-checkpoint", "http://b.example/w/add-checkpoint"]
    assert list(witnesses_in(Settings.read({"witness": [f"{OTHER_KEY} https://c.example"]}))) == [OTHER_KEY]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([""], "is empty"),
        ([KEY], "a space and its address"),
        ([f"https://a.example {KEY}"], "type 0x04"),
        ([f"{expected()['keys'][0]} https://a.example"], "type 0x04"),
        ([f"{KEY} https://a.example", f"{OTHER_KEY} b.example"], "witness 2: .*http"),
        ([f"{KEY} https://a.example", f"{KEY} https://b.example"], "given twice"),
        ([f"{KEY} https://a.example"] * 33, "over 32"),
    ],
)
def test_a_bad_witness_is_refused(given, cause):
    with pytest.raises(CommandError, match=cause):
        witnesses_in(Settings.read({"witness": given}))
