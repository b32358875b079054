"""Two writers at once, on two nodes. One history results, and the loser is told why."""

import json
from dataclasses import replace
from functools import partial

import pytest
import sqlalchemy as sa

from fairdeal import Player, Refused, Rules
from fairdeal_api.hosting import timers
from fairdeal_api.hosting.host import Host
from fairdeal_api.settings import Settings
from fairdeal_api.store import outages
from fairdeal_api.store.schema import games
from fairdeal_api.vault import Vault
from tests.faults.crowd import audit, events_of, move, next_move, play
from tests.faults.wire import as_seat, held_views
from tests.support.waiting import at_once, in_background, until

RULES = Rules(rounds=3, turn_seconds=3600)
TRIES = 5


def run_out(store, client):
    """Bring the deadline forward to now, unless the turn that the client knows of is over."""
    this_turn = (games.c.game == client.player.game, games.c.length == client.player.last + 1)
    store.write(lambda connection: connection.execute(sa.update(games).where(*this_turn).values(due=0, span=0)))


class TwoNodes:
    """The races share one pair of nodes, since starting them takes longer than racing."""

    def __init__(self, one, other, store, seated, join):
        self.one, self.other, self.store, self.join = one, other, store, join
        self.seated, self.backend = partial(seated, one, RULES), one.backend

    def two_joins_for_a_seat(self):
        invite = self.backend.create_game(RULES).invites[0]
        record = json.loads(self.backend.record(invite.game))
        table = {"game": invite.game, "operator": invite.operator, "seat": 0}
        rivals = {node: Player.new(record, name=node.url, **table) for node in (self.one, self.other)}
        joins = [
            partial(as_seat, node, rival, "events", {**rival.join(), "invite": invite.token})
            for node, rival in rivals.items()
        ]
        (won, view), (lost, problem) = sorted(at_once(*joins), key=lambda answer: answer[0])
        assert won == 200
        assert (lost, problem["code"]) in ((401, "bad_pass"), (409, "out_of_order"))
        assert "receipt" not in problem
        assert view["events"] == events_of(self.backend, invite.game)
        assert [event["type"] for event in view["events"]] == ["open", "join"]

    def one_move_sent_to_both(self):
        client = self.seated()
        request = next_move(client)
        answers = at_once(
            *(partial(as_seat, node, client.player, "events", request) for node in (self.one, self.other))
        )
        stored = events_of(self.backend, client.player.game)
        assert [(status, view["events"]) for status, view in answers] == [(200, stored)] * 2
        assert sum(event.get("sig") == request["event"]["sig"] for event in stored) == 1

    def a_move_against_an_abort(self):
        client = self.seated()
        abort = partial(self.backend.abort, client.player.game, "Closing")
        assert self._move_against(client, abort, "abort")[-1]["type"] == "abort"
        assert audit(self.backend, client) == "unconfirmed"

    def a_move_against_its_timeout(self):
        client = self.seated()
        self._move_against(client, partial(run_out, self.store, client), "timeout")
        self.backend.abort(client.player.game, "Closing")
        assert audit(self.backend, client) == "unconfirmed"

    def a_view_held_on_the_other_node(self):
        client = self.seated()
        last = client.player.last
        held = in_background(as_seat, self.other, client.player, f"view?after={last}&wait=30")
        until(lambda: held_views(self.other))
        first = move(client)[0]
        _, view = held.result()
        assert view["events"][0] == first
        assert view["now"] < first["at"] + 20_000, "it was let go by its wait, not by the event"

    def a_game_across_both(self):
        invites = self.backend.create_game(RULES, computers=[2, 3]).invites
        clients = [self.join(invites[0]), self.join(replace(invites[1], server=self.other.url))]
        at_once(*(partial(play, client) for client in clients))
        assert [audit(self.backend, client) for client in clients] == ["verified"] * 2

    def _move_against(self, client, rival, kind):
        request, position = next_move(client), client.player.last + 1
        (status, answer), _ = at_once(partial(as_seat, self.other, client.player, "events", request), rival)
        stored = events_of(self.backend, client.player.game)
        if status == 200:
            client.player.receive(answer)
            assert stored[position]["sig"] == request["event"]["sig"]
        else:
            assert (status, answer["code"]) == (409, "stale_anchor")
            assert stored[position]["type"] == kind
        return stored


def test_two_nodes(serve, database, store, seated, join):
    nodes = TwoNodes(serve(database), serve(database), store, seated, join)
    for _ in range(TRIES):
        nodes.two_joins_for_a_seat()
        nodes.one_move_sent_to_both()
        nodes.a_move_against_an_abort()
        nodes.a_move_against_its_timeout()
        nodes.a_view_held_on_the_other_node()
    nodes.a_game_across_both()


def test_each_order_of_two_writers_who_saw_the_same_game(serve, database, store, seated):
    """Real races seldom land between a node's read and its write, so here the test is that node."""
    server = serve(database)
    host = Host(store, Vault(server.folder), Settings())

    def time_out(live):
        return live.commit(timers.action(live.engine, "turn", live.row.now), timed=True)

    def submit(live, request):
        live.act(lambda: live.engine.submit(request, now=live.row.now))

    client = seated(server, RULES)
    with host.game(client.player.game) as live:
        move(client)
        assert not time_out(live)
    with host.game(client.player.game) as live:
        until(lambda: outages.Heartbeat(store).beat("")[0].resumed > live.row.resumed)
        assert not time_out(live), "the turn had been given its time again"
    request = next_move(client)
    with host.game(client.player.game) as live:
        until(lambda: run_out(store, client) or client.wait(1))
        with pytest.raises(Refused) as late:
            submit(live, request)
    request = next_move(client)
    with host.game(client.player.game) as live:
        server.backend.abort(client.player.game, "Closing")
        with pytest.raises(Refused) as closed:
            submit(live, request)
    assert (late.value.code, closed.value.code) == ("stale_anchor", "stale_anchor")
    client.wait()
    assert audit(server.backend, client) == "unconfirmed"
