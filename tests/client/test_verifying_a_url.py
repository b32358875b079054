import gzip
import itertools
import ssl
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from ipaddress import ip_address
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from fairdeal import verify
from fairdeal.client import fetching
from fairdeal.client.fetching import Link, record_source
from fairdeal.inputs.files import Unavailable
from tests.client.mock import DROP, Answer, Mock, drip
from tests.support.games import SeededGame
from tests.verifier.command import case, prose, reports, run

FROZEN = Path(__file__).parents[1] / "frozen"
RECORD, KEY = (FROZEN / "record.json").read_bytes(), FROZEN / "test-only-key/operator.pub"
GAME = verify(RECORD).game
ROUTE = f"/v1/games/{GAME}"
GZIP = (("Content-Encoding", "gzip"),)


@pytest.fixture
def site(opened):
    def respond(request):
        return {
            "/moved": Answer(b"", 302, [("Location", "/zipped")]),
            "/zipped": Answer(gzip.compress(RECORD), headers=GZIP),
            "/404": Answer(b"<html>", 404),
            "/410": Answer({"code": "erased"}, 410),
            "/503": Answer({"code": "away", "detail": "later\x1b[2J"}, 503),
            "/dropped": DROP,
            "/loop": Answer(b"", 302, [("Location", "/loop")]),
            "/file": Answer(b"", 302, [("Location", "file:///record.json")]),
            "/bomb": Answer(itertools.repeat(gzip.compress(b" " * 2**20)), headers=GZIP),
            "/drip": Answer(drip(b" ")),
        }.get(request.path, Answer(RECORD))

    return opened(Mock(respond))


def test_a_record_is_fetched_and_no_key_with_it(site):
    done = run(site.url + ROUTE, f"{site.url}/moved", "--key", KEY, "--receipts", FROZEN / "receipts.json", "--json")
    assert [report["verdict"] for report in reports(done)] == ["verified", "verified"]
    assert run(site.url + ROUTE).returncode == 3
    assert "only a record is ever fetched" in run(FROZEN / "record.json", "--key", f"{site.url}/v1/operator").stderr
    assert [request.path for request in site.requests] == [ROUTE, "/moved", "/zipped", ROUTE]


@pytest.mark.parametrize("headers", [(), (("Fairdeal-Frozen", "true"),)])
def test_nobody_is_told_to_wait_for_a_frozen_game(opened, headers):
    game = SeededGame(1).start()
    site = opened(Mock(lambda request: Answer(game.file(), headers=headers)))
    done = run(f"{site.url}/verify#game={game.engine.game}", "--key", game.key.public)
    assert done.returncode == 3
    assert ("will never go on" in prose(done)) == bool(headers) != ("when the game is over" in prose(done))


def test_an_honest_record_of_another_game_is_not_verified(site):
    done = run(f"{site.url}/v1/games/{'0' * 64}", "--key", KEY, "--round", 1)
    assert done.returncode == 1
    assert "the server sent the game" in prose(done)


FORMS = [
    "SITE/verify#game=GAME.",
    "رقم اللعبة: <SITE/verify/?utm_source=x&game=GAME> 👍",
    "SITE/join?fbclid=abc#GAME.0.5ec2e75ec2e7.a2V5",
    "SITE/v1/ga\n> mes/GAME",
    "SITE/v1/games/GAME?signed=1",
    "SITE/files/GAME.json",
    "SITE/record.json#game=GAME",
    "SITE/records/GAME",
    "SITE/games/GAME/record.json",
    "SITE/v1/games/GAME/record.json",
    "SITE/record?v=2&id=GAME",
    "SITE/game-GAME.json",
]


@pytest.mark.parametrize(("game", "verdict"), [(GAME.upper(), "verified"), ("0" * 64, "tampered")])
def test_every_form_of_link_must_give_its_game(site, game, verdict):
    done = run(*(form.replace("SITE", site.url).replace("GAME", game) for form in FORMS), "--key", KEY, "--json")
    assert [report["verdict"] for report in reports(done)] == [verdict] * len(FORMS)
    assert [request.path for request in site.requests[:4]] == [f"/v1/games/{game.lower()}"] * 4
    assert "5ec2e7" not in done.stdout


def test_a_clean_address_is_fetched_as_given(site):
    paths = [f"{ROUTE}/record.json", f"{ROUTE}.json", "/v1/games/latest", "/g(1)"]
    assert run(*(site.url + path for path in paths), f"({site.url}/g(1)).", "--key", KEY).returncode == 0
    assert [request.path for request in site.requests] == [*paths, "/g(1)"]


