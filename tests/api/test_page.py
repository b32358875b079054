"""The pages at /verify and /play. What they do in a browser is tested in web/."""

from importlib.resources import files
from urllib.parse import urljoin

import pytest
import requests

from tests.support.server import Server

BROWSER = {"Accept": "text/html,*/*;q=0.8"}


@pytest.mark.parametrize("page", ["verify", "play"])
@pytest.mark.parametrize("encoding", ["gzip", "identity"])
def test_the_served_page_is_the_offline_one_under_a_strict_policy(server, encoding, page):
    answer = requests.get(f"{server.url}/{page}", headers={"Accept-Encoding": encoding}, timeout=30)
    assert answer.content == files("fairdeal_web").joinpath(f"{page}.html").read_bytes()
    assert answer.headers.get("Content-Encoding", "identity") == encoding
    policy = answer.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize(
    ("path", "page"),
    [
        ("/", "/verify"),
        ("/verify/?game=5e", "/verify?game=5e"),
        ("/verify.", "/verify"),
        ("/verify%23game=5e5e5e5e", "/verify#game=5e5e5e5e"),
        ("/verify%23saw=fault&game=5e5e5e5e&receipt=e-_0", "/verify#saw=fault&game=5e5e5e5e&receipt=e-_0"),
        ("/verify%23saw%3Dfault%26game%3D5e5e5e5e%26seen%3De30", "/verify#saw=fault&game=5e5e5e5e&seen=e30"),
        ("/?saw=fault&game=5e&receipt=e-_0&round=2", "/verify?saw=fault&game=5e&receipt=e-_0&round=2"),
        ("/verify/x.example/", "/verify"),
        ("/join/?fbclid=abc", "/join?fbclid=abc"),
        ("/play/", "/play"),
        ("/play%23table=5e5e5e5e.a-_0", "/play#table=5e5e5e5e.a-_0"),
    ],
)
def test_a_near_address_leads_to_the_page_under_any_prefix(server, path, page):
    answer = requests.get(server.url + path, timeout=30)
    assert answer.status_code == 200
    assert (
        urljoin(f"https://t.example/hand{path}", answer.history[0].headers["Location"])
        == f"https://t.example/hand{page}"
    )


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("play", "text/html"),
        ("play-sw.js", "text/javascript"),
        ("play.webmanifest", "application/manifest+json"),
        ("play-192.png", "image/png"),
        ("play-512.png", "image/png"),
    ],
)
def test_the_tables_files_are_asked_after_before_each_use(server, path, kind):
    def get(tag):
        return requests.get(f"{server.url}/{path}", headers={"If-None-Match": tag}, timeout=30)

    answer = get('W/"of an earlier release"')
    assert answer.content == files("fairdeal_web").joinpath(path if "." in path else "play.html").read_bytes()
    assert (answer.headers["Content-Type"].partition(";")[0], answer.headers["Cache-Control"]) == (kind, "no-cache")
    assert get(answer.headers["ETag"]).status_code == 304


def opened(server, path):
    return requests.get(server.url + path, headers=BROWSER, allow_redirects=False, timeout=30)


def test_an_invite_leads_a_browser_to_the_table_or_to_the_operators_app(server, tmp_path):
    assert opened(server, "/join").headers["Location"] == "play"
    assert "fairdeal join LINK" in requests.get(f"{server.url}/join", timeout=30).text
    with Server(tmp_path / "data", options=["--invite-url", "https://app.example/seat?from=link"]) as own:
        assert opened(own, "/join").headers["Location"] == "https://app.example/seat?from=link"
        for url in ("app.example", "https://app.example/#seat", "https://app.example/a b"):
            assert "--invite-url must be" in own.command("run", "--invite-url", url).stderr


def test_the_front_page_offers_the_table_only_where_tables_are_open(server, api):
    assert opened(server, "/").headers["Location"] == "verify"
    assert 'href="play"' in opened(api.server, "/").text
    assert opened(api.server, "/?game=5e").headers["Location"] == "verify?game=5e"
