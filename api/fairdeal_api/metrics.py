"""Prometheus metrics, summed over a node's workers. No label names a game, a seat or a card."""

from collections.abc import Iterator, Mapping, Sequence

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    disable_created_metrics,
    generate_latest,
    values,
)
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from fairdeal_api.tallies import BOOK, Name

_totals: dict[Name, float] = {}


class _SharedValue:
    """Where prometheus_client keeps one number. Its own way to share them maps files, which a full disk makes fatal."""

    def __init__(
        self, kind: str, metric: str, sample: str, _: object, labels: Sequence[str], *__: object, **___: object
    ) -> None:
        self._name = Name(kind, metric, sample, tuple(labels))
        self._numbers, self._line = BOOK.own.numbers, BOOK.own.line(self._name)

    def inc(self, amount: float) -> None:
        self._numbers[self._line] += amount

    def set(self, value: float) -> None:
        self._numbers[self._line] = value

    def get(self) -> float:
        return _totals.get(self._name, 0)

    def get_exemplar(self) -> None:
        return None


values.ValueClass = _SharedValue
disable_created_metrics()  # type: ignore[no-untyped-call]

REQUESTS = Counter("fairdeal_requests", "Requests answered", ["route", "status"])
SECONDS = Histogram("fairdeal_request_seconds", "Time to answer, with any holding of a view", ["route"])
EVENTS = Counter("fairdeal_events", "Events stored")
TIMERS = Counter("fairdeal_timers", "Timers that ran out and were acted on", ["timer"])
RESTARTS = Counter("fairdeal_timer_restarts", "Starts, outages and clock jumps after which every turn began again")
HELD = Gauge("fairdeal_held_views", "Views waiting for an event")
STREAMS = Gauge("fairdeal_streams", "Open streams of seats")
FOLLOWERS = Gauge("fairdeal_followers", "Open streams of public events")

_ALL = {
    family.name: metric
    for metric in list(globals().values())
    if isinstance(metric, Counter | Gauge | Histogram)
    for family in metric.describe()
}


class _Games(Collector):
    def __init__(self, counts: Mapping[str, int], lobbies: int) -> None:
        self._counts, self._lobbies = counts, lobbies

    def collect(self) -> Iterator[GaugeMetricFamily]:
        games = GaugeMetricFamily("fairdeal_games", "Unfinished games in the whole store", labels=["state"])
        for state, count in self._counts.items():
            games.add_metric([state], count)
        yield games
        yield GaugeMetricFamily("fairdeal_lobbies", "Open tables in the whole store", self._lobbies)


def exposition(live_counts: Mapping[str, int], lobbies: int) -> bytes:
    _totals.update(BOOK.totals())
    for name in _totals:
        if name.labels and not name.sample.endswith("_bucket"):
            _ALL[name.metric].labels(*name.labels)  # which only another worker may have met
    registry = CollectorRegistry()
    for collector in (*_ALL.values(), _Games(live_counts, lobbies)):
        registry.register(collector)
    return generate_latest(registry)
