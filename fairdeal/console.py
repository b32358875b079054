"""What the project's commands share: the argument parser, standard output and exit statuses."""

import argparse
import io
import os
import sys
from typing import Any, NoReturn

from fairdeal.inputs.games import without_tokens
from fairdeal.messages.escaping import safe

EXIT_STATUS = {
    "verified": 0,
    "deal_verified": 0,
    "tampered": 1,
    "violation": 1,
    "mismatch": 1,
    "unreadable": 2,
    "unconfirmed": 3,
}
NO_REPORT = 2
INTERRUPTED = 130


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(safe_error(message))

    def print_help(self, file: Any = None) -> None:
        write(self.format_help())


def safe_error(message: str) -> str:
    """An error may repeat an argument, which may be a stranger's text or an invite."""
    return safe(without_tokens(message, [*sys.argv, message]))


def prepare() -> None:
    """Have a letter that the terminal lacks come out as its escape."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def write(text: str) -> bool:
    """False if the text was lost. A reader that has left, such as `head`, has lost nothing."""
    try:
        print(text, end="", flush=True)
    except OSError as error:
        # The remaining records are still checked, since the exit status speaks for them all.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            print(f"The report could not be written: {error.strerror}.", file=sys.stderr)
            return False
    return True
