"""A worker's jobs that bring results to the operator's backend."""

from collections.abc import Callable

from fairdeal_api.hosting.host import Host


def jobs(host: Host) -> list[tuple[Callable[[], None], float]]:
    """Each job, with the seconds between two runs of it."""
    return []
