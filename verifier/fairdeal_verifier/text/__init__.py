"""The report for a player to read."""
