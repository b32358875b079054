"""What to print in place of a character that the output's encoding lacks."""

import codecs

ERRORS = "fairdeal-spelling"
"""The name of the error handler, which importing this module registers."""

_PLAIN = {"♠": "S", "♥": "H", "♦": "D", "♣": "C", "─": "-", "…": "~"}


def _spelled(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(_PLAIN.get(char, ascii(char)[1:-1]) for char in error.object[error.start : error.end]), error.end


codecs.register_error(ERRORS, _spelled)
