"""Holds the page that checks a game, for the server to find. Nothing here is for importing."""

__all__: list[str] = []
