"""How a command stops short."""


class CommandError(Exception):
    """Something that the user can put right. Its text is all that they are shown."""


class Mistake(Exception):
    """A line typed at the table that cannot be carried out. Its text says why, and nothing has changed."""
