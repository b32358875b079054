"""The entry point of `fairdeal-verify`."""

from collections.abc import Sequence

INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    try:
        # Most of a run is spent importing, so that is where a Ctrl-C most often lands.
        from fairdeal_verifier.command import run

        return run(argv)
    except KeyboardInterrupt:
        return INTERRUPTED
