"""Standard output, whatever its encoding and whether or not anything still reads it."""

import io
import os
import sys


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
