"""The service over plain HTTP, written from the API page without our client. Every answer is held to /openapi.json."""

import hashlib
import json
import re
import secrets
import time
from functools import cache

import jsonschema_rs
import requests
from nacl.signing import SigningKey

import fairdeal
from tests.support.waiting import PATIENCE, until

NO_GAME = "0" * 64


def encode(tag, value):
    return f"fairdeal/1 {tag}\n{json.dumps(value, sort_keys=True, separators=(',', ':'), ensure_ascii=False)}".encode()


def digest(tag, value):
    return hashlib.sha256(encode(tag, value)).hexdigest()


def now():
    return int(1000 * time.time())


def refused(response):
    return response.status_code, response.json().get("code")


def ok(response):
    assert response.ok, response.text
    return response.json()


def summed_up(record, state):
    """What a listing should say of a record."""
    events = record["events"]
    names = {event["seat"]: event["name"] for event in events if "name" in event}
    return {
        "names": [names.get(seat) for seat in range(4)],
        "totals": [[0] * 4, *(event["totals"] for event in events if "totals" in event)][-1],
        "winners": events[-1].get("winners", []),
        "closed": None if state in ("waiting", "playing") else events[-1]["at"],
    }


def _request(method, url, **options):
    with requests.Session() as session:
        session.trust_env = False
        return session.request(method, url, timeout=PATIENCE, **options)


class Api:
    def __init__(self, server):
        self.server = server
        self.document = _request("GET", f"{server.url}/openapi.json").json()
        self._validator = cache(
            lambda schema: jsonschema_rs.Draft202012Validator(
                json.loads(schema) | {"components": self.document["components"]}
            )
        )

    def call(self, method, path, auth=None, headers=None, **options):
        headers = ({"Authorization": auth} if auth else {}) | (headers or {})
        response = _request(method, self.server.url + path, headers=headers, **options)
        route = re.sub("(?<=^/v1/(?:games|deals)/)[^/]+", "{game}", path)
        route = re.sub("(?<=^/v1/lobbies/)[^/]+", "{lobby}", route)
        if operation := self.document["paths"].get(route, {}).get(method.lower()):
            media_type = response.headers["Content-Type"].partition(";")[0]
            schema = operation["responses"][str(response.status_code)]["content"][media_type]["schema"]
            self._validator(json.dumps(schema)).validate(response.json() if "json" in media_type else response.text)
        return response

    def operator(self, method, path, **options):
        return self.call(method, path, f"Bearer {self.server.token}", **options)

    def open(self, computers=(1, 2, 3), rules=None, **members):
        rules = {"rounds": 3, "turn_seconds": 0} | (rules or {})
        return ok(self.operator("POST", "/v1/games", json={"computers": list(computers), "rules": rules, **members}))

    def playing(self, rules=None, **members):
        """Seat 0 of a new game against three computers, on its turn."""
        seat = Seat(self, self.open(rules=rules, **members))
        ok(seat.join())
        ok(seat.reveal())
        return seat

    def record(self, game):
        return ok(self.call("GET", f"/v1/games/{game}"))

    def abort(self, game):
        return ok(self.operator("POST", f"/v1/games/{game}/abort", json={"reason": "Closing"}))

    def listed(self, **filters):
        return ok(self.operator("GET", "/v1/games", params=filters))["games"]

    def feed(self, cursor=None, at_least=0):
        """Every entry after a cursor, once there are `at_least` so many, and the last cursor."""
        entries = []

        def is_read():
            nonlocal cursor
            page = ok(self.operator("GET", "/v1/feed", params={"cursor": cursor}))
            entries.extend(page["entries"])
            cursor = page["cursor"]
            return not page["entries"] and len(entries) >= at_least

        until(is_read)
        return entries, cursor

    def end_of_feed(self):
        """A cursor after every game that has closed."""
        self.abort(last := self.open()["game"])
        entries, cursor = self.feed()
        while last not in [entry["game"] for entry in entries]:
            entries, cursor = self.feed(cursor, 1)
        return cursor

    def metric(self, name):
        lines = self.operator("GET", "/metrics").text.splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(name))


class Seat:
    def __init__(self, api, created, seat=0, secret=None):
        self.api, self.game, self.seat = api, created["game"], seat
        self.invite = created.get("invites", {}).get(str(seat))
        self.key = SigningKey(bytes.fromhex(secret or secrets.token_hex(32)))
        self.seed = secrets.token_hex(32)

    def sign(self, tag, value):
        return self.key.sign(encode(tag, value)).signature.hex()

    def ticket(self, ahead=1_800_000):
        expires = now() + ahead
        return f"Seat {self.seat}.{expires}.{self.sign('view', [self.game, self.seat, expires])}"

    def signed(self, kind, anchor, **members):
        body = {"type": kind, "seat": self.seat, **members}
        return {"event": body | {"sig": self.sign("player", [anchor, body])}, "anchor": anchor}

    def post(self, request, auth=None, **query):
        return self.api.call("POST", f"/v1/games/{self.game}/events", auth or self.ticket(), json=request, params=query)

    def get(self, auth=None, **query):
        return self.api.call("GET", f"/v1/games/{self.game}/view", auth or self.ticket(), params=query)

    def view(self, **query):
        return ok(self.get(**query))

    def joining(self, name="سعود"):
        commitment = digest("player-seed", [self.game, self.seat, self.seed, "عبارة"])
        key = bytes(self.key.verify_key).hex()
        return self.signed("join", self.game, name=name, key=key, commitment=commitment) | {"invite": self.invite}

    def join(self):
        return self.post(self.joining())

    def reveal(self, phrase="عبارة"):
        lock = digest("event", self.api.record(self.game)["events"][4])
        return self.post(self.signed("reveal", lock, seed=self.seed, phrase=phrase))

    def move(self, view):
        """A legal request: a draw, or else a discard."""
        table, receipt = view["table"], view["receipt"]
        if table["first_turn"] or table["drawn"]:
            return self.signed("play", receipt["head"], take=False, steps=[], discard=receipt["hand"][0])
        return self.signed("draw", receipt["head"])

    def illegal(self, view, meld=99):
        steps = [{"do": "swap", "meld": meld, "card": "AS"}]
        return self.signed("play", view["receipt"]["head"], take=False, steps=steps, discard="AS")

    def play_out(self):
        """Play to the end, and verify the record against every receipt."""
        view = self.view()
        receipts = [view["receipt"]]
        while view["state"] == "playing":
            view = ok(self.post(self.move(view), after=view["receipt"]["n"]))
            receipts.append(view["receipt"])
        keys = [listed["key"] for listed in ok(self.api.call("GET", "/v1/operator"))["keys"]]
        return fairdeal.verify(json.dumps(self.api.record(self.game) | {"receipts": receipts}).encode(), keys=keys)
