"""The feed and the listing on each real store, with no server, so that each step comes when the test says."""

import json
import random
from itertools import product

import pytest
import sqlalchemy as sa

from fairdeal_api.commands.ledger import ledger_for
from fairdeal_api.errors import ProblemError
from fairdeal_api.settings import Settings
from fairdeal_api.store import LIVE, STATES, deliveries, erasing, feed, links, listing, opening, results, summary
from fairdeal_api.store.games import freeze_games
from fairdeal_api.store.schema import accounts, delivery, entries, events, games, metadata, operation
from tests.api.sample import results as frozen
from tests.support.old_stores import upgrade_to

on_postgresql = pytest.mark.parametrize("database", ["postgresql"], indirect=True)


def add(connection, number, state, *, opened=0, ref=None, names="abcd", linked=()):
    """A game's rows as the first release has them, with only the members that are read here."""
    log = [{"type": "open"}, *({"type": "join", "seat": seat, "name": name} for seat, name in enumerate(names))]
    log += [] if state in LIVE else [{"type": "abort"}]
    row = {"id": number, "game": f"{number:064x}", "state": state, "opened": opened, "ref": ref, "length": len(log)}
    connection.execute(sa.insert(games), row | {"operator": "", "seeds": b""})
    bodies = [json.dumps(event | {"n": n, "at": opened}) for n, event in enumerate(log)]
    connection.execute(sa.insert(events), [{"game_id": number, "n": n, "body": body} for n, body in enumerate(bodies)])
    for seat, account in enumerate(linked):
        connection.execute(sa.insert(accounts), {"game_id": number, "seat": seat, "account": account})


def add_noted(connection, number, state="aborted", **more):
    add(connection, number, state, **more)
    results.fill_in(connection, [number])


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "data").mkdir()


@pytest.fixture
def ready(folder, store):
    opening.upgrade(store)
    store.write(lambda connection: connection.execute(sa.insert(operation).values(id=1, first_key=b"", beat=0)))
    return store


def numbers(rows):
    return [int(row["game"], 16) for row in rows]


def read(store, cursor=None):
    found, cursor = feed.page(store, cursor, 100)
    return numbers(found), cursor


def order(store):
    placed = sa.select(entries.c.position, entries.c.game_id, entries.c.state).order_by(entries.c.position)
    rows = store.read(placed)
    assert [row.position for row in rows] == list(range(1, len(rows) + 1))
    return [row[1:] for row in rows]


def test_every_filter_lists_what_a_scan_would_after_a_migration(folder, store):
    chance, made = random.Random(1), {}
    for number in range(1, 81):
        game = {"state": chance.choice(STATES), "opened": chance.randrange(30), "ref": chance.choice([None, "r", "s"])}
        made[number] = game | {"names": chance.choices("abcdef", k=4), "linked": chance.choices("abxy", k=number % 5)}
    upgrade_to(store, "1")
    store.write(lambda connection: [add(connection, number, **made[number]) for number in range(1, 41)])
    opening.upgrade(store)
    closings = [game_id for game_id, state in order(store) if state != "locked"]
    by_time = sorted(made, key=lambda number: made[number]["opened"])
    assert closings == [number for number in by_time if number <= 40 and made[number]["state"] not in LIVE]
    store.write(lambda connection: [add_noted(connection, number, **made[number]) for number in range(41, 81)])

    def paged(filters, order, after=0):
        rows, after = listing.page(store, filters, after=after, limit=7, order=order)
        return numbers(rows) + (paged(filters, order, after) if after else [])

    for state, (since, until), ref, account, name in product(
        (None, "ended"), [(None, None), (5, 20)], (None, "r"), (None, "a"), (None, "a")
    ):
        wanted = [
            number
            for number in by_time
            if state in (None, (game := made[number])["state"])
            and (since or 0) <= game["opened"] < (until or 99)
            and ref in (None, game["ref"])
            and account in (None, *game["linked"])
            and name in (None, *game["names"])
        ]
        filters = listing.Filters(state, since, until, ref, account, name)
        assert paged(filters, "oldest") == paged(filters, "newest")[::-1] == wanted
        assert paged(filters, "stored") == sorted(wanted)

    with store.reading() as connection:
        for table in metadata.tables.values():
            indexes = {index["name"] for index in sa.inspect(connection).get_indexes(table.name)}
            assert {index.name for index in table.indexes} <= indexes


