"""Sends the feed to `--webhook`, in order and signed as Standard Webhooks says. The address is never logged."""

import hmac
import time
from base64 import b64encode
from collections.abc import Iterator
from datetime import UTC, datetime

import msgspec.json
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from fairdeal.core import Json
from fairdeal_api.hosting import webhook_setup
from fairdeal_api.hosting.host import Host
from fairdeal_api.hosting.posting import NoAnswerError, post
from fairdeal_api.logs import log
from fairdeal_api.store import deliveries
from fairdeal_api.store.deliveries import LONGEST_HOLD_SECONDS

ANSWER_SECONDS = 15
TURN_SECONDS = ANSWER_SECONDS + 5
"""After this long, another process takes over from a sender that was killed or paused."""
LONGEST_BACKOFF_SECONDS = 30


class Sender:
    """Every worker has one, and the store lets one at a time send. It holds no lock while it waits for an answer."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._url = webhook_setup.prepare(host.settings)

    def send_what_waits(self) -> None:
        """Until none is left, or one is refused. That one is tried again for ever, and the rest wait behind it."""
        database = self._host.database
        if not (turn := deliveries.due(database)):
            return
        self._host.check_store()  # one that is half restored would give entries with parts missing
        keys = webhook_setup.signing_keys(self._host.vault.folder)  # first, so that a node without them takes no turn
        turn = deliveries.hold(database, turn, TURN_SECONDS, turn.failures)
        while turn:
            if self._host.stopping or not (found := deliveries.following(database, turn.position)):
                deliveries.hold(database, turn, 0, turn.failures)
                return
            place, entry = found
            if refusal := self._post(entry, keys):
                cause, asked = refusal
                pause = max(asked, min(2 ** min(turn.failures, 10), LONGEST_BACKOFF_SECONDS))
                deliveries.hold(database, turn, pause, turn.failures + 1)
                log("a webhook was not taken", game=entry["game"], cause=cause, failures=turn.failures + 1, pause=pause)
                return
            turn = deliveries.hold(database, turn, TURN_SECONDS, 0, taken=place)
            keys = webhook_setup.signing_keys(self._host.vault.folder)

    def _post(self, entry: Json, keys: list[bytes]) -> tuple[str, int] | None:
        """None if it was taken, or else why not and the seconds that the receiver asked for. No body is read."""
        body, headers = _signed(entry, keys)
        try:
            status, answered, _ = post(self._url, body, headers, seconds=ANSWER_SECONDS)
        except NoAnswerError as error:
            return str(error), 0
        asked = answered.get("Retry-After", "")
        if 200 <= status < 300:
            return None
        return f"status {status}", min(int(asked), LONGEST_HOLD_SECONDS) if asked.isdecimal() and len(asked) < 10 else 0


def _signed(entry: Json, keys: list[bytes]) -> tuple[bytes, dict[str, str]]:
    closed = datetime.fromtimestamp(entry["closed"] / 1000, UTC).isoformat(timespec="milliseconds")
    body = msgspec.json.encode({"type": f"game.{entry['state']}", "timestamp": closed, "data": entry})
    now = int(time.time())
    signatures = [b64encode(hmac.digest(key, f"{entry['id']}.{now}.".encode() + body, "sha256")) for key in keys]
    return body, {
        "Content-Type": "application/json",
        "webhook-id": entry["id"],
        "webhook-timestamp": str(now),
        "webhook-signature": " ".join(f"v1,{signature.decode()}" for signature in signatures),
    }


class _Backlog(Collector):
    def __init__(self, host: Host) -> None:
        self._host = host

    def collect(self) -> Iterator[GaugeMetricFamily]:
        count, seconds = deliveries.backlog(self._host.database)
        yield GaugeMetricFamily("fairdeal_webhook_backlog", "Closed games that the receiver has not taken", count)
        yield GaugeMetricFamily("fairdeal_webhook_lag_seconds", "Time since the first of those closed", seconds)


def backlog_metrics(host: Host) -> bytes:
    """Prometheus text, from a node that has `--webhook`."""
    return generate_latest(_Backlog(host)) if host.settings.webhook else b""
