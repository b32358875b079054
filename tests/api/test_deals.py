"""The routes of deals, over plain HTTP. Every answer is held to the OpenAPI document."""

import json
import secrets

import pytest

from fairdeal import OperatorClient, ServiceError, verify_deal
from fairdeal.core import file_bytes
from tests.api.plain import NO_GAME, ok, refused
from tests.support.deals import new_secrets, notes, play_round, table
from tests.support.waiting import at_once


class Deal:
    def __init__(self, api, **changes):
        self.api, self.secrets = api, new_secrets()
        self.request = {"json": table(self.secrets, **changes), "headers": {"Idempotency-Key": secrets.token_hex(16)}}
        self.created = ok(api.operator("POST", "/v1/deals", **self.request))
        self.game = self.created["game"]

    def call(self, route, auth=None, **body):
        auth = f"Dealer {self.created['pass']}" if auth is None else auth
        return self.api.call("POST", f"/v1/deals/{self.game}/{route}", auth, json=body)

    def revealed(self):
        ok(self.call("reveal", secrets=self.secrets))
        return self


def test_a_whole_deal_whose_every_call_is_sent_three_times_at_once(either):
    def thrice(route, **body):
        first, *others = at_once(*[lambda: ok(deal.call(route, **body))] * 3)
        assert others == [first, first]
        return first

    deal = Deal(either)
    thrice("reveal", secrets=deal.secrets)
    dealt = thrice("deal", round=1)
    rebuilt = thrice("reshuffle", round=1, k=1, cards=dealt["stock"][:4])
    assert not verify_deal(file_bytes(either.record(deal.game))).rounds
    thrice("close", round=1)
    thrice("deal", round=2)
    record = thrice("end")["record"]
    assert record == either.record(deal.game)
    assert [event["type"] for event in record["events"]] == [
        "open",
        "reveal",
        "deal",
        "reshuffle",
        "close",
        "deal",
        "close",
        "end",
    ]
    report = verify_deal(file_bytes(record), [either.server.key])
    assert report
    assert report.to_dict()["rounds"][0] == {
        "round": 1,
        "hands": dealt["hands"],
        "stocks": [dealt["stock"], rebuilt["stock"]],
    }
    assert ok(deal.call("deal", round=1)) == dealt
    assert deal.created["pass"] not in json.dumps(record) + either.server.log.read_text()


def test_a_repeated_opening_gives_the_same_deal_and_pass(either):
    deal = Deal(either)
    assert ok(either.operator("POST", "/v1/deals", **deal.request)) == deal.created
    for path, body in ("/v1/deals", deal.request["json"] | {"hand": 4}), ("/v1/games", {}):
        response = either.operator("POST", path, json=body, headers=deal.request["headers"])
        assert refused(response) == (422, "idempotency_conflict")


def test_an_idempotency_key_that_a_listing_would_show_is_refused(api):
    response = api.operator("POST", "/v1/deals", json=table([None], ref="t7"), headers={"Idempotency-Key": "t7"})
    assert refused(response) == (422, "malformed_event")


def test_only_its_own_pass_reaches_a_deal(api):
    deal, other = Deal(api).revealed(), Deal(api)
    token, before = api.server.token, api.record(deal.game)
    for auth in ("", f"Bearer {token}", f"Dealer {token}", f"Dealer {other.created['pass']}", "Dealer", "Dealer é"):
        for route, body in ("deal", {"round": 1}), ("abort", {"reason": "Peeking"}), ("end", {}):
            response = deal.call(route, auth, **body)
            assert (*refused(response), response.headers["WWW-Authenticate"]) == (401, "bad_pass", "Dealer")
    assert refused(api.call("POST", "/v1/deals", f"Dealer {deal.created['pass']}", json=table([None])))[0] == 401
    assert refused(api.operator("POST", f"/v1/games/{deal.game}/abort", json={"reason": "Peeking"}))[0] == 409
    assert api.record(deal.game) == before
    assert api.abort(other.game)["events"][-1]["type"] == "abort", "before the reveal, there are no cards to see"
    assert ok(deal.call("abort", reason="Closing"))["record"]["events"][-1]["type"] == "abort"


def test_each_kinds_routes_refuse_the_other(api):
    deal, seat = Deal(api), api.playing()
    for route in ("view", "stream"):
        assert refused(api.call("GET", f"/v1/games/{deal.game}/{route}", seat.ticket())) == (409, "wrong_kind")
    assert refused(api.operator("POST", f"/v1/games/{deal.game}/computers", json={"seat": 2})) == (409, "wrong_kind")
    assert ok(api.operator("GET", f"/v1/games/{deal.game}/refusals")) == {"refusals": []}
    for deal.game, expected in (seat.game, (401, "bad_pass")), (NO_GAME, (404, "no_such_game")):
        assert refused(deal.call("deal", round=1)) == expected


