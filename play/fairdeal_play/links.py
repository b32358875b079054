"""The link at which a game is checked in a browser. It holds the game's id, and no token, key or card."""

from fairdeal.messages import safe


def page_link(server: str, game: str, *, saw_fault: bool = False) -> str:
    """With `saw_fault`, a reader who finds no fault in the server's record is told to ask for the sender's file."""
    return safe(f"{server}/verify#{'saw=fault&' if saw_fault else ''}game={game}")