def test_a_bulk_freeze_reaches_listings_and_the_feed_even_if_a_game_is_erased_first(ready, tmp_path):
    ready.write(lambda connection: [add_noted(connection, n, "playing", linked="x") for n in (1, 2)])
    ready.write(lambda connection: add_noted(connection, 3, "waiting", names="a"))
    found, cursor = read(ready)
    assert found == []
    ready.write(freeze_games)
    erasing.erase_game(ledger_for(ready, Settings(data=str(tmp_path))), 2)
    assert numbers(listing.page(ready, listing.Filters("frozen", name="A"), after=0, limit=9)[0]) == [1, 3]
    found, _ = feed.page(ready, cursor, 9)
    assert sorted(zip(numbers(found), (entry["erased"] for entry in found), strict=True)) == [
        (1, False),
        (2, True),
        (3, False),
    ]
    assert order(ready)[:2] == [(1, "locked"), (2, "locked")]
    assert sorted(order(ready)[2:]) == [(1, "frozen"), (2, "frozen"), (3, "frozen")]
    assert not results.catch_up(ready)


def test_an_account_of_many_games_is_unlinked_from_all(ready, monkeypatch):
    monkeypatch.setattr(results, "BATCH", 2)
    ready.write(lambda connection: [add_noted(connection, number, linked="xyx") for number in range(1, 6)])
    links.unlink(ready, "x")
    assert listing.page(ready, listing.Filters(account="x"), after=0, limit=9) == ([], None)
    rows, _ = listing.page(ready, listing.Filters(account="y"), after=0, limit=9)
    assert [row["accounts"] for row in rows] == [{"1": "y"}] * 5


def test_a_cursor_from_before_a_rollback_is_refused(ready):
    def is_refused(cursor):
        with pytest.raises(ProblemError) as caught:
            read(ready, cursor)
        return caught.value.code == "cursor_expired"

    ready.write(lambda connection: add_noted(connection, 1))
    _, early = read(ready)
    ready.write(lambda connection: add_noted(connection, 2))
    _, late = read(ready, early)
    ready.write(lambda connection: connection.execute(sa.delete(entries).where(entries.c.game_id == 2)))
    assert is_refused(late)
    ready.write(lambda connection: results.fill_in(connection, [2]))  # even the same game, in the same position
    assert is_refused(late)
    assert read(ready, early)[0] == [2]
    ready.write(lambda connection: connection.execute(sa.update(operation).values(epoch=1)))
    assert is_refused(early)
    assert read(ready)[0] == [1, 2]


@on_postgresql
def test_a_closing_that_commits_late_is_not_skipped(ready):
    def slowly(connection):
        add_noted(connection, 1)
        ready.write(lambda other: add_noted(other, 2))
        return read(ready)

    found, cursor = ready.write(slowly)
    assert (found, read(ready, cursor)[0]) == ([2], [1])
    assert order(ready) == [(2, "locked"), (2, "aborted"), (1, "locked"), (1, "aborted")]


@on_postgresql
def test_nobody_waits_for_a_node_that_is_paused_while_it_gives_positions(ready):
    ready.write(lambda connection: add_noted(connection, 1, "playing"))
    write = ready.write

    def close(connection):
        connection.exec_driver_sql("SET LOCAL lock_timeout = 1")
        freeze_games(connection)
        results.fill_in(connection, [1])

    def paused(change):
        ready.write = write
        return write(lambda connection: (change(connection), ready.write(close), read(ready)[0]))

    ready.write = paused
    assert feed.place_entries(ready) == (True, None, [])
    assert read(ready)[0] == [1]
    assert order(ready) == [(1, "locked"), (1, "frozen")]


def test_a_sender_who_was_overtaken_or_rolled_back_marks_nothing_as_taken(ready):
    ready.write(lambda connection: add_noted(connection, 1))
    read(ready)
    seen = deliveries.due(ready)
    paused = deliveries.hold(ready, seen, 60, 0)
    assert deliveries.due(ready) is deliveries.hold(ready, seen, 60, 0) is None
    place, _ = deliveries.following(ready, 0)
    stepped_back = sa.update(delivery).values(until=delivery.c.until + 10**7)
    ready.write(lambda connection: connection.execute(stepped_back))
    turn = deliveries.hold(ready, deliveries.due(ready), 60, 0)
    assert deliveries.hold(ready, paused, 0, 0, place) is None
    assert deliveries.hold(ready, turn, 0, 0, place._replace(stamp="0")) is None
    assert deliveries.backlog(ready)[0] == 1
    assert deliveries.hold(ready, turn, 0, 0, place)
    assert (deliveries.due(ready), deliveries.backlog(ready)) == (None, (0, 0))


def test_stored_terms_are_still_what_a_search_looks_up():
    """If names come to be folded otherwise, a migration must derive the terms again."""
    for name, account, term in frozen()["terms"]:
        assert summary.term(name, account) == term
    assert summary.ref_term("table-7") == frozen()["ref_term"]
