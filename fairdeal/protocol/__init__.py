"""Bytes, keys, commitments, the shuffle and the log. Knows no rule of play. Private."""
