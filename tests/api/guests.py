"""A lobby's guests over plain HTTP, written from the API page."""

import secrets

from tests.api.plain import Seat, ok

RULES = {"rounds": 3, "turn_seconds": 300}


class Guest:
    def __init__(self, api, name, lobby=None, secret=None):
        self.api, self.name, self.lobby, self.secret = api, name, lobby, secret or secrets.token_hex(32)

    def open(self, headers=None, **members):
        body = {"rules": RULES, "name": self.name} | members
        return self.api.call("POST", "/v1/lobbies", f"Guest {self.secret}", headers, json=body)

    def get(self):
        return self.api.call("GET", f"/v1/lobbies/{self.lobby}", f"Guest {self.secret}")

    def look(self):
        return ok(self.get())

    def post(self, route, **body):
        return self.api.call("POST", f"/v1/lobbies/{self.lobby}/{route}", f"Guest {self.secret}", json=body)

    def tap(self):
        return self.post("guests", name=self.name)

    def friend(self, name):
        """Somebody who has the link, and has taken a place."""
        friend = Guest(self.api, name, self.lobby)
        ok(friend.tap())
        return friend

    def seat(self):
        you = self.look()["you"]
        return Seat(self.api, {"game": you["game"], "invites": {str(you["seat"]): you["invite"]}}, you["seat"])


def hosting(api, name="نورة"):
    host = Guest(api, name)
    host.lobby = ok(host.open())["lobby"]
    return host


def dealt(*guests):
    """Their seats in the game that is on, once all have joined and revealed."""
    seats = [guest.seat() for guest in guests]
    for step in (Seat.join, Seat.reveal):
        for seat in seats:
            ok(step(seat))
    return seats


def named(lobby, flag=None):
    return [guest["name"] for guest in lobby["guests"] if not flag or guest[flag]]
