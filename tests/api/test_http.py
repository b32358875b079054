"""What holds for every route: bodies, problems and headers."""

import json

import pytest

from tests.api.plain import NO_GAME, Seat, refused

JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b'{"ref": "a", "ref": "b"}', 400),
        (b'{"rules": {"rounds": 3, "rounds": 3}}', 400),
        (b'{"ref": NaN}', 400),
        (b'{"ref": "\xff"}', 400),
        (b"ref=a", 400),
        pytest.param(b"[" * 30_000, 400, id="deep"),
        pytest.param(b'{"a": "\\\\", "b": [' + b"1," * 30_000, 422, id="too many values to be worth reading"),
        (b"[]", 422),
        (b"null", 422),
        (b'{"computers": [1.5]}', 422),
    ],
)
def test_bodies_that_a_verifier_would_refuse(api, body, status):
    assert refused(api.operator("POST", "/v1/games", data=body, headers=JSON)) == (status, "malformed_event")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_bodies_as_editors_save_them(api, encoding):
    body = f'{{\r\n"ref": "طاولة {encoding}", "rules": {{"rounds": 3.0}}}}\r\n'.encode(encoding)
    created = api.operator("POST", "/v1/games", data=body, headers={"Content-Type": "application/json; charset=utf-8"})
    assert [game["game"] for game in api.listed(ref=f"طاولة {encoding}")] == [created.json()["game"]]


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(("size", "status"), [(65536, 201), (65537, 413), (70_000, 413)])
def test_a_body_is_at_most_64_kib(api, chunked, size, status):
    body = b"{}".ljust(size)
    data = iter([body[:1000], body[1000:]]) if chunked else body
    assert api.operator("POST", "/v1/games", data=data, headers=JSON).status_code == status


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_players_body_may_be_large_and_come_in_tiny_chunks(api, encoding):
    seat = api.playing()
    body = json.dumps(seat.move(seat.view()) | {"invite": 'آ",ج' * 1500}, ensure_ascii=False).encode(encoding)
    chunks = (body[at : at + 3] for at in range(0, len(body), 3))
    assert api.call("POST", f"/v1/games/{seat.game}/events", seat.ticket(), JSON, data=chunks).ok


def test_another_media_type_is_refused(api):
    assert refused(api.operator("POST", "/v1/games", data={"ref": "a"})) == (415, "malformed_event")


@pytest.mark.parametrize("change", [{"seat": "0"}, {"seat": False}, {"n": 4}, {"type": "bot"}, {"name": "\ud800"}])
def test_an_event_has_exactly_its_shape(api, change):
    seat = Seat(api, api.open())
    request = seat.joining()
    assert refused(seat.post(request | {"event": request["event"] | change})) == (422, "malformed_event")


@pytest.mark.parametrize("game", [NO_GAME, "A" * 64, "%00", "لعبة"])
def test_an_unknown_game(either, game):
    path = f"/v1/games/{game}"
    seat = Seat(either, {"game": game})
    responses = [
        either.call("GET", path),
        seat.get(),
        seat.post(seat.signed("draw", NO_GAME)),
        either.operator("GET", f"{path}/refusals"),
        either.operator("POST", f"{path}/abort", json={"reason": "No"}),
        either.operator("POST", f"{path}/computers", json={"seat": 0}),
    ]
    assert set(map(refused, responses)) == {(404, "no_such_game")}


def test_unknown_routes_and_methods_are_problems_too(api):
    missing, wrong = api.call("GET", "/v2"), api.call("DELETE", "/v1/operator")
    assert (refused(missing), refused(wrong)) == ((404, "no_such_route"), (405, "no_such_route"))
    assert missing.headers["Content-Type"] == "application/problem+json"
    assert missing.json()["type"] == "urn:fairdeal:problem:no_such_route"
    assert "GET" in wrong.headers["Allow"]


def test_every_origin_may_play_and_nothing_is_cached(api):
    seat = api.playing()
    for response in (seat.get(), seat.get("Seat"), seat.join(), api.call("GET", f"/v1/games/{seat.game}")):
        assert response.headers["Access-Control-Allow-Origin"] == "*"
        assert response.headers["Cache-Control"] == "no-store"
    for route in ("view", "events"):
        preflight = api.call("OPTIONS", f"/v1/games/{seat.game}/{route}", headers={"Origin": "https://app.example"})
        assert (preflight.status_code, preflight.headers["Access-Control-Allow-Origin"]) == (200, "*")
        assert preflight.headers["Access-Control-Allow-Headers"] == "Authorization, Content-Type, Last-Event-ID"
    assert "Access-Control-Allow-Origin" not in api.operator("GET", "/v1/games").headers


@pytest.mark.parametrize("headers", [{"SCRIPT_NAME": "/app"}, {"X-Forwarded-Proto": "https", "X-Forwarded-Ssl": "off"}])
def test_headers_that_a_proxy_passes_on_do_not_steer_the_server(api, headers):
    assert api.call("GET", "/healthz", headers=headers).json() == {"status": "ok"}