def test_a_refused_call_has_its_rules_code_and_appends_nothing(api):
    deal = Deal(api)
    for wrong, code in ("0" * 32, "bad_commitment"), (None, "bad_commitment"), ("short", "malformed_event"):
        problem = deal.call("reveal", secrets=[deal.secrets[0], wrong, None]).json()
        assert (problem["status"], problem["code"], problem["facts"]) == (422, code, {"seat": 1})
        assert "open a new deal with that seat null" in problem["detail"]
    assert refused(deal.call("deal", round=1)) == (409, "out_of_order")
    ok(deal.revealed().call("deal", round=1))
    before = api.record(deal.game)
    assert refused(deal.call("deal", round=3)) == (409, "out_of_order")
    assert refused(deal.call("reshuffle", round=1, k=1, cards=["JK"])) == (422, "foreign_card")
    for body in {}, {"round": "2"}, {"round": None}, {"round": 1.5}, {"round": 2, "seed": "0"}:
        assert refused(deal.call("deal", **body)) == (422, "malformed_event")
    assert api.record(deal.game) == before
    for changes in {"deck": "tarot"}, {"rounds": 101}, {"hand": 11}, {"accounts": {"3": "u1"}}, {"seeds": []}:
        response = api.operator("POST", "/v1/deals", json=table(deal.secrets, **changes))
        assert refused(response) == (422, "malformed_event")


def test_listings_and_exports_hold_deals_only_when_asked_and_the_feed_always(either, tmp_path):
    ref, account, cursor = secrets.token_hex(8), secrets.token_hex(8), either.end_of_feed()
    game = either.open(ref=ref, accounts={"0": account})["game"]
    deal = Deal(either, seats=[None] * 6, ref=ref, accounts={"4": account})
    for filters in {"ref": ref}, {"account": account}, {"ref": ref, "account": account, "state": "waiting"}:
        for kind, expected in (None, [game]), ("deal", [deal.game]), ("all", [game, deal.game]):
            assert [row["game"] for row in either.listed(kind=kind, **filters)] == expected
    path = f"/v1/games/{deal.game}/accounts"
    assert ok(either.operator("POST", path, json={"accounts": {"5": "u5"}}))["accounts"] == {"4": account, "5": "u5"}
    for either_path in (path, f"/v1/games/{game}/accounts"):
        assert refused(either.operator("POST", either_path, json={"accounts": {"6": "u6"}})) == (422, "malformed_event")

    ok(deal.call("reveal", secrets=[None] * 6))
    ok(deal.call("deal", round=1))
    assert either.listed(kind="deal", ref=ref)[0]["state"] == "playing"
    closed = ok(deal.call("end"))["record"]["events"][-1]["at"]
    [entry], _ = either.feed(cursor, 1)
    expected = {"game": deal.game, "kind": "deal", "state": "ended", "closed": closed, "title": "Baloot", "seats": 6}
    assert entry.items() >= (expected | {"names": [], "totals": [], "winners": []}).items()

    for folder, flags, expected in ("games", [], [game]), ("deals", ["--kind", "deal"], [deal.game]):
        assert either.server.command("export", tmp_path / folder, "--ref", ref, *flags).returncode == 0
        assert [path.stem for path in (tmp_path / folder).glob("*.json")] == expected
    assert either.server.command("erase", deal.game).returncode == 0
    assert refused(deal.call("deal", round=1)) == (410, "erased")
    assert either.feed(cursor, 1)[0][0].items() >= {"kind": "deal", "erased": True}.items()


def test_the_operators_client(api):
    kept = new_secrets()
    with OperatorClient(api.server.url, api.server.token) as operator:
        opened = operator.open_deal(**table(kept), ref="table-7", accounts={0: "u1"})
        dealer = operator.resume_deal(opened.game, opened.dealer_pass)
        with pytest.raises(ServiceError, match=r"seat 0 .* open a new deal") as refusal:
            dealer.reveal(kept[::-1])
        assert refusal.value.code == "bad_commitment"
        dealer.reveal(kept)
        seen = notes(dealer.game, kept[0], [play_round(dealer, 1), play_round(dealer, 2)])
        dealer.close(2)
        dealer.end()
        assert verify_deal(dealer.record(), [api.server.key], file_bytes(seen))
        assert dealer.game in [row["game"] for row in operator.games(kind="deal", ref="table-7", account="u1")]
        assert dealer.dealer_pass not in repr(dealer)
