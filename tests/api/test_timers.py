"""The server acts on time with nobody asking. The games share one test, and so one run of the clock."""

import json

import fairdeal
from tests.api.plain import Api, Seat, ok
from tests.support.server import Server
from tests.support.waiting import until

SECONDS = {"seating": 19, "reveal": 17, "idle": 15, "away": 2, "sorting": 1}


def test_every_timer_acts_once_and_never_early(tmp_path, database, clock):
    variables = {f"FAIRDEAL_{name.upper()}_SECONDS": str(seconds) for name, seconds in SECONDS.items()}
    with Server(tmp_path / "data", database, ["--workers", "2"], variables | clock.env) as server:
        until(lambda: server.log.read_text().count("every running turn starts again") >= 2)  # both workers are up
        api = Api(server)
        slow = api.playing({"turn_seconds": 10})
        view = slow.view()
        empty, silent, idle = api.open(), Seat(api, api.open()), api.playing()
        ok(silent.join())
        clock.tick(1999)  # so that it stops a millisecond short of each of these timers
        clock.run_until(lambda: len(api.listed(state="aborted")) == 4)
        until(lambda: api.metric("fairdeal_timers_total") >= 7)
        assert api.metric("fairdeal_timers_total") == 7
        records = {game: api.record(game) for game in (slow.game, empty["game"], silent.game, idle.game)}

    for game, timer, reason in [
        (empty["game"], "seating", "did not fill"),
        (silent.game, "reveal", "did not reveal"),
        (idle.game, "idle", "Nobody moved"),
        (slow.game, "away", "was away"),
    ]:
        *_, before, abort = records[game]["events"]
        assert reason in abort["reason"]
        assert abort["at"] - before["at"] >= 1000 * SECONDS[timer]
        report = fairdeal.verify(json.dumps(records[game]).encode(), keys=[server.key])
        assert [finding.code for finding in report.findings] == ["aborted"]

    own = [event for event in records[slow.game]["events"][len(view["events"]) :] if event.get("seat") == 0]
    assert [event["type"] for event in own] == ["timeout", "timeout", "away"]
    assert own[0]["at"] >= view["table"]["deadline"] >= view["events"][-1]["at"] + 11_000
    assert own[1]["at"] >= own[0]["at"] + 10_000
