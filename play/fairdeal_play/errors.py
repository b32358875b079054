"""How a command stops short."""


class CommandError(Exception):
    """Something that the user can put right. Its text is all that they are shown."""
