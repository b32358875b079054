"""The page at /verify. What it does in a browser is tested in web/."""

from importlib.resources import files
from urllib.parse import urljoin

import pytest
import requests


@pytest.mark.parametrize("encoding", ["gzip", "identity"])
def test_the_served_page_is_the_offline_one_under_a_strict_policy(server, encoding):
    answer = requests.get(f"{server.url}/verify", headers={"Accept-Encoding": encoding}, timeout=30)
    assert answer.content == files("fairdeal_web").joinpath("verify.html").read_bytes()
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
    ],
)
def test_a_near_address_leads_to_the_page_under_any_prefix(server, path, page):
    answer = requests.get(server.url + path, timeout=30)
    assert answer.status_code == 200
    assert (
        urljoin(f"https://t.example/hand{path}", answer.history[0].headers["Location"])
        == f"https://t.example/hand{page}"
    )
