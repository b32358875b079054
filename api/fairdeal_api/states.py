"""Where a game stands, as the operator sees it. An erased game is in none of these."""

LIVE = ("waiting", "playing")
STATES = (*LIVE, "ended", "aborted", "frozen")
