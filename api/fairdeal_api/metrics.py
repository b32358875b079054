"""Prometheus metrics, summed over a node's workers. No label names a game, a seat or a card."""

from collections.abc import Iterator, Mapping

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

REQUESTS = Counter("fairdeal_requests", "Requests answered", ["route", "status"])
SECONDS = Histogram("fairdeal_request_seconds", "Time to answer, with any holding of a view", ["route"])
EVENTS = Counter("fairdeal_events", "Events stored")
TIMERS = Counter("fairdeal_timers", "Timers that ran out and were acted on", ["timer"])
RESTARTS = Counter("fairdeal_timer_restarts", "Starts, outages and clock jumps after which every timer began again")
HELD = Gauge("fairdeal_held_views", "Views waiting for an event", multiprocess_mode="livesum")
STREAMS = Gauge("fairdeal_streams", "Open streams of seats", multiprocess_mode="livesum")
FOLLOWERS = Gauge("fairdeal_followers", "Open streams of public events", multiprocess_mode="livesum")

SECONDS.labels("none")  # makes its file now, since on a full disk that would fail the first request


class _Games(Collector):
    def __init__(self, counts: Mapping[str, int]) -> None:
        self._counts = counts

    def collect(self) -> Iterator[GaugeMetricFamily]:
        games = GaugeMetricFamily("fairdeal_games", "Unfinished games in the whole store", labels=["state"])
        for state, count in self._counts.items():
            games.add_metric([state], count)
        yield games


def exposition(live_counts: Mapping[str, int]) -> bytes:
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    registry.register(_Games(live_counts))
    return generate_latest(registry)
