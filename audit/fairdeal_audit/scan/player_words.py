"""Words who a player is, and lays out the table by player."""

from collections.abc import Iterator

from fairdeal.core import Json
from fairdeal.messages import quoted

COLUMNS = {
    "wins": "Wins",
    "aborts_before_deal": "Aborts before the deal",
    "aborts_after_deal": "Aborts after the deal",
    "timeouts": "Timeouts",
    "jokers": "Jokers",
    "discards_taken": "Their discards taken",
    "discards_they_took": "Discards they took",
}
EXPECTED = (
    "Each figure has what is expected in brackets: for wins, an equal share; for jokers, what the shuffle gives; and "
    "for the rest, the rate of all players here. Skill and connections differ, so a gap alone is not a lead."
)
_HEADINGS = (
    ("", "", "Aborts", "Aborts", "", "", "Theirs", "Discards"),
    ("Games", "Wins", "before deal", "after deal", "Timeouts", "Jokers", "taken", "they took"),
)


def player_words(identity: Json) -> str:
    """The signed name comes first, since only that is the player's own word."""
    names, accounts = (_listed(identity[what], identity[f"of_{what}"]) for what in ("names", "accounts"))
    if not accounts:
        return names
    if identity["of_accounts"] > 2:  # to name the commonest would blame whoever happens to share the name
        return f"{names} (a name under {identity['of_accounts']:,} accounts)"
    return f"{names} ({'account' if identity['of_accounts'] == 1 else 'accounts'} {accounts})"


def _listed(texts: list[str], count: int) -> str:
    shown = ", ".join(map(quoted, texts[:2]))
    return f"{shown} and {count - 2:,} more" if count > 2 else shown


def shown_players(result: Json, most: int) -> list[Json]:
    """Those that a lead names, and then those with most games."""
    named = {who for lead in result["leads"] for who in zip(lead["known_by"], lead["players"], strict=True)}
    return sorted(result["players"], key=lambda row: (row["known_by"], row["player"]) not in named)[:most]


def figures(row: Json) -> list[str]:
    """The games, and each of `COLUMNS` with what is expected in brackets."""
    pairs = (row[name] for name in COLUMNS)
    return [f"{row['games']:,}", *(f"{pair['found']:,} ({_rounded(pair['expected'])})" for pair in pairs)]


def _rounded(expected: float) -> str:
    return f"{expected:.1f}" if expected < 9.95 else f"{expected:,.0f}"


def table_lines(rows: list[Json]) -> Iterator[str]:
    """The player comes last, where a name of any width or direction cannot move the figures."""
    lines = [*_HEADINGS, *map(figures, rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for cells, player in zip(lines, ["", "Player", *map(player_words, rows)], strict=True):
        yield "  ".join([*map(str.rjust, cells, widths), player]).rstrip()


def row_sentence(row: Json) -> str:
    cells = zip(["Games", *COLUMNS.values()], figures(row), strict=True)
    return f"{'. '.join(f'{heading}: {figure}' for heading, figure in cells)}. Signed as {player_words(row)}."
