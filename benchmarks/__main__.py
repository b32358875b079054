"""Run every benchmark, or those named: `python -m benchmarks verifying shuffling`."""

import argparse
from importlib import import_module

from benchmarks import service

NAMES = (
    "verifying",
    "dealing",
    "shuffling",
    "policy",
    "command",
    "scanning",
    "mirroring",
    "web",
    "table",
    "service",
    "soak",
)
CHOICES = (*NAMES, *service.PARTS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(CHOICES))
    names = parser.parse_args().names or NAMES
    if not set(names) <= set(CHOICES):
        parser.error(f"the benchmarks are {', '.join(CHOICES)}")
    for name in names:
        results = service.results((name,)) if name in service.PARTS else import_module(f"benchmarks.{name}").results()
        for result in results:
            print(result, flush=True)


main()
