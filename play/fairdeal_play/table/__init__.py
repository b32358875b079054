"""The terminal table: one screen and one set of commands, for local and online games."""