def test_a_missing_key_file_is_named_first():
    done = run(FROZEN / "record.json", "--key", "operator.pub")
    assert 'error: the key file "operator.pub" cannot be opened: there is no file' in done.stderr


def test_a_signature_or_the_files_own_hash_is_not_taken_for_an_id(site):
    by_hash, signed = f"{site.url}/blobs/{sha256(RECORD).hexdigest()}", f"{site.url}/a.json?X-Signature={'1' * 64}"
    assert run(by_hash, signed, "--key", KEY).returncode == 0


def test_a_violation_in_another_game_says_that_it_is_another(opened):
    record, key = case("score-points")
    site = opened(Mock(lambda _: Answer(record.read_bytes())))
    done = run(site.url + ROUTE, key)
    assert done.stdout.startswith("VIOLATION")
    assert f"asks for the game {GAME}. This report is of another game" in prose(done)


def test_text_that_names_no_one_record_fetches_nothing(site):
    causes = {
        f"{site.url}{ROUTE} {'0' * 64}": "two different game ids",
        f"{site.url}/verify#game={GAME[:8]}": "an id has 64 digits",
        GAME[:8]: "an id has 64 digits",
        f"{site.url}\n\ntables.example/verify#game={GAME}": "https:// is missing",
        GAME: "give the game's link",
        f"{GAME}-0.json": "there is no file of that name.",
        f"tables.example/join#{GAME}.0.5ec2e7.a2V5": "give the game's link",
        f"{site.url}/go?to=tables.example%2Fjoin%23{GAME}.0.5ec2e7.a2V5": "cannot hold ?",
    }
    done = run(*causes, "--key", KEY, "--json")
    for report, cause in zip(reports(done), causes.values(), strict=True):
        assert (report["verdict"], cause in report["findings"][0]["message"]) == ("unreadable", True)
    assert (site.requests, "5ec2e7" in done.stdout) == ([], False)


def test_an_id_is_asked_of_the_server_unless_a_file_has_that_name(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert record_source(GAME, server=f"{site.url}/").data == RECORD
    Path(GAME).write_bytes(b"the file")
    assert record_source(GAME, server=site.url).data == b"the file"


def test_each_failure_is_named(site):
    causes = {
        "/404": "no game at this address",
        "/410": "erased",
        "/503": "later\\x1b",
        "/dropped": "could not be reached",
        "/loop": "more than 5 times",
        "/file": "not a web address",
        "/bomb": "8 MiB",
        "/join#the.0.s3cret.key": "is an invite",
    }
    done = run(*(site.url + path for path in causes), site.url.replace("://", "://me:s3cret@"), "--json")
    assert done.returncode == 2
    assert "s3cret" not in done.stdout
    for report, cause in zip(reports(done), [*causes.values(), "password"], strict=True):
        assert report["verdict"] == "unreadable"
        assert cause in report["findings"][0]["message"]


def test_a_dripping_record_is_given_up(site, monkeypatch):
    monkeypatch.setattr(fetching, "SECONDS", 0.2)
    with pytest.raises(Unavailable, match="no whole answer"):
        _ = Link(f"{site.url}/drip", allow_http=False).data


def test_plain_http_to_another_computer_must_be_allowed(site, monkeypatch):
    monkeypatch.setattr(fetching, "is_loopback", lambda _: False)
    with pytest.raises(Unavailable, match="--allow-http"):
        _ = Link(site.url, allow_http=False).data
    assert site.requests == []
    assert Link(site.url, allow_http=True).data == RECORD


def test_https_needs_a_trusted_certificate(opened, tmp_path):
    key, name, today = Ed25519PrivateKey.generate(), x509.Name.from_rfc4514_string("CN=test"), datetime.now(UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, today - timedelta(1), today + timedelta(1))
    host = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    certificate = builder.add_extension(host, critical=False).sign(key, None).public_bytes(Encoding.PEM)
    pem = tmp_path / "test.pem"
    pem.write_bytes(certificate + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    site = opened(Mock(lambda _: Answer(RECORD), tls))
    assert "certificate is not trusted" in prose(run(site.url, "--key", KEY))
    assert run(site.url, "--key", KEY, env={"SSL_CERT_FILE": str(pem)}).returncode == 0
